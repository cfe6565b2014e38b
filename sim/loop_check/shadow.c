#include "sim/loop_check/shadow.h"
#include "arch/instruction.h"
#include "arch/isa.h"
#include "sim/model/core.h"
#include <stdlib.h>

enum { REGISTER_FP = 8, REGISTER_BP = 9, BATCH_INSTRUCTIONS = 1 << 16 };

// LLVM keeps a base pointer only in a frame that is aligned beyond the ABI's 16 bytes.
enum { MIN_BP_ALIGNMENT = 32 };

// In a large frame, `lui` and `add` or `sub` make a slot's base, shortly before its use.
enum { LUI_UNIT = 1 << 12, MAX_SLOT_DISTANCE = 16 };

static bool is_frame_register(const Shadow *shadow, unsigned number, uint32_t address) {
  const uint32_t *x = shadow->model->x, *at_claim = shadow->call->x;
  if (number == REGISTER_SP) return true;
  if (number != REGISTER_FP && number != REGISTER_BP) return false;
  // These may be ordinary pointers. Then they move, or do not lie so.
  bool is_in_frame = address >= x[REGISTER_SP] && address < at_claim[REGISTER_FP];
  if (!is_in_frame || x[number] != at_claim[number]) return false;
  return number == REGISTER_FP ||
         (x[REGISTER_BP] % MIN_BP_ALIGNMENT == 0 && x[REGISTER_BP] >= x[REGISTER_SP]);
}

static bool may_be_spill(const Shadow *shadow, uint32_t address) {
  const Model *model = shadow->model;
  const uint32_t *x = model->x;
  unsigned base = rs1_of(model->retired.instruction);
  if (is_frame_register(shadow, base, address)) return true;
  if ((x[base] - x[REGISTER_SP]) % LUI_UNIT && (x[base] - x[REGISTER_FP]) % LUI_UNIT &&
      (x[base] - x[REGISTER_BP]) % LUI_UNIT)
    return false;
  for (uint32_t back = 1; back <= MAX_SLOT_DISTANCE; back++) {
    const uint32_t *code = model_code_at(model, model->pc - 4 * back);
    uint32_t word = code ? *code : 0;
    if (opcode_of(word) == OPCODE_OP && rd_of(word) == base)
      return is_frame_register(shadow, rs1_of(word), address);
  }
  return false;
}

static void note_store(void *context, uint32_t address, unsigned bytes, unsigned lane) {
  (void)lane;
  Shadow *shadow = context;
  const Model *model = shadow->model;
  if (model->x[REGISTER_SP] < shadow->lowest_sp) shadow->lowest_sp = model->x[REGISTER_SP];
  journal_note(&shadow->stores, &model->memory, address, bytes, (Author){.address = model->pc},
               bytes < 4 || !may_be_spill(shadow, address));
}

void shadow_open(Shadow *shadow, const Records *records, const Model *real, uint32_t *hints) {
  Model *model = calloc(1, sizeof *model);
  if (!model) abort();
  model->machine = real->machine;
  model->code = real->code;
  model->memory = real->memory;
  model->memory.watch = (MemoryWatch){note_store, shadow};
  *shadow = (Shadow){.records = records, .model = model};
  shadow->stores.hints = hints;
}

void shadow_close(Shadow *shadow) {
  journal_close(&shadow->stores);
  free(shadow->model);
}

static bool is_device(uint32_t address) {
  return address >= MAP_DEVICE_BASE && address < MAP_OUTSIDE_BASE;
}

// The array is always taken, and has nothing of this way's to wait for.
static CoreStatus loop_instruction(Model *model, uint32_t word) {
  switch (funct3_of(word)) {
  case ISA_FUNCT3_CLAIM: return core_retire(model, rd_of(word), 1);
  case ISA_FUNCT3_START: return CORE_BLOCKED;
  default: return core_retire(model, 0, 0);
  }
}

// CORE_BLOCKED for an instruction that only the real run may execute.
static CoreStatus step(Model *model) {
  uint32_t word = model_next_instruction(model);
  switch (opcode_of(word)) {
  case OPCODE_LOAD:
    if (is_device(model->x[rs1_of(word)] + immediate_i(word))) return CORE_BLOCKED;
    break;
  case OPCODE_STORE:
    if (is_device(model->x[rs1_of(word)] + immediate_s(word))) return CORE_BLOCKED;
    break;
  case OPCODE_SYSTEM:
    if (!float_csr_of(word)) return CORE_BLOCKED;
    break;
  case ISA_OPCODE_LOOP: model->retired = (Retirement){0}; return loop_instruction(model, word);
  default: break;
  }
  return core_step(model);
}

static void report_access(const Model *model, const ShadowTrace *trace) {
  const Retirement *retired = &model->retired;
  if (!retired->is_load && !retired->is_store) return;
  MemoryAccess access = {retired->address, access_bytes_of(retired->instruction), MEMORY_CORE,
                         false, 0};
  MemoryPlaces places;
  memory_locate(&model->memory, access, retired->is_store, &places);
  for (unsigned n = 0; n < places.count; n++)
    trace->note(trace->context, model, places.addresses[n], places.bytes);
}

static ShadowEnd execute(Shadow *shadow, uint64_t limit, const ShadowTrace *trace) {
  Model *model = shadow->model;
  const Call *call = shadow->call;
  for (uint64_t count = 0; count < limit; count++) {
    if (records_at(shadow->records, model->pc) && model->x[REGISTER_SP] == call_sp(call) &&
        records_collect(shadow->records, call->claim->id, model, &shadow->checkpoint))
      return SHADOW_ARRIVES;
    CoreStatus status = step(model);
    if (status != CORE_RETIRED) return status == CORE_TRAPPED ? SHADOW_FAULTS : SHADOW_GIVES_UP;
    if (trace && trace->note) report_access(model, trace);
    if (trace && trace->follow) trace->follow(trace->context, model);
    if (count % BATCH_INSTRUCTIONS == 0 && shadow->interruption && *shadow->interruption)
      return SHADOW_GIVES_UP;
  }
  return SHADOW_RUNS_ON;
}

ShadowEnd shadow_run(Shadow *shadow, Call *call, uint64_t limit, const ShadowTrace *trace) {
  Model *model = shadow->model;
  memcpy(model->x, call->x, sizeof model->x);
  memcpy(model->memory.switches, call->switches, sizeof call->switches);
  model->pc = call->pc;
  model->csrs.stack_limit = call->stack_limit;
  model->csrs.frm = call->frm;
  model->csrs.fflags = call->fflags;
  model->call_stack.depth = 0;
  shadow->call = call;
  shadow->lowest_sp = call_sp(call);
  shadow->stores.count = 0;
  shadow->checkpoint.count = 0;

  journal_undo(&call->stores);
  ShadowEnd end = execute(shadow, limit, trace);
  journal_keep_core_values(&shadow->stores);
  journal_keep_core_values(&call->stores);
  journal_undo(&shadow->stores);
  journal_redo(&call->stores);
  return end;
}
