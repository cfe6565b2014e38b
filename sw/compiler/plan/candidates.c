#include "compiler/plan/candidates.h"
#include "compiler/analysis/products.h"
#include "compiler/pack/pack.h"
#include "compiler/plan/cost.h"
#include "compiler/plan/memo.h"
#include "compiler/select/orders.h"
#include "compiler/transform/carries.h"
#include "compiler/transform/coalesce.h"
#include "compiler/transform/jam.h"
#include "compiler/transform/reassociate.h"
#include "compiler/transform/reload.h"
#include "compiler/transform/rows.h"
#include "compiler/transform/split_carry.h"
#include "compiler/transform/thread_sums.h"
#include "compiler/transform/unroll.h"
#include "compiler/tuning/tuning.h"
#include <math.h>
#include <time.h>

Term candidates_guard(const Version *version, const Mapping *mapping, unsigned unroll,
                      const Guard *guard) {
  const Nest *tree = version->tree;
  unsigned stages = (mapping->length + mapping->ii - 1) / mapping->ii;
  return tree->in_flight ? term_replace(guard->holds, tree->in_flight,
                                        term_constant(tree->terms, unroll * (stages + 1)))
                         : guard->holds;
}

bool candidates_guards_can_hold(const Version *version, const Mapping *mapping, unsigned unroll) {
  for (unsigned i = 0; i < version->tree->guard_count; i++)
    if (term_is(candidates_guard(version, mapping, unroll, &version->tree->guards[i]), 0))
      return false;
  return true;
}

static void estimate(const Planner *planner, const Version *version, Candidate *candidate,
                     unsigned slack) {
  Graph *graph = &candidate->selection.graph;
  graph->slack = slack;
  candidate->mapping = cost_estimate_mapping(planner->machine, &candidate->selection);
  cost_settle(planner, version, candidate);
}

// Slack hides conflicts, and is worth a longer load if that lengthens no recurrence.
static void choose_slack(const Planner *planner, const Version *version, Candidate *candidate) {
  estimate(planner, version, candidate, 1);
  const Mapping *mapping = &candidate->mapping;
  unsigned accesses = 0, ii = mapping->ii;
  EACH_STATEMENT(statement, candidate->kernel) accesses += statement->uses > 0;
  bool is_sparse = ii >= SPARSE_STEPS_PER_ACCESS * accesses;
  if (!is_sparse && mapping->bounds.recurrence_ii < ii && mapping->bounds.kind != BOUND_STAGES)
    return;
  Candidate prompt = *candidate;
  estimate(planner, version, &prompt, 0);
  if (is_sparse || prompt.mapping.ii < ii) *candidate = prompt;
}

static void reduce_to_sketch(Arena *arena, Candidate *candidate) {
  Nest model = *candidate->kernel;
  model.arena = arena;
  candidate->kernel = nest_create_like(&model);
  Selection *selection = &candidate->selection;
  selection->graph.nodes = NULL;
  selection->graph.live_outs = NULL;
  selection->graph.orders = NULL;
  selection->spilled = NULL;
  selection->node_of = NULL;
}

void candidates_choose(const Machine *machine, Version *version, Candidate *candidate) {
  Making making = candidate->making;
  version->chosen = candidate;
  if (!making.flat) return;
  const Nest *kernel = unroll(making.flat, making.unroll), *next = NULL;
  if (making.packs)
    next = pack_kernel(machine, kernel);
  else if (version->recipe.coalesces)
    next = coalesce_accesses(kernel);
  if (next) kernel = next;
  if (making.thread_steps) kernel = thread_sums(kernel, making.thread_steps);
  Graph sketch = candidate->selection.graph;
  candidate->kernel = kernel;
  candidate->selection = select_graph(machine, version->site->registers, kernel);
  orders_add(&candidate->selection, kernel);
  candidate->selection.graph.row_iterations = sketch.row_iterations;
  candidate->selection.graph.slack = sketch.slack;
  candidate->making = (Making){0};
}

static Refusal add_unrolled(Trace trace, Version *version, Making making, unsigned limit) {
  const Planner *planner = trace.planner;
  unsigned factor = trace.nest->unroll;
  Candidate candidate = {trace.nest, .selection = select_graph(
                                         planner->machine, version->site->registers, trace.nest)};
  unsigned operations = candidate.selection.graph.node_count;
  if (!operations) return (Refusal){"it computes nothing that is used"};
  if (operations > (factor * trace.nest->jam > 1 ? limit : MAX_OPERATIONS))
    return (Refusal){arena_printf(planner->arena, "its %u operations are over the limit of %u",
                                  operations, MAX_OPERATIONS)};
  if (!orders_add(&candidate.selection, trace.nest))
    return (Refusal){"whether it ends depends on memory that the same trip may have stored"};
  candidate.selection.graph.row_iterations = cost_row_iterations(version, &candidate);
  choose_slack(planner, version, &candidate);
  if (!candidates_guards_can_hold(version, &candidate.mapping, factor))
    return (Refusal){"a row would begin before the one that it depends on had ended"};
  candidate.making = making;
  reduce_to_sketch(planner->arena, &candidate);
  ARENA_PUSH(planner->arena, version->candidates, version->candidate_count, candidate);
  return (Refusal){0};
}

static Candidate *latest(const Version *version) {
  return &version->candidates[version->candidate_count - 1];
}

static const Refusal TOO_LARGE = {"it has too many operations"};

// Where the cells set the pace, sums may take nearly the whole interval, and fewer operations.
static Refusal add_threaded(Trace trace, Version *version, Making making, unsigned limit) {
  unsigned sums = 0;
  EACH_EXPR(phi, trace.nest) sums += phi->opcode == EXPR_PHI && phi->uses;
  if (sums < MIN_THREADED_SUMS) return add_unrolled(trace, version, making, limit);
  Refusal refusal = add_unrolled(trace, version, making, limit + sums);
  if (refusal.reason) return refusal;
  Candidate plain = *latest(version);
  making.thread_steps = plain.mapping.ii - 1;
  bool is_threaded =
      trace_after(&trace, PASS_THREAD_SUMS, thread_sums(trace.nest, making.thread_steps)) &&
      !add_unrolled(trace, version, making, limit).reason;
  bool fits = plain.selection.graph.node_count <= limit;
  if (is_threaded && (!fits || latest(version)->price < plain.price))
    latest(version)[-1] = *latest(version);
  version->candidate_count -= is_threaded || !fits;
  return is_threaded || fits ? (Refusal){0} : TOO_LARGE;
}

// The trace's nest has been unrolled.
static Refusal add_made(Trace trace, Version *version, Making making, unsigned limit) {
  if (!making.packs) {
    trace_after(&trace, PASS_COALESCE,
                version->recipe.coalesces ? coalesce_accesses(trace.nest) : NULL);
    return (making.unroll > 2 ? add_threaded : add_unrolled)(trace, version, making, limit);
  }
  if (trace.nest->expr_count > MAX_PACKED_EXPRS) return TOO_LARGE;
  if (trace_after(&trace, PASS_PACK, pack_kernel(trace.planner->machine, trace.nest)))
    return add_threaded(trace, version, making, limit);
  return trace.refusal.reason ? trace.refusal : (Refusal){"it has nothing to pack"};
}

static Refusal add_candidate(Trace trace, Version *version, Making making, unsigned limit) {
  Arena scratch = {0};
  Nest flat = *trace.nest;
  flat.arena = &scratch;
  making.flat = trace.nest;
  Refusal refusal = trace_after(&trace, PASS_UNROLL, unroll(&flat, making.unroll))
                        ? add_made(trace, version, making, limit)
                        : trace.refusal;
  arena_free(&scratch);
  return refusal;
}

static unsigned max_unrolling(const Version *version) {
  const Nest *tree = version->tree;
  for (unsigned i = 0; i < tree->table_count; i++)
    if (tree->tables[i].is_counters) return tree->tables[i].copies; // a copy for each trip
  unsigned trips = version_inner_loop(version)->max_trips;
  return trips && trips < LOOP_MAX_STEP ? trips : LOOP_MAX_STEP;
}

// What a second trip has not added to. The more there is of it, the more unrolling gains. Rows
// side by side share none of it, but rows of floats must be so to hide their latency.
static unsigned work_of_row(const Version *version) {
  const Candidate *twice = latest(version);
  unsigned once = twice[-1].selection.graph.node_count,
           trip = twice->selection.graph.node_count - once;
  return (twice->kernel->jam == 1 || version->tree->floats) && once > 2 * trip ? once - trip : 0;
}

static bool packs_sums(const Planner *planner, const Nest *tree) {
  unsigned bytes = products_element_bytes(tree, nest_innermost(tree));
  return bytes && bytes < 4 && pack_is_possible(planner->machine);
}

// These fill whole words, and may cover more trips than scalars would have room for. Returns
// whether it adds any.
static bool add_packings(Trace trace, Version *version, unsigned limit) {
  const Planner *planner = trace.planner;
  if (!pack_may_help(planner->machine, trace.nest)) return false;
  bool has_sums = packs_sums(planner, version->tree);
  unsigned most = max_unrolling(version), before = version->candidate_count;
  if (has_sums && limit < MAX_BLOCKED_OPERATIONS) limit = MAX_BLOCKED_OPERATIONS;
  for (unsigned wanted = 1, factor = 0; factor < most;
       wanted += has_sums && wanted > 4 ? 4 : wanted) {
    factor = wanted < most ? wanted : most;
    Making making = {.unroll = factor, .packs = true};
    bool fits = !add_candidate(trace, version, making, limit).reason;
    if (!fits && factor >= 4) break;
    if (fits && !has_sums && latest(version)->selection.graph.node_count > limit * 2 / 3) break;
  }
  return version->candidate_count > before;
}

// Unrolling a whole number of times further, at the same pace, only makes the image larger.
static void discourage_multiple(const Version *version, const Candidate *first) {
  Candidate *wide = latest(version);
  for (const Candidate *narrow = first; narrow < wide; narrow++) {
    unsigned times = wide->kernel->unroll / narrow->kernel->unroll;
    if (times * narrow->kernel->unroll == wide->kernel->unroll &&
        times * narrow->iteration_cycles <= wide->iteration_cycles)
      wide->price = fmax(wide->price, narrow->price);
  }
}

static Refusal add_unrollings(Trace trace, Version *version) {
  static const unsigned factors[] = {2, 3, 4, 5, 6, 8, 12, 16};
  unsigned limit = MAX_UNROLLED_OPERATIONS, first = version->candidate_count;
  Refusal refusal = trace.refusal.reason
                        ? trace.refusal
                        : add_candidate(trace, version, (Making){.unroll = 1}, limit);
  for (size_t i = 0; !refusal.reason && i < sizeof factors / sizeof *factors; i++) {
    if (factors[i] > max_unrolling(version) ||
        add_candidate(trace, version, (Making){.unroll = factors[i]}, limit).reason)
      break;
    discourage_multiple(version, version->candidates + first);
    if (!i && trace.nest->row_loop) limit += work_of_row(version);
  }
  if (!refusal.reason) add_packings(trace, version, limit);
  return refusal;
}

// Rows that slide need a second version for short nests, which only sums of products repay.
static bool slides(const Nest *tree) {
  return products_element_bytes(tree, nest_innermost(tree)) && jam_may_slide(tree);
}

static Trace flattened(Trace trace, unsigned jam) {
  if (jam > 1 && !trace_after(&trace, PASS_JAM,
                              (slides(trace.nest) ? jam_sliding : jam_rows)(trace.nest, jam)))
    trace.refusal.reason = "it has too few rows";
  if (!trace.refusal.reason) trace_after(&trace, PASS_ROWS, rows_flatten(trace.nest));
  if (!trace.refusal.reason) trace_after(&trace, PASS_REASSOCIATE, reassociate(trace.nest));
  return trace;
}

// Rows of floats go side by side until the cells are full, which leaves routes little room.
static void add_reloading(Trace flat, Version *version, const Candidate *plain) {
  const Mapping *mapping = &plain->mapping;
  bool is_crowded = mapping->bounds.kind == BOUND_CELLS || mapping->ii > mapping->bounds.mii;
  if (trace_after(&flat, PASS_RELOAD,
                  version->tree->floats && is_crowded ? reload_held_values(flat.nest) : NULL))
    add_candidate(flat, version, (Making){.unroll = 1}, MAX_UNROLLED_OPERATIONS);
}

// Once sums are packed, scalar ones stand no chance. Returns whether there are any.
static bool add_packed_jams(Trace trace, Version *version) {
  unsigned rows = 2;
  for (; rows <= MAX_JAMMED_PACKED_ROWS; rows += 1 + (rows >= 4)) {
    Trace flat = flattened(trace, rows);
    if (flat.refusal.reason || !add_packings(flat, version, MAX_UNROLLED_OPERATIONS)) break;
  }
  return rows > 2;
}

// A cascade may have a single section, so its rows go side by side only where that costs no time.
static void add_integer_cascades(Trace trace, Version *version) {
  unsigned steps = version->candidates->mapping.ii; // of one trip
  for (unsigned rows = 2; rows <= MAX_JAMMED_ROWS; rows++) {
    unsigned first = version->candidate_count, kept = first;
    add_unrollings(flattened(trace, rows), version);
    for (const Candidate *next = version->candidates + first; next <= latest(version); next++)
      if (next->mapping.ii <= steps * next->kernel->unroll) version->candidates[kept++] = *next;
    version->candidate_count = kept;
    if (kept == first) return;
  }
}

// A float's latency can take more rows to fill than sharing loads would repay.
static void add_jams(Trace trace, Version *version) {
  if (packs_sums(trace.planner, version->tree) && add_packed_jams(trace, version)) return;
  unsigned most = MAX_JAMMED_ROWS;
  for (unsigned rows = 2; rows <= most; rows += rows < 8 ? 1 + rows / 4 : 4) {
    unsigned first = version->candidate_count;
    Trace flat = flattened(trace, rows);
    if (add_unrollings(flat, version).reason) return;
    add_reloading(flat, version, &version->candidates[first]);
    bool waits = version->candidates[first].mapping.bounds.kind == BOUND_RECURRENCE;
    most = waits && version->tree->floats ? MAX_JAMMED_FLOAT_ROWS : MAX_JAMMED_ROWS;
  }
}

// That takes more operations, so it competes with the kernel as it was.
static void add_shorter_carries(Trace trace, Version *version) {
  if (trace_after(&trace, PASS_ROWS, rows_flatten(trace.nest)) &&
      trace_after(&trace, PASS_CARRIES, carries_shorten(trace.nest)) &&
      trace_after(&trace, PASS_REASSOCIATE, reassociate(trace.nest)))
    add_unrollings(trace, version);
}

static Candidate *cheapest(const Version *version, bool is_mapped) {
  Candidate *best = NULL;
  for (Candidate *next = version->candidates; next < version->candidates + version->candidate_count;
       next++)
    if (next->kernel && next->is_mapped == is_mapped && (!best || next->price < best->price))
      best = next;
  return best;
}

void candidates_enumerate(Trace *trace, Version *version) {
  Trace plain = flattened(*trace, 1);
  trace->refusal = add_unrollings(plain, version);
  if (trace->refusal.reason) return;
  bool waits = version->candidates->mapping.bounds.kind == BOUND_RECURRENCE;
  bool jams =
      waits || version->recipe.assumption == ASSUME_LOOK_BACK || jam_saves_accesses(version->tree);
  if (jams && jam_is_legal(version->tree)) {
    bool is_cascade = !version->tree->floats && jam_is_cascade(version->tree);
    (is_cascade ? add_integer_cascades : add_jams)(*trace, version);
  }
  if (waits && trace_after(&plain, PASS_SPLIT_CARRY, split_carry(plain.nest)))
    add_unrollings(plain, version);
  if (waits || nest_runs_once(version->tree)) add_shorter_carries(*trace, version);
  candidates_choose(trace->planner->machine, version, cheapest(version, false));
}

// The longest interval at which the candidate would still beat `best`; 0 for any.
static unsigned useful_ii(const Planner *planner, const Version *version,
                          const Candidate *candidate, const Candidate *best) {
  Candidate slower = *candidate;
  unsigned mii = candidate->mapping.bounds.mii, longest = mii + 1 + mii / 4;
  if (!best && candidate == version->candidates) return 0;
  for (slower.mapping.ii = mii; best && slower.mapping.ii < longest; slower.mapping.ii++) {
    cost_settle(planner, version, &slower);
    if (slower.price >= best->price) return slower.mapping.ii - (slower.mapping.ii > mii);
  }
  return longest;
}

MapperOptions candidates_mapper_options(const Planner *planner, const Version *version,
                                        const Candidate *candidate) {
  // Nearly every link maps the runtime's loops, and searching on would save them a step or so.
  return (MapperOptions){.single_phase = planner->options->single_phase,
                         .is_quick =
                             planner->options->quick_mapping || version->site->kind == SITE_BLOCK,
                         .ignores_start_up = src_loc_is_in_runtime(version->inner->place.loc),
                         .iterations = cost_typical_iterations(version, candidate)};
}

static const char *map(const Planner *planner, Version *version, Candidate *candidate) {
  candidates_choose(planner->machine, version, candidate);
  MapperOptions options = candidates_mapper_options(planner, version, candidate);
  options.max_ii = useful_ii(planner, version, candidate, cheapest(version, true));
  const char *failure =
      memo_map(planner->memo, &candidate->selection.graph, &options, &candidate->mapping);
  if (!failure &&
      !candidates_guards_can_hold(version, &candidate->mapping, candidate->kernel->unroll))
    failure = "a trip would begin before the one that it depends on had ended";
  candidate->is_mapped = true;
  if (failure)
    candidate->kernel = NULL;
  else
    cost_settle(planner, version, candidate);
  return failure;
}

Refusal candidates_map(const Planner *planner, Version *version) {
  clock_t start = clock();
  const char *failure = NULL;
  for (unsigned tries = 0;; tries++) {
    Candidate *best = cheapest(version, true), *next = cheapest(version, false);
    if (!next || (best && (tries >= MAX_MAPPINGS || next->price > NEAR_TIE * best->price))) break;
    if (tries >= MAX_MAPPINGS) next = version->candidates; // the smallest is the last resort
    if (next->is_mapped || (best && planner->options->quick_mapping)) break;
    failure = map(planner, version, next);
  }
  version->map_seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
  version->chosen = cheapest(version, true);
  return version->chosen ? (Refusal){0} : (Refusal){failure};
}
