#include "compiler/mapper/mapper.h"
#include "compiler/mapper/emit.h"
#include "compiler/mapper/search.h"
#include "compiler/mapper/timing.h"
#include "compiler/mapper/verifier.h"
#include <string.h>

enum { MAX_TRANSFER_STEPS = 64 };

Bounds mapper_bounds(const Machine *machine, const Graph *graph) {
  Arena scratch = {0};
  Problem problem = problem_of_kernel(&scratch, machine, graph, false);
  Bounds bounds = timing_bounds(&problem);
  arena_free(&scratch);
  return bounds;
}

// Why no interval can help, or NULL.
static const char *find_obstacle(const Problem *problem) {
  unsigned pointers = 0;
  for (const Task *task = problem->tasks; task < problem->tasks + problem->task_count; task++) {
    pointers += op_is_stepping(task->word.op);
    if (task->cells) continue;
    return op_is_memory(task->word.op) ? "it needs a memory lane that this array lacks"
                                       : "it multiplies, and no cell of this array can";
  }
  if (pointers > MACHINE_POINTERS * machine_lanes(problem->machine)) {
    return "it steps through more arrays than the cells have pointers";
  }
  return problem->task_count ? NULL : "it does nothing";
}

// On success, fills `code` from the problem's arena.
static SearchResult map_phase(const Problem *problem, SearchLimits limits, Statics *statics,
                              PhaseCode *code) {
  Arena scratch = {0};
  SearchResult result = search_layout(&scratch, problem, limits);
  if (result.layout) *code = emit_phase(problem->arena, result.layout, statics);
  arena_free(&scratch);
  return result;
}

static bool map_kernel(const Problem *problem, unsigned first_ii, unsigned last_ii,
                       Statics *statics, PhaseCode *code) {
  unsigned failures = 0;
  for (unsigned ii = first_ii; ii <= last_ii; failures++) {
    SearchLimits limits = {.ii = (int)ii,
                           .max_length = (int)ii * MACHINE_STAGES,
                           .work = 100000 + 1500 * (uint64_t)problem->task_count,
                           .seed = ii};
    if (map_phase(problem, limits, statics, code).layout) return true;
    if (failures > 8) break;
    unsigned next = ii + 1 + ii * (failures + 1) / 16;
    ii = ii < last_ii && next > last_ii ? last_ii : next;
  }
  return false;
}

// No init or final phase is shorter: a cell writes once a step, and so does the CRF.
static int fewest_transfer_steps(const Problem *problem) {
  int writes[MACHINE_MAX_CELLS] = {0}, ports = 0, steps = 1;
  for (const Task *task = problem->tasks; task < problem->tasks + problem->task_count; task++) {
    int *count = task_is_keeper(task) ? &writes[__builtin_ctzll(task->cells)] : &ports;
    if (++*count > steps) steps = *count;
  }
  return steps;
}

// A phase that runs once is a single stage. One with nothing to do gets no contexts.
static bool map_transfer(Problem problem, Statics *statics, PhaseCode *code) {
  if (problem.task_count == 0) return true;
  for (int steps = fewest_transfer_steps(&problem); steps <= MAX_TRANSFER_STEPS; steps++) {
    SearchLimits limits = {steps, steps, 1000 + 400 * (uint64_t)problem.task_count, 1};
    if (!map_phase(&problem, limits, statics, code).layout) continue;
    code->phase.contexts = code->length;
    return true;
  }
  return false;
}

static void append_phase(const Machine *machine, const PhaseCode *code, Mapping *mapping) {
  if (code->phase.contexts == 0) return;
  LoopConfig *config = &mapping->config;
  size_t first = (size_t)config->contexts * machine_cells(machine);
  size_t count = (size_t)code->phase.contexts * machine_cells(machine);
  memcpy(config->words + first, code->words, count * sizeof *code->words);
  memcpy(mapping->node_of_word + first, code->node_of_word, count * sizeof *code->node_of_word);
  config->phases[config->phase_count++] = code->phase;
  config->contexts += code->phase.contexts;
}

static const char *map_phases(Arena *arena, const Problem *problem, const Graph *graph,
                              const MapperOptions *options, Mapping *mapping) {
  const Machine *machine = problem->machine;
  unsigned last_ii = machine->contexts;
  if (last_ii > LOOP_MAX_PHASE_CONTEXTS) last_ii = LOOP_MAX_PHASE_CONTEXTS;
  const char *too_large = "it is too large for the configuration memory";
  unsigned first_ii = timing_bounds(problem).mii;
  if (first_ii > last_ii) return too_large;
  if (options->max_ii && options->max_ii < last_ii) last_ii = options->max_ii;
  if (options->single_phase && first_ii < graph->live_out_count) first_ii = graph->live_out_count;

  Statics statics = {0};
  PhaseCode init = {0}, kernel = {0}, final = {0};
  if (!map_kernel(problem, first_ii, last_ii, &statics, &kernel) ||
      !map_transfer(problem_of_init(problem->arena, machine, graph, &statics), &statics, &init) ||
      (!options->single_phase &&
       !map_transfer(problem_of_final(problem->arena, machine, graph, &statics), &statics,
                     &final))) {
    return "its values do not fit the array's registers and links";
  }
  kernel.phase.repeat = graph->repeat;
  kernel.phase.step = graph->step ? graph->step : 1;

  size_t contexts = init.phase.contexts + kernel.phase.contexts + final.phase.contexts;
  if (contexts > machine->contexts) return too_large;
  mapping->config.words = ARENA_NEW(arena, ContextWord, contexts * machine_cells(machine));
  mapping->node_of_word = ARENA_NEW(arena, int, contexts *machine_cells(machine));
  append_phase(machine, &init, mapping);
  append_phase(machine, &kernel, mapping);
  append_phase(machine, &final, mapping);
  mapping->ii = kernel.phase.contexts;
  mapping->length = kernel.length;
  mapping->init_steps = init.length;
  mapping->final_steps = final.length;
  return NULL;
}

const char *mapper_map(Arena *arena, const Machine *machine, const Graph *graph,
                       const MapperOptions *options, Mapping *mapping) {
  Arena scratch = {0};
  *mapping = (Mapping){.bounds = mapper_bounds(machine, graph)};
  Problem problem = problem_of_kernel(&scratch, machine, graph, options->single_phase);
  const char *refusal = find_obstacle(&problem);
  if (!refusal) refusal = map_phases(arena, &problem, graph, options, mapping);
  arena_free(&scratch);
  if (refusal) return refusal;
  const char *flaw = verifier_check(arena, machine, graph, mapping);
  return flaw ? arena_printf(arena, "internal error: the mapping is wrong: %s", flaw) : NULL;
}
