#include "compiler/lower/division.h"

typedef struct {
  uint64_t factor;
  unsigned shift;
} Reciprocal;

// The smallest shift, from `shift` up, for which n * factor >> shift is n / divisor up to `most`:
// the factor's excess, summed over n, must stay below one part in the divisor.
static Reciprocal reciprocal_of(uint32_t divisor, uint32_t most, unsigned shift) {
  for (;; shift++) {
    unsigned __int128 one = (unsigned __int128)1 << shift, factor = one / divisor + 1;
    if ((factor * divisor - one) * most < one) return (Reciprocal){(uint64_t)factor, shift};
  }
}

Expr *division_unsigned(Body *body, Expr *dividend, uint32_t divisor) {
  if (divisor <= 1) return dividend; // by zero, it is never reached
  if (__builtin_popcount(divisor) == 1)
    return build_with(body, EXPR_SHR, dividend, (uint32_t)__builtin_ctz(divisor));
  if (divisor > INT32_MAX) return build_with(body, EXPR_GEU, dividend, divisor);

  uint32_t most = dividend->range.low < 0 ? UINT32_MAX : (uint32_t)dividend->range.high;
  Reciprocal reciprocal = reciprocal_of(divisor, most, 32);
  Expr *high = build_with(body, EXPR_MULHU, dividend, (uint32_t)reciprocal.factor);
  if (reciprocal.factor <= UINT32_MAX)
    return build_with(body, EXPR_SHR, high, reciprocal.shift - 32);
  // The factor's 33rd bit adds the dividend, halved first so that the sum fits.
  Expr *half = build_with(body, EXPR_SHR, build(body, EXPR_SUB, dividend, high), 1);
  return build_with(body, EXPR_SHR, build(body, EXPR_ADD, high, half), reciprocal.shift - 33);
}

static Expr *by_magnitude(Body *body, Expr *dividend, uint32_t divisor) {
  if (divisor <= 1 || dividend->range.low >= 0) return division_unsigned(body, dividend, divisor);
  if (__builtin_popcount(divisor) == 1) {
    uint32_t bits = (uint32_t)__builtin_ctz(divisor);
    Expr *signs = bits == 1 ? dividend : build_with(body, EXPR_SRA, dividend, 31);
    Expr *rounded = build(body, EXPR_ADD, dividend, build_with(body, EXPR_SHR, signs, 32 - bits));
    return build_with(body, EXPR_SRA, rounded, bits);
  }
  Reciprocal reciprocal = reciprocal_of(divisor, 1U << 31, 32);
  Expr *high = build_with(body, EXPR_MULH, dividend, (uint32_t)reciprocal.factor);
  if (reciprocal.factor > INT32_MAX) high = build(body, EXPR_ADD, high, dividend);
  return build(body, EXPR_ADD, build_with(body, EXPR_SRA, high, reciprocal.shift - 32),
               build_with(body, EXPR_SHR, dividend, 31));
}

Expr *division_signed(Body *body, Expr *dividend, int32_t divisor) {
  if (divisor >= 0) return by_magnitude(body, dividend, (uint32_t)divisor);
  return build(body, EXPR_SUB, build_constant(body, 0),
               by_magnitude(body, dividend, -(uint32_t)divisor));
}
