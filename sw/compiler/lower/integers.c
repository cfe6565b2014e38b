#include "compiler/lower/integers.h"
#include "compiler/lower/division.h"

Integer integer_constant(Body *body, uint64_t value, unsigned bits) {
  return (Integer){build_constant(body, (uint32_t)value),
                   bits > 32 ? build_constant(body, (uint32_t)(value >> 32)) : NULL, bits};
}

Integer integer_extend(Body *body, Integer value, bool is_signed) {
  if (value.high)
    value.high = build_extend(body, value.high, value.bits - 32, is_signed);
  else
    value.low = build_extend(body, value.low, value.bits, is_signed);
  return value;
}

Integer integer_resize(Body *body, Integer value, unsigned bits, bool is_signed) {
  if (bits > value.bits) value = integer_extend(body, value, is_signed);
  if (bits <= 32)
    value.high = NULL;
  else if (!value.high)
    value.high = is_signed ? build_with(body, EXPR_SRA, value.low, 31) : build_constant(body, 0);
  value.bits = bits;
  return bits == 1 ? integer_extend(body, value, false) : value;
}

Integer integer_select(Body *body, Expr *condition, Integer if_true, Integer if_false) {
  return (Integer){build_select(body, condition, if_true.low, if_false.low),
                   if_true.high ? build_select(body, condition, if_true.high, if_false.high) : NULL,
                   if_true.bits};
}

static bool looks_signed(Integer value) {
  return value.bits > 1 && value.bits < 32 && value.low->range.low < 0 &&
         expr_within(value.low, -(1L << (value.bits - 1)), (1L << (value.bits - 1)) - 1);
}

static Expr *are_unequal(Body *body, Integer left, Integer right) {
  bool is_signed = looks_signed(left) && (looks_signed(right) || expr_is_invariant(right.low));
  left = integer_extend(body, left, is_signed);
  right = integer_extend(body, right, is_signed);
  if (!left.high) return build(body, EXPR_NE, left.low, right.low);
  Expr *differences = build(body, EXPR_OR, build(body, EXPR_XOR, left.low, right.low),
                            build(body, EXPR_XOR, left.high, right.high));
  return build_with(body, EXPR_NE, differences, 0);
}

static Expr *is_less(Body *body, Integer left, Integer right, bool is_signed) {
  left = integer_extend(body, left, is_signed);
  right = integer_extend(body, right, is_signed);
  ExprKind less = is_signed ? EXPR_LT : EXPR_LTU;
  if (!left.high) return build(body, less, left.low, right.low);
  return build_select(body, build(body, EXPR_EQ, left.high, right.high),
                      build(body, EXPR_LTU, left.low, right.low),
                      build(body, less, left.high, right.high));
}

Expr *integer_compare(Body *body, LLVMIntPredicate predicate, Integer left, Integer right) {
  bool is_signed = predicate >= LLVMIntSGT;
  switch (predicate) {
  case LLVMIntEQ: return build_not(body, are_unequal(body, left, right));
  case LLVMIntNE: return are_unequal(body, left, right);
  case LLVMIntULT:
  case LLVMIntSLT: return is_less(body, left, right, is_signed);
  case LLVMIntUGT:
  case LLVMIntSGT: return is_less(body, right, left, is_signed);
  case LLVMIntUGE:
  case LLVMIntSGE: return build_not(body, is_less(body, left, right, is_signed));
  default: return build_not(body, is_less(body, right, left, is_signed));
  }
}

static Integer add_wide(Body *body, Integer left, Integer right) {
  Expr *low = build(body, EXPR_ADD, left.low, right.low);
  Expr *carry = build(body, EXPR_LTU, low, left.low->kind == EXPR_PHI ? right.low : left.low);
  return (Integer){low, build(body, EXPR_ADD, build(body, EXPR_ADD, left.high, right.high), carry),
                   left.bits};
}

static Integer subtract_wide(Body *body, Integer left, Integer right) {
  Expr *borrow = build(body, EXPR_LTU, left.low, right.low);
  return (Integer){build(body, EXPR_SUB, left.low, right.low),
                   build(body, EXPR_SUB, build(body, EXPR_SUB, left.high, right.high), borrow),
                   left.bits};
}

static bool is_extended_word(Integer value) {
  int32_t low;
  if (expr_is_constant(value.low, &low)) return expr_is(value.high, low >> 31);
  if (value.low->range.low >= 0 && expr_is(value.high, 0)) return true;
  return value.high->kind == EXPR_SRA && value.high->in[0] == value.low &&
         expr_is(value.high->in[1], 31);
}

static Integer multiply_wide(Body *body, Integer left, Integer right) {
  Expr *low = build(body, EXPR_MUL, left.low, right.low);
  if (is_extended_word(left) && is_extended_word(right))
    return (Integer){low, build(body, EXPR_MULH, left.low, right.low), left.bits};
  Expr *high = build(body, EXPR_MULHU, left.low, right.low);
  high = build(body, EXPR_ADD, high, build(body, EXPR_MUL, left.low, right.high));
  high = build(body, EXPR_ADD, high, build(body, EXPR_MUL, left.high, right.low));
  return (Integer){low, high, left.bits};
}

// The bits that a shift by `amount` modulo 32 moves out of `word` and into its neighbour.
static Expr *shifted_out(Body *body, ExprKind backwards, Expr *word, Expr *amount) {
  return build(body, backwards, build_with(body, backwards, word, 1),
               build_with(body, EXPR_XOR, amount, 31));
}

static Integer shift_wide(Body *body, ExprKind kind, Integer value, Expr *amount) {
  Expr *is_far = build_with(body, EXPR_NE, build_with(body, EXPR_AND, amount, 32), 0);
  Expr *zero = build_constant(body, 0);
  int32_t count;
  bool is_whole_words = expr_is_constant(amount, &count) && !(count & 31);
  if (kind == EXPR_SHL) {
    Expr *low = build(body, kind, value.low, amount);
    Expr *high = build(body, EXPR_OR, build(body, kind, value.high, amount),
                       is_whole_words ? zero : shifted_out(body, EXPR_SHR, value.low, amount));
    return integer_select(body, is_far, (Integer){zero, low, value.bits},
                          (Integer){low, high, value.bits});
  }
  Expr *high = build(body, kind, value.high, amount);
  Expr *low = build(body, EXPR_OR, build(body, EXPR_SHR, value.low, amount),
                    is_whole_words ? zero : shifted_out(body, EXPR_SHL, value.high, amount));
  Expr *fill = kind == EXPR_SRA ? build_with(body, kind, value.high, 31) : zero;
  return integer_select(body, is_far, (Integer){high, fill, value.bits},
                        (Integer){low, high, value.bits});
}

static Integer shift(Body *body, ExprKind kind, Integer value, Integer amount) {
  if (kind != EXPR_SHL) value = integer_extend(body, value, kind == EXPR_SRA);
  Expr *count = amount.bits < 6 ? integer_extend(body, amount, false).low : amount.low;
  if (value.high) return shift_wide(body, kind, value, count);
  return (Integer){build(body, kind, value.low, count), NULL, value.bits};
}

static Integer divide(Body *body, Integer left, Integer right, bool is_signed, bool remainder) {
  Expr *dividend = integer_extend(body, left, is_signed).low;
  int32_t divisor = 1;
  expr_is_constant(integer_extend(body, right, is_signed).low, &divisor);
  Expr *quotient = is_signed ? division_signed(body, dividend, divisor)
                             : division_unsigned(body, dividend, (uint32_t)divisor);
  if (!remainder) return (Integer){quotient, NULL, left.bits};
  Expr *multiple = build_with(body, EXPR_MUL, quotient, -(uint32_t)divisor);
  return (Integer){build(body, EXPR_ADD, dividend, multiple), NULL, left.bits};
}

static Integer word_by_word(Body *body, ExprKind kind, Integer left, Integer right) {
  Integer result = {build(body, kind, left.low, right.low),
                    left.high ? build(body, kind, left.high, right.high) : NULL, left.bits};
  return left.bits == 1 ? integer_extend(body, result, false) : result;
}

Integer integer_binary(Body *body, LLVMOpcode opcode, Integer left, Integer right) {
  switch (opcode) {
  case LLVMAdd:
    return left.high ? add_wide(body, left, right) : word_by_word(body, EXPR_ADD, left, right);
  case LLVMSub:
    return left.high ? subtract_wide(body, left, right) : word_by_word(body, EXPR_SUB, left, right);
  case LLVMMul:
    return left.high ? multiply_wide(body, left, right) : word_by_word(body, EXPR_MUL, left, right);
  case LLVMAnd: return word_by_word(body, EXPR_AND, left, right);
  case LLVMOr: return word_by_word(body, EXPR_OR, left, right);
  case LLVMXor: return word_by_word(body, EXPR_XOR, left, right);
  case LLVMShl: return shift(body, EXPR_SHL, left, right);
  case LLVMLShr: return shift(body, EXPR_SHR, left, right);
  case LLVMAShr: return shift(body, EXPR_SRA, left, right);
  default:
    return divide(body, left, right, opcode == LLVMSDiv || opcode == LLVMSRem,
                  opcode == LLVMURem || opcode == LLVMSRem);
  }
}

Integer integer_with(Body *body, LLVMOpcode opcode, Integer left, uint64_t right) {
  return integer_binary(body, opcode, left, integer_constant(body, right, left.bits));
}
