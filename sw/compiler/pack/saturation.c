#include "compiler/pack/saturation.h"
#include "compiler/ir/build.h"
#include "compiler/ir/spell_out.h"
#include "compiler/pack/gather.h"
#include "compiler/pack/lanes.h"
#include "compiler/pack/words.h"

static Range range_of_lane(const Lanes *lanes, Form form) {
  return range_of_bits(8 * lanes->bytes, form == FORM_SIGNED);
}

static bool is_clamp(Opcode opcode) { return opcode == EXPR_SAT_S8 || opcode == EXPR_SAT_S16; }

bool saturation_has_rule(const Lanes *lanes) {
  EACH_LANE(k, lanes) {
    Opcode opcode = lanes->values[k]->opcode;
    if (is_clamp(opcode) || (opcode >= EXPR_MIN && opcode <= EXPR_MAXU)) return true;
  }
  return false;
}

// The value as a signed minimum or maximum, if it is one in another spelling.
static Expr *as_signed(Packer *packer, Expr *value) {
  Expr *const *in = value->in;
  if (is_clamp(value->opcode)) return spell_out(packer->from, value->opcode, in[0], in[1]);
  if ((value->opcode != EXPR_MINU && value->opcode != EXPR_MAXU) ||
      packer_range(packer, in[0]).low < 0 || packer_range(packer, in[1]).low < 0)
    return value;
  return build(packer->from, value->opcode == EXPR_MINU ? EXPR_MIN : EXPR_MAX, in[0], in[1]);
}

// Without the clamps that saturating to `lane` repeats.
static Expr *unclamped(Packer *packer, Expr *value, Range lane) {
  value = as_signed(packer, value);
  if (value->opcode != EXPR_MIN && value->opcode != EXPR_MAX) return value;
  Range bound = packer_range(packer, value->in[1]);
  bool is_idle = value->opcode == EXPR_MIN ? bound.low >= lane.high : bound.high <= lane.low;
  return is_idle ? unclamped(packer, value->in[0], lane) : value;
}

static Expr *extreme(Packer *packer, const Lanes *lanes, Form form, Opcode opcode) {
  Lanes left, right;
  if (!lanes_split(packer, lanes, opcode, &left, &right)) return NULL;
  Opcode packed = form == FORM_SIGNED ? (opcode == EXPR_MIN ? EXPR_PMIN8 : EXPR_PMAX8)
                                      : (opcode == EXPR_MIN ? EXPR_PMINU8 : EXPR_PMAXU8);
  return packer_build(packer, opcode_for_lanes(packed, lanes->bytes),
                      words_in_form(packer, left, form), words_in_form(packer, right, form), NULL);
}

static Expr *sum(Packer *packer, const Lanes *lanes, Form form, Opcode opcode) {
  Lanes left, right;
  bool is_signed = form == FORM_SIGNED, adds = opcode == EXPR_ADD || opcode == EXPR_ADD_SAT;
  if (!lanes_split(packer, lanes, opcode, &left, &right) ||
      !lanes_fit(packer, &left, lanes->bytes, is_signed))
    return NULL;
  if (!lanes_fit(packer, &right, lanes->bytes, is_signed) && lanes_are_invariant(&right)) {
    adds = !adds;
    EACH_LANE(k, lanes) {
      right.values[k] =
          build(packer->from, EXPR_SUB, build_constant(packer->from, 0), right.values[k]);
    }
  }
  if (!lanes_fit(packer, &right, lanes->bytes, is_signed)) return NULL;
  Opcode packed =
      is_signed ? (adds ? EXPR_PADDS8 : EXPR_PSUBS8) : (adds ? EXPR_PADDUS8 : EXPR_PSUBUS8);
  return packer_build(packer, opcode_for_lanes(packed, lanes->bytes), packer_word(packer, left),
                      packer_word(packer, right), NULL);
}

static bool shifts_arithmetically(const Packer *packer, const Expr *value) {
  return value->opcode == EXPR_SRA ||
         (value->opcode == EXPR_SHR && packer_range(packer, value->in[0]).low >= 0);
}

// Takes off a shift that all lanes share, and returns its amount; or NULL. A constant is shifted up
// to join them.
static Expr *without_shift(Packer *packer, const Lanes *lanes, Lanes *inputs) {
  Expr *amount = NULL;
  *inputs = *lanes;
  EACH_LANE(k, lanes) {
    const Expr *value = lanes->values[k];
    if (expr_is_invariant(value)) continue;
    if (!shifts_arithmetically(packer, value) || (amount && amount != value->in[1])) return NULL;
    amount = value->in[1];
    inputs->values[k] = value->in[0];
  }
  EACH_LANE(k, lanes) {
    Expr *value = lanes->values[k];
    if (!amount || !expr_is_invariant(value)) continue;
    inputs->values[k] = build(packer->from, EXPR_SHL, value, amount);
    if (build(packer->from, EXPR_SRA, inputs->values[k], amount) != value) return NULL;
  }
  return amount;
}

static Expr *halves_of_scalars(Packer *packer, const Lanes *lanes, Expr *amount) {
  Expr *zero = packer_constant(packer, 0), *in[2] = {zero, zero};
  EACH_LANE(k, lanes) in[k] = packer_scalar(packer, lanes->values[k]);
  return packer_build(packer, EXPR_NARROW_S16, in[0], in[1],
                      amount ? packer_scalar(packer, amount) : zero);
}

static Expr *bytes_of_halves(Packer *packer, const Lanes *lanes, Form form, Expr *amount) {
  return packer_build(packer, form == FORM_SIGNED ? EXPR_NARROW_S8 : EXPR_NARROW_U8,
                      words_in_form(packer, lanes_half(lanes, 0), FORM_SIGNED),
                      words_in_form(packer, lanes_half(lanes, 1), FORM_SIGNED),
                      amount ? packer_scalar(packer, amount) : packer_constant(packer, 0));
}

Expr *saturation_narrow(Packer *packer, const Lanes *lanes, Form form) {
  if (!packer_has(packer, EXPR_NARROW_S16) || (lanes->bytes == 2 && form != FORM_SIGNED))
    return NULL;
  Lanes inputs;
  Expr *amount = without_shift(packer, lanes, &inputs);
  if (lanes->bytes == 2) return halves_of_scalars(packer, amount ? &inputs : lanes, amount);
  bool may_shift = amount && expr_within(amount, 0, 15) && lanes_fit(packer, &inputs, 2, true);
  return packer_cheaper(packer, may_shift ? bytes_of_halves(packer, &inputs, form, amount) : NULL,
                        bytes_of_halves(packer, lanes, form, NULL));
}

Expr *saturation_word(Packer *packer, const Lanes *lanes, Form form) {
  Lanes bare = *lanes;
  bool has_changed = false;
  EACH_LANE(k, lanes) {
    bare.values[k] = unclamped(packer, lanes->values[k], range_of_lane(lanes, form));
    has_changed |= bare.values[k] != lanes->values[k];
  }
  if (has_changed) return words_in_form(packer, bare, form);
  Opcode opcode = lanes_first(lanes)->opcode;
  Expr *word = NULL;
  if (opcode == EXPR_MIN || opcode == EXPR_MAX) word = extreme(packer, lanes, form, opcode);
  if (opcode == EXPR_ADD || opcode == EXPR_SUB || opcode == EXPR_ADD_SAT || opcode == EXPR_SUB_SAT)
    word = sum(packer, lanes, form, opcode);
  return packer_cheaper(packer, word, saturation_narrow(packer, lanes, form));
}

Expr *saturation_of_scalars(Packer *packer, const Lanes *lanes, Form form) {
  Range lane = range_of_lane(lanes, form);
  Lanes clamped = *lanes;
  EACH_LANE(k, lanes) {
    Expr *raised = build_with(packer->from, EXPR_MAX, lanes->values[k], (uint32_t)lane.low);
    clamped.values[k] = build_with(packer->from, EXPR_MIN, raised, (uint32_t)lane.high);
  }
  return gather_word(packer, &clamped);
}
