#include "compiler/ir/range.h"
#include <sys/param.h>

Range range_of_bits(unsigned bits, bool is_signed) {
  if (bits >= 32) return RANGE_ANY;
  int64_t count = (int64_t)1 << bits;
  return is_signed ? (Range){-count / 2, count / 2 - 1} : (Range){0, count - 1};
}

Range range_union(Range left, Range right) {
  return (Range){MIN(left.low, right.low), MAX(left.high, right.high)};
}

Range range_wrapped(int64_t low, int64_t high) {
  int64_t first = (int32_t)(uint32_t)low;
  return high - low > INT32_MAX - first ? RANGE_ANY : (Range){first, first + (high - low)};
}

Range range_unsigned(Range range) {
  if (range.low >= 0) return range;
  return range.high < 0 ? (Range){(uint32_t)range.low, (uint32_t)range.high}
                        : (Range){0, UINT32_MAX};
}

uint32_t range_bits(Range range) {
  if (range.low == range.high) return (uint32_t)range.low;
  if (range.low < 0) return UINT32_MAX;
  return UINT32_MAX >> __builtin_clz((uint32_t)range.high);
}

// Unlike a wrapped one, such a range tells that the operation did not overflow.
static Range unless_wrapping(int64_t low, int64_t high) {
  return low < INT32_MIN || high > INT32_MAX ? RANGE_ANY : (Range){low, high};
}

static Range products_of(Range left, Range right) {
  int64_t corners[] = {left.low * right.low, left.low * right.high, left.high * right.low,
                       left.high * right.high};
  return (Range){MIN(MIN(corners[0], corners[1]), MIN(corners[2], corners[3])),
                 MAX(MAX(corners[0], corners[1]), MAX(corners[2], corners[3]))};
}

static Range of_product(Range left, Range right) {
  Range products = products_of(left, right);
  return unless_wrapping(products.low, products.high);
}

static Range of_unsigned_high_product(Range left, Range right) {
  left = range_unsigned(left);
  right = range_unsigned(right);
  return range_wrapped((int64_t)((uint64_t)left.low * (uint64_t)right.low >> 32),
                       (int64_t)((uint64_t)left.high * (uint64_t)right.high >> 32));
}

static Range of_rounded_product(Opcode opcode, Range left, Range right) {
  Range products = products_of(left, right);
  int64_t low = (products.low + (1 << 30)) >> 31, high = (products.high + (1 << 30)) >> 31;
  if (opcode == EXPR_MULQ) return unless_wrapping(low, high);
  return (Range){MIN(low, INT32_MAX), MIN(high, INT32_MAX)};
}

// Of an operation that never falls as its first input rises, and rises or falls with its second.
static Range of_monotone(Opcode opcode, Range left, Range right) {
  Range found = {INT32_MAX, INT32_MIN};
  for (int corner = 0; corner < 4; corner++) {
    int32_t value = (int32_t)opcode_evaluate(opcode, (uint32_t)(corner & 1 ? left.high : left.low),
                                             (uint32_t)(corner & 2 ? right.high : right.low), 0);
    found = range_union(found, (Range){value, value});
  }
  return found;
}

static Range of_quotient(Range dividend, Range divisor) {
  dividend = range_unsigned(dividend);
  divisor = range_unsigned(divisor);
  return range_wrapped(dividend.low / MAX(divisor.high, 1), dividend.high / MAX(divisor.low, 1));
}

static Range of_shift(Opcode opcode, Range value, Range amount) {
  if (amount.low != amount.high) {
    if (opcode == EXPR_SHL || (opcode == EXPR_SHR && value.low < 0)) return RANGE_ANY;
    return range_union(value, (Range){0, 0});
  }
  int64_t count = amount.low & 31;
  if (opcode == EXPR_SHL) return of_product(value, (Range){1L << count, 1L << count});
  if (opcode == EXPR_SHR && value.low < 0) return unless_wrapping(0, UINT32_MAX >> count);
  return (Range){value.low >> count, value.high >> count};
}

static Range of_common_bits(Range left, Range right) {
  if (left.low < 0) return right.low < 0 ? RANGE_ANY : (Range){0, right.high};
  return (Range){0, right.low < 0 ? left.high : MIN(left.high, right.high)};
}

static Range of_minimum(Range left, Range right) {
  return (Range){MIN(left.low, right.low), MIN(left.high, right.high)};
}

static Range of_less(Range left, Range right) {
  return (Range){left.high < right.low, left.low < right.high};
}

static Range of_comparison(Opcode opcode, Range left, Range right) {
  switch (opcode) {
  case EXPR_EQ: return (Range){0, left.low <= right.high && right.low <= left.high};
  case EXPR_LT: return of_less(left, right);
  case EXPR_LTU: return of_less(range_unsigned(left), range_unsigned(right));
  default: {
    Range opposite = of_comparison(opcode_info(opcode)->opposite, left, right);
    return (Range){1 - opposite.high, 1 - opposite.low};
  }
  }
}

Range range_of_operation(Opcode opcode, const Range *in) {
  Range left = in[0], right = in[1];
  if (opcode_has(opcode, IS_COMPARISON)) return of_comparison(opcode, left, right);
  if (opcode_has(opcode, HAS_OPPOSITE)) return (Range){0, 1};
  switch (opcode) {
  case EXPR_SELECT: return range_union(in[1], in[2]);
  case EXPR_SEXT8: return range_of_bits(8, true);
  case EXPR_SEXT16: return range_of_bits(16, true);
  case EXPR_ADD: return unless_wrapping(left.low + right.low, left.high + right.high);
  case EXPR_SUB: return unless_wrapping(left.low - right.high, left.high - right.low);
  case EXPR_MUL: return of_product(left, right);
  case EXPR_UDIV: return of_quotient(left, right);
  case EXPR_AND: return of_common_bits(left, right);
  case EXPR_OR:
  case EXPR_XOR:
    return left.low < 0 || right.low < 0 ? RANGE_ANY
                                         : (Range){0, range_bits(left) | range_bits(right)};
  case EXPR_MIN: return of_minimum(left, right);
  case EXPR_MAX: return (Range){MAX(left.low, right.low), MAX(left.high, right.high)};
  case EXPR_MINU: {
    Range least = of_minimum(range_unsigned(left), range_unsigned(right));
    return range_wrapped(least.low, least.high);
  }
  case EXPR_MAXU: return range_union(left, right);
  case EXPR_SHL:
  case EXPR_SHR:
  case EXPR_SRA: return of_shift(opcode, left, right);
  case EXPR_ABSDIFF: return unless_wrapping(0, MAX(left.high - right.low, right.high - left.low));
  case EXPR_MULHU: return of_unsigned_high_product(left, right);
  case EXPR_MULQ:
  case EXPR_MULQ_SAT: return of_rounded_product(opcode, left, right);
  case EXPR_SRA_ROUND:
  case EXPR_SRA_AWAY:
  case EXPR_SAT_S8:
  case EXPR_SAT_S16:
    return of_monotone(opcode, left, range_within(right, 0, 31) ? right : (Range){0, 31});
  case EXPR_ADD_SAT:
  case EXPR_SUB_SAT: return of_monotone(opcode, left, right);
  case EXPR_BYTE_S: return range_of_bits(8, true);
  default: return RANGE_ANY;
  }
}
