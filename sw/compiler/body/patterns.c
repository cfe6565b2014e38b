#include "compiler/body/patterns.h"

static Op plain_op(ExprKind kind) {
  static const Op ops[] = {
      [EXPR_SEXT8] = OP_SEXT8,    [EXPR_SEXT16] = OP_SEXT16, [EXPR_ADD] = OP_ADD,
      [EXPR_MUL] = OP_MULADD,     [EXPR_AND] = OP_AND,       [EXPR_OR] = OP_OR,
      [EXPR_XOR] = OP_XOR,        [EXPR_MIN] = OP_MIN,       [EXPR_MAX] = OP_MAX,
      [EXPR_MINU] = OP_MINU,      [EXPR_MAXU] = OP_MAXU,     [EXPR_SUB] = OP_SUB,
      [EXPR_MULH] = OP_MULH,      [EXPR_MULHU] = OP_MULHU,   [EXPR_SHL] = OP_SHL,
      [EXPR_SHR] = OP_SHR,        [EXPR_SRA] = OP_SRA,       [EXPR_ROR] = OP_ROR,
      [EXPR_EQ] = OP_EQ,          [EXPR_NE] = OP_NE,         [EXPR_LT] = OP_LT,
      [EXPR_GE] = OP_GE,          [EXPR_LTU] = OP_LTU,       [EXPR_GEU] = OP_GEU,
      [EXPR_ABSDIFF] = OP_ABSDIFF};
  return ops[kind];
}

static Op with_shift(ExprKind kind, ExprKind shift) {
  if (shift == EXPR_SHL)
    return kind == EXPR_SUB || (kind != EXPR_MUL && kind <= EXPR_XOR) ? plain_op(kind) : OP_NOP;
  switch (kind) {
  case EXPR_ADD: return shift == EXPR_SHR ? OP_ADD_SHR : shift == EXPR_SRA ? OP_ADD_SRA : OP_NOP;
  case EXPR_AND: return shift == EXPR_SHR ? OP_AND_SHR : OP_NOP;
  case EXPR_OR: return shift == EXPR_SHR ? OP_OR_SHR : OP_NOP;
  case EXPR_XOR: return shift == EXPR_SHR ? OP_XOR_SHR : shift == EXPR_ROR ? OP_XOR_ROR : OP_NOP;
  default: return OP_NOP;
  }
}

static bool is_constant_shift(const Expr *expr, int32_t *amount) {
  return expr->kind >= EXPR_SHL && expr->kind <= EXPR_ROR && expr_is_constant(expr->in[1], amount);
}

static Pattern fuse(const Expr *expr, Expr *a, Expr *b) {
  int32_t amount;
  if (is_constant_shift(b, &amount))
    return (Pattern){with_shift(expr->kind, b->kind), a, b->in[0], NULL, (unsigned)amount};
  if (expr->kind == EXPR_AND && b->kind == EXPR_XOR && expr_is(b->in[1], -1))
    return (Pattern){OP_ANDN, a, b->in[0], NULL, 0};
  // A running sum that went through the multiplier would take two steps a trip.
  bool is_running_sum = a->kind == EXPR_PHI && a->next == expr;
  if (expr->kind == EXPR_ADD && b->kind == EXPR_MUL && b->uses == 1 && !is_running_sum)
    return (Pattern){OP_MULADD, a, b->in[0], b->in[1], 0};
  return (Pattern){OP_NOP, NULL, NULL, NULL, 0};
}

// What `expr` clamps to 0..255, or NULL.
static Expr *clamped_to_byte(const Expr *expr) {
  if (expr->kind < EXPR_MIN || expr->kind > EXPR_MINU) return NULL;
  const Expr *inner = expr->in[0];
  if (expr->kind != EXPR_MAX && expr_is(expr->in[1], 255)) {
    if (inner->kind == EXPR_MAX && expr_is(inner->in[1], 0)) return inner->in[0];
    return inner->range.low >= 0 ? expr->in[0] : NULL;
  }
  bool is_clamp = expr->kind == EXPR_MAX && expr_is(expr->in[1], 0) && inner->kind == EXPR_MIN &&
                  expr_is(inner->in[1], 255);
  return is_clamp ? inner->in[0] : NULL;
}

static Pattern saturation(Expr *value, Expr *skipped) {
  int32_t amount;
  if (is_constant_shift(value, &amount) &&
      (value->kind == EXPR_SRA || (value->kind == EXPR_SHR && value->in[0]->range.low >= 0)))
    return (Pattern){OP_SAT8, skipped, value->in[0], NULL, (unsigned)amount};
  return (Pattern){OP_SAT8, skipped, value, NULL, 0};
}

static Pattern product(const Expr *expr) {
  int32_t factor;
  Expr *value = expr->in[0];
  if (expr_is_constant(expr->in[1], &factor)) {
    uint32_t above = (uint32_t)factor - 1, below = 1 - (uint32_t)factor;
    if (__builtin_popcount(above) == 1)
      return (Pattern){OP_ADD, value, value, NULL, (unsigned)__builtin_ctz(above)};
    if (__builtin_popcount(below) == 1)
      return (Pattern){OP_SUB, value, value, NULL, (unsigned)__builtin_ctz(below)};
  }
  return (Pattern){OP_MULADD, NULL, value, expr->in[1], 0};
}

// Prefers the operand that would otherwise need an operation of its own.
static Pattern best_of(const Expr *expr, Expr *left, Expr *right, bool may_swap) {
  Pattern straight = fuse(expr, left, right);
  Pattern swapped = may_swap ? fuse(expr, right, left) : (Pattern){OP_NOP, NULL, NULL, NULL, 0};
  if (swapped.op && (!straight.op || (left->uses == 1 && right->uses > 1))) return swapped;
  return straight.op ? straight : (Pattern){plain_op(expr->kind), left, right, NULL, 0};
}

Pattern pattern_of(Expr *expr, Expr *skipped) {
  const Pattern none = {OP_NOP, NULL, NULL, NULL, 0};
  if (expr->kind < EXPR_SEXT8) return none;
  Expr *left = expr->in[0], *right = expr->in[1], *clamped = clamped_to_byte(expr);
  Op op = plain_op(expr->kind);
  if (clamped) return saturation(clamped, skipped);
  if (expr->kind == EXPR_MUL) {
    Pattern pattern = product(expr);
    bool fits = !skipped || pattern.a == skipped || (!pattern.a && expr_is(skipped, 0));
    return fits ? pattern : none;
  }
  if (!(op_info(op)->reads & READS_A)) return (Pattern){op, skipped, left, right, 0};

  bool commutes = expr_is_associative(expr->kind);
  if (!skipped) return best_of(expr, left, right, commutes);
  if (left == skipped) return best_of(expr, left, right, false);
  return commutes && right == skipped ? best_of(expr, right, left, false) : none;
}
