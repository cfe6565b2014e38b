#include "compiler/pack/shifts.h"
#include "compiler/ir/build.h"
#include "compiler/pack/lanes.h"
#include "compiler/pack/shuffle.h"

enum { MAX_DIVIDEND_OF_255 = 0xfeff };

// The invariant by which all lanes are shifted, as a value of the kernel; or NULL.
static Expr *amount_of(const Lanes *lanes) {
  Opcode opcode = lanes_first(lanes)->opcode;
  if (!lanes_have_opcode(lanes, opcode) ||
      !(opcode_has(opcode, IS_SHIFT) || opcode == EXPR_SRA_ROUND) || opcode == EXPR_ROR)
    return NULL;
  Lanes amounts = lanes_input(lanes, 1);
  return lanes_are_uniform(&amounts) && lanes_are_invariant(&amounts) ? lanes_first(&amounts)
                                                                      : NULL;
}

// Shifts the whole word, and clears what has crossed from lane to lane.
static Expr *shifted_logically(Packer *packer, Opcode opcode, Expr *word, Expr *amount,
                               unsigned bytes) {
  uint32_t lane = (1U << 8 * bytes) - 1;
  Term kept = term_apply(opcode, term_constant(packer->to->terms, lane), amount->term);
  Term mask = term_scale(term_with(EXPR_AND, kept, lane), in_every_lane(1, bytes));
  return packer_build(packer, EXPR_AND,
                      packer_build(packer, opcode, word, packer_scalar(packer, amount), NULL),
                      build_term(packer->to, mask), NULL);
}

Expr *shifts_left(Packer *packer, const Lanes *lanes) {
  Expr *amount = lanes_have_opcode(lanes, EXPR_SHL) ? amount_of(lanes) : NULL;
  if (!amount) return NULL;
  return shifted_logically(packer, EXPR_SHL, packer_word(packer, lanes_input(lanes, 0)), amount,
                           lanes->bytes);
}

static Expr *shifted_right(Packer *packer, Expr *word, Expr *amount, unsigned bytes,
                           bool is_signed) {
  Expr *packed = NULL;
  if (bytes == 2 && expr_within(amount, 0, 15))
    packed = packer_build(packer, is_signed ? EXPR_PSRA16 : EXPR_PSHR16, word,
                          packer_scalar(packer, amount), NULL);
  else if (bytes == 2 && is_signed)
    packed = packer_build(
        packer, EXPR_PSRA16, word,
        build_term(packer->to, term_with(EXPR_MINU, term_with(EXPR_AND, amount->term, 31), 15)),
        NULL);
  return packed || is_signed ? packed : shifted_logically(packer, EXPR_SHR, word, amount, bytes);
}

// Whether the value is x + y + 1, in any order; `in` then has x and y.
static bool is_rounded_sum(const Expr *value, Expr **in) {
  if (value->opcode != EXPR_ADD) return false;
  const Expr *sum = value->in[0];
  if (expr_is(value->in[1], 1) && sum->opcode == EXPR_ADD) {
    in[0] = sum->in[0];
    in[1] = sum->in[1];
    return true;
  }
  for (int side = 0; side < 2; side++) {
    if (value->in[side]->opcode != EXPR_ADD || !expr_is(value->in[side]->in[1], 1)) continue;
    in[0] = value->in[side]->in[0];
    in[1] = value->in[!side];
    return true;
  }
  return false;
}

// Half a sum that may not fit, from its carries and half the rest (Warren, Hacker's Delight, 2-5).
static Expr *average(Packer *packer, Lanes sums, bool rounds_up) {
  Lanes left, right;
  if (!lanes_have_opcode(&sums, EXPR_ADD) || !lanes_split(packer, &sums, EXPR_ADD, &left, &right))
    return NULL;
  unsigned bytes = sums.bytes;
  bool is_signed;
  if (!lanes_fit_alike(packer, &left, &right, &is_signed)) return NULL;
  Expr *one = packer_word(packer, left), *other = packer_word(packer, right);
  if (rounds_up && !is_signed)
    return packer_build(packer, opcode_for_lanes(EXPR_PAVGU8, bytes), one, other, NULL);
  Expr *half = shifted_right(packer, packer_build(packer, EXPR_XOR, one, other, NULL),
                             build_constant(packer->from, 1), bytes, is_signed);
  return packer_build(packer, opcode_for_lanes(rounds_up ? EXPR_PSUB8 : EXPR_PADD8, bytes),
                      packer_build(packer, rounds_up ? EXPR_OR : EXPR_AND, one, other, NULL), half,
                      NULL);
}

static Expr *halved(Packer *packer, const Lanes *sums) {
  Lanes exact = *sums;
  EACH_LANE(k, sums) {
    Expr *in[2];
    if (!is_rounded_sum(sums->values[k], in)) return average(packer, *sums, false);
    exact.values[k] = build(packer->from, EXPR_ADD, in[0], in[1]);
  }
  return average(packer, exact, true);
}

// Lifting has made the quotient a product with a reciprocal, which errs by less than one part in
// the divisor.
Expr *shifts_dividend_of_255(const Packer *packer, const Expr *value) {
  int32_t amount = 0, factor;
  if (value->opcode == EXPR_SHR && expr_is_constant(value->in[1], &amount)) value = value->in[0];
  if (value->opcode != EXPR_MULHU || !expr_is_constant(value->in[1], &factor) || amount > 8)
    return NULL;
  Range range = packer_range(packer, value->in[0]);
  int64_t one = 1L << (32 + amount), excess = 255L * (uint32_t)factor - one;
  bool is_exact =
      range_within(range, 0, MAX_DIVIDEND_OF_255) && excess >= 0 && excess * range.high < one;
  return is_exact ? value->in[0] : NULL;
}

// With t = x + 1, that is t + (t >> 8) >> 8 (Blinn, Three Wrongs Make a Right).
static Expr *divided_by_255(Packer *packer, const Lanes *lanes) {
  Nest *kernel = packer->from;
  Lanes shifts = *lanes;
  EACH_LANE(k, lanes) {
    Expr *dividend = shifts_dividend_of_255(packer, lanes->values[k]);
    if (!dividend) return NULL;
    Expr *raised = build_with(kernel, EXPR_ADD, dividend, 1);
    Expr *sum = build(kernel, EXPR_ADD, raised, build_with(kernel, EXPR_SHR, raised, 8));
    shifts.values[k] = build_with(kernel, EXPR_SHR, sum, 8);
  }
  return packer_word(packer, shifts);
}

static Expr *rounded(Packer *packer, const Lanes *lanes, Expr *amount) {
  Nest *kernel = packer->from;
  Expr *half =
      build_with(kernel, EXPR_SHR, build(kernel, EXPR_SHL, build_constant(kernel, 1), amount), 1);
  Lanes plain = *lanes;
  EACH_LANE(k, lanes) {
    Expr *value = lanes->values[k]->in[0];
    if (packer_range(packer, value).high >= 1 << 30) return NULL;
    plain.values[k] = build(kernel, EXPR_SRA, build(kernel, EXPR_ADD, value, half), amount);
  }
  return packer_word(packer, plain);
}

// Bytes that lie within the low halves of their inputs, whatever is above those.
static Expr *bytes_of_halves(Packer *packer, const Lanes *inputs, int32_t amount) {
  Expr *halves[2];
  for (unsigned i = 0; i < 2; i++) {
    halves[i] = packer_word(packer, lanes_half(inputs, i));
    if (amount < 8) halves[i] = packer_with(packer, EXPR_SHR, halves[i], (uint32_t)amount);
  }
  return shuffle_narrow(packer, halves[0], halves[1], amount == 8);
}

Expr *shifts_right(Packer *packer, const Lanes *lanes) {
  Expr *word = divided_by_255(packer, lanes), *amount = amount_of(lanes);
  Opcode opcode = lanes_first(lanes)->opcode;
  if (word || !amount || opcode == EXPR_SHL) return word;
  if (opcode == EXPR_SRA_ROUND) return rounded(packer, lanes, amount);
  Lanes inputs = lanes_input(lanes, 0);
  unsigned bytes = lanes->bytes;
  bool is_signed = !lanes_fit(packer, &inputs, bytes, false);
  // A logical shift of a word brings down copies of the sign too, until those run out.
  if (lanes_fit(packer, &inputs, bytes, is_signed) &&
      (!is_signed || opcode == EXPR_SRA || expr_within(amount, 0, 16)))
    word = shifted_right(packer, packer_word(packer, inputs), amount, bytes, is_signed);
  if (expr_is(amount, 1)) word = packer_cheaper(packer, word, halved(packer, &inputs));
  int32_t known;
  if (bytes == 1 && expr_is_constant(amount, &known) && known <= 8)
    word = packer_cheaper(packer, word, bytes_of_halves(packer, &inputs, known));
  return word;
}

Expr *shifts_field(Packer *packer, const Lanes *lanes) {
  if (!lanes_have_opcode(lanes, EXPR_AND)) return NULL;
  Lanes shifts = lanes_input(lanes, 0), masks = lanes_input(lanes, 1);
  Expr *amount = lanes_first(&shifts)->opcode == EXPR_SHL ? NULL : amount_of(&shifts);
  int32_t known;
  if (!amount || lanes_first(&shifts)->opcode == EXPR_SRA_ROUND ||
      !expr_is_constant(amount, &known))
    return NULL;
  EACH_LANE(k, lanes) {
    if ((uint64_t)expr_possible_bits(masks.values[k]) << known >> 8 * lanes->bytes) return NULL;
  }
  Expr *word = packer_word(packer, lanes_input(&shifts, 0));
  return packer_build(packer, EXPR_AND, packer_with(packer, EXPR_SHR, word, (uint32_t)known),
                      packer_word(packer, masks), NULL);
}
