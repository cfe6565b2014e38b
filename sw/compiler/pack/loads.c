#include "compiler/pack/loads.h"
#include "compiler/ir/build.h"
#include "compiler/pack/groups.h"
#include "compiler/pack/tails.h"
#include "compiler/tuning/tuning.h"
#include <sys/param.h>

struct Loaded {
  Group group;
  unsigned tails[WORD_BYTES];
  Expr *word;
  Loaded *next;
};

bool loads_deal(Packer *packer) {
  Runs runs = groups_deal(packer, EXPR_LOAD);
  bool has_any = false;
  for (const Run *run = runs.items; run < runs.items + runs.count; run++) {
    for (const Group *group = run->groups; group < run->groups + run->count; group++) {
      if (group_size(group) == 1) continue;
      has_any = true;
      for (unsigned k = 0; k < WORD_BYTES; k++)
        if (group->at[k]) packer_facts(packer, group->at[k])->home = group;
    }
  }
  return has_any;
}

static bool serves(const Loaded *loaded, const Group *group, const unsigned *least,
                   const unsigned *most, bool has_zeros) {
  if (loaded->group.address != group->address) return false;
  for (unsigned k = 0; k < WORD_BYTES; k++) {
    if (!group->at[k] && !has_zeros) continue;
    if (loaded->group.at[k] != group->at[k] || loaded->tails[k] < least[k] ||
        loaded->tails[k] > most[k])
      return false;
  }
  return true;
}

static Expr *load_group(Packer *packer, const Group *group, unsigned *least, const unsigned *most,
                        bool has_zeros) {
  for (const Loaded *loaded = packer->state->loaded; loaded; loaded = loaded->next)
    if (serves(loaded, group, least, most, has_zeros)) return loaded->word;
  Expr load = group_access(packer, group, least, most);
  SrcLoc loc = packer->to->loc;
  packer->to->loc = group_first(group)->loc;
  Loaded *loaded = ARENA_NEW(packer->to->arena, Loaded, 1);
  *loaded = (Loaded){*group, .word = build_access(packer->to, load), .next = packer->state->loaded};
  for (unsigned k = 0; k < WORD_BYTES; k++) loaded->tails[k] = least[k];
  packer->state->loaded = loaded;
  packer->to->loc = loc;
  return loaded->word;
}

// A window's trips share loads, so a lane's load may be made in iterations where the lane does not
// matter. It may then be left out or not, whichever needs no mask.
Expr *loads_word(Packer *packer, const Lanes *lanes, bool has_zeros) {
  Group group;
  if (!group_of_lanes(packer, lanes, &group) || group_first(&group)->opcode != EXPR_LOAD)
    return NULL;
  unsigned least[WORD_BYTES], most[WORD_BYTES];
  group_tails(&group, least);
  for (unsigned k = 0; k < WORD_BYTES; k++) {
    most[k] = MAX(least[k], lanes->tails[k / lanes->bytes]);
    if (has_zeros) least[k] = most[k];
  }
  return load_group(packer, &group, least, most, has_zeros);
}

Place packer_place(Packer *packer, const Expr *load) {
  const Group *home = packer_facts(packer, load)->home;
  if (!home) return (Place){0};
  // A word's guards may need a byte of another word, whose guards need a byte of the first.
  bool *is_begun = &packer_facts(packer, group_first(home))->loads_home;
  if (*is_begun) return (Place){0};
  unsigned tails[WORD_BYTES];
  group_tails(home, tails);
  *is_begun = true;
  Expr *word = load_group(packer, home, tails, tails, true);
  *is_begun = false;
  // Whoever asks first should not pay for all that will.
  if (word->opcode == EXPR_LOAD)
    packer_notes(packer, word)->share = FIRST_USE_SHARES / group_size(home);
  return (Place){word, load->term->constant - home->address->constant};
}

static Expr *picked_out(Packer *packer, const Expr *load, Place place) {
  const Access *access = load->access;
  unsigned bits = 8 * access->bytes;
  packer->to->loc = load->loc;
  Expr *part =
      build_with(packer->to, access->is_signed ? EXPR_SRA : EXPR_SHR, place.word, 8 * place.byte);
  part = build_extend(packer->to, part, bits, access->is_signed);
  if (!access->is_signed || bits != 8) return part;
  return packer_cheaper(packer, part, packer_with(packer, EXPR_BYTE_S, place.word, place.byte));
}

Expr *loads_scalar(Packer *packer, Expr *load) {
  Place place = packer->state->spares_lanes ? packer_place(packer, load) : (Place){0};
  return place.word ? picked_out(packer, load, place) : packer_copy(packer, load);
}
