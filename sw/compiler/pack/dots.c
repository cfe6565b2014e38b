#include "compiler/pack/dots.h"
#include "compiler/ir/build.h"
#include "compiler/pack/shuffle.h"

enum { SIGNED = 1, UNSIGNED = 2 }; // as a set: the ways in which lanes can hold their values

static const uint32_t BYTE_SIGNS = 0x80808080;

bool dots_are_near(const Expr *one, const Expr *other) {
  int32_t distance;
  return one && other && term_distance(other->term, one->term, &distance) && distance > 0 &&
         distance <= WORD_BYTES;
}

// One operand of the operation.
typedef struct {
  Lanes lanes;
  unsigned signs;
} Side;

static unsigned signs_of(Range range, unsigned bytes) {
  Range with = range_of_bits(8 * bytes, true), without = range_of_bits(8 * bytes, false);
  return range_within(range, with.low, with.high) * SIGNED |
         range_within(range, without.low, without.high) * UNSIGNED;
}

static Side side_of(const Packer *packer, const Summand *first, unsigned count, unsigned bytes,
                    bool is_second) {
  Side side = {{.bytes = bytes}, SIGNED | UNSIGNED};
  for (unsigned n = 0; n < count; n++) {
    Expr *value = is_second ? first[n].y : first[n].x;
    side.lanes.values[n] = value;
    side.lanes.tails[n] = first[n].tail;
    side.signs &= signs_of(packer_range(packer, value), bytes);
  }
  return side;
}

static Expr *dot(Packer *packer, Expr *sum, unsigned bytes, Expr *x, unsigned x_signs, Expr *y,
                 unsigned y_signs) {
  if (!x_signs || !y_signs) return NULL;
  if (x_signs & y_signs & SIGNED)
    return packer_build(packer, bytes == 1 ? EXPR_DOT4 : EXPR_DOT2, sum, x, y);
  if (x_signs & y_signs)
    return packer_build(packer, bytes == 1 ? EXPR_DOT4U : EXPR_DOT2U, sum, x, y);
  bool swaps = x_signs == UNSIGNED;
  return packer_build(packer, bytes == 1 ? EXPR_DOT4SU : EXPR_DOT2SU, sum, swaps ? y : x,
                      swaps ? x : y);
}

// Loads that run backwards through the lanes get their zeros for nothing before they are turned.
static Expr *word_or_zeros(Packer *packer, Lanes lanes) {
  Lanes turned = {.bytes = lanes.bytes};
  unsigned count = lanes_count(&lanes);
  for (unsigned k = 0; k < count; k++) {
    turned.values[k] = lanes.values[count - 1 - k];
    turned.tails[k] = lanes.tails[count - 1 - k];
  }
  Expr *straight = packer_word_or_zeros(packer, lanes);
  if (turned.tails[0] >= turned.tails[1]) return straight;
  Expr *word = packer_word_or_zeros(packer, turned);
  Source bytes[WORD_BYTES];
  for (unsigned k = 0; k < WORD_BYTES; k++)
    bytes[k] = (Source){word, k ^ (WORD_BYTES - lanes.bytes)};
  return packer_cheaper(packer, straight, shuffle_bytes(packer, bytes));
}

// A lane that does not count needs a zero on one side only.
static Expr *add_products(Packer *packer, Expr *sum, Side x, Side y) {
  unsigned bytes = x.lanes.bytes;
  if (!x.signs || !y.signs) return NULL;
  return packer_cheaper(packer,
                        dot(packer, sum, bytes, packer_word(packer, x.lanes), x.signs,
                            word_or_zeros(packer, y.lanes), y.signs),
                        dot(packer, sum, bytes, word_or_zeros(packer, x.lanes), x.signs,
                            packer_word(packer, y.lanes), y.signs));
}

// Two products can reach 2^31, so their sum fits a word only with 1 taken off.
static Expr *add_high_halves(Packer *packer, Expr *sum, Side x, Side y) {
  if (x.lanes.bytes != 2 || !(x.signs & y.signs & SIGNED)) return NULL;
  Expr *pair = add_products(packer, packer_constant(packer, UINT32_MAX), x, y);
  return pair ? build(packer->to, EXPR_ADD, sum, build_with(packer->to, EXPR_SRA, pair, 16)) : NULL;
}

static Expr *add_weighted(Packer *packer, Expr *sum, Side x, const Summand *first, unsigned count,
                          bool negates) {
  unsigned bytes = x.lanes.bytes, bits = 8 * bytes, signs = SIGNED | UNSIGNED, tails = 0;
  uint32_t weights = 0;
  for (unsigned n = 0; n < count; n++) {
    int32_t weight = negates ? -first[n].weight : first[n].weight;
    signs &= signs_of((Range){weight, weight}, bytes);
    weights |= ((uint32_t)weight & ((1U << bits) - 1)) << bits * n;
    tails |= first[n].tail;
  }
  if (!x.signs || !signs) return NULL;
  Expr *word = (tails ? packer_word_or_zeros : packer_word)(packer, x.lanes);
  return dot(packer, sum, bytes, word, x.signs, packer_constant(packer, weights), signs);
}

// With their signs flipped, signed bytes lie as far apart as before.
static Expr *add_differences(Packer *packer, Expr *sum, Side x, Side y, bool squares) {
  if (x.lanes.bytes != 1 || !(x.signs & y.signs)) return NULL;
  Expr *one = packer_word_or_zeros(packer, x.lanes), *other = packer_word_or_zeros(packer, y.lanes);
  if (!(x.signs & y.signs & UNSIGNED)) {
    one = build_with(packer->to, EXPR_XOR, one, BYTE_SIGNS);
    other = build_with(packer->to, EXPR_XOR, other, BYTE_SIGNS);
  }
  if (!squares) return packer_build(packer, EXPR_SAD4, sum, one, other);
  Expr *differences = packer_build(packer, EXPR_PABSDIFFU8, one, other, NULL);
  return packer_build(packer, EXPR_DOT4U, sum, differences, differences);
}

static Expr *add_in_lanes(Packer *packer, Expr *sum, const Summand *first, unsigned count,
                          unsigned bytes, bool negates) {
  Side x = side_of(packer, first, count, bytes, false);
  if (first->kind == SUMMAND_WEIGHTED) return add_weighted(packer, sum, x, first, count, negates);
  if (negates) return NULL;
  Side y = side_of(packer, first, count, bytes, true);
  if (first->kind == SUMMAND_PRODUCT) return add_products(packer, sum, x, y);
  if (first->kind == SUMMAND_HIGH_HALF) return add_high_halves(packer, sum, x, y);
  return add_differences(packer, sum, x, y, first->kind == SUMMAND_SQUARED_DIFFERENCE);
}

Expr *dots_add(Packer *packer, Expr *sum, const Summand *first, unsigned count, bool negates) {
  if (first->kind == SUMMAND_ONE) return NULL;
  Expr *in_bytes = add_in_lanes(packer, sum, first, count, 1, negates);
  if (count > 2) return in_bytes;
  return packer_cheaper(packer, in_bytes, add_in_lanes(packer, sum, first, count, 2, negates));
}
