#include "compiler/pack/gather.h"
#include "compiler/pack/lanes.h"
#include "compiler/pack/shuffle.h"

// Where the low `bytes` of a value lie. A shift by whole bytes only moves that place.
static Source source_of(Packer *packer, Expr *value, unsigned bytes, bool uses_homes) {
  unsigned byte = 0;
  for (int32_t amount;; value = value->in[0], byte += (unsigned)amount / 8) {
    value = lanes_stripped(value, byte + bytes);
    if ((value->opcode != EXPR_SHR && value->opcode != EXPR_SRA) ||
        !expr_is_constant(value->in[1], &amount) || amount % 8 ||
        (unsigned)amount / 8 + byte + bytes > WORD_BYTES)
      break;
  }
  bool is_loaded = value->opcode == EXPR_LOAD && byte + bytes <= value->access->bytes;
  Place place = uses_homes && is_loaded ? packer_place(packer, value) : (Place){0};
  return place.word ? (Source){place.word, place.byte + byte}
                    : (Source){packer_scalar(packer, value), byte};
}

static Expr *shuffled(Packer *packer, const Lanes *lanes, bool uses_homes) {
  Lanes invariants = *lanes;
  EACH_LANE(k, lanes) {
    if (!expr_is_invariant(lanes->values[k])) invariants.values[k] = NULL;
  }
  Source sources[WORD_BYTES] = {0};
  EACH_LANE(k, lanes) {
    unsigned byte = k * lanes->bytes;
    Source source = invariants.values[k]
                        ? (Source){packer_word(packer, invariants), byte}
                        : source_of(packer, lanes->values[k], lanes->bytes, uses_homes);
    for (unsigned i = 0; i < lanes->bytes; i++)
      sources[byte + i] = (Source){source.word, source.byte + i};
  }
  return shuffle_bytes(packer, sources);
}

// Halves whose values are bytes.
static Expr *widened(Packer *packer, const Lanes *lanes) {
  bool is_signed = !lanes_fit(packer, lanes, 1, false);
  if (lanes->bytes != 2 || !lanes_fit(packer, lanes, 1, is_signed)) return NULL;
  Source sources[2] = {0};
  EACH_LANE(k, lanes) sources[k] = source_of(packer, lanes->values[k], 1, true);
  return shuffle_widen(packer, sources[0], sources[1], is_signed);
}

Expr *gather_word(Packer *packer, const Lanes *lanes) {
  Expr *word = packer_cheaper(packer, shuffled(packer, lanes, true), widened(packer, lanes));
  return packer_cheaper(packer, word, shuffled(packer, lanes, false));
}
