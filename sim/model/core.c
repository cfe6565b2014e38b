#include "sim/model/core.h"
#include "arch/instruction.h"
#include "arch/isa.h"
#include "arch/riscv.h"
#include "sim/model/csr.h"
#include "sim/model/devices.h"
#include "sim/model/trap.h"
#include "sim/model/zfinx.h"

enum {
  INSTRUCTION_ECALL = 0x00000073,
  INSTRUCTION_EBREAK = 0x00100073,
  INSTRUCTION_MRET = 0x30200073,
  INSTRUCTION_WFI = 0x10500073,
  INSTRUCTION_RET = 0x00008067,
  INSTRUCTION_WAIT = ISA_FUNCT3_WAIT << 12 | ISA_OPCODE_LOOP,
  INSTRUCTION_WAIT_RELEASE = ISA_WAIT_RELEASES << 7 | INSTRUCTION_WAIT,
  INSTRUCTION_CLAIM_X0 = ISA_FUNCT3_CLAIM << 12 | ISA_OPCODE_LOOP,
  INSTRUCTION_RELEASE = ISA_FUNCT3_RELEASE << 12 | ISA_OPCODE_LOOP,
};

enum { FUNCT7_MULTIPLY = 0x01, FUNCT7_ALTERNATE = 0x20 };
enum { ALU_ADD, ALU_SLL, ALU_SLT, ALU_SLTU, ALU_XOR, ALU_SRL, ALU_OR, ALU_AND };
enum { M_MUL, M_MULH, M_MULHSU, M_MULHU, M_DIV, M_DIVU, M_REM, M_REMU };
enum { BRANCH_EQ = 0, BRANCH_LT = 4, BRANCH_LTU = 6, BRANCH_NEGATED = 1 };
enum { CSR_SWAP = 1, CSR_SET = 2, CSR_CLEAR = 3, CSR_IMMEDIATE = 4 };

CoreStatus core_retire(Model *model, unsigned rd, uint32_t value) {
  model->retired.rd = rd;
  model->retired.rd_value = model->x[rd] = value;
  model->x[0] = 0;
  model->pc += 4;
  model->instructions++;
  return CORE_RETIRED;
}

CoreStatus core_trap(Model *model, uint32_t cause, uint32_t value) {
  Csrs *csrs = &model->csrs;
  csrs->mepc = model->pc;
  csrs->mcause = cause;
  csrs->mtval = value;
  csrs->interrupts_were_enabled = csrs->interrupts_enabled;
  csrs->interrupts_enabled = false;
  model->pc = csrs->mtvec;
  if (cause == (CAUSE_INTERRUPT | IRQ_LOOP_READY)) races_forget(&model->accelerator.races);
  return CORE_TRAPPED;
}

uint32_t core_interrupt_cause(const Model *model, uint32_t pending) {
  static const unsigned by_priority[] = {IRQ_EXTERNAL, IRQ_TIMER, IRQ_LOOP_READY};
  LoopState loop = model->accelerator.state;
  if (!model->csrs.interrupts_enabled || loop == LOOP_STARTING || loop == LOOP_FINISHING) return 0;
  for (unsigned n = 0; n < sizeof by_priority / sizeof *by_priority; n++) {
    if ((pending & model->csrs.mie) >> by_priority[n] & 1) return CAUSE_INTERRUPT | by_priority[n];
  }
  return 0;
}

static CoreStatus illegal(Model *model, uint32_t word) {
  return core_trap(model, CAUSE_ILLEGAL_INSTRUCTION, word);
}

static inline uint32_t alu(unsigned funct3, bool alternate, uint32_t a, uint32_t b) {
  switch (funct3) {
  case ALU_ADD: return alternate ? a - b : a + b;
  case ALU_SLL: return a << b % 32;
  case ALU_SLT: return (int32_t)a < (int32_t)b;
  case ALU_SLTU: return a < b;
  case ALU_XOR: return a ^ b;
  case ALU_SRL: return alternate ? (uint32_t)((int32_t)a >> b % 32) : a >> b % 32;
  case ALU_OR: return a | b;
  default: return a & b;
  }
}

// In 64 bits, the one division that overflows gives what RISC-V asks for.
static uint32_t multiply_or_divide(unsigned funct3, uint32_t a, uint32_t b) {
  int64_t signed_a = (int32_t)a, signed_b = (int32_t)b;
  switch (funct3) {
  case M_MUL: return a * b;
  case M_MULH: return (uint32_t)(signed_a * signed_b >> 32);
  case M_MULHSU: return (uint32_t)(signed_a * b >> 32);
  case M_MULHU: return (uint32_t)((uint64_t)a * b >> 32);
  case M_DIV: return b ? (uint32_t)(signed_a / signed_b) : UINT32_MAX;
  case M_DIVU: return b ? a / b : UINT32_MAX;
  case M_REM: return b ? (uint32_t)(signed_a % signed_b) : a;
  default: return b ? a % b : a;
  }
}

static CoreStatus retire_alu(Model *model, uint32_t word, uint32_t value) {
  if (rd_of(word) == REGISTER_SP && funct3_of(word) == ALU_ADD && value < model->csrs.stack_limit) {
    return core_trap(model, CAUSE_STACK_OVERFLOW, value);
  }
  return core_retire(model, rd_of(word), value);
}

static CoreStatus operate(Model *model, uint32_t word, uint32_t a, uint32_t b) {
  unsigned funct3 = funct3_of(word), funct7 = funct7_of(word);
  if (funct7 == FUNCT7_MULTIPLY) {
    return core_retire(model, rd_of(word), multiply_or_divide(funct3, a, b));
  }
  bool alternate = funct7 == FUNCT7_ALTERNATE && (funct3 == ALU_ADD || funct3 == ALU_SRL);
  if (funct7 != 0 && !alternate) return illegal(model, word);
  return retire_alu(model, word, alu(funct3, alternate, a, b));
}

static CoreStatus operate_immediate(Model *model, uint32_t word, uint32_t a) {
  unsigned funct3 = funct3_of(word), funct7 = funct7_of(word);
  bool alternate = funct3 == ALU_SRL && funct7 == FUNCT7_ALTERNATE;
  bool shifts = funct3 == ALU_SLL || funct3 == ALU_SRL;
  if (shifts && funct7 != 0 && !alternate) return illegal(model, word);
  return retire_alu(model, word, alu(funct3, alternate, a, immediate_i(word)));
}

static CoreStatus operate_on_floats(Model *model, uint32_t word) {
  FloatResult result;
  if (!zfinx_compute(model, word, &result)) return illegal(model, word);
  model->retired.float_flags = result.flags;
  model->csrs.fflags |= result.flags;
  return core_retire(model, rd_of(word), result.bits);
}

static CoreStatus jump(Model *model, unsigned rd, uint32_t target) {
  if (target % 4 != 0) return core_trap(model, CAUSE_FETCH_MISALIGNED, target);
  CallStack *stack = &model->call_stack;
  if (rd == REGISTER_RA) {
    stack->calls[stack->depth % MODEL_CALLS].pc = model->pc;
    stack->calls[stack->depth++ % MODEL_CALLS].sp = model->x[REGISTER_SP];
  } else if (model->retired.instruction == INSTRUCTION_RET && stack->depth > 0) {
    stack->depth--;
  }
  core_retire(model, rd, model->pc + 4);
  model->pc = target;
  return CORE_RETIRED;
}

static CoreStatus branch(Model *model, uint32_t word, uint32_t a, uint32_t b) {
  bool holds;
  switch (funct3_of(word) & ~(unsigned)BRANCH_NEGATED) {
  case BRANCH_EQ: holds = a == b; break;
  case BRANCH_LT: holds = (int32_t)a < (int32_t)b; break;
  case BRANCH_LTU: holds = a < b; break;
  default: return illegal(model, word);
  }
  if (holds == (funct3_of(word) & BRANCH_NEGATED)) return core_retire(model, 0, 0);
  return jump(model, 0, model->pc + immediate_b(word));
}

static CoreStatus end_access(Model *model, MemoryAccess access, MemoryStatus status, unsigned rd,
                             uint32_t loaded) {
  bool write = model->retired.is_store;
  if (status != MEMORY_OK) {
    return core_trap(model, trap_access_cause(write, status == MEMORY_MISALIGNED), access.address);
  }
  if (model->accelerator.state == LOOP_RELEASED) {
    races_note_core(&model->accelerator.races, access, write, model->pc);
  }
  model->retired.address = access.address;
  return core_retire(model, rd, loaded);
}

static CoreStatus load(Model *model, uint32_t word, uint32_t base) {
  unsigned bytes = access_bytes_of(word);
  bool is_signed = funct3_of(word) < 4;
  if (bytes > (is_signed ? 4 : 2)) return illegal(model, word);
  MemoryAccess access = {base + immediate_i(word), bytes, MEMORY_CORE, is_signed, 0};
  uint32_t value = 0;
  MemoryStatus status = devices_load(model, access, &value);
  model->retired.is_load = true;
  return end_access(model, access, status, rd_of(word), value);
}

static CoreStatus store(Model *model, uint32_t word, uint32_t base, uint32_t value) {
  unsigned bytes = 1U << funct3_of(word);
  if (bytes > 4) return illegal(model, word);
  MemoryAccess access = {base + immediate_s(word), bytes, MEMORY_CORE, false, 0};
  model->retired.is_store = true;
  model->retired.store_data = value;
  return end_access(model, access, devices_store(model, access, value), 0, 0);
}

static CoreStatus access_csr(Model *model, uint32_t word) {
  unsigned number = bits(word, 31, 20), kind = funct3_of(word) % CSR_IMMEDIATE;
  uint32_t old, value = funct3_of(word) & CSR_IMMEDIATE ? rs1_of(word) : model->x[rs1_of(word)];
  if (kind == 0 || !csr_read(model, number, &old)) return illegal(model, word);
  if (kind == CSR_SET) value |= old;
  if (kind == CSR_CLEAR) value = old & ~value;
  bool writes = kind == CSR_SWAP || rs1_of(word) != 0;
  if (writes && !csr_write(model, number, value)) return illegal(model, word);
  return core_retire(model, rd_of(word), old);
}

static CoreStatus system_instruction(Model *model, uint32_t word) {
  switch (word) {
  case INSTRUCTION_ECALL: return core_trap(model, CAUSE_ECALL, 0);
  case INSTRUCTION_EBREAK: return CORE_BREAKS;
  case INSTRUCTION_WFI: return CORE_SLEEPS;
  case INSTRUCTION_MRET:
    model->csrs.interrupts_enabled = model->csrs.interrupts_were_enabled;
    model->csrs.interrupts_were_enabled = true;
    return jump(model, 0, model->csrs.mepc);
  default: return access_csr(model, word);
  }
}

static bool is_wait(uint32_t word) {
  return word == INSTRUCTION_WAIT || word == INSTRUCTION_WAIT_RELEASE;
}

CoreStatus core_abort_command(Model *model) {
  if (model_next_instruction(model) == INSTRUCTION_WAIT_RELEASE)
    accelerator_release(&model->accelerator);
  return core_trap(model, CAUSE_LOOP_ABORTED, 0);
}

static CoreStatus loop_instruction(Model *model, uint32_t word, uint32_t base, uint32_t trips) {
  CommandResult result;
  if (funct3_of(word) == ISA_FUNCT3_START) {
    result = accelerator_start(&model->accelerator, base + immediate_s(word), trips);
  } else if (funct3_of(word) == ISA_FUNCT3_PRELOAD && rs2_of(word) == 0) {
    result = accelerator_preload(&model->accelerator, base + immediate_s(word));
  } else if (is_wait(word)) {
    result = accelerator_wait(&model->accelerator);
    if (word == INSTRUCTION_WAIT_RELEASE && result.status != COMMAND_BLOCKED)
      accelerator_release(&model->accelerator);
  } else if (word == (INSTRUCTION_CLAIM_X0 | rd_of(word) << 7)) {
    return core_retire(model, rd_of(word), accelerator_claim(&model->accelerator));
  } else if (word == INSTRUCTION_RELEASE) {
    accelerator_release(&model->accelerator);
    return core_retire(model, 0, 0);
  } else {
    return illegal(model, word);
  }
  if (result.status == COMMAND_TRAPS) return core_trap(model, result.cause, result.value);
  return result.status == COMMAND_DONE ? core_retire(model, 0, 0) : CORE_BLOCKED;
}

bool core_only_waits(const Model *model) {
  return is_wait(model_next_instruction(model)) && !model->csrs.interrupts_enabled;
}

uint32_t core_next_image(const Model *model) {
  uint32_t word = model_next_instruction(model);
  return opcode_of(word) == ISA_OPCODE_LOOP ? model->x[rs1_of(word)] + immediate_s(word) : 0;
}

CoreStatus core_step(Model *model) {
  uint32_t pc = model->pc;
  model->retired = (Retirement){.pc = pc};
  const uint32_t *code = model_code_at(model, pc);
  if (!code) return core_trap(model, CAUSE_FETCH_ACCESS, pc);
  uint32_t word = model->retired.instruction = *code;
  uint32_t a = model->x[rs1_of(word)], b = model->x[rs2_of(word)];
  switch (opcode_of(word)) {
  case OPCODE_LUI: return core_retire(model, rd_of(word), immediate_u(word));
  case OPCODE_AUIPC: return core_retire(model, rd_of(word), pc + immediate_u(word));
  case OPCODE_OP: return operate(model, word, a, b);
  case OPCODE_OP_IMM: return operate_immediate(model, word, a);
  case OPCODE_LOAD: return load(model, word, a);
  case OPCODE_STORE: return store(model, word, a, b);
  case OPCODE_BRANCH: return branch(model, word, a, b);
  case OPCODE_JAL: return jump(model, rd_of(word), pc + immediate_j(word));
  case OPCODE_JALR:
    if (funct3_of(word) != 0) return illegal(model, word);
    return jump(model, rd_of(word), (a + immediate_i(word)) & ~1U);
  case OPCODE_FENCE: return funct3_of(word) <= 1 ? core_retire(model, 0, 0) : illegal(model, word);
  case OPCODE_SYSTEM: return system_instruction(model, word);
  case ISA_OPCODE_LOOP: return loop_instruction(model, word, a, b);
  default:
    return is_float_instruction(word) ? operate_on_floats(model, word) : illegal(model, word);
  }
}
