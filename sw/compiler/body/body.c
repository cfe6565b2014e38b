#include "compiler/body/body.h"
#include "compiler/body/build.h"
#include "compiler/body/ranges.h"
#include <stdlib.h>
#include <string.h>

Body *body_create(Arena *arena, Analysis *analysis) {
  Body *body = ARENA_NEW(arena, Body, 1);
  body->arena = arena;
  body->analysis = analysis;
  body->unroll = 1;
  return body;
}

Body *body_create_like(const Body *model) {
  Body *body = body_create(model->arena, model->analysis);
  body->has_rows = model->has_rows;
  body->has_exits = model->has_exits;
  body->unroll = model->unroll;
  return body;
}

static Expr **bucket_of(Body *body, const Expr *expr) {
  uint64_t hash = expr->kind + (uintptr_t)expr->linear.base + (uintptr_t)expr->linear.step;
  for (int i = 0; i < EXPR_INPUTS; i++) hash = hash * 31 + (expr->in[i] ? expr->in[i]->id : 0);
  return &body->buckets[(hash * 0x9e3779b97f4a7c15U >> 32) % BODY_HASH_BUCKETS];
}

static bool are_equal(const Expr *left, const Expr *right) {
  return left->kind == right->kind && left->tail == right->tail && left->in[0] == right->in[0] &&
         left->in[1] == right->in[1] && left->in[2] == right->in[2] &&
         memcmp(&left->linear, &right->linear, sizeof left->linear) == 0;
}

Expr *body_add(Body *body, Expr expr) {
  bool is_effect = expr_is_access(&expr) || expr.kind == EXPR_EXIT;
  bool is_shared = !is_effect && expr.kind != EXPR_PHI;
  Expr **bucket = bucket_of(body, &expr);
  for (Expr *other = *bucket; is_shared && other; other = other->same_hash)
    if (are_equal(other, &expr)) return other;

  Expr *added = ARENA_NEW(body->arena, Expr, 1);
  *added = expr;
  added->id = body->expr_count;
  added->uses = 0;
  added->loc = body->loc;
  if (expr.kind != EXPR_PHI) added->range = range_of(body, added);
  ARENA_PUSH(body->arena, body->exprs, body->expr_count, added);
  if (is_effect) ARENA_PUSH(body->arena, body->effects, body->effect_count, added);
  if (is_shared) {
    added->same_hash = *bucket;
    *bucket = added;
  }
  return added;
}

void body_add_result(Body *body, Expr *expr) {
  ARENA_PUSH(body->arena, body->results, body->result_count, expr);
}

static void use(Expr *expr) {
  if (!expr || expr->uses++) return;
  for (int i = 0; i < EXPR_INPUTS; i++) use(expr->in[i]);
  if (expr->kind == EXPR_PHI) use(expr->next);
}

void body_count_uses(Body *body) {
  for (unsigned i = 0; i < body->expr_count; i++) body->exprs[i]->uses = 0;
  for (unsigned i = 0; i < body->effect_count; i++)
    if (body->effects[i]->kind != EXPR_LOAD) use(body->effects[i]);
  for (unsigned i = 0; i < body->result_count; i++) use(body->results[i]);
}

static bool reaches(const Expr *expr, const Expr *source, bool *seen) {
  if (!expr || expr->id < source->id || seen[expr->id]) return false;
  seen[expr->id] = true;
  return expr == source || reaches(expr->in[0], source, seen) ||
         reaches(expr->in[1], source, seen) || reaches(expr->in[2], source, seen);
}

bool expr_needs(const Body *body, const Expr *expr, const Expr *source) {
  bool *seen = calloc(body->expr_count, sizeof *seen);
  bool found = reaches(expr, source, seen);
  free(seen);
  return found;
}

Rewrite rewrite_begin(const Body *from, Body *to, Expr *(*change)(Rewrite *, Expr *), void *pass) {
  return (Rewrite){from, to, ARENA_NEW(from->arena, Expr *, from->expr_count), change, pass};
}

Expr rewrite_inputs(Rewrite *rewrite, const Expr *expr) {
  Expr copy = *expr;
  for (int i = 0; i < EXPR_INPUTS; i++) copy.in[i] = rewrite_expr(rewrite, expr->in[i]);
  rewrite->to->loc = expr->loc;
  return copy;
}

Expr *rewrite_expr(Rewrite *rewrite, Expr *expr) {
  if (!expr) return NULL;
  if (rewrite->copies[expr->id]) return rewrite->copies[expr->id];
  Expr *copy = rewrite->change(rewrite, expr);
  if (!copy) copy = build_again(rewrite->to, rewrite_inputs(rewrite, expr));
  return rewrite->copies[expr->id] = copy;
}

Body *rewrite_all(Rewrite *rewrite) {
  const Body *from = rewrite->from;
  for (unsigned i = 0; i < from->effect_count; i++)
    if (from->effects[i]->uses) rewrite_expr(rewrite, from->effects[i]);
  for (unsigned i = 0; i < from->result_count; i++)
    body_add_result(rewrite->to, rewrite_expr(rewrite, from->results[i]));
  for (unsigned i = 0; i < from->expr_count; i++) {
    Expr *phi = from->exprs[i];
    if (phi->kind == EXPR_PHI && phi->uses)
      rewrite_expr(rewrite, phi)->next = rewrite_expr(rewrite, phi->next);
  }
  body_count_uses(rewrite->to);
  return rewrite->to;
}
