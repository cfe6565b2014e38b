#include "compiler/pack/guards.h"
#include "compiler/ir/build.h"
#include "compiler/pack/groups.h"
#include "compiler/pack/shuffle.h"
#include "compiler/pack/words.h"

enum { MAX_CONDITIONS = 8 };

// Conditions that must all hold.
typedef struct {
  Expr *items[MAX_CONDITIONS];
  unsigned count;
} Conjunction;

// `reserved` places are for conditions that are still to come.
static void add_conditions(Conjunction *all, Expr *guard, unsigned reserved) {
  bool is_pair =
      (guard->opcode == EXPR_AND || (guard->opcode == EXPR_SELECT && expr_is(guard->in[2], 0))) &&
      guard->in[0]->type == TYPE_I1 && guard->in[1]->type == TYPE_I1;
  if (is_pair && all->count + reserved + 2 <= MAX_CONDITIONS) {
    add_conditions(all, guard->in[0], reserved + 1);
    add_conditions(all, guard->in[1], reserved);
  } else {
    all->items[all->count++] = guard;
  }
}

static bool holds(const Conjunction *all, const Expr *condition) {
  EACH_EXPR_IN(item, all->items, all->count) {
    if (item == condition) return true;
  }
  return false;
}

static Expr *only_if(Packer *packer, Expr *condition, Expr *bytes) {
  Expr *scalar = packer_scalar(packer, condition);
  if (expr_has(scalar, IS_ROW_FLAG) && expr_is(bytes, EVERY_BYTE)) return scalar;
  if (expr_has(bytes, IS_ROW_FLAG))
    bytes = build_select(packer->to, bytes, packer_constant(packer, EVERY_BYTE),
                         packer_constant(packer, 0));
  return build_select(packer->to, scalar, bytes, packer_constant(packer, 0));
}

// Only bit 0 of each byte counts, so the conditions themselves may do as well as their masks.
static Expr *byte_guards(Packer *packer, const Lanes *conditions) {
  Source sources[WORD_BYTES] = {0};
  for (unsigned k = 0; k < WORD_BYTES; k++)
    sources[k].word = packer_scalar(packer, conditions->values[k / conditions->bytes]);
  return packer_cheaper(packer, words_in_form(packer, *conditions, FORM_MASK),
                        shuffle_bytes(packer, sources));
}

Expr *guards_of_group(Packer *packer, const Group *group, Expr *bytes) {
  Lanes members = group_lanes(group), rest = members;
  Expr *guard = group_first(group)->in[AT_GUARD];
  Conjunction own[WORD_BYTES] = {0}, first = {0}, shared = {0};
  bool are_equal = true;
  EACH_LANE(k, &members) {
    are_equal &= members.values[k]->in[AT_GUARD] == guard;
    if (members.values[k]->in[AT_GUARD])
      add_conditions(&own[k], members.values[k]->in[AT_GUARD], 0);
  }
  if (are_equal) return guard ? only_if(packer, guard, bytes) : bytes;

  if (guard) add_conditions(&first, guard, 0);
  EACH_EXPR_IN(condition, first.items, first.count) {
    bool is_shared = true;
    EACH_LANE(k, &members) is_shared &= holds(&own[k], condition);
    if (is_shared) shared.items[shared.count++] = condition;
  }
  EACH_LANE(k, &members) {
    Expr *left = NULL;
    EACH_EXPR_IN(condition, own[k].items, own[k].count) {
      if (!holds(&shared, condition)) left = build_both(packer->from, left, condition);
    }
    rest.values[k] = left ? left : build_constant(packer->from, 1);
  }
  Expr *each = byte_guards(packer, &rest);
  bytes = expr_is(bytes, EVERY_BYTE) ? each : build(packer->to, EXPR_AND, each, bytes);
  EACH_EXPR_IN(condition, shared.items, shared.count) bytes = only_if(packer, condition, bytes);
  return bytes;
}
