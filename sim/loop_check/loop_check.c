#include "sim/loop_check/loop_check.h"
#include "arch/instruction.h"
#include "arch/isa.h"
#include "sim/loop_check/difference.h"
#include "sim/loop_check/intrusions.h"
#include "sim/model/trap.h"
#include <stdlib.h>

// One for each task that can be preempted in a loop. Beyond that the oldest, whose task has most
// likely gone for good, is not checked.
enum { MAX_CALLS = 256 };

// One way "runs on" when it has taken far longer than the other's work could explain.
enum {
  MAX_INSTRUCTIONS_PER_OPERATION = 32,
  SPARE_INSTRUCTIONS = 1 << 20,
  MAX_STEPS_PER_INSTRUCTION = 256,
  FIRST_TRIAL_WORK = 1 << 22,
};

struct LoopCheck {
  Run *run;
  Records records;
  Shadow shadow;
  Intrusions intrusions;
  uint32_t *hints;
  Call *calls[MAX_CALLS]; // those under way, oldest first; then spare ones, or NULL
  unsigned call_count;
  uint64_t serial;
  Call *on_core, *on_array; // whose work each is doing, or NULL
  uint64_t counted_steps;
};

// Without symbols, the scratch tables cannot be told from the program's own.
static bool is_compared(const LoopCheck *check, const Call *call, const ArrayAccess *store) {
  uint32_t address = store->request.address;
  return address - call->block >= call->block_bytes &&
         (address < WINDOW_BASE || check->run->program->symbol_count > 0);
}

// The model makes a transfer within the store that starts it.
static bool starts_transfer(const Model *model) {
  uint32_t word = model_next_instruction(model);
  uint32_t address = model->x[rs1_of(word)] + immediate_s(word);
  return opcode_of(word) == OPCODE_STORE &&
         (address == DMA_INWARD + DMA_ROWS || address == DMA_OUTWARD + DMA_ROWS);
}

static void note_store(void *context, uint32_t address, unsigned bytes, unsigned lane) {
  LoopCheck *check = context;
  const Model *model = check->run->model;
  bool is_transfer = lane == MEMORY_OTHER && starts_transfer(model),
       is_by_core = lane == MEMORY_CORE || is_transfer;
  Call *call = is_by_core ? check->on_core : lane < MEMORY_CORE ? check->on_array : NULL;
  if (!call || check->call_count > 1)
    intrusions_note(&check->intrusions, address, call, check->serial);
  if (!call) return;
  if (is_by_core) {
    call->uses_dma |= is_transfer;
    journal_note(&call->stores, &model->memory, address, bytes, (Author){.address = model->pc},
                 is_transfer && address >= MAP_OUTSIDE_BASE);
    return;
  }
  const ArrayEffects *effects = &model->accelerator.array->effects;
  const ArrayAccess *store = &effects->accesses[effects->access_count - 1];
  Author author = {model->accelerator.original, (uint16_t)store->context, (uint8_t)store->cell,
                   true};
  journal_note(&call->stores, &model->memory, address, bytes, author,
               is_compared(check, call, store));
}

const char *loop_check_open(Run *run) {
  LoopCheck *check = ARENA_NEW(&run->arena, LoopCheck, 1);
  const char *refusal = records_read(&check->records, &run->arena, run->program);
  if (refusal) return refusal;
  check->run = run;
  check->hints = calloc(memory_words(&run->model->memory), sizeof *check->hints);
  if (!check->hints) abort();
  shadow_open(&check->shadow, &check->records, run->model, check->hints);
  intrusions_open(&check->intrusions, &run->model->memory);
  run->loop_check = check;
  return NULL;
}

void loop_check_close(Run *run) {
  LoopCheck *check = run->loop_check;
  if (!check) return;
  for (unsigned n = 0; n < MAX_CALLS && check->calls[n]; n++)
    journal_close(&check->calls[n]->stores);
  intrusions_close(&check->intrusions);
  shadow_close(&check->shadow);
  free(check->hints);
}

static void forget(LoopCheck *check, Call *call) {
  unsigned n = 0;
  while (check->calls[n] != call) n++;
  for (check->call_count--; n < check->call_count; n++) check->calls[n] = check->calls[n + 1];
  check->calls[n] = call;
  if (check->on_core == call) check->on_core = NULL;
  if (check->on_array == call) check->on_array = NULL;
  if (check->call_count == 0) check->run->model->memory.watch = (MemoryWatch){0};
}

// A frame holds one call at a time, so a task that had one there will never resume.
static void make_room(LoopCheck *check, uint32_t sp) {
  for (unsigned n = check->call_count; n > 0; n--) {
    if (call_sp(check->calls[n - 1]) == sp) forget(check, check->calls[n - 1]);
  }
  if (check->call_count == MAX_CALLS) forget(check, check->calls[0]);
}

static void begin(LoopCheck *check, const Record *claim) {
  Model *model = check->run->model;
  make_room(check, model->x[REGISTER_SP]);
  Call **slot = &check->calls[check->call_count++];
  if (!*slot) *slot = ARENA_NEW(&check->run->arena, Call, 1);
  Call *call = check->on_core = *slot;
  call->serial = ++check->serial;
  call_begin(call, claim, model);
  call->stores.hints = check->hints;
  call->stores.count = call->checkpoint.count = call->dead_count = 0;
  call->work = call->image = call->block_bytes = 0;
  call->uses_dma = false;
  call->next_trial = FIRST_TRIAL_WORK;
  call->lowest_sp = call_sp(call);
  model->memory.watch = (MemoryWatch){note_store, check};
}

static void count_steps(LoopCheck *check) {
  uint64_t steps = check->run->model->accelerator.steps;
  if (check->on_array) check->on_array->work += steps - check->counted_steps;
  check->counted_steps = steps;
}

static uint64_t shadow_limit(const LoopCheck *check, const Call *call) {
  unsigned cells = check->run->model->accelerator.array->cell_count;
  return call->work * cells * MAX_INSTRUCTIONS_PER_OPERATION + SPARE_INSTRUCTIONS;
}

static ShadowEnd run_shadow(LoopCheck *check, Call *call, uint64_t limit) {
  check->shadow.interruption = check->run->interruption;
  return shadow_run(&check->shadow, call, limit, NULL);
}

static void report(LoopCheck *check, Call *call, Difference difference) {
  Run *run = check->run;
  uint64_t limit = shadow_limit(check, call);
  if (difference.kind == DIFFERENCE_MEMORY &&
      intrusions_at(&check->intrusions, call, difference.where))
    return;
  if (intrusions_reach(&check->intrusions, &check->shadow, call, limit)) return;
  const char *text = difference_describe(run, call, &check->shadow, difference), *advice = "";
  if (json_is_true(json_object_get(call->claim->remark, "assumes_restrict")))
    advice = difference_blame_restrict(run, overlap_find(&check->shadow, call, limit));
  run_end(run, RUN_MISMATCH, "%s%s", text, advice);
}

static void end_at_checkpoint(LoopCheck *check, Call *call) {
  Run *run = check->run;
  Difference difference = {0};
  switch (run_shadow(check, call, shadow_limit(check, call))) {
  case SHADOW_ARRIVES:
    if (difference_is_allowed(call)) break;
    difference = difference_find(run->program, call, &check->shadow);
    if (call->image && !difference.kind) counters_loop(&run->counters, call->image)->checks++;
    break;
  case SHADOW_FAULTS: difference.kind = DIFFERENCE_CORE_FAULTS; break;
  case SHADOW_RUNS_ON: difference.kind = DIFFERENCE_CORE_RUNS_ON; break;
  case SHADOW_GIVES_UP: break;
  }
  if (difference.kind) report(check, call, difference);
  forget(check, call);
}

// If the core's version does no better, the fault is the program's own.
static void end_astray(LoopCheck *check, Call *call, DifferenceKind kind) {
  if (run_shadow(check, call, shadow_limit(check, call)) == SHADOW_ARRIVES)
    report(check, call, (Difference){.kind = kind});
  forget(check, call);
}

static void follow_trap(LoopCheck *check, Call *call) {
  const Model *model = check->run->model;
  uint32_t cause = model->csrs.mcause;
  if (cause & CAUSE_INTERRUPT) {
    call->resume_pc = model->csrs.mepc;
    call->resume_sp = model->x[REGISTER_SP];
    check->on_core = NULL;
  } else if (cause == CAUSE_LOOP_ABORTED || cause == CAUSE_STACK_OVERFLOW) {
    forget(check, call);
  } else {
    end_astray(check, call, DIFFERENCE_ARRAY_FAULTS);
  }
}

// By mret or a jump. A new task on an old one's stack may come to the same place in other ways.
static void find_resumed(LoopCheck *check) {
  const Model *model = check->run->model;
  unsigned opcode = opcode_of(model->retired.instruction);
  if (opcode != OPCODE_SYSTEM && opcode != OPCODE_JALR) return;
  for (unsigned n = 0; n < check->call_count; n++) {
    Call *call = check->calls[n];
    if (call->resume_pc == model->pc && call->resume_sp == model->x[REGISTER_SP])
      check->on_core = call;
  }
}

// A claim within a call is part of that call's way.
static void follow_claim(LoopCheck *check) {
  const Retirement *retired = &check->run->model->retired;
  const Record *claim = records_claim_at(&check->records, retired->pc);
  if (!claim || retired->rd == 0 || retired->rd_value != 0) return;
  if (!check->on_core) begin(check, claim);
  check->on_core->launch = claim;
}

static bool is_loop_instruction(uint32_t word, unsigned funct3) {
  return opcode_of(word) == ISA_OPCODE_LOOP && funct3_of(word) == funct3;
}

static void note_dead_variables(const LoopCheck *check, Call *call) {
  const Model *model = check->run->model;
  for (const Record *record = records_at(&check->records, model->pc); record;
       record = record->next) {
    if (record->kind != RECORD_DEAD || call->dead_count == CALL_MAX_DEAD_VARIABLES) continue;
    call->dead[call->dead_count].address = model->x[record->registers[0]];
    call->dead[call->dead_count++].bytes = record->dead_bytes;
  }
}

static void look_ahead(LoopCheck *check, Call *call) {
  const Model *model = check->run->model;
  uint32_t sp = model->x[REGISTER_SP];
  call->work++;
  if (sp < call->lowest_sp) call->lowest_sp = sp;
  if (call->launch) note_dead_variables(check, call);
  if (call->launch && is_loop_instruction(model_next_instruction(model), ISA_FUNCT3_START)) {
    if (call->launch == call->claim)
      call->image = accelerator_original(&model->accelerator, core_next_image(model));
    call->block = model->x[call->launch->block_register];
    call->block_bytes = call->launch->block_bytes;
    call->launch = NULL;
  }
  if (sp > call_sp(call)) {
    end_astray(check, call, DIFFERENCE_ARRAY_RUNS_ON);
  } else if (sp == call_sp(call) && records_at(&check->records, model->pc) &&
             records_collect(&check->records, call->claim->id, model, &call->checkpoint)) {
    end_at_checkpoint(check, call);
  }
}

static bool aborts(const Retirement *retired) {
  return opcode_of(retired->instruction) == OPCODE_SYSTEM &&
         retired->instruction >> 20 == CSR_LOOP_ABORT;
}

void loop_check_follow(LoopCheck *check, CoreStatus status) {
  const Model *model = check->run->model;
  bool claims =
      status == CORE_RETIRED && is_loop_instruction(model->retired.instruction, ISA_FUNCT3_CLAIM);
  if (!claims && (check->call_count == 0 || status == CORE_BLOCKED)) return;
  count_steps(check);
  if (status == CORE_TRAPPED && check->on_core) {
    follow_trap(check, check->on_core);
  } else if (status == CORE_RETIRED) {
    if (claims) follow_claim(check);
    if (aborts(&model->retired) && model->accelerator.state == LOOP_IDLE) loop_check_abort(check);
    if (!check->on_core) find_resumed(check);
    if (check->on_core) look_ahead(check, check->on_core);
  }
  if (model->accelerator.state == LOOP_IDLE) check->on_array = check->on_core;
}

void loop_check_poll(LoopCheck *check) {
  count_steps(check);
  Call *call = check->on_array ? check->on_array : check->on_core;
  if (!call || call->work < call->next_trial || check->run->state != RUN_GOING) return;
  call->next_trial = 2 * call->work;
  if (run_shadow(check, call, call->work / MAX_STEPS_PER_INSTRUCTION) == SHADOW_ARRIVES)
    report(check, call, (Difference){.kind = DIFFERENCE_ARRAY_RUNS_ON});
}

void loop_check_abort(LoopCheck *check) {
  if (check->on_array) forget(check, check->on_array);
}
