// quantised.h: the steps of requantisation, as generated code spells them. Each is defined for any
// value and a shift from 0 to 31. A `miss` other than 0 gives something close to the usual idiom.
#pragma once
#include "operations.h"

// A call, so that the compiler knows no bounds. Large results are the likelier.
__attribute__((noinline, unused)) static int between(u32 chance, int low, int high) {
  u32 word = scramble(scramble(chance)), range = (u32)(high - low + 1);
  return low + (int)largest((word >> 4 & 0xfff) % range, (word >> 16) % range);
}

static inline s32 at_least(s32 a, s32 b) { return a > b ? a : b; }
static inline s32 at_most(s32 a, s32 b) { return a < b ? a : b; }
static inline s32 to_word(s64 a) {
  return a > INT32_MAX ? INT32_MAX : a < INT32_MIN ? INT32_MIN : a;
}

static inline s32 add_by_signs(s32 a, s32 b) {
  s32 sum = (s32)((u32)a + (u32)b);
  return ((a ^ sum) & (b ^ sum)) < 0 ? a >> 31 ^ INT32_MAX : sum;
}

static inline s32 subtract_checked(s32 a, s32 b) {
  s32 difference;
  return __builtin_sub_overflow(a, b, &difference) ? a < 0 ? INT32_MIN : INT32_MAX : difference;
}

// Products in Q31.

static inline s32 high_wrapping(s32 a, s32 b, int miss) {
  return (s32)(((s64)a * b + (1 << 30) + miss) >> 31);
}

static inline s32 high_clamped(s32 a, s32 b, int miss) {
  return to_word(((s64)a * b + (1 << 30)) >> (31 + miss));
}

static inline s32 high_tested(s32 a, s32 b, int miss) {
  return a == INT32_MIN && b == a ? INT32_MAX - (miss != 0) : high_wrapping(a, b, 0);
}

static inline s32 high_divided(s32 a, s32 b, int miss) {
  s64 product = (s64)a * b;
  return (s32)((product + (product < 0 ? 1 + miss - (1 << 30) : 1 << 30)) / ((s64)1 << 31));
}

static inline s32 high_doubled(s32 a, s32 b, int miss) {
  u64 product = miss ? (u64)(u32)a * (u32)b : (u64)((s64)a * b);
  return (s32)((2 * product + 0x80000000) >> 32);
}

static inline s32 high_halved(s32 a, s32 b, int miss) {
  return (s32)((((s64)a * b >> 30) + 1 + miss) >> 1);
}

// Shifts that round.

static inline s32 shift_wide(s32 a, int shift, int miss) {
  return (s32)((a + ((s64)1 << shift >> 1) + miss) >> shift);
}

static inline s32 shift_wrapping(s32 a, int shift, int miss) {
  return (s32)((u32)a + (1U << shift >> (1 + (miss != 0)))) >> shift;
}

static inline s32 shift_by_last_bit(s32 a, int shift, int miss) {
  return shift ? (a >> shift) + (a >> (miss ? 0 : shift - 1) & 1) : a;
}

static inline s32 shift_by_remainder(s32 a, int shift, int miss) {
  s32 mask = (s32)((1U << shift) - 1), is_negative = miss ? a >= 0 : a < 0;
  return (a >> shift) + ((a & mask) > (mask >> 1) + is_negative);
}

static inline s32 shift_by_magnitude(s32 a, int shift, int miss) {
  u32 size = ((a < 0 ? -(u32)a : (u32)a) + (1U << shift >> 1) - (miss && shift)) >> shift;
  return (s32)(a < 0 ? -size : size);
}

static inline s32 shift_to_even(s32 a, int shift, int miss) {
  return shift ? (s32)((a + ((s64)1 << (shift - 1)) - 1 + ((a >> shift) + miss & 1)) >> shift) : a;
}

// Both steps with one rounding.
static inline s32 scale_once(s32 a, s32 b, int shift, int miss) {
  return (s32)(((s64)a * b + ((s64)1 << (30 + shift - (miss != 0)))) >> (31 + shift));
}
