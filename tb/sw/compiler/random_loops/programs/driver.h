// driver.h: what generated loops may use, and a call that tries one of them with edge trip counts
// and overlapping pointers. All arithmetic is defined for any value.
#pragma once
#include <stdint.h>
#include <stdio.h>
#include <trefoil.h>

typedef uint8_t u8;
typedef int8_t s8;
typedef uint16_t u16 __attribute__((may_alias));
typedef int16_t s16 __attribute__((may_alias));
typedef uint32_t u32 __attribute__((may_alias));
typedef int32_t s32 __attribute__((may_alias));
typedef uint64_t u64;
typedef int64_t s64;

typedef struct __attribute__((may_alias)) {
  u8 tag;
  s8 small;
  s16 half;
  u32 word;
} Record;

static inline u32 smallest(u32 a, u32 b) { return (s32)a < (s32)b ? a : b; }
static inline u32 largest(u32 a, u32 b) { return a > b ? a : b; }
static inline u32 distance(u32 a, u32 b) { return (s32)(a - b) < 0 ? b - a : a - b; }
static inline u32 rotate(u32 a, u32 b) { return a << (b & 31) | a >> (-b & 31); }
static inline u32 add_saturating(u32 a, u32 b) { return a + b < a ? ~0U : a + b; }
static inline u32 clamp(u32 a) { return (s32)a < 0 ? 0 : a > 255 ? 255 : a; }
static inline u32 leading_zeros(u32 a) { return a ? (u32)__builtin_clz(a) : 32; }
static inline u32 trailing_zeros(u32 a) { return a ? (u32)__builtin_ctz(a) : 32; }

// n is at most 48. A loop may touch words -8 to 159 of each pointer.
typedef u32 Loop(void *a, void *b, void *c, int n, u32 x, u32 y);

enum { MARGIN = 16, REGION = 160 + 2 * MARGIN };
static u32 pool[3 * REGION], state;

static u32 any_word(void) {
  state = state * 1664525 + 1013904223;
  return state ^ state >> 15;
}

// Small values and extremes make comparisons go both ways.
static u32 any_value(void) {
  static const u32 masks[] = {~0U, ~0U, 0xff, 0x0f0f0f0f, 7, 0x80000001, 0xffff8003, 0x7fffffff};
  u32 word = any_word();
  return word & masks[word >> 29];
}

static void try_loop(Loop *volatile loop, u32 seed) {
  static const u8 trips[] = {48, 0, 1, 2, 3, 7, 16, 33, 47, 40};
  state = seed;
  TREFOIL_NO_OFFLOAD
  for (int i = 0; i < 3 * REGION; i++) pool[i] = any_value();

  u32 digest = 0;
  TREFOIL_NO_OFFLOAD
  for (unsigned call = 0; call < sizeof trips; call++) {
    u32 *at[3];
    TREFOIL_NO_OFFLOAD
    for (u32 k = 0; k < 3; k++) {
      u32 choice = any_word(), region = call % 3 == 2 && choice & 8 ? 0 : k;
      at[k] = pool + region * REGION + MARGIN + choice % (call % 2 ? 8 : 2);
    }
    u32 x = any_value(), y = any_value();
    digest += loop(at[0], at[1], at[2], trips[call], x, y);
    TREFOIL_NO_OFFLOAD
    for (int i = 0; i < 3 * REGION; i += 2) digest = (digest + pool[i]) * 69069 + pool[i + 1];
    digest ^= digest >> 16;
  }
  printf("loop_%lu %08lx\n", (unsigned long)seed, (unsigned long)digest);
}
