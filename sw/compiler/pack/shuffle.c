#include "compiler/pack/shuffle.h"
#include "compiler/ir/build.h"
#include "compiler/pack/state.h"
#include <string.h>

enum { SELECTOR_BITS = 3 };

// Returns how many different words there are.
static unsigned words_of(const Source *sources, Expr *words[WORD_BYTES]) {
  unsigned count = 0;
  for (unsigned k = 0; k < WORD_BYTES; k++) {
    unsigned at = 0;
    while (at < count && words[at] != sources[k].word) at++;
    if (at == count && sources[k].word) words[count++] = sources[k].word;
  }
  return count;
}

static Expr *by_shifts(Packer *packer, const Source *sources) {
  Nest *draft = packer->to;
  Expr *whole = packer_constant(packer, 0);
  uint32_t wanted = 0, done = 0;
  for (unsigned k = 0; k < WORD_BYTES; k++) wanted |= sources[k].word ? 0xffU << 8 * k : 0;
  for (unsigned k = 0; k < WORD_BYTES; k++) {
    if (!((wanted & ~done) >> 8 * k & 1)) continue;
    int rise = (int)k - (int)sources[k].byte;
    uint32_t mask = 0;
    for (unsigned j = k; j < WORD_BYTES; j++)
      if (sources[j].word == sources[k].word && (int)j - (int)sources[j].byte == rise)
        mask |= 0xffU << 8 * j;
    Expr *part = build_with(draft, rise < 0 ? EXPR_SHR : EXPR_SHL, sources[k].word,
                            8 * (uint32_t)(rise < 0 ? -rise : rise));
    if (expr_possible_bits(part) & wanted & ~mask) part = build_with(draft, EXPR_AND, part, mask);
    whole = build(draft, EXPR_OR, whole, part);
    done |= mask;
  }
  return whole;
}

// Of at most two words.
static Expr *one_perm(Packer *packer, const Source *sources) {
  Expr *words[WORD_BYTES] = {0};
  unsigned count = words_of(sources, words);
  uint32_t selector = 0;
  bool is_whole = count == 1;
  for (unsigned k = 0; k < WORD_BYTES; k++) {
    if (!sources[k].word) continue;
    is_whole &= sources[k].byte == k;
    selector |= (sources[k].byte + (sources[k].word == words[0] ? 0 : WORD_BYTES))
                << SELECTOR_BITS * k;
  }
  if (is_whole) return words[0];
  // As a signed immediate.
  selector = (selector ^ 0x800) - 0x800;
  Expr *zero = packer_constant(packer, 0);
  return packer_build(packer, EXPR_PERM, count ? words[0] : zero, count > 1 ? words[1] : zero,
                      packer_constant(packer, selector));
}

// Brings what is wanted of two words into one. If that is a byte of each, their mates come along,
// so that the words of a transposition share this step.
static void merge(Packer *packer, Source *sources, Expr *one, Expr *other, unsigned mate) {
  Source merged[WORD_BYTES] = {0};
  unsigned places[WORD_BYTES], count = 0;
  for (unsigned k = 0; k < WORD_BYTES; k++)
    if (sources[k].word == one || sources[k].word == other) places[count++] = k;
  unsigned moved[WORD_BYTES];
  for (unsigned i = 0; i < count; i++) {
    Source source = sources[places[i]];
    moved[i] = count > 2 ? i : source.byte & mate ? i + 2 : i;
    merged[moved[i]] = source;
    if (count == 2) merged[moved[i] ^ 2] = (Source){source.word, source.byte ^ mate};
  }
  Expr *word = one_perm(packer, merged);
  for (unsigned i = 0; i < count; i++) sources[places[i]] = (Source){word, moved[i]};
}

static Expr *by_perms(Packer *packer, const Source *wanted, unsigned mate) {
  Source sources[WORD_BYTES];
  memcpy(sources, wanted, sizeof sources);
  Expr *words[WORD_BYTES] = {0};
  unsigned count = words_of(sources, words);
  if (count > 2) merge(packer, sources, words[0], words[1], mate);
  if (count > 3) merge(packer, sources, words[2], words[3], mate);
  return one_perm(packer, sources);
}

static Source behind_perm(Source source) {
  int32_t selector;
  if (!source.word || source.word->opcode != EXPR_PERM ||
      !expr_is_constant(source.word->in[2], &selector))
    return source;
  unsigned byte = (uint32_t)selector >> SELECTOR_BITS * source.byte & 7;
  return (Source){source.word->in[byte / WORD_BYTES], byte % WORD_BYTES};
}

Expr *shuffle_bytes(Packer *packer, const Source sources[WORD_BYTES]) {
  if (!packer_has(packer, EXPR_PERM)) return by_shifts(packer, sources);
  Source deeper[WORD_BYTES];
  bool is_deeper = false;
  for (unsigned k = 0; k < WORD_BYTES; k++) {
    deeper[k] = behind_perm(sources[k]);
    is_deeper |= deeper[k].word != sources[k].word;
  }
  // What lies behind a perm is mostly halves.
  return packer_cheaper(packer, is_deeper ? by_perms(packer, deeper, 2) : NULL,
                        by_perms(packer, sources, 1));
}

Expr *shuffle_widen(Packer *packer, Source low, Source high, bool is_signed) {
  if (!low.word) low = high;
  if (!high.word) high = low;
  if (!low.word) return NULL;
  bool is_one = low.word == high.word;
  uint32_t selector = low.byte | (high.byte + (is_one ? 0 : WORD_BYTES)) << SELECTOR_BITS;
  Expr *widened = packer_build(packer, is_signed ? EXPR_WIDEN_S : EXPR_WIDEN_U, low.word,
                               is_one ? packer_constant(packer, 0) : high.word,
                               packer_constant(packer, selector));
  if (widened || is_signed) return widened;
  return packer_with(packer, EXPR_AND, shuffle_bytes(packer, (Source[]){low, {0}, high, {0}}),
                     in_every_lane(UINT8_MAX, 2));
}

Expr *shuffle_narrow(Packer *packer, Expr *low, Expr *high, unsigned byte) {
  if (!low || !high) return NULL;
  return shuffle_bytes(packer,
                       (Source[]){{low, byte}, {low, byte + 2}, {high, byte}, {high, byte + 2}});
}
