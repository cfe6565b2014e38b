#include "compiler/lift/fixed_point.h"
#include "compiler/lift/meanings.h"

enum { SHIFT_DEPTH = 4 };

static Expr *word_of(Values *values, Input input) {
  return integer_resize(values->nest, values_get(values, input.value), 32, input.is_signed).low;
}

static Integer extended(Nest *nest, Expr *word) {
  return integer_resize(nest, (Integer){word, NULL, 32}, 64, true);
}

// Roundings.

static bool fits_shifted(const Expr *factor, int32_t bits) {
  return expr_within(factor, INT32_MIN >> bits, INT32_MAX >> bits);
}

// Returns no words unless a constant shift makes it a product of Q31 numbers.
static Integer as_q31_product(Nest *nest, Expr *one, Expr *other, const Expr *shift) {
  int32_t bits;
  if (!expr_is_constant(shift, &bits) || bits > 31) return (Integer){0};
  bool swaps = !fits_shifted(other, 31 - bits);
  if (swaps && !fits_shifted(one, 31 - bits)) return (Integer){0};
  Expr *left = swaps ? other : one;
  Expr *right = build_with(nest, EXPR_SHL, swaps ? one : other, (uint32_t)(31 - bits));
  return (Integer){build(nest, EXPR_MULQ, left, right),
                   build_with(nest, EXPR_SRA, build(nest, EXPR_MULQ_SAT, left, right), 31), 64};
}

// For shifts from 0 to 63. With its low word taken as signed, the product is upper * 2^32 + lower.
// A shift below 32 then rounds only the lower word, and one of 32 leaves the upper.
static Integer rounded_product(Nest *nest, Expr *one, Expr *other, Expr *shift) {
  Integer q31 = as_q31_product(nest, one, other, shift);
  if (q31.low) return q31;
  Expr *lower = build(nest, EXPR_MUL, one, other), *high = build(nest, EXPR_MULH, one, other);
  Expr *upper =
      build_select(nest, build_with(nest, EXPR_LT, shift, 33),
                   build(nest, EXPR_ADD, high, build_with(nest, EXPR_SHR, lower, 31)), high);
  Expr *is_short = build_with(nest, EXPR_LT, shift, 32);
  Expr *far = build(nest, EXPR_SRA_ROUND, upper, shift);
  Expr *fraction = build(nest, EXPR_SRA_ROUND, lower, shift);
  Expr *unit = build(nest, EXPR_SHL, build_constant(nest, 2),
                     build(nest, EXPR_SUB, build_constant(nest, 31), shift));
  Expr *near = build(nest, EXPR_ADD, fraction, build(nest, EXPR_MUL, upper, unit));
  Expr *borrowed = build(nest, EXPR_ADD, upper, build_with(nest, EXPR_SRA, fraction, 31));
  return (Integer){build_select(nest, is_short, near, far),
                   build(nest, EXPR_SRA, build_select(nest, is_short, borrowed, far),
                         build_with(nest, EXPR_MIN, shift, 31)),
                   64};
}

static Integer rounded(Values *values, const Meaning *meaning) {
  Nest *nest = values->nest;
  Expr *x = word_of(values, meaning->x), *y = meaning->y.value ? word_of(values, meaning->y) : NULL;
  if (meaning->kind == MEANS_Q31_SATURATED) return extended(nest, build(nest, EXPR_MULQ_SAT, x, y));
  Expr *shift = build_constant(nest, (uint32_t)meaning->shift);
  if (meaning->amount)
    shift = build(nest, EXPR_ADD, word_of(values, (Input){meaning->amount, false}), shift);
  if (y && meaning->may_shift_out)
    y = build_select(nest, build_with(nest, EXPR_LT, shift, 64), y, build_constant(nest, 0));
  if (y) return rounded_product(nest, x, y, shift);
  Opcode opcode = meaning->kind == MEANS_ROUNDING ? EXPR_SRA_ROUND : EXPR_SRA_AWAY;
  Integer result = extended(nest, build(nest, opcode, x, shift));
  if (!meaning->may_shift_out) return result;
  uint64_t rest = (uint64_t)meaning->shifted_out - (uint64_t)meaning->offset;
  return integer_select(nest, build_with(nest, EXPR_LT, shift, 32), result,
                        integer_constant(nest, rest, 64));
}

static Integer rounded_and_added(Values *values, const Meaning *meaning, unsigned bits) {
  Nest *nest = values->nest;
  Integer sum = integer_resize(nest, rounded(values, meaning), bits, true);
  for (unsigned i = 0; i < meaning->addend_count; i++)
    sum = integer_binary(nest, LLVMAdd, sum, values_get(values, meaning->addends[i]));
  return meaning->offset ? integer_with(nest, LLVMAdd, sum, (uint64_t)meaning->offset) : sum;
}

// Clamps of 64 bits, to bounds that are words.

static bool is_word(LLVMValueRef value) {
  if (LLVMIsAConstantInt(value))
    return LLVMConstIntGetSExtValue(value) == (int32_t)LLVMConstIntGetSExtValue(value);
  bool is_signed = LLVMIsASExtInst(value) || (LLVMIsAZExtInst(value) && LLVMGetNNeg(value));
  return (is_signed || LLVMIsAZExtInst(value)) &&
         llvm_bits(LLVMGetOperand(value, 0)) + !is_signed <= 32;
}

typedef struct {
  LLVMValueRef value, bound; // NULL if it is no minimum or maximum with a word
  Opcode opcode;
} Limit;

static Limit limit_of(LLVMValueRef call) {
  bool is_max = llvm_calls(call, "llvm.smax.i64"), is_unsigned = llvm_calls(call, "llvm.umin.i64");
  if (!is_max && !is_unsigned && !llvm_calls(call, "llvm.smin.i64")) return (Limit){0};
  bool swaps = !is_word(LLVMGetOperand(call, 1));
  Limit limit = {LLVMGetOperand(call, swaps), LLVMGetOperand(call, !swaps),
                 is_max        ? EXPR_MAX
                 : is_unsigned ? EXPR_MINU
                               : EXPR_MIN};
  return is_word(limit.bound) ? limit : (Limit){0};
}

// The nearest word, which compares with other words as the value does, or else equals them.
static Expr *saturated(Values *values, LLVMValueRef value) {
  Nest *nest = values->nest;
  LLVMOpcode opcode = LLVMIsAInstruction(value) ? LLVMGetInstructionOpcode(value) : LLVMFreeze;
  if (values->has_saturation && (opcode == LLVMAdd || opcode == LLVMSub) &&
      is_word(LLVMGetOperand(value, 0)) && is_word(LLVMGetOperand(value, 1)))
    return build(nest, opcode == LLVMAdd ? EXPR_ADD_SAT : EXPR_SUB_SAT,
                 values_get(values, LLVMGetOperand(value, 0)).low,
                 values_get(values, LLVMGetOperand(value, 1)).low);
  Integer wide = values_get(values, value);
  if (integer_is_word(wide)) return wide.low;
  Expr *fits = build(nest, EXPR_EQ, wide.high, build_with(nest, EXPR_SRA, wide.low, 31));
  return build_select(
      nest, fits, wide.low,
      build_with(nest, EXPR_XOR, build_with(nest, EXPR_SRA, wide.high, 31), INT32_MAX));
}

static Expr *limited(Values *values, Limit limit, Expr *word) {
  return build(values->nest, limit.opcode, word, values_get(values, limit.bound).low);
}

static bool is_natural(LLVMValueRef value) {
  return LLVMIsAConstantInt(value) && LLVMConstIntGetSExtValue(value) >= 0;
}

// As `value < low ? low : min(value, high)`, which LLVM leaves if `low` may be above `high`.
static Expr *wide_choice(Values *values, LLVMValueRef select) {
  LLVMValueRef test = LLVMGetOperand(select, 0), bound = LLVMGetOperand(select, 1);
  Limit inner = limit_of(LLVMGetOperand(select, 2));
  if (!inner.value || inner.opcode == EXPR_MINU || !is_word(bound) || !LLVMIsAICmpInst(test))
    return NULL;
  bool swaps = LLVMGetOperand(test, 0) == bound, is_lower = inner.opcode == EXPR_MIN;
  if (LLVMGetOperand(test, swaps) != inner.value || LLVMGetOperand(test, !swaps) != bound ||
      LLVMGetICmpPredicate(test) != (is_lower != swaps ? LLVMIntSLT : LLVMIntSGT))
    return NULL;
  Expr *word = saturated(values, inner.value), *end = values_get(values, bound).low;
  Expr *is_beyond = build(values->nest, EXPR_LT, is_lower ? word : end, is_lower ? end : word);
  return build_select(values->nest, is_beyond, end, limited(values, inner, word));
}

static Expr *wide_clamp(Values *values, LLVMValueRef instruction) {
  if (LLVMIsASelectInst(instruction)) return wide_choice(values, instruction);
  Limit outer = limit_of(instruction), inner = outer.value ? limit_of(outer.value) : outer;
  if (!inner.value || inner.opcode == EXPR_MINU ||
      (inner.opcode == EXPR_MAX) == (outer.opcode == EXPR_MAX) ||
      (outer.opcode == EXPR_MINU && !(is_natural(inner.bound) && is_natural(outer.bound))))
    return NULL;
  if (outer.opcode == EXPR_MINU) outer.opcode = EXPR_MIN;
  return limited(values, outer, limited(values, inner, saturated(values, inner.value)));
}

// Quick tests, which spare most instructions the search.

static bool may_end_rounding(LLVMValueRef value, unsigned depth) {
  switch (LLVMIsAInstruction(value) && depth ? LLVMGetInstructionOpcode(value) : LLVMLoad) {
  case LLVMLShr:
  case LLVMAShr:
  case LLVMSDiv: return true;
  case LLVMCall:
    if (!llvm_calls(value, "llvm.smin.")) return false;
    __attribute__((fallthrough));
  case LLVMAdd:
  case LLVMSub:
  case LLVMTrunc:
  case LLVMSelect:
  case LLVMPHI:
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
      if (may_end_rounding(LLVMGetOperand(value, (unsigned)i), depth - 1)) return true;
    return false;
  default: return false;
  }
}

static Expr *saturation(Values *values, const Formula *formula) {
  Nest *nest = values->nest;
  Meaning meaning = meaning_as_clamp(formula);
  if (meaning.kind) {
    Expr *x = build_with(nest, EXPR_SRA, word_of(values, meaning.x), (uint32_t)meaning.shift);
    return build_with(nest, EXPR_MIN, build_with(nest, EXPR_MAX, x, (uint32_t)meaning.low),
                      (uint32_t)meaning.high);
  }
  if (values->has_saturation) meaning = meaning_as_saturated_sum(formula);
  if (!meaning.kind) return NULL;
  Expr *x = word_of(values, meaning.x);
  return build(nest, meaning.kind == MEANS_SATURATED_SUM ? EXPR_ADD_SAT : EXPR_SUB_SAT, x,
               word_of(values, meaning.y));
}

static Expr *saturating_call(Values *values, LLVMValueRef call) {
  bool adds = llvm_calls(call, "llvm.sadd.sat.i32");
  if (!values->has_saturation || !(adds || llvm_calls(call, "llvm.ssub.sat.i32"))) return NULL;
  Expr *left = values_get(values, LLVMGetOperand(call, 0)).low;
  return build(values->nest, adds ? EXPR_ADD_SAT : EXPR_SUB_SAT, left,
               values_get(values, LLVMGetOperand(call, 1)).low);
}

Integer fixed_point_lift(Values *values, LLVMValueRef instruction) {
  unsigned bits = llvm_bits(instruction);
  if (bits < 8 || LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMIntegerTypeKind)
    return (Integer){0};
  Expr *sum = saturating_call(values, instruction);
  if (sum) return (Integer){sum, NULL, bits};
  bool chooses = bits <= 32 && (LLVMIsASelectInst(instruction) || LLVMIsAPHINode(instruction));
  bool rounds = values->has_saturation && may_end_rounding(instruction, SHIFT_DEPTH);
  Formula formula;
  if (chooses || rounds) formula_read(&formula, values, instruction);
  Meaning meaning = rounds ? meaning_as_rounding(&formula) : (Meaning){0};
  if (meaning.kind) return rounded_and_added(values, &meaning, bits);
  Expr *word = chooses ? saturation(values, &formula) : NULL;
  if (bits == 64) word = wide_clamp(values, instruction);
  return word ? integer_resize(values->nest, (Integer){word, NULL, 32}, bits, true) : (Integer){0};
}
