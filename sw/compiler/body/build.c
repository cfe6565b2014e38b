#include "compiler/body/build.h"
#include "compiler/body/ranges.h"

Linear linear_add(Analysis *analysis, Linear left, Linear right) {
  return (Linear){term_add(analysis, left.base, right.base),
                  term_add(analysis, left.step, right.step),
                  term_add(analysis, left.row_step, right.row_step)};
}

Linear linear_scale(Analysis *analysis, Linear linear, Term factor) {
  return (Linear){term_mul(analysis, linear.base, factor), term_mul(analysis, linear.step, factor),
                  term_mul(analysis, linear.row_step, factor)};
}

Expr *build_linear(Body *body, Linear linear) {
  return body_add(body, (Expr){.kind = EXPR_LINEAR, .linear = linear});
}

Expr *build_invariant(Body *body, Term term) {
  Term zero = term_constant(body->analysis, 0);
  return build_linear(body, (Linear){term, zero, zero});
}

Expr *build_constant(Body *body, uint32_t value) {
  return build_invariant(body, term_constant(body->analysis, value));
}

Expr *build_leaf(Body *body, ExprKind kind) { return body_add(body, (Expr){.kind = kind}); }

Expr *build_phi(Body *body, Expr *first, Section section, bool restarts) {
  return body_add(body, (Expr){.kind = EXPR_PHI,
                               .in = {first},
                               .range = RANGE_ANY,
                               .section = section,
                               .restarts = restarts});
}

Expr *build_unary(Body *body, ExprKind kind, Expr *value) {
  if (kind == EXPR_SEXT8 || kind == EXPR_SEXT16)
    return build_extend(body, value, kind == EXPR_SEXT8 ? 8 : 16, true);
  if (value->kind == EXPR_LINEAR && term_is(value->linear.step, 0)) return value;
  return body_add(body, (Expr){.kind = kind, .in = {value}});
}

Expr *build_with(Body *body, ExprKind kind, Expr *left, uint32_t right) {
  return build(body, kind, left, build_constant(body, right));
}

Expr *build_extend(Body *body, Expr *value, unsigned bits, bool is_signed) {
  if (bits >= 32) return value;
  if (expr_is_invariant(value))
    return build_invariant(body, term_extend(body->analysis, value->linear.base, bits, is_signed));
  if (!is_signed) return build_with(body, EXPR_AND, value, (1U << bits) - 1);
  if (expr_within(value, -(1L << (bits - 1)), (1L << (bits - 1)) - 1)) return value;
  if (bits == 8 || bits == 16)
    return body_add(body, (Expr){.kind = bits == 8 ? EXPR_SEXT8 : EXPR_SEXT16, .in = {value}});
  return build_with(body, EXPR_SRA, build_with(body, EXPR_SHL, value, 32 - bits), 32 - bits);
}

static bool is_condition(const Expr *expr) { return expr_within(expr, 0, 1); }

static bool is_negation(const Expr *expr) {
  return expr->kind == EXPR_XOR && expr_is(expr->in[1], 1) && is_condition(expr->in[0]);
}

Expr *build_not(Body *body, Expr *condition) { return build_with(body, EXPR_XOR, condition, 1); }

Expr *build_select(Body *body, Expr *condition, Expr *if_true, Expr *if_false) {
  int32_t known;
  if (expr_is_constant(condition, &known)) return known ? if_true : if_false;
  if (if_true == if_false) return if_true;
  if (is_negation(condition)) return build_select(body, condition->in[0], if_false, if_true);
  bool is_flag = condition->kind == EXPR_ROW_FIRST || condition->kind == EXPR_ROW_LAST;
  if (!is_flag && is_condition(if_true) && is_condition(if_false)) {
    if (expr_is(if_false, 0)) return build(body, EXPR_AND, condition, if_true);
    if (expr_is(if_true, 1)) return build(body, EXPR_OR, condition, if_false);
  }
  return body_add(body, (Expr){.kind = EXPR_SELECT, .in = {condition, if_true, if_false}});
}

Expr *build_tail(Body *body, unsigned tail, Expr *skipped, Expr *done) {
  if (!tail || skipped == done) return done;
  return body_add(body, (Expr){.kind = EXPR_TAIL, .in = {skipped, done}, .tail = tail});
}

static uint32_t evaluate(ExprKind kind, int32_t left, int32_t right) {
  uint32_t a = (uint32_t)left, b = (uint32_t)right;
  switch (kind) {
  case EXPR_ADD: return a + b;
  case EXPR_SUB: return a - b;
  case EXPR_MUL: return a * b;
  case EXPR_MULH: return (uint32_t)((int64_t)left * right >> 32);
  case EXPR_MULHU: return (uint32_t)((uint64_t)a * b >> 32);
  case EXPR_AND: return a & b;
  case EXPR_OR: return a | b;
  case EXPR_XOR: return a ^ b;
  case EXPR_MIN: return left < right ? a : b;
  case EXPR_MAX: return left > right ? a : b;
  case EXPR_MINU: return a < b ? a : b;
  case EXPR_MAXU: return a > b ? a : b;
  case EXPR_SHL: return a << (b & 31);
  case EXPR_SHR: return a >> (b & 31);
  case EXPR_SRA: return (uint32_t)(left >> (b & 31));
  case EXPR_ROR: return a >> (b & 31) | a << (-b & 31);
  case EXPR_ABSDIFF: return left < right ? b - a : a - b;
  case EXPR_EQ: return a == b;
  case EXPR_NE: return a != b;
  case EXPR_LT: return left < right;
  case EXPR_GE: return left >= right;
  case EXPR_LTU: return a < b;
  default: return a >= b;
  }
}

static Expr *fold_linear(Body *body, ExprKind kind, const Expr *left, const Expr *right) {
  Analysis *analysis = body->analysis;
  Linear other = right->linear;
  if (kind == EXPR_SUB) other = linear_scale(analysis, other, term_constant(analysis, UINT32_MAX));
  if (kind == EXPR_ADD || kind == EXPR_SUB)
    return build_linear(body, linear_add(analysis, left->linear, other));
  if (kind == EXPR_MUL && expr_is_invariant(right))
    return build_linear(body, linear_scale(analysis, left->linear, other.base));
  int32_t amount;
  if (kind == EXPR_SHL && expr_is_constant(right, &amount))
    return build_linear(
        body, linear_scale(analysis, left->linear, term_constant(analysis, 1U << (amount & 31))));
  return NULL;
}

static Expr *fold_product(Body *body, Expr *left, uint32_t factor) {
  if (!factor) return build_constant(body, 0);
  if (__builtin_popcount(factor) == 1)
    return build_with(body, EXPR_SHL, left, (uint32_t)__builtin_ctz(factor));
  return NULL;
}

static Expr *fold_shift(Body *body, ExprKind kind, Expr *value, uint32_t amount) {
  if (amount > 31) return build_with(body, kind, value, amount & 31);
  if (!amount) return value;
  int32_t inner;
  if (!value->in[1] || expr_is_access(value) || !expr_is_constant(value->in[1], &inner))
    return NULL;
  if (value->kind == kind && (uint32_t)inner + amount < 32)
    return build_with(body, kind, value->in[0], (uint32_t)inner + amount);
  // A cell shifts and masks in one operation, in that order.
  if (kind == EXPR_SHR && value->kind == EXPR_AND)
    return build_with(body, EXPR_AND, build_with(body, kind, value->in[0], amount),
                      (uint32_t)inner >> amount);
  return NULL;
}

static Expr *fold_with_constant(Body *body, ExprKind kind, Expr *left, int32_t right) {
  uint32_t bits = (uint32_t)right;
  int32_t inner;
  if (expr_is_associative(kind) && left->kind == kind && expr_is_constant(left->in[1], &inner))
    return build_with(body, kind, left->in[0], evaluate(kind, inner, right));
  switch (kind) {
  case EXPR_SUB: return build_with(body, EXPR_ADD, left, -bits);
  case EXPR_ADD: return right ? NULL : left;
  case EXPR_MUL: return fold_product(body, left, bits);
  case EXPR_MULH:
  case EXPR_MULHU: return right ? NULL : build_constant(body, 0);
  case EXPR_AND:
    if (!(range_possible_bits(left) & bits)) return build_constant(body, 0);
    return range_possible_bits(left) & ~bits ? NULL : left;
  case EXPR_OR:
    if (!(range_possible_bits(left) & ~bits)) return build_constant(body, bits);
    return right ? NULL : left;
  case EXPR_XOR:
    if (right == 1 && expr_is_comparison(left))
      return build(body, expr_opposite(left->kind), left->in[0], left->in[1]);
    return right ? NULL : left;
  case EXPR_SHL:
  case EXPR_SHR:
  case EXPR_SRA:
  case EXPR_ROR: return fold_shift(body, kind, left, bits);
  case EXPR_NE: return !right && is_condition(left) ? left : NULL;
  case EXPR_EQ: return !right && is_condition(left) ? build_not(body, left) : NULL;
  case EXPR_LTU:
  case EXPR_GEU: return right ? NULL : build_constant(body, kind == EXPR_GEU);
  default: return NULL;
  }
}

static bool belongs_on_the_right(const Expr *expr, const Expr *other) {
  int32_t value;
  if (expr_is_constant(other, &value)) return false;
  if (expr_is_constant(expr, &value)) return true;
  if (expr_is_invariant(expr) != expr_is_invariant(other)) return expr_is_invariant(expr);
  return expr->id > other->id;
}

Expr *build(Body *body, ExprKind kind, Expr *left, Expr *right) {
  bool commutes = expr_is_associative(kind) || kind == EXPR_EQ || kind == EXPR_NE ||
                  kind == EXPR_MULH || kind == EXPR_MULHU || kind == EXPR_ABSDIFF;
  if (commutes && belongs_on_the_right(left, right)) return build(body, kind, right, left);

  int32_t first, second;
  Expr *folded = NULL;
  if (expr_is_constant(right, &second))
    folded = expr_is_constant(left, &first) ? build_constant(body, evaluate(kind, first, second))
                                            : fold_with_constant(body, kind, left, second);
  if (!folded && left->kind == EXPR_LINEAR && right->kind == EXPR_LINEAR)
    folded = fold_linear(body, kind, left, right);
  if (folded) return folded;
  if (left == right && (kind == EXPR_AND || kind == EXPR_OR)) return left;
  if (kind >= EXPR_SHL && kind <= EXPR_ROR) {
    if (expr_is(left, 0)) return left;
    if (right->kind == EXPR_AND && expr_is(right->in[1], 31)) right = right->in[0];
  }
  return body_add(body, (Expr){.kind = kind, .in = {left, right}});
}

Expr *build_again(Body *body, Expr expr) {
  switch (expr.kind) {
  case EXPR_HOLD:
  case EXPR_LAST:
  case EXPR_SEXT8:
  case EXPR_SEXT16: return build_unary(body, expr.kind, expr.in[0]);
  case EXPR_SELECT: return build_select(body, expr.in[0], expr.in[1], expr.in[2]);
  default:
    return expr.kind >= EXPR_ADD ? build(body, expr.kind, expr.in[0], expr.in[1])
                                 : body_add(body, expr);
  }
}
