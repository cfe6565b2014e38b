// meanings.h: finds that a formula rounds, clamps or adds with saturation, however it is spelt.
//
// The formula's shifts, products and sums only suggest what it may be. Each conjecture is then
// proved: the inputs are cut into boxes where the operation is affine, and in each the formula must
// give the same form. Amounts of shifts are tried one by one. Where C leaves the result undefined,
// because a shift is too long or a signed sum overflows, any will do.
#pragma once
#include "compiler/lift/formula.h"

typedef enum {
  MEANS_NOTHING,
  MEANS_ROUNDING,      // x / 2^shift with ties up, where x may be a product
  MEANS_ROUNDING_AWAY, // with ties away from zero
  MEANS_Q31_SATURATED, // a product's rounding by 31 bits, which is at most INT32_MAX
  MEANS_CLAMP,         // of x >> shift
  MEANS_SATURATED_SUM, // x + y
  MEANS_SATURATED_DIFFERENCE,
} MeaningKind;

enum { MAX_ADDENDS = 8 };

typedef struct {
  LLVMValueRef value; // NULL if there is none
  bool is_signed;
} Input;

typedef struct {
  MeaningKind kind;
  Input x, y;          // of at most 32 bits; y is the second factor or summand
  LLVMValueRef amount; // NULL, or what the shift is beyond
  int shift;
  int64_t low, high; // of a clamp
  // The shift may reach the width of x, or 64 bits of a product. The result is then a constant.
  bool may_shift_out;
  int64_t shifted_out;
  // LLVM mingles a rounding's sums with those that follow it. These are added to the result.
  int64_t offset;
  LLVMValueRef addends[MAX_ADDENDS];
  unsigned addend_count;
} Meaning;

Meaning meaning_as_rounding(const Formula *formula);
Meaning meaning_as_clamp(const Formula *formula);
Meaning meaning_as_saturated_sum(const Formula *formula);
