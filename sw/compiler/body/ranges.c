#include "compiler/body/ranges.h"

static int64_t lesser(int64_t left, int64_t right) { return left < right ? left : right; }
static int64_t greater(int64_t left, int64_t right) { return left > right ? left : right; }

static Range unless_wrapping(int64_t low, int64_t high) {
  return low < INT32_MIN || high > INT32_MAX ? RANGE_ANY : (Range){low, high};
}

static Range either(Range left, Range right) {
  return (Range){lesser(left.low, right.low), greater(left.high, right.high)};
}

static Range of_bits(unsigned bits, bool is_signed) {
  if (bits == 32) return RANGE_ANY;
  int64_t count = (int64_t)1 << bits;
  return is_signed ? (Range){-count / 2, count / 2 - 1} : (Range){0, count - 1};
}

static uint32_t bits_up_to(Range range) {
  if (range.low < 0) return UINT32_MAX;
  return range.high ? UINT32_MAX >> __builtin_clz((uint32_t)range.high) : 0;
}

static uint32_t possible_bits(const Expr *expr, unsigned depth) {
  int32_t value;
  if (expr_is_constant(expr, &value)) return (uint32_t)value;
  uint32_t bits = bits_up_to(expr->range);
  if (!depth) return bits;
  switch (expr->kind) {
  case EXPR_SHL:
    if (!expr_is_constant(expr->in[1], &value)) return bits;
    return bits & possible_bits(expr->in[0], depth - 1) << (value & 31);
  case EXPR_AND:
    return bits & possible_bits(expr->in[0], depth - 1) & possible_bits(expr->in[1], depth - 1);
  case EXPR_OR:
  case EXPR_XOR:
    return bits & (possible_bits(expr->in[0], depth - 1) | possible_bits(expr->in[1], depth - 1));
  default: return bits;
  }
}

uint32_t range_possible_bits(const Expr *expr) { return possible_bits(expr, 3); }

static Range of_product(Range left, Range right) {
  int64_t corners[] = {left.low * right.low, left.low * right.high, left.high * right.low,
                       left.high * right.high};
  return unless_wrapping(lesser(lesser(corners[0], corners[1]), lesser(corners[2], corners[3])),
                         greater(greater(corners[0], corners[1]), greater(corners[2], corners[3])));
}

static Range of_shift(ExprKind kind, Range value, const Expr *amount) {
  int32_t count;
  if (!expr_is_constant(amount, &count)) {
    if (kind == EXPR_SHL || (kind == EXPR_SHR && value.low < 0)) return RANGE_ANY;
    return either(value, (Range){0, 0});
  }
  count &= 31;
  if (kind == EXPR_SHL) return of_product(value, (Range){1L << count, 1L << count});
  if (kind == EXPR_SHR && value.low < 0) return unless_wrapping(0, UINT32_MAX >> count);
  return (Range){value.low >> count, value.high >> count};
}

// The least of two values as unsigned numbers, or any of their common bits.
static Range below_both(Range left, Range right) {
  if (left.low < 0) return right.low < 0 ? RANGE_ANY : (Range){0, right.high};
  return (Range){0, right.low < 0 ? left.high : lesser(left.high, right.high)};
}

static Range of_binary(const Expr *expr) {
  Range left = expr->in[0]->range, right = expr->in[1]->range;
  bool both_positive = left.low >= 0 && right.low >= 0;
  switch (expr->kind) {
  case EXPR_ADD: return unless_wrapping(left.low + right.low, left.high + right.high);
  case EXPR_SUB: return unless_wrapping(left.low - right.high, left.high - right.low);
  case EXPR_MUL: return of_product(left, right);
  case EXPR_AND:
  case EXPR_MINU: return below_both(left, right);
  case EXPR_OR:
  case EXPR_XOR: return both_positive ? (Range){0, bits_up_to(either(left, right))} : RANGE_ANY;
  case EXPR_MIN: return (Range){lesser(left.low, right.low), lesser(left.high, right.high)};
  case EXPR_MAX: return (Range){greater(left.low, right.low), greater(left.high, right.high)};
  case EXPR_MAXU:
  case EXPR_TAIL: return either(left, right);
  case EXPR_SHL:
  case EXPR_SHR:
  case EXPR_SRA: return of_shift(expr->kind, left, expr->in[1]);
  case EXPR_ABSDIFF:
    return unless_wrapping(0, greater(left.high - right.low, right.high - left.low));
  default: return expr_is_comparison(expr) ? (Range){0, 1} : RANGE_ANY;
  }
}

Range range_of(const Body *body, const Expr *expr) {
  switch (expr->kind) {
  case EXPR_LINEAR:
    return expr_is_invariant(expr) ? term_range(body->analysis, expr->linear.base) : RANGE_ANY;
  case EXPR_ROW_FIRST:
  case EXPR_ROW_LAST:
  case EXPR_IN_ROW:
  case EXPR_EXIT: return (Range){0, 1};
  case EXPR_HOLD:
  case EXPR_LAST: return expr->in[0]->range;
  case EXPR_LOAD: return of_bits(8 * expr->access->bytes, expr->access->is_signed);
  case EXPR_PHI:
  case EXPR_STORE: return RANGE_ANY;
  case EXPR_SELECT: return either(expr->in[1]->range, expr->in[2]->range);
  case EXPR_SEXT8: return of_bits(8, true);
  case EXPR_SEXT16: return of_bits(16, true);
  default: return of_binary(expr);
  }
}
