#include "compiler/transform/split_carry.h"
#include "compiler/ir/build.h"
#include "compiler/ir/rewrite.h"

typedef struct {
  Expr **items;
  unsigned count;
  Expr *phi; // carries them, combined, in the new kernel
} Addends;

typedef struct {
  const Nest *nest;
  Expr *phi;
  Opcode opcode;
  unsigned *lag; // by id: 1 + the steps from the phi, or 0 for what does not need it
  Addends early, late;
  Expr *low_byte; // a phi of the new kernel for that of the late addend; or NULL
} Split;

static unsigned *lags_behind(const Nest *nest, const Expr *phi) {
  unsigned *lag = ARENA_NEW(nest->arena, unsigned, nest->expr_count);
  lag[phi->id] = 1;
  for (unsigned id = phi->id + 1; id < nest->expr_count; id++) {
    const Expr *expr = nest->exprs[id];
    for (int i = 0; i < EXPR_INPUTS; i++)
      if (expr->in[i] && lag[expr->in[i]->id] > lag[id]) lag[id] = lag[expr->in[i]->id];
    if (lag[id]) lag[id] += opcode_latency(expr->opcode);
  }
  return lag;
}

// What the expression combines with the phi, if that does not itself wait for the phi; or NULL.
static Expr *input_of(const Split *split, const Expr *expr) {
  if (expr->opcode != split->opcode || (expr->in[0] != split->phi && expr->in[1] != split->phi))
    return NULL;
  Expr *other = expr->in[expr->in[0] == split->phi];
  return split->lag[other->id] ? NULL : other;
}

static void flatten(const Split *split, Expr *expr, Addends *addends) {
  if (expr->opcode != split->opcode || (expr->uses > 1 && expr != split->phi->next)) {
    ARENA_PUSH(split->nest->arena, addends->items, addends->count, expr);
    return;
  }
  flatten(split, expr->in[0], addends);
  flatten(split, expr->in[1], addends);
}

static bool find_addends(Split *split) {
  bool takes_input = false;
  for (unsigned id = split->phi->id; id < split->nest->expr_count; id++)
    takes_input |= split->nest->exprs[id]->uses && input_of(split, split->nest->exprs[id]);
  if (!takes_input) return false;

  Addends all = {0};
  flatten(split, split->phi->next, &all);
  unsigned latest = 0;
  for (unsigned i = 0; i < all.count; i++)
    if (split->lag[all.items[i]->id] > latest) latest = split->lag[all.items[i]->id];
  for (unsigned i = 0; i < all.count; i++) {
    Addends *addends = split->lag[all.items[i]->id] + 1 < latest ? &split->early : &split->late;
    ARENA_PUSH(split->nest->arena, addends->items, addends->count, all.items[i]);
  }
  return split->early.count;
}

static Expr *combine(Rewrite *rewrite, Expr **items, unsigned count) {
  if (count == 1) return rewrite_expr(rewrite, items[0]);
  Expr *left = combine(rewrite, items, count / 2);
  Expr *right = combine(rewrite, items + count / 2, count - count / 2);
  return build(rewrite->to, ((Split *)rewrite->pass)->opcode, left, right);
}

// The late addend, if it is an entry of a table whose low byte can be loaded by itself.
static const Expr *late_entry(const Split *split) {
  const Expr *load = split->late.items[0];
  return split->opcode == EXPR_XOR && split->late.count == 1 && load->opcode == EXPR_LOAD &&
                 !load->access->is_window
             ? load
             : NULL;
}

// A second, narrow load takes the mask of the next index off the recurrence.
static Expr *next_index(Rewrite *rewrite, const Expr *expr) {
  Split *split = rewrite->pass;
  Nest *nest = rewrite->to;
  bool masks = expr->opcode == EXPR_AND && expr_is(expr->in[1], UINT8_MAX);
  const Expr *entry = late_entry(split);
  bool is_index =
      masks && entry && entry->in[AT_INDEX] && expr_needs(split->nest, entry->in[AT_INDEX], expr);
  Expr *input = is_index ? input_of(split, expr->in[0]) : NULL;
  if (!input) return NULL;
  rewrite_expr(rewrite, split->phi);
  input = rewrite_expr(rewrite, input);
  nest->loc = expr->loc;
  if (!split->low_byte) {
    split->low_byte = build_phi(nest, split->phi->loop, build_constant(nest, 0));
    split->low_byte->runs_on = split->phi->runs_on;
    expr_confine(split->low_byte, (Range){0, UINT8_MAX});
  }
  Expr *early = build(nest, EXPR_XOR, split->early.phi, input);
  return build(nest, EXPR_XOR, split->low_byte, build_with(nest, EXPR_AND, early, UINT8_MAX));
}

static Expr *load_twice(Rewrite *rewrite, const Expr *entry) {
  Split *split = rewrite->pass;
  Expr narrow = rewrite_inputs(rewrite, entry);
  if (split->low_byte) {
    narrow.access = ARENA_NEW(rewrite->to->arena, Access, 1);
    *narrow.access = *entry->access;
    narrow.access->bytes = 1;
    narrow.access->is_signed = false;
    narrow.range = (Range){0, UINT8_MAX};
    split->low_byte->next = build_again(rewrite->to, narrow);
  }
  return NULL;
}

static Expr *change(Rewrite *rewrite, Expr *expr) {
  Split *split = rewrite->pass;
  Nest *nest = rewrite->to;
  Expr *input = input_of(split, expr);
  if (expr == split->phi) {
    Expr *first = rewrite_expr(rewrite, expr->in[0]);
    nest->loc = expr->loc;
    split->early.phi = build_phi(nest, expr->loop, first);
    split->late.phi = build_phi(nest, expr->loop, build_constant(nest, 0));
    split->early.phi->runs_on = split->late.phi->runs_on = expr->runs_on;
    Expr *whole = build(nest, split->opcode, split->early.phi, split->late.phi);
    expr_confine(whole, expr->range);
    return whole;
  }
  if (expr == split->phi->next) {
    Expr *early = combine(rewrite, split->early.items, split->early.count);
    return build(nest, split->opcode, early,
                 combine(rewrite, split->late.items, split->late.count));
  }
  if (expr == late_entry(split)) return load_twice(rewrite, expr);
  if (!input) return next_index(rewrite, expr);
  rewrite_expr(rewrite, split->phi);
  input = rewrite_expr(rewrite, input);
  nest->loc = expr->loc;
  return build(nest, split->opcode, split->late.phi,
               build(nest, split->opcode, split->early.phi, input));
}

static Nest *carry_apart(Split *split) {
  Rewrite rewrite = rewrite_begin(split->nest, NULL, change, split);
  Nest *nest = rewrite_all(&rewrite);
  split->early.phi->next = combine(&rewrite, split->early.items, split->early.count);
  split->late.phi->next = combine(&rewrite, split->late.items, split->late.count);
  nest_count_uses(nest);
  return nest;
}

Nest *split_carry(const Nest *nest) {
  for (unsigned id = 0; id < nest->expr_count; id++) {
    Expr *phi = nest->exprs[id];
    if (phi->opcode != EXPR_PHI || !phi->uses || phi->section != SECTION_INNER) continue;
    Opcode opcode = phi->next->opcode;
    if (opcode != EXPR_XOR && opcode != EXPR_ADD) continue; // 0 starts the late addends
    Split split = {nest, phi, opcode, .lag = lags_behind(nest, phi)};
    if (find_addends(&split)) return carry_apart(&split);
  }
  return NULL;
}
