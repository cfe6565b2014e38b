#include "compiler/ir/spell_out.h"
#include "compiler/ir/build.h"

static Expr *rounded_product(Nest *nest, Expr *left, Expr *right) {
  Expr *top_of_low = build_with(nest, EXPR_SHR, build(nest, EXPR_MUL, left, right), 30);
  Expr *rounded = build_with(nest, EXPR_SHR, build_with(nest, EXPR_ADD, top_of_low, 1), 1);
  return build(nest, EXPR_ADD, rounded,
               build_with(nest, EXPR_SHL, build(nest, EXPR_MULH, left, right), 1));
}

// Whether the bits that a shift drops are more than half, or just half and the value not negative.
static Expr *rounds_away(Nest *nest, Expr *value, Expr *amount) {
  Expr *mask = build_with(nest, EXPR_ADD, build(nest, EXPR_SHL, build_constant(nest, 1), amount),
                          UINT32_MAX);
  Expr *threshold = build(nest, EXPR_ADD, build_with(nest, EXPR_SHR, mask, 1),
                          build_with(nest, EXPR_SHR, value, 31));
  return build(nest, EXPR_LTU, threshold, build(nest, EXPR_AND, value, mask));
}

static Expr *clamped(Nest *nest, Expr *value, Expr *low, Expr *high) {
  return build(nest, EXPR_MIN, build(nest, EXPR_MAX, value, low), high);
}

// The second operand is cut to the room that the first leaves.
static Expr *saturated(Nest *nest, Opcode opcode, Expr *left, Expr *right) {
  uint32_t pivot = opcode == EXPR_ADD ? 0 : UINT32_MAX;
  Expr *below = build_with(nest, EXPR_MIN, left, pivot),
       *above = build_with(nest, EXPR_MAX, left, pivot);
  Expr *least = build_constant(nest, 1U << 31), *most = build_constant(nest, INT32_MAX);
  Expr *cut = opcode == EXPR_ADD ? clamped(nest, right, build(nest, EXPR_SUB, least, below),
                                           build(nest, EXPR_SUB, most, above))
                                 : clamped(nest, right, build(nest, EXPR_SUB, above, most),
                                           build(nest, EXPR_SUB, below, least));
  return build(nest, opcode, left, cut);
}

Expr *spell_out(Nest *nest, Opcode opcode, Expr *left, Expr *right) {
  switch (opcode) {
  case EXPR_MULQ: return rounded_product(nest, left, right);
  case EXPR_MULQ_SAT: {
    // Only the square of the least number overflows, and nothing else gives that number.
    Expr *product = rounded_product(nest, left, right);
    return build(nest, EXPR_SUB, product, build_with(nest, EXPR_EQ, product, 1U << 31));
  }
  case EXPR_SRA_ROUND: {
    Expr *half = build(nest, EXPR_SHR, build_with(nest, EXPR_SHL, left, 1), right);
    return build(nest, EXPR_ADD, build(nest, EXPR_SRA, left, right),
                 build_with(nest, EXPR_AND, half, 1));
  }
  case EXPR_SRA_AWAY:
    return build(nest, EXPR_ADD, build(nest, EXPR_SRA, left, right),
                 rounds_away(nest, left, right));
  case EXPR_ADD_SAT: return saturated(nest, EXPR_ADD, left, right);
  case EXPR_SUB_SAT: return saturated(nest, EXPR_SUB, left, right);
  default: {
    Range range = range_of_bits(opcode == EXPR_SAT_S8 ? 8 : 16, true);
    return clamped(nest, build(nest, EXPR_SRA, left, right),
                   build_constant(nest, (uint32_t)range.low),
                   build_constant(nest, (uint32_t)range.high));
  }
  }
}
