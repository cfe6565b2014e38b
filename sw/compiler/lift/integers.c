#include "compiler/lift/integers.h"
#include "compiler/lift/division.h"
#include "compiler/lift/wide_division.h"

Integer integer_constant(Nest *nest, uint64_t value, unsigned bits) {
  return (Integer){build_constant(nest, (uint32_t)value),
                   bits > 32 ? build_constant(nest, (uint32_t)(value >> 32)) : NULL, bits};
}

Integer integer_extend(Nest *nest, Integer value, bool is_signed) {
  if (value.high)
    value.high = build_extend(nest, value.high, value.bits - 32, is_signed);
  else
    value.low = build_extend(nest, value.low, value.bits, is_signed);
  return value;
}

Integer integer_resize(Nest *nest, Integer value, unsigned bits, bool is_signed) {
  if (bits > value.bits) value = integer_extend(nest, value, is_signed);
  if (bits <= 32)
    value.high = NULL;
  else if (!value.high)
    value.high = is_signed ? build_with(nest, EXPR_SRA, value.low, 31) : build_constant(nest, 0);
  value.bits = bits;
  return bits == 1 ? integer_extend(nest, value, false) : value;
}

Integer integer_select(Nest *nest, Expr *condition, Integer if_true, Integer if_false) {
  return (Integer){build_select(nest, condition, if_true.low, if_false.low),
                   if_true.high ? build_select(nest, condition, if_true.high, if_false.high) : NULL,
                   if_true.bits};
}

static bool looks_signed(Integer value) {
  return value.bits > 1 && value.bits < 32 && value.low->range.low < 0 &&
         expr_within(value.low, -(1L << (value.bits - 1)), (1L << (value.bits - 1)) - 1);
}

static Expr *are_unequal(Nest *nest, Integer left, Integer right) {
  bool is_signed = looks_signed(left) && (looks_signed(right) || expr_is_invariant(right.low));
  left = integer_extend(nest, left, is_signed);
  right = integer_extend(nest, right, is_signed);
  if (!left.high) return build(nest, EXPR_NE, left.low, right.low);
  Expr *differences = build(nest, EXPR_OR, build(nest, EXPR_XOR, left.low, right.low),
                            build(nest, EXPR_XOR, left.high, right.high));
  return build_with(nest, EXPR_NE, differences, 0);
}

static Expr *is_less(Nest *nest, Integer left, Integer right, bool is_signed) {
  left = integer_extend(nest, left, is_signed);
  right = integer_extend(nest, right, is_signed);
  Opcode less = is_signed ? EXPR_LT : EXPR_LTU;
  if (!left.high) return build(nest, less, left.low, right.low);
  return build_select(nest, build(nest, EXPR_EQ, left.high, right.high),
                      build(nest, EXPR_LTU, left.low, right.low),
                      build(nest, less, left.high, right.high));
}

Expr *integer_compare(Nest *nest, LLVMIntPredicate predicate, Integer left, Integer right) {
  bool is_signed = predicate >= LLVMIntSGT;
  switch (predicate) {
  case LLVMIntEQ: return build_not(nest, are_unequal(nest, left, right));
  case LLVMIntNE: return are_unequal(nest, left, right);
  case LLVMIntULT:
  case LLVMIntSLT: return is_less(nest, left, right, is_signed);
  case LLVMIntUGT:
  case LLVMIntSGT: return is_less(nest, right, left, is_signed);
  case LLVMIntUGE:
  case LLVMIntSGE: return build_not(nest, is_less(nest, left, right, is_signed));
  default: return build_not(nest, is_less(nest, right, left, is_signed));
  }
}

// A sum has carried if it is below either of its words. Comparing it with a product would keep that
// from fusing into the sum, and a phi would need an operation to start it.
static Integer add_wide(Nest *nest, Integer left, Integer right) {
  Expr *low = build(nest, EXPR_ADD, left.low, right.low);
  bool prefers_right = left.low->opcode == EXPR_PHI ||
                       (left.low->opcode == EXPR_MUL && right.low->opcode != EXPR_PHI);
  Expr *carry = build(nest, EXPR_LTU, low, prefers_right ? right.low : left.low);
  return (Integer){low, build(nest, EXPR_ADD, build(nest, EXPR_ADD, left.high, right.high), carry),
                   left.bits};
}

static Integer subtract_wide(Nest *nest, Integer left, Integer right) {
  Expr *borrow = build(nest, EXPR_LTU, left.low, right.low);
  return (Integer){build(nest, EXPR_SUB, left.low, right.low),
                   build(nest, EXPR_SUB, build(nest, EXPR_SUB, left.high, right.high), borrow),
                   left.bits};
}

bool integer_is_word(Integer value) {
  int32_t low;
  if (expr_is_constant(value.low, &low)) return expr_is(value.high, low >> 31);
  if (value.low->range.low >= 0 && expr_is(value.high, 0)) return true;
  if (expr_is_invariant(value.low) && expr_is_invariant(value.high))
    return value.high->term == term_with(EXPR_SRA, value.low->term, 31);
  return value.high->opcode == EXPR_SRA && value.high->in[0] == value.low &&
         expr_is(value.high->in[1], 31);
}

static Integer multiply_wide(Nest *nest, Integer left, Integer right) {
  Expr *low = build(nest, EXPR_MUL, left.low, right.low);
  if (integer_is_word(left) && integer_is_word(right))
    return (Integer){low, build(nest, EXPR_MULH, left.low, right.low), left.bits};
  Expr *high = build(nest, EXPR_MULHU, left.low, right.low);
  high = build(nest, EXPR_ADD, high, build(nest, EXPR_MUL, left.low, right.high));
  high = build(nest, EXPR_ADD, high, build(nest, EXPR_MUL, left.high, right.low));
  return (Integer){low, high, left.bits};
}

// The bits that a shift by `amount` modulo 32 moves out of `word` and into its neighbour.
static Expr *shifted_out(Nest *nest, Opcode backwards, Expr *word, Expr *amount) {
  return build(nest, backwards, build_with(nest, backwards, word, 1),
               build_with(nest, EXPR_XOR, amount, 31));
}

static Integer shift_wide(Nest *nest, Opcode opcode, Integer value, Expr *amount) {
  Expr *is_far = build_with(nest, EXPR_NE, build_with(nest, EXPR_AND, amount, 32), 0);
  Expr *zero = build_constant(nest, 0);
  int32_t count;
  bool is_whole_words = expr_is_constant(amount, &count) && !(count & 31);
  if (opcode == EXPR_SHL) {
    Expr *low = build(nest, opcode, value.low, amount);
    Expr *high = build(nest, EXPR_OR, build(nest, opcode, value.high, amount),
                       is_whole_words ? zero : shifted_out(nest, EXPR_SHR, value.low, amount));
    return integer_select(nest, is_far, (Integer){zero, low, value.bits},
                          (Integer){low, high, value.bits});
  }
  Expr *high = build(nest, opcode, value.high, amount);
  Expr *low = build(nest, EXPR_OR, build(nest, EXPR_SHR, value.low, amount),
                    is_whole_words ? zero : shifted_out(nest, EXPR_SHL, value.high, amount));
  Expr *fill = opcode == EXPR_SRA ? build_with(nest, opcode, value.high, 31) : zero;
  return integer_select(nest, is_far, (Integer){high, fill, value.bits},
                        (Integer){low, high, value.bits});
}

static Integer shift(Nest *nest, Opcode opcode, Integer value, Integer amount) {
  if (opcode != EXPR_SHL) value = integer_extend(nest, value, opcode == EXPR_SRA);
  Expr *count = amount.bits < 6 ? integer_extend(nest, amount, false).low : amount.low;
  if (value.high) return shift_wide(nest, opcode, value, count);
  return (Integer){build(nest, opcode, value.low, count), NULL, value.bits};
}

static Integer divide(Nest *nest, Integer left, Integer right, bool is_signed, bool remainder) {
  if (left.high) {
    Integer result =
        wide_division(nest, integer_resize(nest, left, 64, is_signed),
                      integer_resize(nest, right, 64, is_signed), is_signed, remainder);
    return integer_resize(nest, result, left.bits, false);
  }
  Expr *dividend = integer_extend(nest, left, is_signed).low;
  Expr *divisor = integer_extend(nest, right, is_signed).low;
  Division division = (is_signed ? division_signed : division_unsigned)(nest, dividend, divisor);
  return (Integer){remainder ? division.remainder : division.quotient, NULL, left.bits};
}

static Integer word_by_word(Nest *nest, Opcode opcode, Integer left, Integer right) {
  Integer result = {build(nest, opcode, left.low, right.low),
                    left.high ? build(nest, opcode, left.high, right.high) : NULL, left.bits};
  return left.bits == 1 ? integer_extend(nest, result, false) : result;
}

Integer integer_binary(Nest *nest, LLVMOpcode opcode, Integer left, Integer right) {
  switch (opcode) {
  case LLVMAdd:
    // A narrow counter that falls then has a negative stride.
    if (right.bits > 1 && !right.high && expr_is_invariant(right.low) &&
        !right.low->term->part_count)
      right = integer_extend(nest, right, true);
    return left.high ? add_wide(nest, left, right) : word_by_word(nest, EXPR_ADD, left, right);
  case LLVMSub:
    return left.high ? subtract_wide(nest, left, right) : word_by_word(nest, EXPR_SUB, left, right);
  case LLVMMul:
    return left.high ? multiply_wide(nest, left, right) : word_by_word(nest, EXPR_MUL, left, right);
  case LLVMAnd: return word_by_word(nest, EXPR_AND, left, right);
  case LLVMOr: return word_by_word(nest, EXPR_OR, left, right);
  case LLVMXor: return word_by_word(nest, EXPR_XOR, left, right);
  case LLVMShl: return shift(nest, EXPR_SHL, left, right);
  case LLVMLShr: return shift(nest, EXPR_SHR, left, right);
  case LLVMAShr: return shift(nest, EXPR_SRA, left, right);
  default:
    return divide(nest, left, right, opcode == LLVMSDiv || opcode == LLVMSRem,
                  opcode == LLVMURem || opcode == LLVMSRem);
  }
}

Integer integer_with(Nest *nest, LLVMOpcode opcode, Integer left, uint64_t right) {
  return integer_binary(nest, opcode, left, integer_constant(nest, right, left.bits));
}
