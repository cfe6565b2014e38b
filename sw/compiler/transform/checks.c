#include "compiler/transform/checks.h"
#include "compiler/ir/rewrite.h"
#include "compiler/transform/all_trips.h"
#include "compiler/transform/hoist.h"
#include <sys/param.h>

enum { MAX_SEARCH_STEPS = 256, MAX_COUNT_BITS = 24, MAX_CONDITION_DEPTH = 8 };

bool checks_vary(const Nest *nest) {
  EACH_STATEMENT(check, nest) {
    if (check->opcode == EXPR_CHECK && !expr_is_invariant(check->in[CHECK_FAILS])) return true;
  }
  return false;
}

// Returns false unless the value is arithmetic on constants and at most one load.
static bool find_load(const Expr *value, unsigned depth, const Expr **load) {
  if (value->opcode == EXPR_AFFINE) return !value->term->part_count;
  if (value->opcode == EXPR_LOAD) {
    if (!*load) *load = value;
    return *load == value;
  }
  bool is_plain = depth && expr_has(value, IS_ARITHMETIC);
  for (int i = 0; is_plain && i < EXPR_INPUTS && value->in[i]; i++)
    is_plain = find_load(value->in[i], depth - 1, load);
  return is_plain;
}

static Range range_if_loaded(const Expr *value, Range loaded) {
  if (value->opcode == EXPR_LOAD) return loaded;
  if (value->opcode == EXPR_AFFINE) return value->term->range;
  Range in[EXPR_INPUTS] = {0};
  for (int i = 0; i < EXPR_INPUTS && value->in[i]; i++)
    in[i] = range_if_loaded(value->in[i], loaded);
  if (value->opcode == EXPR_SELECT && in[0].low == in[0].high) return in[in[0].low ? 1 : 2];
  return range_of_operation(value->opcode, in);
}

static bool passes(const Expr *fails, int64_t one, int64_t other) {
  return range_within(range_if_loaded(fails, (Range){MIN(one, other), MAX(one, other)}), 0, 0);
}

// How far the elements that pass reach from `last`, which does, towards `limit`.
static int64_t last_to_pass(const Expr *fails, int64_t last, int64_t limit) {
  int64_t direction = limit > last ? 1 : -1, step = 1;
  for (unsigned n = 0; n < MAX_SEARCH_STEPS && step && last != limit; n++) {
    int64_t next = last + direction * MIN(step, direction * (limit - last));
    bool all_pass = passes(fails, last + direction, next);
    if (all_pass) last = next;
    step = all_pass ? 2 * step : step / 2;
  }
  return last;
}

static bool holds_long_loop(const Nest *nest, unsigned loop) {
  for (const Loop *inner = nest->loops + 1; inner < nest->loops + nest->loop_count; inner++)
    if (inner->begin && inner->parent == loop && !inner->trips) return true;
  return false;
}

// Of a load that walks through an array without gaps, perhaps many times; otherwise NULL.
static Term elements_read(const Variation *trips, Nest *nest, const Expr *load) {
  Term count = term_constant(nest->terms, 1);
  for (unsigned loop = load->loop; loop; loop = nest->loops[loop].parent) {
    Term stride = term_stride(load->term, loop), own = trips->tree->loops[loop].trips;
    if (term_is(stride, 0)) continue;
    Term steps_on = term_apply(EXPR_EQ, stride, term_scale(count, load->access->bytes));
    if (!all_trips_require(trips, nest, steps_on) ||
        !all_trips_require(trips, nest, term_with(EXPR_EQ, term_apply(EXPR_MULHU, count, own), 0)))
      return NULL;
    count = term_mul(count, own);
  }
  Term is_modest = term_with(EXPR_LTU, term_offset(count, -1), 1U << MAX_COUNT_BITS);
  return all_trips_require(trips, nest, is_modest) ? count : NULL;
}

// The core must be able to read the array, and the nest must leave it as the core has seen it.
static bool guard_array(const Variation *trips, Nest *nest, const Expr *load, Extent array,
                        const Machine *machine) {
  if (!hoist_guard_readable(nest, array, load->access->bytes, machine)) return false;
  EACH_STATEMENT(store, trips->tree) {
    if (variation_may_overwrite(trips, store, load->access) &&
        !all_trips_require(trips, nest, variation_never_reaches(trips, store, array)))
      return false;
  }
  return true;
}

static void add_array_guard(Nest *nest, ArrayGuard guard) {
  for (ArrayGuard *other = nest->array_guards; other < nest->array_guards + nest->array_guard_count;
       other++) {
    if (other->start != guard.start || other->count != guard.count || other->bytes != guard.bytes ||
        other->is_signed != guard.is_signed || guard.within.low > other->within.high ||
        guard.within.high < other->within.low)
      continue;
    other->within = (Range){MAX(guard.within.low, other->within.low),
                            MIN(guard.within.high, other->within.high)};
    return;
  }
  ARENA_PUSH(nest->arena, nest->array_guards, nest->array_guard_count, guard);
}

// As of a channel's shift. The core looks at each element, which only a loop for each can repay.
static bool guard_elements(const Variation *trips, Rewrite *rewrite, const Expr *fails,
                           const Machine *machine) {
  const Expr *load = NULL;
  if (!find_load(fails, MAX_CONDITION_DEPTH, &load) || !load || load->in[AT_INDEX] ||
      load->access->is_window || !holds_long_loop(rewrite->from, load->loop))
    return false;
  int64_t usual = !passes(fails, 0, 0);
  Term count = passes(fails, usual, usual) ? elements_read(trips, rewrite->to, load) : NULL;
  if (!count) return false;
  Range possible = expr_natural_range(load);
  ArrayGuard guard = {load->term, count, load->access->bytes, load->access->is_signed,
                      .within = {last_to_pass(fails, usual, possible.low),
                                 last_to_pass(fails, usual, possible.high)}};
  for (unsigned loop = load->loop; loop; loop = rewrite->from->loops[loop].parent)
    guard.start = term_in_trip(guard.start, loop, term_constant(count->pool, 0));
  add_array_guard(rewrite->to, guard);
  return guard_array(trips, rewrite->to, load,
                     (Extent){guard.start, term_scale(count, guard.bytes)}, machine);
}

// All that must hold for the check to be made. It belongs to no nest.
static const Expr *path_to(const Nest *nest, const Expr *check) {
  const Expr *path = check->in[CHECK_REACHED];
  for (unsigned loop = check->loop; loop; loop = nest->loops[loop].parent) {
    Expr *both = ARENA_NEW(nest->arena, Expr, 1);
    *both =
        (Expr){EXPR_AND, TYPE_I1, .in = {(Expr *)path, nest->loops[loop].begin->in[LOOP_ENTERED]}};
    path = both;
  }
  return path;
}

static bool rule_out(const Variation *trips, Rewrite *rewrite, const Expr *fails, const Expr *path,
                     const Machine *machine) {
  if (fails->opcode == EXPR_OR)
    return rule_out(trips, rewrite, fails->in[0], path, machine) &&
           rule_out(trips, rewrite, fails->in[1], path, machine);
  Term holds = all_trips_decide(trips, fails, false, path);
  return holds ? all_trips_require(trips, rewrite->to, holds)
               : guard_elements(trips, rewrite, fails, machine);
}

static Expr *drop_check(Rewrite *rewrite, Expr *expr) {
  return expr->opcode == EXPR_CHECK ? rewrite_nothing(rewrite) : NULL;
}

// They count as one against the limit on guards, and are still tested in their order. Returns
// false if they never all hold.
static bool join_entry_guards(Nest *nest) {
  Term all = term_constant(nest->terms, 1);
  unsigned others = 0;
  for (const Guard *guard = nest->guards; guard < nest->guards + nest->guard_count; guard++) {
    if (guard->kind == GUARD_ENTRY)
      all = term_apply(EXPR_AND, all, guard->holds);
    else
      nest->guards[others++] = *guard;
  }
  nest->guard_count = others;
  return nest_add_guard(nest, GUARD_ENTRY, all);
}

const Nest *checks_remove(const Nest *nest, const Machine *machine) {
  Variation trips = {0};
  Rewrite rewrite = rewrite_begin(nest, NULL, drop_check, NULL);
  EACH_STATEMENT(check, nest) {
    if (check->opcode != EXPR_CHECK || expr_is(check->in[CHECK_REACHED], 0)) continue;
    if ((!trips.tree && !all_trips_open(nest, &trips)) ||
        !rule_out(&trips, &rewrite, check->in[CHECK_FAILS], path_to(nest, check), machine))
      return NULL;
  }
  return !trips.tree || join_entry_guards(rewrite.to) ? rewrite_all(&rewrite) : NULL;
}
