#include "compiler/plan/compound_guards.h"
#include "compiler/analysis/plausible.h"
#include "compiler/plan/candidates.h"
#include "compiler/plan/cost.h"
#include "compiler/tuning/tuning.h"
#include <math.h>
#include <stdlib.h>

enum { MAX_STRIDE = 1 << 14 };
static const double GAIN_SCALE = 4; // gains are counted in quarters of a cycle

static Term scaled(Term count, double cycles) {
  return term_scale(count, (int64_t)floor(cycles * GAIN_SCALE));
}

// A count that steps is taken in its middle trip.
static Term typical_count(const Variation *variation, const Loop *loop) {
  Progression count;
  if (!variation_progresses(variation, loop->trips, &count))
    return term_constant(loop->trips->pool, (uint32_t)loop->likely_trips[0]);
  for (unsigned outer = 0; outer < variation->tree->loop_count; outer++)
    if (!term_is(count.strides[outer], 0))
      count.first = term_add(count.first,
                             term_mul(count.strides[outer],
                                      term_with(EXPR_SHR, variation->tree->loops[outer].trips, 1)));
  return count.first;
}

// A row's last iteration and the last rows side by side are taken to be half empty.
static Term gain_of_kernel(const Variation *variation, const Version *kernel) {
  const Candidate *chosen = kernel->chosen;
  const Loop *inner = version_inner_loop(kernel), *row = version_row_loop(kernel);
  double unroll = chosen->kernel->unroll,
         iteration = SAFETY * chosen->iteration_cycles / chosen->kernel->jam;
  Term one = term_constant(inner->trips->pool, 1);
  double trip = inner->core_cycles / (inner->ragged.stride ? 2 : 1) - iteration / unroll;
  double each_row =
      (row ? row->core_cycles : CORE_LOOP_ENTRY_CYCLES) - iteration * (unroll - 1) / (2 * unroll);
  Term gain = term_add(scaled(typical_count(variation, inner), trip), scaled(one, each_row));
  return row ? term_mul(typical_count(variation, row), gain) : gain;
}

// A loop that is tested at its end counts max(end, 1), and the test of `end` alone is shorter.
static Term plain_count(Term count) {
  return term_is_operation(count, EXPR_MAX) && !count->in[1]->part_count ? count->in[0] : count;
}

// The trips of a loop if no count that the core can compute exceeds `most`. Joins its own to those.
static double trips_up_to(const Variation *variation, const Loop *loop, uint32_t most,
                          Term *counts) {
  if (!loop->trips->part_count) return loop->trips->constant;
  if (!variation_is_fixed(variation, loop->trips))
    return variation_progresses(variation, loop->trips, &(Progression){0})
               ? most
               : loop->likely_trips[SCENARIOS - 1];
  if (!term_contains(*counts, plain_count(loop->trips)))
    *counts = term_apply(EXPR_OR, *counts, plain_count(loop->trips));
  return most;
}

static double core_cycles_up_to(const CompoundPlan *plan, uint32_t most, Term *counts) {
  const Variation *variation = &plan->outline->variation;
  double cycles = 0;
  for (unsigned n = 0; n < plan->outline->inner_count; n++) {
    const Version *kernel = plan->kernels[n];
    const Loop *row = version_row_loop(kernel);
    cycles += cost_on_core(kernel, trips_up_to(variation, version_inner_loop(kernel), most, counts),
                           row ? trips_up_to(variation, row, most, counts) : 1);
  }
  for (unsigned level = plan->outline->control_count; level--;) {
    const Loop *loop = &variation->tree->loops[plan->outline->control[level]];
    cycles = trips_up_to(variation, loop, most, counts) * (cycles + loop->core_cycles);
  }
  return cycles;
}

// Tiny calls cannot afford to work the gain out. One test of all counts together turns them away.
static Term is_not_tiny(const CompoundPlan *plan, double fixed_cycles) {
  Term zero = term_constant(plan->outline->variation.tree->terms, 0), counts = zero;
  uint32_t least = 1;
  while (least < MAX_BREAK_EVEN &&
         core_cycles_up_to(plan, 2 * least - 1, &counts) < TINY_CALL_LAUNCHES * fixed_cycles)
    least *= 2;
  return least > 1 && counts != zero ? term_with(EXPR_GEU, counts, least) : term_offset(zero, 1);
}

static bool require_profit(const CompoundPlan *plan, double fixed_cycles, Nest *whole) {
  const Outline *outline = plan->outline;
  const Compound *compound = &plan->glued.compound;
  double cycles =
      outline->variation.tree->loops[outline->control[outline->control_count - 1]].core_cycles;
  for (unsigned n = 0; n < compound->part_count; n++)
    cycles -=
        plan->parts[n].length - (graph_is_glue(&compound->parts[n].graph) ? 0 : plan->parts[n].ii);
  Term gain = scaled(term_constant(whole->terms, 1), cycles);
  for (unsigned n = 0; n < outline->inner_count; n++)
    gain = term_add(gain, gain_of_kernel(&outline->variation, plan->kernels[n]));
  return nest_add_guard(whole, GUARD_ENTRY, is_not_tiny(plan, fixed_cycles)) &&
         nest_add_guard(whole, GUARD_ENTRY, term_with(EXPR_GE, gain, 1)) &&
         nest_add_guard(whole, GUARD_ENTRY,
                        term_with(EXPR_GEU, term_mul(gain, glue_repeats(outline)),
                                  (uint32_t)(fixed_cycles * GAIN_SCALE)));
}

// The repeats fit their counter, and each control loop's counter its range.
static bool require_repeats(const Outline *outline, Nest *whole) {
  Term repeats = term_constant(whole->terms, 1);
  bool can_hold = true;
  for (unsigned level = 0; level < outline->control_count; level++) {
    Term trips = outline->variation.tree->loops[outline->control[level]].trips;
    if (level)
      can_hold &= nest_add_guard(whole, GUARD_COUNT,
                                 term_with(EXPR_EQ, term_apply(EXPR_MULHU, repeats, trips), 0));
    repeats = term_mul(repeats, trips);
  }
  return can_hold && nest_add_guard(whole, GUARD_COUNT, term_with(EXPR_GE, repeats, 1));
}

// Such a loop would leave the memory long before 2^32 trips.
static bool steps_through_memory(const Nest *tree, unsigned loop) {
  EACH_STATEMENT(access, tree) {
    int32_t stride;
    if (expr_has(access, IS_ACCESS) && !access->in[AT_INDEX] && access_is_unguarded(tree, access) &&
        term_is_constant(term_stride(access->term, loop), &stride) && stride &&
        llabs(stride) < MAX_STRIDE)
      return true;
  }
  return false;
}

// A count of 0 stands for 2^32, but has the sequencer pass the kernel over.
static bool require_counts(const Variation *variation, const Version *kernel, Nest *whole) {
  const Nest *tree = kernel->tree;
  for (unsigned loop = nest_innermost(tree); loop; loop = tree->loops[loop].parent) {
    if (steps_through_memory(tree, loop)) continue;
    Term trips = loop == nest_innermost(tree) && kernel->unclipped_trips ? kernel->unclipped_trips
                                                                         : tree->loops[loop].trips;
    Term holds = variation_always(variation, term_with(EXPR_NE, trips, 0));
    if (!holds || !nest_add_guard(whole, GUARD_COUNT, holds)) return false;
  }
  return true;
}

static bool require_full_group(const Variation *variation, const Version *kernel, Nest *whole) {
  const Nest *flat = kernel->chosen->kernel;
  if (!flat->last_group) return true;
  Term holds =
      variation_always(variation, term_with(EXPR_GEU, version_row_loop(kernel)->trips, flat->jam));
  return holds && nest_add_guard(whole, GUARD_ENTRY, holds);
}

static Term in_first_trip(const Variation *variation, Term term) {
  for (unsigned loop = 0; loop < variation->tree->loop_count; loop++)
    if (variation->counters[loop])
      term = term_replace(term, variation->counters[loop], term_constant(term->pool, 0));
  return term;
}

static bool require_kernel(const Variation *variation, const Version *kernel, Nest *whole,
                           Dependences *dependences) {
  const Nest *tree = kernel->tree;
  const Candidate *chosen = kernel->chosen;
  dependences->is_doubtful |= tree->dependences->is_doubtful;
  dependences->relies_on_restrict |= tree->dependences->relies_on_restrict;
  for (const Guard *guard = tree->guards; guard < tree->guards + tree->guard_count; guard++) {
    Term once = candidates_guard(kernel, &chosen->mapping, chosen->kernel->unroll, guard);
    // A kernel's own guards of this kind ask where an object lies, which no trip changes.
    if (guard->kind == GUARD_VALUE) once = in_first_trip(variation, once);
    Term always = variation_always(variation, once);
    if (!always || !nest_add_guard(whole, guard->kind, always)) return false;
    dependences->is_doubtful |= always != once && guard->kind != GUARD_DEPENDENCE;
    if (always == once || guard->kind != GUARD_DEPENDENCE || !tree->dependences->guards_one_object)
      continue;
    if (!plausible_condition(whole, always)) return false;
    dependences->is_doubtful |= plausible_failure(whole, always);
  }
  return require_full_group(variation, kernel, whole) && require_counts(variation, kernel, whole);
}

bool compound_guards_add(const Version *version, Nest *whole, Dependences *dependences) {
  const CompoundPlan *plan = version->compound;
  const Variation *variation = &plan->outline->variation;
  const Nest *tree = variation->tree;
  whole->guards = NULL;
  whole->guard_count = 0;
  for (const Guard *guard = tree->guards; guard < tree->guards + tree->guard_count; guard++)
    nest_add_guard(whole, guard->kind, guard->holds);
  bool can_hold =
      (version->is_forced || require_profit(plan, version->chosen->fixed_cycles, whole)) &&
      require_repeats(plan->outline, whole);
  for (unsigned n = 0; can_hold && n < plan->outline->inner_count; n++)
    can_hold = require_kernel(variation, plan->kernels[n], whole, dependences);
  return can_hold && whole->guard_count <= MAX_GUARDS;
}
