#include "sim/session/run.h"
#include "arch/image_cache.h"
#include "arch/isa.h"
#include "arch/riscv.h"
#include "sim/model/trap.h"
#include "sim/program/source_map.h"
#include "sim/session/faults.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The host acts for the core, so it can race with a loop as well.
static uint8_t *span_for_host(Run *run, uint32_t address, uint32_t count, bool write) {
  Model *model = run->model;
  uint8_t *span = memory_span(&model->memory, address, count);
  if (!span || model->accelerator.state != LOOP_RELEASED) return span;
  for (uint32_t n = 0; n < count; n++) {
    races_note_core(&model->accelerator.races,
                    (MemoryAccess){address + n, 1, MEMORY_CORE, false, 0}, write, model->pc);
  }
  run_check_loop(run);
  return run->state == RUN_GOING ? span : NULL;
}

bool run_read(void *run, uint32_t address, void *bytes, uint32_t count) {
  const uint8_t *span = span_for_host(run, address, count, false);
  if (span) memcpy(bytes, span, count);
  return span;
}

bool run_write(void *run, uint32_t address, const void *bytes, uint32_t count) {
  uint8_t *span = span_for_host(run, address, count, true);
  if (!span) return false;
  memory_note_write(&((Run *)run)->model->memory, address, count);
  memcpy(span, bytes, count);
  return true;
}

static void load_segment(Model *model, const Segment *segment) {
  uint8_t *target = memory_span(&model->memory, segment->address, segment->bytes);
  if (!target) target = (uint8_t *)model->code + (segment->address - MAP_CODE_BASE);
  memcpy(target, segment->contents, segment->content_bytes);
}

// Without symbols, the images cannot be told apart.
static void name_compiled_loops(Run *run) {
  Races *races = &run->model->accelerator.races;
  const json_t *loops = program_loops(run->program);
  uint32_t *images = NULL;
  for (size_t n = 0; n < json_array_size(loops); n++) {
    const json_t *remark = json_array_get(loops, n);
    if (!source_is_compiled(remark)) continue;
    ARENA_PUSH(&run->arena, images, races->compiled_count,
               program_loop_image(run->program, remark));
  }
  races->compiled_images = images;
  races->all_are_compiled = images && run->program->symbol_count == 0;
}

Run *run_create(const Program *program, const Machine *machine, const char *const *arguments) {
  Run *run = calloc(1, sizeof *run);
  if (!run) abort();
  run->program = program;
  run->model = model_create(machine);
  for (size_t n = 0; n < program->segment_count; n++)
    load_segment(run->model, &program->segments[n]);
  name_compiled_loops(run);
  const Symbol *cache = program_symbol_named(program, IMAGE_CACHE_NAME);
  run->model->accelerator.cache = cache ? cache->address : 0;
  run->model->accelerator.cache_bytes = cache ? cache->bytes : 0;
  semihosting_open(&run->host, &run->arena, (TargetMemory){run, run_read, run_write}, arguments);
  counters_open(&run->counters, machine, program_code_map(program, machine));
  const Symbol *handler = program_symbol_named(program, "__trefoil_unhandled_trap");
  run->default_handler = handler ? handler->address : 0;
  return run;
}

void run_destroy(Run *run) {
  counters_close(&run->counters);
  semihosting_close(&run->host);
  model_destroy(run->model);
  arena_free(&run->arena);
  free(run);
}

void run_end(Run *run, RunState state, const char *format, ...) {
  if (run->state != RUN_GOING) return;
  va_list values;
  va_start(values, format);
  char *message;
  if (vasprintf(&message, format, values) < 0) abort();
  va_end(values);
  run->state = state;
  run->message = arena_printf(&run->arena, "%s", message);
  free(message);
}

bool run_at_host_call(const Run *run) {
  const Model *model = run->model;
  const uint32_t *before = model_code_at(model, model->pc - 4);
  const uint32_t *after = model_code_at(model, model->pc + 4);
  return before && after && semihosting_is_marked(*before, *after);
}

static bool is_interrupted(Run *run) {
  if (run->interruption && *run->interruption) run_end(run, RUN_INTERRUPTED, "interrupted");
  return run->state == RUN_INTERRUPTED;
}

uint32_t run_host_call(Run *run) {
  if (is_interrupted(run)) return 0;
  const Model *model = run->model;
  HostReply reply = semihosting_call(&run->host, model->x[REGISTER_A0], model->x[REGISTER_A1],
                                     run->counters.cycles);
  if (is_interrupted(run)) return 0; // the program must not take a call cut short for its answer
  if (reply.outcome == HOST_EXITS) {
    run_end(run, RUN_EXITED, "exited");
    run->status = (int)(reply.value & UINT8_MAX);
  } else if (reply.outcome != HOST_RETURNS) {
    run_end(run, RUN_FAULT, "%s", fault_of_host_call(run, reply));
  }
  return reply.value;
}

void run_check_trap(Run *run) {
  const Csrs *csrs = &run->model->csrs;
  if (run->debugger == DEBUGGER_OPENOCD) return;
  if (run->debugger && run->default_handler && csrs->mtvec == run->default_handler) return;
  // A handler that cannot be fetched, or whose first instruction traps, would trap for ever.
  bool has_handler = model_code_at(run->model, csrs->mtvec) &&
                     csrs->mtvec != run->default_handler &&
                     (csrs->mtvec != csrs->mepc || csrs->mcause & CAUSE_INTERRUPT);
  if (!has_handler) run_end(run, RUN_FAULT, "%s", fault_of_trap(run));
}

void run_check_sleep(Run *run) {
  const Model *model = run->model;
  bool timer = model->csrs.mie >> IRQ_TIMER & 1 && model->timer_compare != UINT64_MAX;
  bool loop = model->csrs.mie >> IRQ_LOOP_READY & 1 && model->accelerator.state != LOOP_IDLE;
  if (timer || loop || run->debugger == DEBUGGER_OPENOCD) return;
  run_end(run, RUN_FAULT, "the core sleeps (wfi), and no interrupt can wake it%s",
          fault_place_on_core(run, model->pc));
}

void run_count_step(Run *run) {
  const Accelerator *accelerator = &run->model->accelerator;
  const ArrayEffects *effects = &accelerator->array->effects;
  LoopCounters *loop = NULL;
  for (unsigned n = 0; n < effects->access_count; n++) {
    uint32_t address = effects->accesses[n].request.address;
    if (address < WINDOW_BASE) continue;
    if (!loop) loop = counters_loop(&run->counters, accelerator->original);
    loop->table_accesses[address >> WINDOW_COPIES_SHIFT & 3][address >> WINDOW_SIZE_SHIFT & 3]++;
  }
}

void run_count_call(Run *run) {
  const Accelerator *accelerator = &run->model->accelerator;
  LoopCounters *loop = counters_loop(&run->counters, accelerator->original);
  loop->calls++;
  loop->iterations += accelerator->array->sequencer.trips_made;
}

void run_check_loop(Run *run) {
  const Accelerator *accelerator = &run->model->accelerator;
  if (accelerator->races.first.valid) run_end(run, RUN_FAULT, "%s", fault_of_race(run));
  if (accelerator->array->undefined.valid) run_end(run, RUN_FAULT, "%s", fault_of_undefined(run));
}
