#include "compiler/plan/derive.h"
#include "compiler/analysis/variation.h"
#include "compiler/plan/block.h"
#include "compiler/plan/candidates.h"
#include "compiler/plan/cost.h"
#include "compiler/plan/paths.h"
#include "compiler/transform/bit_fields.h"
#include "compiler/transform/bundle.h"
#include "compiler/transform/bypass.h"
#include "compiler/transform/chains.h"
#include "compiler/transform/clip.h"
#include "compiler/transform/coalesce.h"
#include "compiler/transform/collapse.h"
#include "compiler/transform/count.h"
#include "compiler/transform/distribute.h"
#include "compiler/transform/filters.h"
#include "compiler/transform/first_row.h"
#include "compiler/transform/forward.h"
#include "compiler/transform/full_unroll.h"
#include "compiler/transform/hoist.h"
#include "compiler/transform/induction.h"
#include "compiler/transform/interchange.h"
#include "compiler/transform/pad.h"
#include "compiler/transform/peel.h"
#include "compiler/transform/pivot.h"
#include "compiler/transform/promote.h"
#include "compiler/transform/reach.h"
#include "compiler/transform/records.h"
#include "compiler/transform/redundancy.h"
#include "compiler/transform/rows.h"
#include "compiler/transform/short_loop.h"
#include "compiler/transform/speculate.h"
#include "compiler/transform/split_addresses.h"
#include "compiler/transform/unswitch.h"
#include "compiler/transform/vanishing.h"
#include "compiler/transform/watch.h"
#include "compiler/transform/wide_sums.h"
#include "compiler/tuning/tuning.h"
#include <math.h>

static void refuse(Trace *trace, const char *reason) {
  if (!trace->refusal.reason) trace->refusal.reason = reason;
}

// Children have higher numbers than their parents.
static void unroll_all_but(Trace *trace, uint64_t kept) {
  while (trace_after(trace, PASS_BIT_FIELDS, bit_fields_simplify(trace->nest))) {
  }
  const Nest *lifted = trace->nest;
  for (unsigned number = lifted->loop_count; --number > 1 && !trace->refusal.reason;) {
    const Loop *loop = &trace->nest->loops[number];
    if (kept >> number & 1) continue;
    bool is_bounded = loop->trips || (loop->max_trips && loop->max_trips <= MAX_GUARDED_TRIPS) ||
                      trace_after(trace, PASS_SHORT_LOOP, short_loop_bound(trace->nest, number));
    if (loop->keeps_rolled || !is_bounded ||
        !trace_after(trace, PASS_FULL_UNROLL, full_unroll(trace->nest, number)))
      refuse(trace, "it holds other loops, which are considered by themselves");
  }
  if (trace->nest != lifted) trace_after(trace, PASS_REDUNDANCY, redundancy_remove(trace->nest));
  while (trace_after(trace, PASS_INDUCTION, induction_substitute(trace->nest))) {
  }
}

// A search keeps its peeled trips, and so goes without.
static void watch(Trace *trace) {
  const Nest *nest = trace->nest;
  bool is_search = nest_has_exits(nest) && !trace->site->paths.is_guess;
  if (is_search || !(trace_after(trace, PASS_WATCH, watch_addresses(nest)) ||
                     trace_after(trace, PASS_RECORDS, records_align(nest))))
    refuse(trace, "it has no address to watch");
}

// Each of these may give the others more to do.
static void count_all_loops(Trace *trace, const KeptLoads *kept) {
  unsigned modes_taken = 0;
  while (trace_after(trace, PASS_INDUCTION, induction_substitute(trace->nest)) ||
         trace_after(trace, PASS_UNSWITCH, unswitch_entry(trace->nest)) ||
         trace_after(trace, PASS_HOIST, hoist_loads(trace->nest, kept)) ||
         trace_after(trace, PASS_COUNT, count_loop(trace->nest)) ||
         paths_unswitch(trace, kept, &modes_taken)) {
  }
}

static void finish_counts(Trace *trace, bool watches) {
  trace_after(trace, PASS_SPLIT_ADDRESSES, split_addresses(trace->nest));
  if (watches) {
    watch(trace);
  } else {
    trace_after(trace, PASS_WATCH, NULL);
    trace_after(trace, PASS_RECORDS, NULL);
  }
  trace_after(trace, PASS_COUNT, count_finish(trace->nest));
  EACH_EXPR(expr, trace->nest) {
    if (expr->uses && expr_has(expr, ONLY_ON_CORE))
      refuse(trace, "it divides by a value in memory, which may change or may not be read");
  }
}

static void count_loops(Trace *trace, const KeptLoads *kept) {
  count_all_loops(trace, kept);
  finish_counts(trace, false);
}

static unsigned trips_to_peel(const Nest *nest, bool is_forced) {
  double trips = (double)MAX_PEELED_CYCLES / nest->loops[nest_outermost(nest)].core_cycles;
  return is_forced ? 1 : (unsigned)fmax(1, fmin(trips, MAX_PEELED_TRIPS));
}

static void clip(Trace *trace, Version *version, const Nest *clipped) {
  Term trips = trace->nest->loops[nest_innermost(trace->nest)].trips;
  version->unclipped_trips = trace_after(trace, PASS_CLIP, clipped) ? trips : NULL;
}

static bool analyse(Trace *trace, Version *version) {
  if (!version->recipe.interchanges) {
    version->may_interchange = interchange_is_promising(trace->nest);
    Assumption assumption = version->recipe.assumption;
    bool is_done = trace_after(trace, PASS_FIRST_ROW, first_row_analyse(trace->nest, assumption));
    return trace_after(trace, PASS_DEPENDENCES,
                       is_done ? trace->nest : dependences_analyse(trace->nest, assumption));
  }
  version->is_reordered = version->has_few_rows =
      filters_sample_loop(trace->nest) &&
      trace->nest->loops[nest_innermost(trace->nest)].trips->part_count;
  if (!trace_after(trace, PASS_INTERCHANGE, interchange_loops(trace->nest)))
    refuse(trace, "the order of its loops may matter");
  else if (filters_sample_loop(trace->nest))
    refuse(trace, "its filters' states would leave the registers");
  return !trace->refusal.reason;
}

// A hoisted load that a store may change is put back, and the analysis is made again.
static void find_dependences(Trace *trace, Version *version) {
  const Nest *start = trace->nest;
  for (KeptLoads kept = {0};;) {
    count_all_loops(trace, &kept);
    // Idle trips cost less than a float's recurrence does, but not than an integer's.
    version->may_be_idle =
        trace_after(trace, PASS_PAD, trace->nest->floats ? pad_rows(trace->nest) : NULL);
    finish_counts(trace, version->recipe.watches);
    if (!trace->refusal.reason) trace->refusal = rows_obstacle(trace->nest);
    if (trace->refusal.reason) return;
    clip(trace, version, clip_loop(trace->nest));
    if (nest_has_exits(trace->nest) && !start->loops[nest_outermost(start)].peeled &&
        !version->recipe.watches && !trace->site->paths.reentry && !trace->site->paths.is_guess) {
      if (trace->site->paths.lacks_paths) {
        refuse(trace, "its first trips may take a path that the array cannot");
        return;
      }
      if (trace_after(trace, PASS_PEEL,
                      peel_trips(start, trips_to_peel(start, version->is_forced))))
        start = trace->nest;
      continue;
    }
    if (!analyse(trace, version)) return;
    const Dependences *found = trace->nest->dependences;
    if (!found->lost_load_count) return;
    if (kept.are_all) {
      refuse(trace, "it may store to its own bounds"); // which were hoisted for an idiom
      return;
    }
    kept = (KeptLoads){found->lost_loads, found->lost_load_count, .are_all = kept.count};
    trace->nest = start;
  }
}

static void transform_tree(Trace *trace, const Recipe *recipe) {
  if (!reach_guard((Nest *)trace->nest, trace->planner->machine))
    refuse(trace, "it works on the peripherals' addresses");
  trace_after(trace, PASS_REACH, trace->nest);
  if (nest_has_exits(trace->nest))
    trace_after(trace, PASS_SPECULATE,
                speculate_loads((Nest *)trace->nest, trace->planner->machine));
  if (recipe->assumption == ASSUME_LOOK_BACK &&
      !trace_after(trace, PASS_CHAINS, chains_separate(trace->nest)))
    refuse(trace, "its trips do not form chains");
  if (recipe->tables.copies &&
      !trace_after(trace, PASS_TABLES, tables_replicate(trace->nest, recipe->tables)))
    refuse(trace, "it has no table");
  if (recipe->coalesces && !trace_after(trace, PASS_COALESCE, coalesce_streams(trace->nest)))
    refuse(trace, "it has no narrow stream");
  trace_after(trace, PASS_PROMOTE, promote_variables(trace->nest));
  trace_after(trace, PASS_FORWARD, forward_stores(trace->nest));
  trace_after(trace, PASS_PIVOT, pivot_precompute(trace->nest));
  trace_after(trace, PASS_BYPASS, bypass_stores(trace->nest));
  bool has_dots = machine_cells_that_do(trace->planner->machine, OP_DOT2);
  while (trace_after(trace, PASS_WIDE_SUMS, has_dots ? wide_sums_narrow(trace->nest) : NULL)) {
  }
  trace_after(trace, PASS_VANISHING, vanishing_simplify(trace->nest));
}

static void limit_idle_trips(Trace *trace, Version *version) {
  Term is_busy = clip_wastes_little(trace->nest);
  if (is_busy && !nest_add_guard((Nest *)trace->nest, GUARD_COUNT, is_busy))
    refuse(trace, "most trips of its inner loop would be idle");
  version->may_be_idle |= is_busy && is_busy->part_count;
}

static Version *finish(Trace *trace, Version *version, Refusal *refusal) {
  if (!trace->refusal.reason) {
    version->tree = trace->nest;
    version->guard_cost = cost_of_guards(version->tree);
    candidates_enumerate(trace, version);
  }
  *refusal = trace->refusal;
  return refusal->reason ? NULL : version;
}

// Returns a tree in which the outermost loop can be told other trips, if that may be of use.
static const Nest *find_strips(const Planner *planner, const Nest *tree, const Strips **strips) {
  *strips = planner->machine->outside_bytes ? strips_find(tree) : NULL;
  if (!*strips) return tree;
  Nest *copy = ARENA_NEW(tree->arena, Nest, 1);
  *copy = *tree;
  copy->loops = ARENA_NEW(tree->arena, Loop, tree->loop_count);
  for (unsigned i = 0; i < tree->loop_count; i++) copy->loops[i] = tree->loops[i];
  copy->loops[nest_outermost(tree)].strip_trips = (*strips)->told_trips;
  return copy;
}

Version *derive_version(const Planner *planner, Site *site, Recipe recipe, Refusal *refusal) {
  if (site->kind == SITE_BLOCK) return block_derive(planner, site, recipe, refusal);
  Version *version = ARENA_NEW(planner->arena, Version, 1);
  Site *inner = recipe.kept_loop ? (Site *)site->nest->loops[recipe.kept_loop].handle : site;
  *version = (Version){site, inner, recipe, .is_forced = site->is_forced || inner->is_forced};
  Trace trace = {planner, site, .nest = site->nest};
  unroll_all_but(&trace, 1ULL << recipe.kept_loop);
  if (!trace.refusal.reason) find_dependences(&trace, version);
  if (!trace.refusal.reason) {
    version->counted_trips = trace.nest->loops[nest_innermost(trace.nest)].trips;
    if (!version->is_forced) limit_idle_trips(&trace, version);
    transform_tree(&trace, &recipe);
  }
  if (!trace.refusal.reason) trace.nest = find_strips(planner, trace.nest, &version->strips);
  return finish(&trace, version, refusal);
}

// The loops over a window lose their tests, and then run as one where they can.
static void count_shape(Trace *trace, const KeptLoads *kept, CompoundShape shape) {
  count_all_loops(trace, kept);
  if (shape.order == ORDER_BLOCKED) {
    while (trace_after(trace, PASS_CLIP, clip_any_loop(trace->nest))) count_all_loops(trace, kept);
    while (trace->nest->loops[nest_innermost(trace->nest)].parent != shape.blocked_loop &&
           trace_after(trace, PASS_COLLAPSE, collapse_loops(trace->nest))) {
    }
  }
  finish_counts(trace, false);
}

static void reorder(Trace *trace, CompoundShape shape) {
  const Nest *tree = trace->nest;
  TreeOrder order = trace->refusal.reason ? ORDER_AS_WRITTEN : shape.order;
  trace_after(trace, PASS_DISTRIBUTE, order == ORDER_DISTRIBUTED ? distribute_loop(tree) : NULL);
  trace_after(trace, PASS_FILTERS,
              order == ORDER_SAMPLES_INNERMOST ? filters_sink_samples(tree) : NULL);
  const Nest *bundled = order == ORDER_BUNDLED ? bundle_rows(tree, BUNDLED_ROWS) : NULL;
  if (order == ORDER_BLOCKED)
    bundled = bundle_for_reuse(tree, shape.blocked_loop, shape.blocked_rows);
  trace_after(trace, PASS_BUNDLE, bundled);
  if (order != ORDER_AS_WRITTEN && trace->nest == tree)
    refuse(trace, "no part of it may run ahead of the rest");
}

const Nest *derive_counted(const Planner *planner, const Site *site, CompoundShape shape,
                           const Strips **strips, Refusal *refusal) {
  Trace unrolled = {planner, site, .nest = site->nest};
  unroll_all_but(&unrolled, shape.kept);
  Trace trace = unrolled;
  if (!trace.refusal.reason) count_shape(&trace, &(KeptLoads){0}, shape);
  if (!trace.refusal.reason && !variation_guard_hoisted((Nest *)trace.nest)) {
    trace = unrolled;
    count_shape(&trace, &(KeptLoads){.are_all = true}, shape);
    if (!trace.refusal.reason && !variation_guard_hoisted((Nest *)trace.nest))
      refuse(&trace, "it may store to its own bounds"); // which were hoisted for a guess
  }
  bool keeps_outer_loop =
      shape.order != ORDER_DISTRIBUTED && shape.order != ORDER_SAMPLES_INNERMOST;
  *strips = NULL;
  if (!trace.refusal.reason && keeps_outer_loop)
    trace.nest = find_strips(planner, trace.nest, strips);
  reorder(&trace, shape);
  *refusal = trace.refusal;
  return refusal->reason ? NULL : trace.nest;
}

Version *derive_outlined(const Planner *planner, const Site *around, const Nest *nest,
                         bool interchanges, Refusal *refusal) {
  unsigned outer = nest_outermost(nest), inner = nest_innermost(nest);
  Version *version = ARENA_NEW(planner->arena, Version, 1);
  *version =
      (Version){(Site *)nest->loops[outer].handle, (Site *)nest->loops[inner].handle,
                .recipe = {.kept_loop = inner == outer ? 0 : inner, .interchanges = interchanges}};
  Trace trace = {planner, around, .nest = nest};
  trace_after(&trace, PASS_OUTLINE, nest);
  count_loops(&trace, &(KeptLoads){.are_all = true});
  if (trace.nest->loops[outer].resumes)
    refuse(&trace, "an inner loop's trips cannot be counted beforehand");
  if (!trace.refusal.reason) trace.refusal = rows_obstacle(trace.nest);
  if (!trace.refusal.reason) clip(&trace, version, clip_loosely(trace.nest));
  if (!trace.refusal.reason && analyse(&trace, version)) {
    limit_idle_trips(&trace, version);
    transform_tree(&trace, &version->recipe);
  }
  return finish(&trace, version, refusal);
}

bool version_has_table(const Planner *planner, const Version *version) {
  const Streams *streams = &version->tree->dependences->streams;
  for (unsigned i = 0; i < streams->count; i++)
    if (tables_is_candidate(streams->items[i]) &&
        !tables_obstacle(version->tree, streams->items[i], planner->options->table_copies))
      return !version_inner_loop(version)->ragged.stride;
  return false;
}
