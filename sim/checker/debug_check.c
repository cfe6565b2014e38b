#include "sim/checker/debug_check.h"
#include "arch/debug.h"
#include "arch/isa.h"
#include "arch/riscv.h"
#include "sim/model/csr.h"
#include "sim/model/devices.h"
#include "sim/session/faults.h"

enum { FUNCT3_CSRRW = 1, CSR_MINSTRET = 0xb02, CSR_MINSTRETH = 0xb82 };

static void compare(Checker *checker, const char *what, uint32_t on_rtl, uint32_t on_model) {
  if (on_rtl == on_model) return;
  run_end(checker->run, RUN_MISMATCH,
          "for the debugger, the RTL has 0x%08x in %s, but the model 0x%08x", on_rtl, what,
          on_model);
}

static void compare_outcome(Checker *checker, bool model_accepts, const char *what) {
  if (model_accepts) return;
  run_end(checker->run, RUN_MISMATCH, "for the debugger, the RTL reaches %s, but the model traps",
          what);
}

static bool is_debug_csr(unsigned number) {
  return (number >= CSR_TSELECT && number <= CSR_DEBUG_DATA) || number == CSR_NO_OFFLOAD;
}

static void follow_csr_write(Checker *checker, unsigned number, uint32_t value) {
  Model *model = checker->run->model;
  if (number == CSR_DPC) model->pc = value & ~3U;
  if (number == CSR_NO_OFFLOAD) model->accelerator.refuses_claims = value & 1;
  if (is_debug_csr(number)) return;

  LoopState loop = model->accelerator.state; // an abort takes effect when the probe shows it
  compare_outcome(checker, csr_write(model, number, value), "a CSR");
  model->accelerator.state = loop;
  // The model expects the writing instruction to be counted.
  if (number == CSR_MINSTRET || number == CSR_MINSTRETH) model->csrs.instret_offset++;
}

static void follow_csr(Checker *checker, const RtlRetirement *seen) {
  Model *model = checker->run->model;
  unsigned number = bits(seen->instruction, 31, 20), source = rs1_of(seen->instruction);
  bool is_tainted = checker->memories->taint.registers != 0;
  if (funct3_of(seen->instruction) == FUNCT3_CSRRW) {
    if (!is_tainted) compare(checker, "a register", seen->address, model->x[source]);
    follow_csr_write(checker, number, seen->address);
  } else if (number == CSR_DPC) {
    compare(checker, "dpc", seen->rd_value, model->pc);
  } else if (!is_debug_csr(number)) {
    uint32_t value = 0;
    compare_outcome(checker, csr_read(model, number, &value), "a CSR");
    if (!model->retired.is_timed && !is_tainted && number < CSR_LOOP_STATUS)
      compare(checker, "a CSR", seen->rd_value, value);
  }
}

// What a loop or a transfer is still working on may be either old or new.
static bool is_at_rest(const Checker *checker) {
  return checker->run->model->accelerator.state == LOOP_IDLE &&
         !(checker->rtl->probe->flags & PROBE_DMA_BUSY) && !checker->memories->taint.has_words;
}

static void follow_access(Checker *checker, const RtlRetirement *seen) {
  Model *model = checker->run->model;
  MemoryAccess access = {seen->address, access_bytes_of(seen->instruction), MEMORY_CORE, false, 0};
  uint32_t value = 0;
  MemoryStatus status = seen->flags & RETIREMENT_STORE
                            ? devices_store(model, access, seen->store_data)
                            : devices_load(model, access, &value);
  bool differs = seen->flags & RETIREMENT_LOAD && !model->retired.is_timed && is_at_rest(checker) &&
                 value != seen->rd_value;
  if (status == MEMORY_OK && !differs) return;
  const char *place = fault_address(checker->run, access.address);
  compare_outcome(checker, status == MEMORY_OK, place);
  compare(checker, place, seen->rd_value, value);
}

void debug_check_retirement(Checker *checker, const RtlRetirement *seen) {
  Model *model = checker->run->model;
  if (seen->flags & RETIREMENT_HALT) compare(checker, "dpc", seen->pc, model->pc);
  if (seen->flags & RETIREMENT_TRAP) return;
  model->retired = (Retirement){.pc = model->pc};
  model->loaded_by_debugger = checker->rtl->probe->flags & PROBE_DEBUGGER_LOADED;
  if (opcode_of(seen->instruction) == OPCODE_SYSTEM) follow_csr(checker, seen);
  if (seen->flags & (RETIREMENT_LOAD | RETIREMENT_STORE)) follow_access(checker, seen);
  if (seen->rd) model->x[seen->rd] = seen->rd_value;
}

void debug_check_resume(Checker *checker) {
  Model *model = checker->run->model;
  memcpy(model->code, checker->rtl->code, model->machine.code_bytes);
  model->loaded_by_debugger = checker->rtl->probe->flags & PROBE_DEBUGGER_LOADED;
}

void debug_check_restart(Checker *checker) {
  model_reset(checker->run->model);
  memories_adopt(checker->memories);
  *checker = (Checker){
      .run = checker->run, .rtl = checker->rtl, .memories = checker->memories, .was_aborted = true};
  debug_check_resume(checker);
}
