#include "compiler/pack/reductions.h"
#include "compiler/ir/build.h"
#include "compiler/pack/lanes.h"
#include "compiler/pack/prices.h"
#include "compiler/pack/tails.h"
#include "compiler/pack/words.h"
#include <stdlib.h>
#include <sys/param.h>

enum { MAX_LEAVES = 128, MIN_LEAVES = 4, KEY_DEPTH = 6 };

typedef struct {
  Expr *value;
  unsigned tail;
  const Expr *load; // the first that it needs, by which leaves find their neighbours; or NULL
} Leaf;

typedef struct {
  Opcode opcode;
  Leaf leaves[MAX_LEAVES];
  unsigned count;
} Chain;

// How a chain's leaves go into words.
typedef struct {
  unsigned bytes;
  bool is_signed;
  Form form;
  Opcode opcode; // that combines two words
  uint32_t identity;
} Shape;

static const Expr *first_load(const Expr *value, unsigned depth) {
  if (value->opcode == EXPR_LOAD) return value;
  const Expr *load = NULL;
  for (int i = 0; i < EXPR_INPUTS && value->in[i] && !load && depth && value->opcode != EXPR_PHI;
       i++)
    load = first_load(value->in[i], depth - 1);
  return load;
}

// Unrolling skips a link by choosing its first operand. Returns the other, or NULL.
static Expr *skipped_operand(const Expr *tail) {
  const Expr *link = tail->in[1];
  if (!expr_has(link, IS_ASSOCIATIVE) || (link->in[0] != tail->in[0] && link->in[1] != tail->in[0]))
    return NULL;
  return link->in[link->in[0] == tail->in[0]];
}

static Opcode opcode_of(const Expr *value) {
  return value->opcode == EXPR_TAIL && skipped_operand(value) ? value->in[1]->opcode
                                                              : value->opcode;
}

// `reserved` places are for leaves that are still to come.
static void add_leaves(Chain *chain, Expr *value, unsigned tail, unsigned reserved) {
  bool is_link = opcode_of(value) == chain->opcode && chain->count + reserved + 2 <= MAX_LEAVES;
  if (is_link && value->opcode == EXPR_TAIL) {
    add_leaves(chain, value->in[0], tail, reserved + 1);
    add_leaves(chain, skipped_operand(value), MAX(tail, value->tail), reserved);
  } else if (is_link) {
    add_leaves(chain, value->in[0], tail, reserved + 1);
    add_leaves(chain, value->in[1], tail, reserved);
  } else {
    chain->leaves[chain->count++] = (Leaf){value, tail, first_load(value, KEY_DEPTH)};
  }
}

static uint64_t kind_of(const Leaf *leaf) {
  return leaf->load ? leaf->load->term->variable->key + leaf->value->opcode : 0;
}

static int by_kind_and_address(const void *left, const void *right) {
  const Leaf *one = left, *other = right;
  if (kind_of(one) != kind_of(other)) return kind_of(one) < kind_of(other) ? -1 : 1;
  if (one->load && other->load && one->load->term != other->load->term)
    return (int32_t)one->load->term->constant < (int32_t)other->load->term->constant ? -1 : 1;
  return (one->value->id > other->value->id) - (one->value->id < other->value->id);
}

// The lanes that do not exist get the identity.
static Expr *filled(Packer *packer, const Lanes *lanes, const Shape *shape) {
  if (!shape->identity && shape->form == FORM_LOW) return packer_word_or_zeros(packer, *lanes);
  Expr *word = words_in_form(packer, *lanes, shape->form),
       *bound = tails_choose_lanes(packer, lanes, ~shape->identity, shape->identity);
  if (expr_is(bound, (int32_t)~shape->identity)) return word;
  Opcode dual = !shape->identity ? EXPR_AND : EXPR_OR;
  if (shape->identity && shape->identity != UINT32_MAX)
    dual = opcode_for_lanes(shape->identity & 1 ? EXPR_PMAX8 : EXPR_PMIN8, shape->bytes);
  if (bound->opcode != EXPR_SELECT || !expr_is(bound->in[2], (int32_t)~shape->identity))
    return packer_build(packer, dual, word, bound, NULL);
  return packer_build(packer, EXPR_SELECT, bound->in[0],
                      packer_build(packer, dual, word, bound->in[1], NULL), word);
}

static Expr *tree_of(Packer *packer, Opcode opcode, Expr *const *words, unsigned count) {
  if (count == 1) return words[0];
  Expr *left = tree_of(packer, opcode, words, count / 2);
  return packer_build(packer, opcode, left,
                      tree_of(packer, opcode, words + count / 2, count - count / 2), NULL);
}

static Expr *across_lanes(Packer *packer, Expr *word, const Shape *shape) {
  if (shape->form == FORM_MASK) return packer_with(packer, EXPR_NE, word, 0);
  for (unsigned bits = 16; bits >= 8 * shape->bytes; bits /= 2)
    word =
        packer_build(packer, shape->opcode, word, packer_with(packer, EXPR_SHR, word, bits), NULL);
  return word ? build_extend(packer->to, word, 8 * shape->bytes, shape->is_signed) : NULL;
}

static bool goes_in_lane(const Packer *packer, const Leaf *leaf, const Shape *shape) {
  return leaf->load && (shape->form == FORM_MASK
                            ? leaf->value->type == TYPE_I1
                            : packer_fits(packer, leaf->value, shape->bytes, shape->is_signed));
}

// The leaves are sorted.
static Expr *reduced(Packer *packer, const Chain *chain, const Shape *shape) {
  Expr *words[MAX_LEAVES];
  unsigned word_count = 0, lane_count = 0;
  const Leaf *end = chain->leaves + chain->count;
  for (const Leaf *leaf = chain->leaves; leaf < end; leaf++)
    lane_count += goes_in_lane(packer, leaf, shape);
  if (lane_count < MIN_LEAVES) return NULL;
  for (const Leaf *leaf = chain->leaves; leaf < end;) {
    Lanes lanes = {.bytes = shape->bytes};
    uint64_t kind = kind_of(leaf);
    for (unsigned k = 0; k < lanes_count(&lanes) && leaf < end && kind_of(leaf) == kind; leaf++) {
      if (!goes_in_lane(packer, leaf, shape)) continue;
      lanes.tails[k] = leaf->tail;
      lanes.values[k++] = leaf->value;
    }
    if (lanes.values[0]) words[word_count++] = filled(packer, &lanes, shape);
  }
  Expr *total = across_lanes(packer, tree_of(packer, shape->opcode, words, word_count), shape);
  for (const Leaf *leaf = chain->leaves; leaf < end && total; leaf++) {
    if (goes_in_lane(packer, leaf, shape)) continue;
    Expr *longer = build(packer->to, chain->opcode, total, packer_scalar(packer, leaf->value));
    total = build_tail(packer->to, leaf->tail, total, longer);
  }
  return total;
}

// The packed part must exist in every iteration, since a lane's identity need not be a word's.
static bool always_has_lane(const Packer *packer, const Chain *chain, const Shape *shape) {
  for (unsigned i = 0; i < chain->count; i++)
    if (!chain->leaves[i].tail && goes_in_lane(packer, &chain->leaves[i], shape)) return true;
  return false;
}

static Shape shape_of(Opcode opcode, unsigned bytes, bool is_signed) {
  Shape shape = {bytes, is_signed, FORM_LOW, opcode, opcode == EXPR_AND ? UINT32_MAX : 0};
  if (opcode < EXPR_MIN) return shape;
  bool is_least = opcode == EXPR_MIN || opcode == EXPR_MINU;
  // Extension keeps the unsigned order of lanes.
  bool has_signs = is_signed && (opcode == EXPR_MIN || opcode == EXPR_MAX);
  Range lane = range_of_bits(8 * bytes, has_signs);
  Opcode packed =
      has_signs ? (is_least ? EXPR_PMIN8 : EXPR_PMAX8) : (is_least ? EXPR_PMINU8 : EXPR_PMAXU8);
  shape.opcode = opcode_for_lanes(packed, bytes);
  shape.identity = in_every_lane((uint32_t)(is_least ? lane.high : lane.low), bytes);
  return shape;
}

static Expr *cheapest(Packer *packer, Chain *chain, bool are_conditions) {
  qsort(chain->leaves, chain->count, sizeof(Leaf), by_kind_and_address);
  Expr *best = NULL;
  for (unsigned bytes = 1; bytes <= 2; bytes++) {
    for (int is_signed = 0; is_signed <= !are_conditions; is_signed++) {
      Shape shape = are_conditions ? (Shape){bytes, false, FORM_MASK, EXPR_OR, 0}
                                   : shape_of(chain->opcode, bytes, is_signed);
      if (always_has_lane(packer, chain, &shape))
        best = packer_cheaper(packer, best, reduced(packer, chain, &shape));
    }
  }
  return best;
}

Expr *reductions_rewrite(Packer *packer, Expr *value) {
  Opcode opcode = opcode_of(value);
  if (opcode < EXPR_AND || opcode > EXPR_MAXU) return NULL;
  Chain *chain = malloc(sizeof *chain); // the rule recurs, so the stack is no place for it
  chain->opcode = opcode;
  chain->count = 0;
  add_leaves(chain, value, 0, 0);
  Expr *packed = chain->count < MIN_LEAVES
                     ? NULL
                     : cheapest(packer, chain, opcode == EXPR_OR && value->type == TYPE_I1);
  free(chain);
  return packed ? packer_cheaper(packer, packer_copy(packer, value), packed) : NULL;
}

void reductions_add_exits(Packer *packer) {
  const Nest *kernel = packer->from;
  Expr *any = NULL, *first = NULL,
       **conditions = ARENA_NEW(kernel->arena, Expr *, kernel->statement_count);
  unsigned count = 0;
  EACH_STATEMENT(exit, kernel) {
    if (exit->opcode != EXPR_EXIT) continue;
    if (!first) first = exit;
    any = any ? build(packer->from, EXPR_OR, any, exit->in[0]) : exit->in[0];
    conditions[count++] = packer_scalar(packer, exit->in[0]);
  }
  if (!first) return;
  Expr merged = *first;
  merged.in[0] = packer_scalar(packer, any);
  if (packer_cost(packer, merged.in[0]) < prices_of_all(packer, conditions, count)) {
    packer->to->loc = first->loc;
    packer_keep(packer, nest_add(packer->to, merged));
    return;
  }
  EACH_STATEMENT(exit, kernel) {
    if (exit->opcode == EXPR_EXIT) packer_keep(packer, packer_copy(packer, exit));
  }
}
