#include "compiler/lower/ragged.h"
#include "compiler/body/build.h"

Expr *ragged_in_row(Body *body, const RowLength *length, Expr *entered) {
  Term zero = term_constant(body->analysis, 0);
  Expr *room = build_linear(body, length->room);
  if (!expr_is(entered, 1))
    room =
        build_select(body, entered, build_with(body, EXPR_MAX, room, 1), build_constant(body, 0));
  return body_add(body, (Expr){EXPR_IN_ROW, .in = {room}, .linear = {zero, length->step, zero}});
}

static uint32_t identity_of(ExprKind kind) {
  switch (kind) {
  case EXPR_MUL: return 1;
  case EXPR_AND:
  case EXPR_MINU: return UINT32_MAX;
  case EXPR_MIN: return INT32_MAX;
  case EXPR_MAX: return (uint32_t)INT32_MIN;
  default: return 0;
  }
}

// A skipped load gives 0. One that does not step may yet become a variable, which would not.
static bool vanishes(const Expr *expr, const Expr *in_row, unsigned depth) {
  if (expr->kind == EXPR_LOAD)
    return expr->in[AT_GUARD] == in_row && !term_is(expr->linear.step, 0);
  return depth && (expr->kind == EXPR_MUL || expr->kind == EXPR_AND) &&
         (vanishes(expr->in[0], in_row, depth - 1) || vanishes(expr->in[1], in_row, depth - 1));
}

// Returns NULL unless `value` is the phi with other things combined into it.
static Expr *neutralised(Body *body, Expr *in_row, Expr *phi, Expr *value) {
  enum { DEPTH = 2 };
  if (value == phi) return phi;
  if (!expr_is_associative(value->kind) && value->kind != EXPR_SUB) return NULL;
  bool swaps = value->kind != EXPR_SUB && !expr_needs(body, value->in[0], phi);
  Expr *part = value->in[!swaps];
  Expr *rest =
      expr_needs(body, part, phi) ? NULL : neutralised(body, in_row, phi, value->in[swaps]);
  if (!rest) return NULL;
  uint32_t identity = identity_of(value->kind);
  if (identity || !vanishes(part, in_row, DEPTH))
    part = build_select(body, in_row, part, build_constant(body, identity));
  return build(body, value->kind, rest, part);
}

Expr *ragged_next(Body *body, Expr *in_row, Expr *phi, Expr *next) {
  Expr *combined = neutralised(body, in_row, phi, next);
  return combined ? combined : build_select(body, in_row, next, phi);
}

Expr *ragged_latest(Body *body, Expr *in_row, Expr *value) {
  if (value->kind == EXPR_LINEAR && term_is(value->linear.step, 0)) return value;
  Expr *before = build_phi(body, build_constant(body, 0), SECTION_INNER, true);
  return before->next = build_select(body, in_row, value, before);
}
