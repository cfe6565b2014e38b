#include "compiler/select/patterns.h"

static bool is_constant_shift(const Expr *expr, int32_t *amount) {
  return expr_has(expr, IS_SHIFT) && expr_is_constant(expr->in[1], amount);
}

static Pattern fuse(const Expr *expr, Expr *a, Expr *b) {
  int32_t amount;
  if (is_constant_shift(b, &amount))
    return (Pattern){opcode_fused_with_shift(expr->opcode, b->opcode), a, b->in[0], NULL,
                     (unsigned)amount};
  if (expr->opcode == EXPR_AND && b->opcode == EXPR_XOR && expr_is(b->in[1], -1))
    return (Pattern){OP_ANDN, a, b->in[0], NULL, 0};
  // A running sum that went through the multiplier would take two steps a trip.
  bool is_running_sum = a->opcode == EXPR_PHI && a->next == expr;
  if (expr->opcode == EXPR_ADD && b->opcode == EXPR_MUL && b->uses == 1 && !is_running_sum)
    return (Pattern){OP_MULADD, a, b->in[0], b->in[1], 0};
  return (Pattern){OP_NOP, NULL, NULL, NULL, 0};
}

// What `expr` clamps to 0..255, or NULL.
static Expr *clamped_to_byte(const Expr *expr) {
  if (expr->opcode != EXPR_MIN && expr->opcode != EXPR_MINU && expr->opcode != EXPR_MAX)
    return NULL;
  const Expr *inner = expr->in[0];
  if (expr->opcode != EXPR_MAX && expr_is(expr->in[1], 255)) {
    if (inner->opcode == EXPR_MAX && expr_is(inner->in[1], 0)) return inner->in[0];
    return inner->range.low >= 0 ? expr->in[0] : NULL;
  }
  bool is_clamp = expr->opcode == EXPR_MAX && expr_is(expr->in[1], 0) &&
                  inner->opcode == EXPR_MIN && expr_is(inner->in[1], 255);
  return is_clamp ? inner->in[0] : NULL;
}

static Pattern saturation(Expr *value, Expr *skipped) {
  int32_t amount;
  if (is_constant_shift(value, &amount) &&
      (value->opcode == EXPR_SRA || (value->opcode == EXPR_SHR && value->in[0]->range.low >= 0)))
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
  return straight.op ? straight
                     : (Pattern){opcode_info(expr->opcode)->cell_op, left, right, NULL, 0};
}

// A float operand, without the negation that a sum or a fused product can do itself.
typedef struct {
  Expr *value;
  bool is_negative;
} Signed;

static Signed signed_of(Expr *expr, bool is_negative) {
  Expr *negated = expr_negated_float(expr);
  return (Signed){negated ? negated : expr, is_negative != (negated != NULL)};
}

// `addend` plus or minus b * c. No operation negates both.
static Pattern fused_sum(Signed addend, bool is_negative, Expr *b, Expr *c) {
  Signed left = signed_of(b, is_negative), right = signed_of(c, left.is_negative);
  Op op = addend.is_negative ? OP_FMSUB : right.is_negative ? OP_FNMSUB : OP_FMADD;
  return (Pattern){addend.is_negative && right.is_negative ? OP_NOP : op, addend.value, left.value,
                   right.value, 0};
}

// With `first` as operand a.
static Pattern float_sum(Signed first, Signed second) {
  const Expr *product = second.value;
  if (product->opcode == EXPR_FMUL_FUSABLE) {
    Pattern fused = fused_sum(first, second.is_negative, product->in[0], product->in[1]);
    if (fused.op) return fused;
  }
  return (Pattern){first.is_negative    ? OP_NOP
                   : second.is_negative ? OP_FSUB
                                        : OP_FADD,
                   first.value, second.value, NULL, 0};
}

// Of two products, the one whose factors come later had better fuse.
static int merit_of(Pattern sum) {
  if (!sum.c) return sum.op != OP_NOP;
  bool is_late = sum.b->opcode == EXPR_PHI || sum.c->opcode == EXPR_PHI ||
                 sum.b->type == TYPE_F32 || sum.c->type == TYPE_F32;
  return 2 + is_late;
}

static Pattern best_float_sum(const Expr *expr, const Expr *skipped) {
  Signed left = signed_of(expr->in[0], false),
         right = signed_of(expr->in[1], expr->opcode == EXPR_FSUB);
  Pattern best = {opcode_info(expr->opcode)->cell_op, expr->in[0], expr->in[1], NULL, 0};
  const Pattern ways[] = {float_sum(right, left), float_sum(left, right)};
  for (const Pattern *way = ways; way < ways + 2; way++)
    if (way->op && (!skipped || way->a == skipped) &&
        (merit_of(*way) >= merit_of(best) || (skipped && best.a != skipped)))
      best = *way;
  return best;
}

static Pattern float_pattern(const Expr *expr, Expr *skipped) {
  Op op = opcode_info(expr->opcode)->cell_op;
  Expr *const *in = expr->in;
  if (op == OP_FADD || op == OP_FSUB) return best_float_sum(expr, skipped);
  if (op == OP_FMADD) {
    Pattern fused = fused_sum(signed_of(in[0], false), false, in[1], in[2]);
    return fused.op ? fused : (Pattern){op, in[0], in[1], in[2], 0};
  }
  if (!(op_info(op)->reads & READS_A)) return (Pattern){op, skipped, in[0], in[1], 0};
  bool swaps = in[1] == skipped && expr_has(expr, IS_COMMUTATIVE);
  return (Pattern){op, in[swaps], in[!swaps], NULL, 0};
}

Pattern pattern_of(Expr *expr, Expr *skipped) {
  const Pattern none = {OP_NOP, NULL, NULL, NULL, 0};
  if (!expr_has(expr, IS_ARITHMETIC) || !opcode_info(expr->opcode)->cell_op) return none;
  if (expr_has(expr, IS_FLOAT)) {
    Pattern pattern = float_pattern(expr, skipped);
    return !skipped || pattern.a == skipped ? pattern : none;
  }
  Expr *left = expr->in[0], *right = expr->in[1], *clamped = clamped_to_byte(expr);
  Op op = opcode_info(expr->opcode)->cell_op;
  if (clamped) return saturation(clamped, skipped);
  if (expr->opcode == EXPR_MUL) {
    Pattern pattern = product(expr);
    bool fits = !skipped || pattern.a == skipped || (!pattern.a && expr_is(skipped, 0));
    return fits ? pattern : none;
  }
  if (!(op_info(op)->reads & READS_A)) return (Pattern){op, skipped, left, right, 0};
  if (expr_has(expr, IS_PACKED)) {
    bool swaps = right == skipped && expr_has(expr, IS_COMMUTATIVE);
    Pattern pattern = {op, expr->in[swaps], expr->in[!swaps], expr->in[2], 0};
    return !skipped || pattern.a == skipped ? pattern : none;
  }

  bool commutes = opcode_has(expr->opcode, IS_ASSOCIATIVE);
  if (!skipped) return best_of(expr, left, right, commutes);
  if (left == skipped) return best_of(expr, left, right, false);
  return commutes && right == skipped ? best_of(expr, right, left, false) : none;
}
