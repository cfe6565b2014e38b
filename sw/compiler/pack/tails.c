#include "compiler/pack/tails.h"
#include "compiler/ir/build.h"
#include "compiler/pack/state.h"

static uint32_t covering(unsigned trips, const unsigned *tails, uint32_t present, uint32_t absent) {
  uint32_t word = 0;
  for (unsigned k = 0; k < WORD_BYTES; k++)
    word |= (tails[k] < trips ? present : absent) & 0xffU << 8 * k;
  return word;
}

// For the core to compute; NULL if that would take a division, which glue cannot make.
static Term in_last_iteration(const Nest *kernel, const unsigned *tails, uint32_t present,
                              uint32_t absent) {
  Term before = term_offset(loop_told_trips(&kernel->loops[kernel->trip_loop]), -1);
  if (nest_has_exits(kernel)) return NULL;
  if (!before->part_count)
    return term_constant(kernel->terms,
                         covering(before->constant % kernel->unroll + 1, tails, present, absent));
  if (kernel->unroll & (kernel->unroll - 1)) return NULL;
  // Bit 7 of each byte compares the last trip's number with that byte's tail.
  uint32_t margins = 0;
  for (unsigned k = 0; k < WORD_BYTES; k++) margins |= (0x80 - tails[k]) << 8 * k;
  Term last = term_scale(term_with(EXPR_AND, before, kernel->unroll - 1), EVERY_BYTE);
  Term bits = term_with(EXPR_AND, term_with(EXPR_SHR, term_offset(last, margins), 7), EVERY_BYTE);
  uint32_t change = present ^ absent;
  if (change == EVERY_BYTE) return term_with(EXPR_XOR, bits, absent);
  return term_with(EXPR_XOR, term_with(EXPR_AND, term_scale(bits, 0xff), change), absent);
}

Expr *tails_choose(Packer *packer, const unsigned tails[WORD_BYTES], uint32_t present,
                   uint32_t absent) {
  Nest *draft = packer->to;
  Expr *chain = packer_constant(packer, covering(1, tails, present, absent)), *whole = chain;
  unsigned links = 0;
  for (unsigned tail = 1; tail < draft->unroll; tail++) {
    Expr *longer = packer_constant(packer, covering(tail + 1, tails, present, absent));
    if (longer == whole) continue;
    whole = longer;
    chain = build_tail(draft, tail, chain, whole);
    packer_notes(packer, chain)->is_mask = true;
    links++;
  }
  Term last = links > 1 ? in_last_iteration(packer->from, tails, present, absent) : NULL;
  if (!last) return chain;
  Expr *choice =
      build_select(draft, build_leaf(draft, EXPR_ROW_LAST), build_term(draft, last), whole);
  packer_notes(packer, choice)->is_mask = true;
  return choice;
}

Expr *tails_choose_lanes(Packer *packer, const Lanes *lanes, uint32_t present, uint32_t absent) {
  unsigned tails[WORD_BYTES];
  for (unsigned k = 0; k < WORD_BYTES; k++)
    tails[k] = lanes->values[k / lanes->bytes] ? lanes->tails[k / lanes->bytes] : TAIL_NEVER;
  return tails_choose(packer, tails, present, absent);
}
