#include "mapper/mapper.h"
#include "mapper/phases.h"
#include "mapper/search.h"
#include "mapper/timing.h"
#include "mapper/verifier.h"
#include <string.h>
#include <sys/param.h>

enum { MAX_TRANSFER_STEPS = 64, TYPICAL_TRIPS = 128, TYPICAL_STEPS = 400 };
enum { PROMPT_INIT_STEPS = 2, SHORT_RUN_CYCLES = 64 };
enum { TOLERATED_STALL_PERCENT = 2, POLISH_SEEDS = 1000 };
enum { POLISH_GAIN_PERCENT = 3 }; // of a typical run, which a shorter schedule must be able to save

// Budgets, in the search's units of work.
enum {
  ATTEMPT_WORK = 200000,
  ATTEMPT_WORK_PER_TASK = 6000,
  TRANSFER_WORK = 2000,
  TRANSFER_WORK_PER_TASK = 1000,
  GLUE_PATIENCE = 8, // its steps are taken again and again
  RETRY_WORK = 800000,
  TOTAL_WORK = 16000000,
  MAX_RETRIES = 8,
  ENOUGH_TIES = 2,
  PATIENT_WORK = 4500000,
  POLISH_WORK = 7000000,
  POLISH_RETRIES = 3,
  INTERVAL_PATIENCE = 4,
  LENGTH_PATIENCE = 2,
  CONFLICT_FREE_RETRIES = 4,
  NEAR_MISS_CONFLICTS = 2,
  HOPELESS_CONFLICTS = 4,
  MAX_HOPELESS_RETRIES = 3, // in a row
  WORK_PER_CYCLE = 500000,  // that a typical run might gain
};

static const char too_large[] = "it is too large for the configuration memory";

typedef struct {
  PhaseCode init, kernel, final;
  Statics statics;
  bool forbids_bank_conflicts;
  double stalls, cycles; // of an iteration, and of a typical run
} Chain;

typedef struct {
  const Graph *graph;
  const Problem *kernel;
  unsigned iterations;
  uint32_t attempts;
  uint64_t work;
  bool forbids_bank_conflicts, ignores_start_up;
  unsigned patience;   // multiplies an attempt's budget
  unsigned max_length; // 0 for as long as the stages allow
  unsigned conflicts;  // that the latest attempt left
  unsigned ties;       // attempts whose kernel was as good as the best one's, and no better
  Chain best;          // has no kernel contexts until an attempt succeeds
} Mapper;

Bounds mapper_bounds(const Machine *machine, const Graph *graph) {
  Arena scratch = {0};
  Problem problem = problem_of_kernel(&scratch, machine, graph, false);
  Bounds bounds = timing_bounds(&problem);
  arena_free(&scratch);
  return bounds;
}

const char *phases_obstacle(const Problem *problem) {
  unsigned pointers = 0;
  for (unsigned n = 0; n < problem->task_count; n++) {
    const Task *task = &problem->tasks[n];
    pointers += op_is_stepping(task->word.op);
    if (task->cells) continue;
    const OpInfo *info = op_info(task->word.op);
    bool is_basic = op_extension(task->word.op) == EXTENSION_NONE;
    if (is_basic && op_is_memory(task->word.op))
      return "it needs a memory lane that this array lacks";
    if (is_basic && info->unit == UNIT_MUL) return "it multiplies, and no cell of this array can";
    return arena_printf(problem->arena, "it needs '%s', which no cell of this array has",
                        info->mnemonic);
  }
  if (pointers > MACHINE_POINTERS * machine_lanes(problem->machine)) {
    return "it steps through more arrays than the cells have pointers";
  }
  return problem->task_count ? NULL : "it does nothing";
}

// On success, fills `code` from the problem's arena.
static SearchResult map_phase(Mapper *mapper, const Problem *problem, SearchLimits limits,
                              Statics *statics, PhaseCode *code) {
  Arena scratch = {0};
  limits.seed = mapper->attempts;
  SearchResult result = search_layout(&scratch, problem, limits);
  if (result.layout) *code = emit_phase(problem->arena, result.layout, statics);
  arena_free(&scratch);
  mapper->work += result.work;
  return result;
}

// A cell writes once a step, and so does the CRF. What a cell cannot name takes a step to reach it.
static int min_transfer_steps(const Problem *problem) {
  if (problem->is_glue) {
    Bounds bounds = timing_bounds(problem);
    return (int)MAX(bounds.mii, bounds.critical_path);
  }
  int writes[MACHINE_MAX_CELLS] = {0}, ports = 0, steps = 1;
  CellSet prompt = 0;
  for (unsigned n = 0; n < problem->link_count; n++) {
    const Task *task = &problem->tasks[problem->links[n].to];
    if (!task_is_keeper(task)) {
      ports++;
      continue;
    }
    writes[__builtin_ctzll(task->cells)]++;
    prompt |= task->cells & problem->invariants[problem->links[n].invariant].direct;
  }
  for (unsigned cell = 0; cell < MACHINE_MAX_CELLS; cell++) {
    int needed = writes[cell] + !(prompt & cell_bit(cell));
    if (needed > steps) steps = needed;
  }
  return ports > steps ? ports : steps;
}

// A phase that runs once is a single stage. One with nothing to do gets no contexts.
static bool map_transfer(Mapper *mapper, Problem problem, Statics *statics, PhaseCode *code) {
  if (problem.task_count == 0) return true;
  SearchLimits limits = {.work =
                             TRANSFER_WORK + TRANSFER_WORK_PER_TASK * (uint64_t)problem.task_count};
  if (problem.is_glue) limits.work *= GLUE_PATIENCE;
  for (int steps = min_transfer_steps(&problem); steps <= MAX_TRANSFER_STEPS;
       steps += 1 + steps / 12) {
    limits.ii = limits.max_length = steps;
    if (!map_phase(mapper, &problem, limits, statics, code).layout) continue;
    code->phase.contexts = code->length;
    return true;
  }
  return false;
}

bool phases_map_once(const Problem *problem, Statics *statics, PhaseCode *code) {
  return map_transfer(&(Mapper){0}, *problem, statics, code);
}

static bool map_transfers(Mapper *mapper, Chain *chain) {
  const Problem *kernel = mapper->kernel;
  Statics *statics = &chain->statics;
  return map_transfer(mapper,
                      problem_of_init(kernel->arena, kernel->machine, mapper->graph, statics),
                      statics, &chain->init) &&
         (kernel->owns_crf ||
          map_transfer(mapper,
                       problem_of_final(kernel->arena, kernel->machine, mapper->graph, statics),
                       statics, &chain->final));
}

static bool are_alike(const Chain *one, const Chain *other) {
  return one->kernel.phase.contexts == other->kernel.phase.contexts &&
         one->kernel.length == other->kernel.length && one->stalls == other->stalls;
}

static bool stalls_matter(const Chain *chain) {
  return chain->stalls * 100 >= TOLERATED_STALL_PERCENT * chain->kernel.phase.contexts;
}

// A run may be far longer than the typical one, so a few steps never pay for stalls that matter.
static bool brings_stalls(const Chain *chain, const Chain *best) {
  return chain->kernel.phase.contexts == best->kernel.phase.contexts && stalls_matter(chain) &&
         !stalls_matter(best);
}

// Within a search stalls count half, since it pays for each small saving with a step that it cannot
// win back. They count in full where the searches' results are compared.
static unsigned searched_iterations(const Mapper *mapper) { return MAX(1, mapper->iterations / 2); }

// Maps the whole chain from a new seed, and keeps it if it is the fastest so far.
static void attempt(Mapper *mapper, unsigned ii) {
  const Problem *problem = mapper->kernel;
  Chain chain = {.statics = problem->shared ? *problem->shared : (Statics){0}};
  SearchLimits limits = {.ii = (int)ii,
                         .max_length = (int)ii * MACHINE_STAGES,
                         .work =
                             ATTEMPT_WORK + ATTEMPT_WORK_PER_TASK * (uint64_t)problem->task_count,
                         .iterations = searched_iterations(mapper),
                         .forbids_bank_conflicts = mapper->forbids_bank_conflicts,
                         .is_retry = mapper->best.kernel.phase.contexts == ii};
  if (mapper->forbids_bank_conflicts) limits.work *= 2;
  limits.work = MAX(limits.work, MIN(limits.work * mapper->patience, PATIENT_WORK));
  if (mapper->max_length) limits.max_length = (int)mapper->max_length;
  // A longer interval helps a single iteration only if that leaves cells free for routes.
  limits.spreads =
      mapper->iterations == 1 && mapper->attempts && !mapper->best.kernel.phase.contexts;
  mapper->attempts++;
  SearchResult result = map_phase(mapper, problem, limits, &chain.statics, &chain.kernel);
  mapper->conflicts = result.conflicts;
  if (!result.layout) return;
  chain.kernel.phase.repeat = mapper->graph->repeat;
  chain.kernel.phase.step = mapper->graph->step ? mapper->graph->step : 1;
  chain.stalls = result.stalls;
  chain.forbids_bank_conflicts = limits.forbids_bank_conflicts;
  chain.cycles = chain.kernel.length + (ii + chain.stalls) * mapper->iterations;
  bool is_first = mapper->best.kernel.phase.contexts == 0;
  mapper->ties += are_alike(&chain, &mapper->best);
  if (!is_first && chain.cycles + result.statics >= mapper->best.cycles) return;
  if (brings_stalls(&chain, &mapper->best)) return;

  if (!problem->shared && !map_transfers(mapper, &chain)) return;
  chain.cycles += chain.init.length + chain.final.length;
  if (!is_first && chain.cycles >= mapper->best.cycles) return;
  if (!are_alike(&chain, &mapper->best)) mapper->ties = 0;
  mapper->best = chain;
}

// Climbs in growing strides, and gives an interval that nearly worked a second chance. Returns the
// longest interval that failed.
static unsigned climb(Mapper *mapper, unsigned first_ii, unsigned last_ii) {
  unsigned failed = first_ii - 1;
  for (unsigned ii = first_ii; failed < last_ii && mapper->work < TOTAL_WORK;) {
    attempt(mapper, ii);
    if (!mapper->best.kernel.phase.contexts && mapper->conflicts <= NEAR_MISS_CONFLICTS &&
        mapper->work < TOTAL_WORK / 8) {
      attempt(mapper, ii);
    }
    if (mapper->best.kernel.phase.contexts) break;
    failed = ii;
    ii += 1 + (ii - first_ii) / 2 + ii / (mapper->iterations == 1 ? 4 : 24);
    if (ii > last_ii) ii = last_ii;
  }
  return failed;
}

static bool is_ideal(const Mapper *mapper, const Bounds *bounds) {
  const Chain *best = &mapper->best;
  if (mapper->ignores_start_up) return best->stalls == 0;
  return best->kernel.length <= bounds->critical_path && best->stalls * mapper->iterations < 1 &&
         best->init.length <= PROMPT_INIT_STEPS &&
         best->final.length <= mapper->graph->live_out_count;
}

// Runs differ, so a small loop gets several, until they agree. In a short run a step of init
// counts, and that depends on where the kernel happens to keep its live-ins.
static bool deserves_retry(const Mapper *mapper, int retries) {
  if (mapper->best.cycles <= (double)SHORT_RUN_CYCLES &&
      mapper->best.init.length > PROMPT_INIT_STEPS)
    return true;
  return retries < MAX_RETRIES && mapper->ties < ENOUGH_TIES;
}

static void refine(Mapper *mapper, unsigned failed, const Bounds *bounds) {
  for (unsigned ii; (ii = (failed + mapper->best.kernel.phase.contexts + 1) / 2) <
                        mapper->best.kernel.phase.contexts &&
                    mapper->work < TOTAL_WORK / 2;) {
    attempt(mapper, ii);
    if (mapper->best.kernel.phase.contexts > ii) failed = ii;
  }
  uint64_t deadline = RETRY_WORK + mapper->work / 2;
  for (int n = 0, hopeless = 0; mapper->work < deadline && hopeless < MAX_HOPELESS_RETRIES &&
                                !is_ideal(mapper, bounds) && deserves_retry(mapper, n);
       n++) {
    attempt(mapper, mapper->best.kernel.phase.contexts);
    hopeless = mapper->conflicts > HOPELESS_CONFLICTS ? hopeless + 1 : 0;
  }
}

// What it is worth to search for a gain of at most these cycles in a typical run.
static uint64_t work_for(double cycles) {
  return (uint64_t)((1 + cycles) * (double)WORK_PER_CYCLE);
}

// Where the accesses could take turns without a bank conflict, or nearly, insists that they do.
// That is much harder to route than a layout that only avoids conflicts, so it comes last.
static void forbid_bank_conflicts(Mapper *mapper, const Bounds *bounds) {
  unsigned ii = mapper->best.kernel.phase.contexts;
  if (bounds->conflict_free_ii > ii + ii / 3) return;
  mapper->forbids_bank_conflicts = true;
  uint64_t deadline =
      MIN(TOTAL_WORK, mapper->work + work_for(mapper->best.stalls * mapper->iterations));
  for (int n = 0;
       n < CONFLICT_FREE_RETRIES && mapper->work < deadline && stalls_matter(&mapper->best); n++) {
    attempt(mapper, ii);
  }
}

// For a loop that is off its bounds. So near the limit, one long run does more than many short
// ones.
static void polish(Mapper *mapper, const Bounds *bounds) {
  const PhaseCode *best = &mapper->best.kernel;
  mapper->patience = INTERVAL_PATIENCE;
  if (best->phase.contexts > bounds->mii) attempt(mapper, best->phase.contexts - 1U);
  if (mapper->ignores_start_up) return;
  mapper->patience = LENGTH_PATIENCE;
  mapper->forbids_bank_conflicts = mapper->best.forbids_bank_conflicts;
  uint64_t deadline =
      mapper->work + MIN(POLISH_WORK, work_for((double)best->length - bounds->critical_path));
  for (int n = 0; n < POLISH_RETRIES && mapper->work < deadline; n++) {
    unsigned excess = best->length - bounds->critical_path;
    if (100 * excess < (double)POLISH_GAIN_PERCENT * mapper->best.cycles) return;
    mapper->max_length = best->length - 1 - excess / 8;
    attempt(mapper, best->phase.contexts);
    if (mapper->conflicts > HOPELESS_CONFLICTS) return;
  }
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

const char *phases_join(Arena *arena, const Machine *machine, const PhaseCode *phases,
                        unsigned count, Mapping *mapping) {
  size_t contexts = 0;
  for (unsigned n = 0; n < count; n++) contexts += phases[n].phase.contexts;
  if (contexts > machine->contexts) return too_large;
  size_t words = contexts * machine_cells(machine);
  mapping->config = (LoopConfig){.words = ARENA_NEW(arena, ContextWord, words)};
  mapping->node_of_word = ARENA_NEW(arena, int, words);
  for (unsigned n = 0; n < count; n++) append_phase(machine, &phases[n], mapping);
  return NULL;
}

static const char *assemble(Arena *arena, Mapper *mapper, Mapping *mapping) {
  const Machine *machine = mapper->kernel->machine;
  const Chain *chain = &mapper->best;
  const PhaseCode phases[] = {chain->init, chain->kernel, chain->final};
  const char *refusal =
      phases_join(arena, machine, phases, sizeof phases / sizeof *phases, mapping);
  if (refusal) return refusal;
  mapping->ii = chain->kernel.phase.contexts;
  mapping->length = chain->kernel.length;
  mapping->init_steps = chain->init.length;
  mapping->final_steps = chain->final.length;
  mapping->stalls = chain->stalls;
  mapping->forbids_bank_conflicts = chain->forbids_bank_conflicts;
  const char *flaw = verifier_check(arena, machine, mapper->graph, mapping);
  return flaw ? arena_printf(arena, "internal error: the mapping is wrong: %s", flaw) : NULL;
}

static Mapper mapper_of(const Problem *problem, const Graph *graph, const MapperOptions *options,
                        unsigned mii) {
  Mapper mapper = {.graph = graph,
                   .kernel = problem,
                   .iterations = options->iterations,
                   .ignores_start_up = options->ignores_start_up,
                   .patience = 1};
  if (mapper.iterations == 0) {
    mapper.iterations = TYPICAL_TRIPS / (graph->step ? graph->step : 1);
    if (mapper.iterations * mii > TYPICAL_STEPS) mapper.iterations = 1 + TYPICAL_STEPS / mii;
  }
  return mapper;
}

static const char *search_kernel(const Problem *problem, const Graph *graph,
                                 const MapperOptions *options, Mapper *mapper) {
  const char *obstacle = phases_obstacle(problem);
  if (obstacle) return obstacle;
  unsigned last_ii = problem->machine->contexts;
  if (last_ii > LOOP_MAX_PHASE_CONTEXTS) last_ii = LOOP_MAX_PHASE_CONTEXTS;
  Bounds bounds = timing_bounds(problem);
  if (bounds.mii > last_ii) return too_large;
  if (options->max_ii && options->max_ii < last_ii) last_ii = options->max_ii;

  *mapper = mapper_of(problem, graph, options, bounds.mii);
  // A single iteration is no faster at a tight interval, which is much harder to route.
  unsigned spare = options->is_quick && options->iterations == 1 ? bounds.resource_ii / 4 : 0;
  unsigned first_ii = MAX(bounds.mii, MIN(bounds.resource_ii + spare, last_ii));
  unsigned failed = climb(mapper, first_ii, last_ii);
  if (!mapper->best.kernel.phase.contexts) {
    return "its values do not fit the array's registers and links";
  }
  if (!options->is_quick) {
    refine(mapper, failed, &bounds);
    forbid_bank_conflicts(mapper, &bounds);
  }
  return NULL;
}

const char *phases_map_kernel(const Problem *problem, const Graph *graph,
                              const MapperOptions *options, Statics *statics, PhaseCode *code,
                              double *stalls) {
  Mapper mapper;
  const char *refusal = search_kernel(problem, graph, options, &mapper);
  if (refusal) return refusal;
  Bounds bounds = timing_bounds(problem);
  if (options->polishes) polish(&mapper, &bounds);
  *statics = mapper.best.statics;
  *code = mapper.best.kernel;
  *stalls = mapper.best.stalls;
  return NULL;
}

const char *mapper_map(Arena *arena, const Machine *machine, const Graph *graph,
                       const MapperOptions *options, Mapping *mapping) {
  Arena scratch = {0};
  *mapping = (Mapping){.bounds = mapper_bounds(machine, graph)};
  Problem problem = problem_of_kernel(&scratch, machine, graph, options->single_phase);
  Mapper mapper;
  const char *refusal = search_kernel(&problem, graph, options, &mapper);
  refusal = refusal ? arena_printf(arena, "%s", refusal) : assemble(arena, &mapper, mapping);
  arena_free(&scratch);
  return refusal;
}

Mapping mapper_polish(Arena *arena, const Machine *machine, const Graph *graph,
                      const MapperOptions *options, const Mapping *mapping) {
  Arena scratch = {0};
  Problem problem = problem_of_kernel(&scratch, machine, graph, options->single_phase);
  Bounds bounds = timing_bounds(&problem);
  Mapper mapper = mapper_of(&problem, graph, options, bounds.mii);
  mapper.attempts = POLISH_SEEDS;
  // The figures to beat, without their words.
  mapper.best = (Chain){.kernel = {.phase.contexts = mapping->ii, .length = mapping->length},
                        .forbids_bank_conflicts = mapping->forbids_bank_conflicts,
                        .stalls = mapping->stalls,
                        .cycles = mapping->init_steps + mapping->length + mapping->final_steps +
                                  (mapping->ii + mapping->stalls) * mapper.iterations};
  polish(&mapper, &bounds);
  Mapping better = *mapping;
  if (!mapper.best.kernel.words || assemble(arena, &mapper, &better)) better = *mapping;
  arena_free(&scratch);
  return better;
}
