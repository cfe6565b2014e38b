// Rounding and saturation in many spellings, and near misses, at their edge values. A function's
// name begins with what it must become.
#include <stdint.h>
#include <stdio.h>
#include <trefoil.h>

typedef int32_t i32;
typedef int64_t i64;
typedef uint32_t u32;

static i32 high_product(i32 a, i32 b) { return (i32)(((i64)a * b + (1 << 30)) >> 31); }

static i32 nudged_product(i32 a, i32 b) {
  i64 product = (i64)a * b;
  i32 nudge = product >= 0 ? 1 << 30 : 1 - (1 << 30);
  return a == b && a == INT32_MIN ? INT32_MAX : (i32)((product + nudge) / (1LL << 31));
}

static i32 by_threshold(i32 x, int shift) {
  i32 mask = (i32)((1LL << shift) - 1);
  return (x >> shift) + ((x & mask) > (mask >> 1) + (x < 0));
}

static i32 by_steps(i32 x, int shift) {
  i32 mask = (i32)((1U << shift) - 1), result = x >> shift, threshold = mask >> 1;
  if (result < 0) threshold++;
  if ((x & mask) > threshold) result++;
  return result;
}

static i64 clamp_wide(i64 x, i64 low, i64 high) { return x < low ? low : x > high ? high : x; }

// `s` is from 1 to 30, `t` from 1 to 62, and `k` is the same in each trip.
// clang-format off
#define SPELLINGS(X) \
  X(mulq_plain, high_product(a, b)) \
  X(mulq_doubled, (i32)(((uint64_t)((i64)a * b) * 2 + 0x80000000U) >> 32)) \
  X(mulq_in_two_shifts, (i32)((((i64)a * b >> 30) + 1) >> 1)) \
  X(mulq_by_bit, (i32)((u32)((i64)a * b >> 31) + (u32)((i64)a * b >> 30 & 1))) \
  X(mulq_by_constant, high_product(a, 1518500250)) \
  X(mulq_of_q15, (i32)(((i64)a * (int16_t)b + (1 << 15)) >> 16)) \
  X(mulqsat_nudged, nudged_product(a, b)) \
  X(mulqsat_by_signs, a == INT32_MIN && b == INT32_MIN ? INT32_MAX : (i32)(((i64)a * b + ((a < 0) != (b < 0) ? 1 - (1 << 30) : 1 << 30)) / (1LL << 31))) \
  X(mulqsat_clamped, (i32)clamp_wide(((i64)a * b + (1 << 30)) >> 31, INT32_MIN, INT32_MAX)) \
  X(away_by_threshold, by_threshold(a, s)) \
  X(away_by_steps, by_steps(a, s)) \
  X(away_by_invariant, by_steps(a, k)) \
  X(away_by_constant, by_steps(a, 7)) \
  X(away_with_offset, (i32)((u32)by_steps(a, s) + (u32)b + 5)) \
  X(away_mirrored, ({ i32 x = a >> 2, half = 1 << (s - 1); x >= 0 ? (x + half) >> s : -((-x + half) >> s); })) \
  X(away_by_division, (i32)(((i64)a + (a < 0 ? -32 : 32)) / 64)) \
  X(away_requantised, by_threshold(nudged_product(a, b), s)) \
  X(away_requantised_by_constant, by_steps(high_product(a, b), 9)) \
  X(away_either_way, by_steps(high_product((i32)((u32)a << (s > 15 ? s - 15 : 0)), b), s > 15 ? 0 : 15 - s)) \
  X(round_by_half, ((a >> 2) + (1 << (s - 1))) >> s) \
  X(round_wide, (i32)(((i64)a + (1LL << (t - 1))) >> t)) \
  X(round_by_bit, (a >> s) + (a >> (s - 1) & 1)) \
  X(round_in_two_shifts, (i32)((((i64)a >> (s - 1)) + 1) >> 1)) \
  X(round_product, (i32)(((i64)a * b + (1LL << (t - 1))) >> t)) \
  X(round_product_in_two_shifts, (i32)((((i64)a * b >> (t - 1)) + 1) >> 1)) \
  X(round_product_by_invariant, (i32)(((i64)a * b + (1LL << (k + 22))) >> (k + 23))) \
  X(round_product_by_constant, (i32)(((i64)a * b + (1LL << 39)) >> 40)) \
  X(round_product_clamped, (i32)clamp_wide((((i64)a * b + (1LL << (t - 1))) >> t) + k, -128, 127)) \
  X(addsat_wide, (i32)clamp_wide((i64)a + b, INT32_MIN, INT32_MAX)) \
  X(addsat_by_room, b > 0 && a > INT32_MAX - b ? INT32_MAX : b < 0 && a < INT32_MIN - b ? INT32_MIN : a + b) \
  X(addsat_by_signs, ({ i32 sum = (i32)((u32)a + (u32)b); ((a ^ sum) & (b ^ sum)) < 0 ? (a >> 31) ^ INT32_MAX : sum; })) \
  X(addsat_by_builtin, ({ i32 sum; __builtin_add_overflow(a, b, &sum) ? (b < 0 ? INT32_MIN : INT32_MAX) : sum; })) \
  X(subsat_wide, (i32)clamp_wide((i64)a - b, INT32_MIN, INT32_MAX)) \
  X(subsat_by_signs, ({ i32 rest = (i32)((u32)a - (u32)b); ((a ^ b) & (a ^ rest)) < 0 ? (a < 0 ? INT32_MIN : INT32_MAX) : rest; })) \
  X(clamp_by_ternaries, a < -128 ? -128 : a > 127 ? 127 : a) \
  X(clamp_unsigned_test, (u32)a + 128 > 255 ? (a >> 31) ^ 127 : a) \
  X(clamp_by_mask, a & ~255 ? ~a >> 31 & 255 : a) \
  X(clamp_if_changed, (int16_t)a != a ? (a < 0 ? INT16_MIN : INT16_MAX) : a) \
  X(clamp_by_upper_bits, a >> 15 != a >> 31 ? (a >> 31) ^ INT16_MAX : a) \
  X(clamp_shifted, (u32)(a >> 6) > 255 ? (a < 0 ? 0 : 255) : a >> 6) \
  X(clamp_q15_product, (i32)clamp_wide(((int16_t)a * (int16_t)b + (1 << 14)) >> 15, INT16_MIN, INT16_MAX)) \
  X(miss_truncated_nudge, (i32)(((i64)a * b + (1 << 30)) / (1LL << 31))) \
  X(miss_short_of_half, (i32)(((i64)a * b + (1 << 30) - 1) >> 31)) \
  X(miss_unsigned_factor, (i32)(((i64)a * (u32)b + (1 << 30)) >> 31)) \
  X(miss_wrapping_half, (i32)((u32)a + (1U << (s - 1))) >> s) \
  X(miss_ties_to_even, (a >> s) + ((a & ((1 << s) - 1)) + (a >> s & 1) > 1 << (s - 1))) \
  X(miss_other_mask, (a >> s) + ((a & ((1 << s) - 1)) > (((1 << k) - 1) >> 1) + (a < 0))) \
  X(miss_one_limit, b > 0 && a > INT32_MAX - b ? INT32_MAX : (i32)((u32)a + (u32)b)) \
  X(miss_other_limit, (u32)a + 128 > 255 ? (a >> 31) ^ 126 : a) \
  X(miss_one_value, a == 77 ? 0 : (u32)a > 255 ? ~a >> 31 & 255 : a) \
  X(wide_clamp, (i32)clamp_wide((i64)a * b >> 9, -5000, INT32_MAX)) \
  X(wide_clamp_by_words, ({ i64 x = (i64)a * b >> 20; (i32)(x >> 32) != (i32)x >> 31 ? (i32)(x >> 63) ^ INT32_MAX : (i32)x; })) \
  X(wide_clamp_by_bounds, (i32)clamp_wide((i64)a * 3, -k, k))

#define DEFINE(name, ...) \
  static void name(i32 *out, const i32 *as, const i32 *bs, const uint8_t *shifts, int count, int k) { \
    (void)k; \
    TREFOIL_OFFLOAD for (int i = 0; i < count; i++) { \
      i32 a = as[i], b = bs[i]; int s = shifts[2 * i], t = shifts[2 * i + 1]; out[i] = __VA_ARGS__; } }
#define LIST(name, ...) {#name, name},
// clang-format on

SPELLINGS(DEFINE)

static const struct {
  const char *name;
  void (*volatile run)(i32 *, const i32 *, const i32 *, const uint8_t *, int, int);
} spellings[] = {SPELLINGS(LIST)};

// clang-format off
static const i32 EDGES[] = {INT32_MIN, INT32_MIN + 1, -(1 << 30), -32769, -32768, -384, -129, -128, -96,
                            -1, 0, 1, 77, 96, 128, 256, 32768, 1 << 30, INT32_MAX};
// clang-format on
enum { EDGE_COUNT = sizeof EDGES / sizeof *EDGES, PAIRS = EDGE_COUNT * EDGE_COUNT };
enum { COUNT = PAIRS + 6 * 62 };
static i32 as[COUNT], bs[COUNT], out[COUNT];
static uint8_t shifts[2 * COUNT];

// All pairs of edges, and then each shift's ties of either sign, with their neighbours.
static void choose_inputs(void) {
  TREFOIL_NO_OFFLOAD
  for (int i = 0; i < COUNT; i++) {
    int t = 1 + i % 62, s = 1 + (t - 1) % 31 % 30, kind = (i - PAIRS) / 62;
    shifts[2 * i] = (uint8_t)s;
    shifts[2 * i + 1] = (uint8_t)t;
    as[i] = i < PAIRS ? EDGES[i / EDGE_COUNT] : (kind & 1 ? -3 : 3) * (1 << (s - 1)) + kind / 2 - 1;
    bs[i] = i < PAIRS ? EDGES[i % EDGE_COUNT] : t - s < 31 ? 1 << (t - s) : INT32_MIN;
  }
}

int main(void) {
  choose_inputs();
  TREFOIL_NO_OFFLOAD
  for (unsigned n = 0; n < sizeof spellings / sizeof *spellings; n++) {
    u32 digest = 0;
    spellings[n].run(out, as, bs, shifts, COUNT, 9);
    for (int i = 0; i < COUNT; i++) digest = digest * 69069 + (u32)out[i];
    printf("%s %08lx\n", spellings[n].name, (unsigned long)digest);
  }
}
