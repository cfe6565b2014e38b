#include "compiler/transform/all_trips.h"
#include "compiler/transform/count.h"

enum { MAX_COUNT = 1 << 24 };

bool all_trips_open(const Nest *nest, Variation *trips) {
  *trips = (Variation){.tree = count_all(nest)};
  for (unsigned number = 1; number < nest->loop_count; number++) {
    const Loop *loop = &trips->tree->loops[number];
    if (!loop->begin) continue;
    if (!loop->trips || loop->ragged.stride) return false;
    variation_add_loop(trips, number);
  }
  return true;
}

Term all_trips_compare(const Variation *trips, Opcode comparison, Term left, Term right) {
  return variation_always(trips, term_apply(comparison, variation_of_term(trips, left),
                                            variation_of_term(trips, right)));
}

static bool is_negation(const Expr *condition) {
  return condition->opcode == EXPR_XOR && expr_is(condition->in[1], 1);
}

static bool compares_terms(const Expr *condition) {
  return expr_has(condition, IS_COMPARISON) && condition->in[0]->opcode == EXPR_AFFINE &&
         condition->in[1]->opcode == EXPR_AFFINE;
}

static Opcode comparison_for(const Expr *condition, bool value) {
  return value ? condition->opcode : opcode_info(condition->opcode)->opposite;
}

// A term that `below` is less than wherever the fact has this value; or NULL.
static Term limit_in(const Expr *fact, bool value, Opcode less, Term below) {
  if (!fact || fact->type != TYPE_I1) return NULL;
  if (is_negation(fact)) return limit_in(fact->in[0], !value, less, below);
  if (fact->opcode == (value ? EXPR_AND : EXPR_OR)) {
    Term limit = limit_in(fact->in[0], value, less, below);
    return limit ? limit : limit_in(fact->in[1], value, less, below);
  }
  return compares_terms(fact) && comparison_for(fact, value) == less && fact->in[0]->term == below
             ? fact->in[1]->term
             : NULL;
}

// Behind `if (x < width)`, x need not be less than the size in the trips that are skipped.
static Term decide_comparison(const Variation *trips, const Expr *condition, bool value,
                              const Expr *given) {
  Opcode comparison = comparison_for(condition, value);
  Term left = condition->in[0]->term, right = condition->in[1]->term;
  for (unsigned loop = 1; loop < trips->tree->loop_count; loop++)
    if (comparison == EXPR_LT && left == term_counter(left->pool, loop) &&
        right == trips->tree->loops[loop].trips)
      return term_with(EXPR_GE, right, 1);
  Term limit = (comparison == EXPR_LT || comparison == EXPR_LTU) && !term_is_invariant(left)
                   ? limit_in(given, true, comparison, left)
                   : NULL;
  return limit ? all_trips_compare(trips, opcode_info(comparison)->opposite, right, limit)
               : all_trips_compare(trips, comparison, left, right);
}

Term all_trips_decide(const Variation *trips, const Expr *condition, bool value,
                      const Expr *given) {
  if (condition->type != TYPE_I1) return NULL;
  if (expr_is_invariant(condition)) return value ? condition->term : term_not(condition->term);
  if (is_negation(condition)) return all_trips_decide(trips, condition->in[0], !value, given);
  if (compares_terms(condition)) return decide_comparison(trips, condition, value, given);
  if (condition->opcode != EXPR_AND && condition->opcode != EXPR_OR) return NULL;
  Term one = all_trips_decide(trips, condition->in[0], value, given);
  Term other = all_trips_decide(trips, condition->in[1], value, given);
  bool needs_both = (condition->opcode == EXPR_AND) == value;
  if (one && other) return term_apply(needs_both ? EXPR_AND : EXPR_OR, one, other);
  return needs_both ? NULL : one ? one : other;
}

// Counts are often strides too. Much of a guard falls away once they are known to be positive.
static Term given_modest_count(Nest *nest, Term holds, Term count) {
  if (count->kind == TERM_SUM || count->kind == TERM_PRODUCT || !term_contains(holds, count))
    return holds;
  nest_add_guard(nest, GUARD_ENTRY, term_with(EXPR_LTU, term_offset(count, -1), MAX_COUNT));
  Term modest = term_symbol(nest->terms, (Symbol){.range = {1, MAX_COUNT}});
  return term_replace(term_replace(holds, count, modest), modest, count);
}

// Its parts become guards of their own, so that those which others share are tested once.
static bool add_parts(Nest *nest, Term holds) {
  if (term_is_operation(holds, EXPR_AND) && range_within(holds->in[0]->range, 0, 1) &&
      range_within(holds->in[1]->range, 0, 1))
    return add_parts(nest, holds->in[0]) && add_parts(nest, holds->in[1]);
  return nest_add_guard(nest, GUARD_ENTRY, holds);
}

bool all_trips_require(const Variation *trips, Nest *nest, Term holds) {
  for (unsigned i = 0; i < trips->tree->guard_count; i++)
    nest_add_guard(nest, trips->tree->guards[i].kind, trips->tree->guards[i].holds);
  for (unsigned loop = 1; holds && loop < trips->tree->loop_count; loop++)
    if (trips->counters[loop])
      holds = given_modest_count(nest, holds, trips->tree->loops[loop].trips);
  return holds && add_parts(nest, holds);
}
