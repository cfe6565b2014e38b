#include "compiler/pack/masks.h"
#include "compiler/ir/build.h"
#include "compiler/pack/gather.h"
#include "compiler/pack/lanes.h"
#include "compiler/pack/shuffle.h"
#include "compiler/pack/words.h"

static bool is_negation(const Expr *mask) {
  return mask->opcode == EXPR_XOR && expr_is(mask->in[1], -1);
}

Expr *masks_choose(Packer *packer, Expr *mask, Expr *if_true, Expr *if_false) {
  Nest *draft = packer->to;
  if (is_negation(mask)) return masks_choose(packer, mask->in[0], if_false, if_true);
  if (expr_is(if_true, 0))
    return build(draft, EXPR_AND, if_false, build_with(draft, EXPR_XOR, mask, UINT32_MAX));
  if (expr_is(if_true, -1)) return build(draft, EXPR_OR, if_false, mask);
  Expr *change = build(draft, EXPR_XOR, if_true, if_false);
  return build(draft, EXPR_XOR, if_false, build(draft, EXPR_AND, change, mask));
}

// The mask of `left opcode right` for each lane, where one side is an invariant and the other not.
static Expr *against_limit(Packer *packer, const Lanes *lanes, Opcode opcode, int64_t limit,
                           bool limit_first) {
  Lanes conditions = *lanes;
  Expr *constant = build_constant(packer->from, (uint32_t)limit);
  EACH_LANE(k, lanes) {
    conditions.values[k] = limit_first ? build(packer->from, opcode, constant, lanes->values[k])
                                       : build(packer->from, opcode, lanes->values[k], constant);
  }
  return lanes_are_invariant(&conditions) ? words_in_form(packer, conditions, FORM_MASK) : NULL;
}

// `opcode` is eq, lt or ltu. An invariant side need not fit the lanes: it is saturated, and the
// core tells whether that has changed the answer.
static Expr *compared(Packer *packer, Opcode opcode, const Lanes *left, const Lanes *right,
                      bool is_signed) {
  unsigned bytes = left->bytes;
  bool left_fits = lanes_fit(packer, left, bytes, is_signed),
       right_fits = lanes_fit(packer, right, bytes, is_signed);
  const Lanes *wide = left_fits ? right : left;
  bool both_fit = left_fits && right_fits;
  if (!both_fit && (!(left_fits || right_fits) || !lanes_are_invariant(wide) || opcode == EXPR_LTU))
    return NULL;
  Opcode packed = opcode == EXPR_EQ                ? EXPR_PEQ8
                  : opcode == EXPR_LT && is_signed ? EXPR_PLT8
                                                   : EXPR_PLTU8;
  Form form = is_signed ? FORM_SIGNED : FORM_UNSIGNED;
  Expr *mask = packer_build(packer, opcode_for_lanes(packed, bytes),
                            words_in_form(packer, *left, left_fits ? FORM_LOW : form),
                            words_in_form(packer, *right, right_fits ? FORM_LOW : form), NULL);
  if (both_fit || !mask) return mask;
  Range lane = range_of_bits(8 * bytes, is_signed);
  Expr *above = against_limit(packer, wide, EXPR_LT, lane.high, true),
       *below = against_limit(packer, wide, EXPR_LT, lane.low, false);
  if (opcode == EXPR_LT)
    return packer_build(packer, EXPR_OR, mask, left_fits ? above : below, NULL);
  Expr *outside = packer_build(packer, EXPR_OR, above, below, NULL);
  return packer_build(packer, EXPR_AND, mask, packer_with(packer, EXPR_XOR, outside, UINT32_MAX),
                      NULL);
}

static Expr *comparison(Packer *packer, const Lanes *lanes, Opcode opcode) {
  Lanes left, right;
  if (!lanes_split(packer, lanes, opcode, &left, &right)) return NULL;
  bool is_opposite = opcode == EXPR_NE || opcode == EXPR_GE || opcode == EXPR_GEU;
  if (is_opposite) opcode = opcode_info(opcode)->opposite;
  Expr *mask = packer_cheaper(packer, compared(packer, opcode, &left, &right, false),
                              compared(packer, opcode, &left, &right, true));
  return is_opposite ? packer_with(packer, EXPR_XOR, mask, UINT32_MAX) : mask;
}

static bool are_conditions(const Lanes *lanes) {
  EACH_LANE(k, lanes) {
    if (lanes->values[k]->type != TYPE_I1) return false;
  }
  return true;
}

static Expr *logic(Packer *packer, const Lanes *lanes, Opcode opcode) {
  Lanes left, right;
  if (!lanes_split(packer, lanes, opcode, &left, &right) || !are_conditions(&left) ||
      !are_conditions(&right))
    return NULL;
  return packer_build(packer, opcode, words_in_form(packer, left, FORM_MASK),
                      words_in_form(packer, right, FORM_MASK), NULL);
}

static Expr *of_scalars(Packer *packer, const Lanes *conditions) {
  Lanes negated = *conditions;
  EACH_LANE(k, conditions) {
    negated.values[k] =
        build(packer->from, EXPR_SUB, build_constant(packer->from, 0), conditions->values[k]);
  }
  if (lanes_are_uniform(conditions)) return packer_scalar(packer, lanes_first(&negated));
  Expr *together = packer_build(packer, opcode_for_lanes(EXPR_PSUB8, conditions->bytes),
                                packer_constant(packer, 0), gather_word(packer, conditions), NULL);
  return together ? together : gather_word(packer, &negated);
}

Expr *masks_word(Packer *packer, const Lanes *conditions) {
  Opcode opcode = lanes_first(conditions)->opcode;
  Expr *mask = NULL;
  if (opcode_has(opcode, IS_COMPARISON)) mask = comparison(packer, conditions, opcode);
  if (opcode == EXPR_AND || opcode == EXPR_OR || opcode == EXPR_XOR)
    mask = logic(packer, conditions, opcode);
  if (conditions->bytes == 1)
    mask = packer_cheaper(
        packer, mask,
        shuffle_narrow(packer, words_in_form(packer, lanes_half(conditions, 0), FORM_MASK),
                       words_in_form(packer, lanes_half(conditions, 1), FORM_MASK), 0));
  return packer_cheaper(packer, mask, of_scalars(packer, conditions));
}
