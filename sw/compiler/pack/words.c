#include "compiler/pack/words.h"
#include "compiler/ir/build.h"
#include "compiler/pack/elementwise.h"
#include "compiler/pack/gather.h"
#include "compiler/pack/lanes.h"
#include "compiler/pack/loads.h"
#include "compiler/pack/masks.h"
#include "compiler/pack/saturation.h"
#include "compiler/pack/tails.h"
#include <string.h>
#include <sys/param.h>

struct Request {
  Lanes lanes;
  Form form;
  Expr *word;
  Request *next;
};

static Term in_form(Term value, unsigned bytes, Form form) {
  if (form == FORM_MASK) return term_scale(value, -1);
  if (form == FORM_LOW) return value;
  Range lane = range_of_bits(8 * bytes, form == FORM_SIGNED);
  return term_with(EXPR_MIN, term_with(EXPR_MAX, value, (uint32_t)lane.low), (uint32_t)lane.high);
}

// A value that stands in all lanes fills the unused ones too, so that more words are equal.
static Expr *invariant_word(Packer *packer, const Lanes *lanes, Form form) {
  Term word = term_constant(packer->to->terms, 0);
  Expr *spare = lanes_are_uniform(lanes) ? lanes_first(lanes) : NULL;
  for (unsigned k = 0; k < lanes_count(lanes); k++) {
    const Expr *value = lanes->values[k] ? lanes->values[k] : spare;
    if (!value) continue;
    Term lane = term_extend(in_form(value->term, lanes->bytes, form), 8 * lanes->bytes, false);
    word = term_add(word, term_scale(lane, 1L << 8 * lanes->bytes * k));
  }
  return build_term(packer->to, word);
}

static Expr *choice(Packer *packer, const Lanes *lanes, Form form) {
  Lanes conditions = lanes_input(lanes, 0);
  Expr *if_true = words_in_form(packer, lanes_input(lanes, 1), form),
       *if_false = words_in_form(packer, lanes_input(lanes, 2), form);
  if (!if_true || !if_false) return NULL;
  if (lanes_are_uniform(&conditions))
    return build_select(packer->to, packer_scalar(packer, lanes_first(&conditions)), if_true,
                        if_false);
  return masks_choose(packer, words_in_form(packer, conditions, FORM_MASK), if_true, if_false);
}

static Expr *tail_word(Packer *packer, const Lanes *lanes, Form form) {
  unsigned tail = lanes_first(lanes)->tail;
  Lanes done = lanes_input(lanes, 1);
  EACH_LANE(k, lanes) {
    if (lanes->values[k]->tail != tail) return NULL;
    done.tails[k] = MAX(done.tails[k], tail);
  }
  Expr *if_skipped = words_in_form(packer, lanes_input(lanes, 0), form),
       *if_done = words_in_form(packer, done, form);
  return if_skipped && if_done ? build_tail(packer->to, tail, if_skipped, if_done) : NULL;
}

// What passes to a later iteration matters whatever this one covers.
static Lanes always(Lanes lanes) {
  memset(lanes.tails, 0, sizeof lanes.tails);
  return lanes;
}

static Lanes next_of(const Lanes *phis) {
  Lanes next = *phis;
  EACH_LANE(k, phis) next.values[k] = phis->values[k]->next;
  return next;
}

// Its next value is only built once it is kept, so it must be likely to come packed as well.
static Expr *phi_word(Packer *packer, const Lanes *lanes, Form form) {
  const Expr *first = lanes_first(lanes);
  bool is_narrow =
      lanes_fit(packer, lanes, lanes->bytes, true) || lanes_fit(packer, lanes, lanes->bytes, false);
  EACH_LANE(k, lanes) {
    const Expr *phi = lanes->values[k];
    if (phi->loop != first->loop || phi->runs_on != first->runs_on ||
        phi->section != first->section || (!is_narrow && phi->uses > 2))
      return NULL;
  }
  if (lanes_are_uniform(lanes)) return NULL;
  Expr copy = *first;
  copy.term = NULL;
  copy.in[0] = words_in_form(packer, lanes_input(lanes, 0), form);
  if (!copy.in[0]) return NULL;
  Expr *phi = nest_add(packer->to, copy);
  Lanes *kept = ARENA_NEW(packer->to->arena, Lanes, 1);
  *kept = *lanes;
  *packer_notes(packer, phi) = (Notes){.old_phis = kept, .form = form};
  return phi;
}

Expr *words_next_of(Packer *packer, const Expr *phi) {
  const Notes *notes = packer_notes(packer, phi);
  if (notes->old_phi) return packer_scalar(packer, notes->old_phi->next);
  Lanes next = next_of(notes->old_phis);
  Expr *word = words_in_form(packer, next, notes->form);
  return word ? word : saturation_of_scalars(packer, &next, notes->form);
}

static Expr *in_any_form(Packer *packer, const Lanes *lanes, Form form) {
  Opcode opcode = lanes_first(lanes)->opcode;
  if (!lanes_have_opcode(lanes, opcode)) return NULL;
  if (opcode == EXPR_SELECT) return choice(packer, lanes, form);
  if (opcode == EXPR_TAIL) return tail_word(packer, lanes, form);
  if (opcode == EXPR_PHI) return phi_word(packer, lanes, form);
  if (opcode != EXPR_HOLD) return NULL;
  Expr *held = words_in_form(packer, lanes_input(lanes, 0), form);
  return held ? nest_add(packer->to, (Expr){EXPR_HOLD, .in = {held}}) : NULL;
}

static Expr *cheapest(Packer *packer, const Lanes *lanes, Form form) {
  if (lanes_are_invariant(lanes)) return invariant_word(packer, lanes, form);
  Expr *word = in_any_form(packer, lanes, form);
  if (form == FORM_MASK) return packer_cheaper(packer, word, masks_word(packer, lanes));
  if (form != FORM_LOW) return packer_cheaper(packer, word, saturation_word(packer, lanes, form));
  // Gathering comes first, since it loads the homes that a load may turn out to be.
  Expr *gathered = gather_word(packer, lanes);
  word = packer_cheaper(packer, word, loads_word(packer, lanes, false));
  word = packer_cheaper(packer, word, elementwise_word(packer, lanes));
  return packer_cheaper(packer, word, gathered);
}

static bool are_equal(const Lanes *one, const Lanes *other) {
  for (unsigned k = 0; k < WORD_BYTES; k++)
    if (one->values[k] != other->values[k] || one->tails[k] != other->tails[k]) return false;
  return one->bytes == other->bytes;
}

Expr *words_in_form(Packer *packer, Lanes lanes, Form form) {
  if (!lanes_first(&lanes)) return packer_constant(packer, 0);
  if ((form == FORM_SIGNED || form == FORM_UNSIGNED) && !saturation_has_rule(&lanes) &&
      lanes_fit(packer, &lanes, lanes.bytes, form == FORM_SIGNED))
    form = FORM_LOW;
  for (unsigned k = 0; k < WORD_BYTES; k++) {
    if (k >= lanes_count(&lanes)) lanes.values[k] = NULL;
    if (!lanes.values[k])
      lanes.tails[k] = 0;
    else if (form == FORM_LOW)
      lanes.values[k] = lanes_stripped(lanes.values[k], lanes.bytes);
  }
  if (lanes_have_opcode(&lanes, EXPR_PHI) || lanes_have_opcode(&lanes, EXPR_HOLD))
    lanes = always(lanes);

  Facts *facts = packer_facts(packer, lanes_first(&lanes));
  for (const Request *known = facts->requests; known; known = known->next)
    if (known->form == form && are_equal(&known->lanes, &lanes)) return known->word;
  SrcLoc loc = packer->to->loc;
  packer->to->loc = lanes_first(&lanes)->loc;
  Request *request = ARENA_NEW(packer->to->arena, Request, 1);
  request->word = cheapest(packer, &lanes, form);
  *request = (Request){lanes, form, request->word, facts->requests};
  facts->requests = request;
  packer->to->loc = loc;
  return request->word;
}

Expr *packer_word(Packer *packer, Lanes lanes) { return words_in_form(packer, lanes, FORM_LOW); }

Expr *packer_word_or_zeros(Packer *packer, Lanes lanes) {
  Expr *masked = build(packer->to, EXPR_AND, packer_word(packer, lanes),
                       tails_choose_lanes(packer, &lanes, UINT32_MAX, 0));
  EACH_LANE(k, &lanes) lanes.values[k] = lanes_stripped(lanes.values[k], lanes.bytes);
  return packer_cheaper(packer, masked, loads_word(packer, &lanes, true));
}
