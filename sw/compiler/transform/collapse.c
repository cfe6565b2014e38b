#include "compiler/transform/collapse.h"
#include "compiler/ir/rewrite.h"

static bool is_rectangular(const Loop *loop) {
  return loop->trips && !loop->resumes && !loop->ragged.stride && !loop->begin->in[LOOP_ENTERED];
}

// A loop that is tested at its end counts max(n, 1).
static Term plain_count(Term count) {
  return term_is_operation(count, EXPR_MAX) && term_is(count->in[1], 1) ? count->in[0] : count;
}

// The inner phi starts each row with what it had at the end of the row before.
static bool runs_on(const Expr *phi, unsigned rows) {
  const Expr *outer = phi->in[0];
  return outer->opcode == EXPR_PHI && outer->loop == rows && outer->uses == 1 &&
         outer->next->opcode == EXPR_LAST && outer->next->in[0] == phi->next;
}

static bool may_collapse(const Nest *nest, unsigned rows, unsigned inner) {
  Term trips = plain_count(nest->loops[inner].trips);
  int unmatched_phis = 0;
  EACH_EXPR(expr, nest) {
    if (!expr->uses) continue;
    if (expr->term &&
        term_stride(expr->term, rows) != term_mul(term_stride(expr->term, inner), trips))
      return false;
    if (expr->opcode == EXPR_PHI) {
      if (expr->loop == inner && !runs_on(expr, rows)) return false;
      unmatched_phis += (expr->loop == rows) - (expr->loop == inner);
    } else if (expr->scope == rows && expr->opcode != EXPR_LAST && expr->opcode != EXPR_HOISTED &&
               expr != nest->loops[rows].begin && expr != nest->loops[rows].end) {
      return false;
    }
  }
  return !unmatched_phis;
}

static Expr *change(Rewrite *rewrite, Expr *expr) {
  if (expr->loop != *(const unsigned *)rewrite->pass || expr->opcode == EXPR_HOISTED) return NULL;
  return expr_has(expr, IS_STATEMENT) ? rewrite_nothing(rewrite)
                                      : rewrite_expr(rewrite, expr->in[0]);
}

static void join_counts(Loop *inner, const Loop *rows) {
  uint64_t most = (uint64_t)inner->max_trips * rows->max_trips;
  inner->parent = rows->parent;
  inner->core_cycles += rows->core_cycles / inner->likely_trips[0];
  inner->trips = term_mul(inner->trips, rows->trips);
  inner->max_trips = most <= INT32_MAX ? (unsigned)most : 0;
  for (int i = 0; i < SCENARIOS; i++) inner->likely_trips[i] *= rows->likely_trips[i];
}

Nest *collapse_loops(const Nest *nest) {
  unsigned inner = nest_innermost(nest), rows = nest->loops[inner].parent, child;
  if (!nest->loops[rows].parent || nest_children(nest, rows, &child) != 1 ||
      !is_rectangular(&nest->loops[inner]) || !is_rectangular(&nest->loops[rows]) ||
      !may_collapse(nest, rows, inner))
    return NULL;
  Rewrite rewrite = rewrite_begin(nest, NULL, change, &rows);
  rewrite.atom = term_counter(nest->terms, rows);
  rewrite.by = term_constant(nest->terms, 0);
  Term trips = nest->loops[inner].trips, count = nest->loops[rows].trips;
  join_counts(&rewrite.to->loops[inner], &nest->loops[rows]);
  bool fits =
      nest_add_guard(rewrite.to, GUARD_COUNT, term_apply(EXPR_EQ, trips, plain_count(trips))) &&
      nest_add_guard(rewrite.to, GUARD_COUNT,
                     term_with(EXPR_EQ, term_apply(EXPR_MULHU, trips, count), 0)) &&
      nest_add_guard(rewrite.to, GUARD_COUNT, term_with(EXPR_NE, term_mul(trips, count), 0));
  return fits ? rewrite_all(&rewrite) : NULL;
}
