#include "compiler/body/split_carry.h"
#include "compiler/body/build.h"
#include "compiler/body/reassociate.h"

typedef struct {
  Expr **items;
  unsigned count;
  Expr *phi; // carries them, combined, in the new body
} Terms;

typedef struct {
  const Body *body;
  Expr *phi;
  ExprKind kind;
  unsigned *lag; // by id: 1 + the steps from the phi, or 0 for what does not need it
  Terms early, late;
} Split;

static unsigned *lags_behind(const Body *body, const Expr *phi) {
  unsigned *lag = ARENA_NEW(body->arena, unsigned, body->expr_count);
  lag[phi->id] = 1;
  for (unsigned id = phi->id + 1; id < body->expr_count; id++) {
    const Expr *expr = body->exprs[id];
    for (int i = 0; i < EXPR_INPUTS; i++)
      if (expr->in[i] && lag[expr->in[i]->id] > lag[id]) lag[id] = lag[expr->in[i]->id];
    if (lag[id]) lag[id] += expr_latency(expr);
  }
  return lag;
}

// What the expression combines with the phi, if that does not itself wait for the phi; or NULL.
static Expr *input_of(const Split *split, const Expr *expr) {
  if (expr->kind != split->kind || (expr->in[0] != split->phi && expr->in[1] != split->phi))
    return NULL;
  Expr *other = expr->in[expr->in[0] == split->phi];
  return split->lag[other->id] ? NULL : other;
}

static void flatten(const Split *split, Expr *expr, Terms *terms) {
  if (expr->kind != split->kind || (expr->uses > 1 && expr != split->phi->next)) {
    ARENA_PUSH(split->body->arena, terms->items, terms->count, expr);
    return;
  }
  flatten(split, expr->in[0], terms);
  flatten(split, expr->in[1], terms);
}

static bool find_terms(Split *split) {
  bool takes_input = false;
  for (unsigned id = split->phi->id; id < split->body->expr_count; id++)
    takes_input |= split->body->exprs[id]->uses && input_of(split, split->body->exprs[id]);
  if (!takes_input) return false;

  Terms all = {0};
  flatten(split, split->phi->next, &all);
  unsigned latest = 0;
  for (unsigned i = 0; i < all.count; i++)
    if (split->lag[all.items[i]->id] > latest) latest = split->lag[all.items[i]->id];
  for (unsigned i = 0; i < all.count; i++) {
    Terms *terms = split->lag[all.items[i]->id] + 1 < latest ? &split->early : &split->late;
    ARENA_PUSH(split->body->arena, terms->items, terms->count, all.items[i]);
  }
  return split->early.count;
}

static Expr *combine(Rewrite *rewrite, Expr **items, unsigned count) {
  if (count == 1) return rewrite_expr(rewrite, items[0]);
  Expr *left = combine(rewrite, items, count / 2);
  Expr *right = combine(rewrite, items + count / 2, count - count / 2);
  return build(rewrite->to, ((Split *)rewrite->pass)->kind, left, right);
}

static Expr *change(Rewrite *rewrite, Expr *expr) {
  Split *split = rewrite->pass;
  Body *body = rewrite->to;
  Expr *input = input_of(split, expr);
  if (expr == split->phi) {
    Expr *first = rewrite_expr(rewrite, expr->in[0]);
    body->loc = expr->loc;
    split->early.phi = build_phi(body, first, expr->section, expr->restarts);
    split->late.phi = build_phi(body, build_constant(body, 0), expr->section, expr->restarts);
    Expr *whole = build(body, split->kind, split->early.phi, split->late.phi);
    whole->range = expr->range;
    return whole;
  }
  if (expr == split->phi->next) {
    Expr *early = combine(rewrite, split->early.items, split->early.count);
    return build(body, split->kind, early, combine(rewrite, split->late.items, split->late.count));
  }
  if (!input) return NULL;
  rewrite_expr(rewrite, split->phi);
  input = rewrite_expr(rewrite, input);
  body->loc = expr->loc;
  return build(body, split->kind, split->late.phi,
               build(body, split->kind, split->early.phi, input));
}

static Body *carry_apart(Split *split) {
  Rewrite rewrite = rewrite_begin(split->body, body_create_like(split->body), change, split);
  Body *body = rewrite_all(&rewrite);
  split->early.phi->next = combine(&rewrite, split->early.items, split->early.count);
  split->late.phi->next = combine(&rewrite, split->late.items, split->late.count);
  body_count_uses(body);
  return body;
}

Body *split_carry(const Body *body) {
  for (unsigned id = 0; id < body->expr_count; id++) {
    Expr *phi = body->exprs[id];
    if (phi->kind != EXPR_PHI || !phi->uses || phi->section != SECTION_INNER) continue;
    ExprKind kind = phi->next->kind;
    if (kind != EXPR_XOR && kind != EXPR_ADD) continue; // 0 starts the late terms
    Split split = {body, phi, kind, .lag = lags_behind(body, phi)};
    if (find_terms(&split)) return carry_apart(&split);
  }
  return NULL;
}
