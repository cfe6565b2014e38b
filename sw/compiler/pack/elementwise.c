#include "compiler/pack/elementwise.h"
#include "compiler/ir/build.h"
#include "compiler/pack/lanes.h"
#include "compiler/pack/saturation.h"
#include "compiler/pack/shifts.h"
#include "compiler/pack/shuffle.h"
#include "compiler/pack/words.h"

enum { MAX_CHAIN = 8 };

static Expr *in_lanes(Packer *packer, Opcode of_bytes, unsigned bytes, Expr *left, Expr *right) {
  return packer_build(packer, opcode_for_lanes(of_bytes, bytes), left, right, NULL);
}

// A product adds for nothing. Returns NULL unless the chain has room for the addend at its start.
static Expr *absorbed(Packer *packer, Expr *chain, Expr *addend, unsigned depth) {
  if (expr_is(chain, 0)) return addend;
  if (expr_is_constant(chain, &(int32_t){0}) && expr_is_constant(addend, &(int32_t){0}))
    return in_lanes(packer, EXPR_PADD8, 2, chain, addend);
  if (chain->opcode != EXPR_PMULADD16 || !depth) return NULL;
  return packer_build(packer, EXPR_PMULADD16, absorbed(packer, chain->in[0], addend, depth - 1),
                      chain->in[1], chain->in[2]);
}

static Expr *sum_of(Packer *packer, unsigned bytes, Expr *left, Expr *right) {
  Expr *sum = in_lanes(packer, EXPR_PADD8, bytes, left, right);
  if (bytes == 1 || !left || !right) return sum;
  sum = packer_cheaper(packer, sum, absorbed(packer, right, left, MAX_CHAIN));
  return packer_cheaper(packer, sum, absorbed(packer, left, right, MAX_CHAIN));
}

static Expr *difference_of(Packer *packer, unsigned bytes, Expr *left, Expr *right) {
  Expr *difference = in_lanes(packer, EXPR_PSUB8, bytes, left, right);
  if (bytes == 1 || right->opcode != EXPR_PMULADD16 || !expr_is(right->in[0], 0) ||
      !expr_is_constant(right->in[2], &(int32_t){0}))
    return difference;
  Expr *negated = in_lanes(packer, EXPR_PSUB8, 2, right->in[0], right->in[2]);
  return packer_cheaper(packer, difference,
                        packer_build(packer, EXPR_PMULADD16, left, right->in[1], negated));
}

static Expr *product_of(Packer *packer, const Lanes *lanes) {
  Lanes left, right;
  if (lanes->bytes != 2 || !lanes_split(packer, lanes, EXPR_MUL, &left, &right)) return NULL;
  return packer_build(packer, EXPR_PMULADD16, packer_constant(packer, 0), packer_word(packer, left),
                      packer_word(packer, right));
}

static Expr *distance_of(Packer *packer, Lanes left, Lanes right) {
  unsigned bytes = left.bytes;
  bool is_magnitude = lanes_are_uniform(&right) && expr_is(lanes_first(&right), 0);
  Expr *word = NULL;
  if (is_magnitude && lanes_have_opcode(&left, EXPR_SUB))
    word = distance_of(packer, lanes_input(&left, 0), lanes_input(&left, 1));
  bool is_signed;
  if (!lanes_fit_alike(packer, &left, &right, &is_signed)) return word;
  Expr *one = packer_word(packer, left), *other = packer_word(packer, right), *own;
  if (bytes == 1 && !is_signed)
    own = packer_build(packer, EXPR_PABSDIFFU8, one, other, NULL);
  else if (is_magnitude && is_signed)
    own = in_lanes(packer, EXPR_PMAX8, bytes, one, in_lanes(packer, EXPR_PSUB8, bytes, other, one));
  else
    own = in_lanes(packer, EXPR_PSUB8, bytes,
                   in_lanes(packer, is_signed ? EXPR_PMAX8 : EXPR_PMAXU8, bytes, one, other),
                   in_lanes(packer, is_signed ? EXPR_PMIN8 : EXPR_PMINU8, bytes, one, other));
  return packer_cheaper(packer, word, own);
}

static Expr *of_two(Packer *packer, const Lanes *lanes, Opcode opcode) {
  Lanes left, right;
  if (!lanes_split(packer, lanes, opcode, &left, &right)) return NULL;
  if (opcode == EXPR_ABSDIFF) return distance_of(packer, left, right);
  Expr *one = packer_word(packer, left), *other = packer_word(packer, right);
  if (opcode == EXPR_ADD) return sum_of(packer, lanes->bytes, one, other);
  if (opcode == EXPR_SUB) return difference_of(packer, lanes->bytes, one, other);
  return packer_build(packer, opcode, one, other, NULL);
}

static Expr *extended(Packer *packer, const Lanes *lanes) {
  if (!lanes_have_opcode(lanes, EXPR_SEXT8)) return NULL;
  Expr *word = packer_word(packer, lanes_input(lanes, 0));
  return shuffle_widen(packer, (Source){word, 0}, (Source){word, 2}, true);
}

static Expr *by_opcode(Packer *packer, const Lanes *lanes, Opcode opcode) {
  switch (opcode) {
  case EXPR_AND:
    return packer_cheaper(packer, shifts_field(packer, lanes), of_two(packer, lanes, opcode));
  case EXPR_ADD:
  case EXPR_SUB:
  case EXPR_OR:
  case EXPR_XOR:
  case EXPR_ABSDIFF: return of_two(packer, lanes, opcode);
  case EXPR_MUL: return product_of(packer, lanes);
  case EXPR_SHL:
    return packer_cheaper(packer, product_of(packer, lanes), shifts_left(packer, lanes));
  case EXPR_SHR:
  case EXPR_SRA:
  case EXPR_SRA_ROUND:
  case EXPR_MULHU: return shifts_right(packer, lanes);
  case EXPR_SEXT8: return extended(packer, lanes);
  default:
    if (!opcode_has(opcode, IS_COMPARISON) || !lanes_have_opcode(lanes, opcode)) return NULL;
    return packer_with(packer, EXPR_AND, words_in_form(packer, *lanes, FORM_MASK),
                       in_every_lane(1, lanes->bytes));
  }
}

// A value that fits its lane is its own saturation.
static Expr *saturated(Packer *packer, const Lanes *lanes, Form form) {
  if (!lanes_fit(packer, lanes, lanes->bytes, form == FORM_SIGNED)) return NULL;
  return saturation_has_rule(lanes) ? words_in_form(packer, *lanes, form)
                                    : saturation_narrow(packer, lanes, form);
}

Expr *elementwise_word(Packer *packer, const Lanes *lanes) {
  Expr *word = NULL;
  uint64_t tried = 0; // the opcodes that have rules are among the first
  bool computes = false;
  EACH_LANE(k, lanes) {
    Opcode opcode = lanes->values[k]->opcode;
    computes |= opcode != EXPR_LOAD && opcode != EXPR_AFFINE;
    if (opcode >= 64 || tried >> opcode & 1) continue;
    tried |= 1ULL << opcode;
    word = packer_cheaper(packer, word, by_opcode(packer, lanes, opcode));
  }
  if (!computes) return NULL;
  if (lanes->bytes == 1)
    word = packer_cheaper(packer, word,
                          shuffle_narrow(packer, packer_word(packer, lanes_half(lanes, 0)),
                                         packer_word(packer, lanes_half(lanes, 1)), 0));
  word = packer_cheaper(packer, word, saturated(packer, lanes, FORM_UNSIGNED));
  return packer_cheaper(packer, word, saturated(packer, lanes, FORM_SIGNED));
}
