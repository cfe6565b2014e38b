#include "compiler/pack/order.h"
#include "compiler/ir/rewrite.h"
#include "compiler/pack/state.h"
#include "compiler/select/orders.h"

static bool must_precede(const Nest *kernel, const Expr *first, const Expr *second) {
  return first != second && first->uses && expr_has(first, IS_ACCESS) &&
         !orders_distance(kernel, first, second);
}

static void inherit(const Packer *packer, Facts *heir, const Expr *from) {
  const Facts *facts = packer_facts(packer, from);
  bool is_access = expr_has(from, IS_ACCESS);
  unsigned words = packer->from->statement_count / 64 + 1;
  if (!facts->ancestors && !is_access) return;
  if (!heir->ancestors) heir->ancestors = ARENA_NEW(packer->from->arena, uint64_t, words);
  for (unsigned i = 0; facts->ancestors && i < words; i++)
    heir->ancestors[i] |= facts->ancestors[i];
  if (is_access) heir->ancestors[facts->statement / 64] |= 1ULL << facts->statement % 64;
}

void order_find_ancestors(Packer *packer) {
  const Nest *kernel = packer->from;
  unsigned statements = 0;
  EACH_EXPR(expr, kernel) {
    Facts *facts = packer_facts(packer, expr);
    if (expr_has(expr, IS_STATEMENT)) facts->statement = statements++;
    if (!expr->uses) continue;
    for (int i = 0; i < EXPR_INPUTS; i++)
      if (expr->in[i]) inherit(packer, facts, expr->in[i]);
    if (!expr_has(expr, IS_ACCESS)) continue;
    EACH_EXPR_IN(earlier, kernel->statements, facts->statement) {
      if (must_precede(kernel, earlier, expr)) inherit(packer, facts, earlier);
    }
  }
}

bool order_is_free(const Packer *packer, const Expr *one, const Expr *other) {
  if (one->id > other->id) return order_is_free(packer, other, one);
  const uint64_t *ancestors = packer_facts(packer, other)->ancestors;
  unsigned first = packer_facts(packer, one)->statement;
  return !ancestors || !(ancestors[first / 64] >> first % 64 & 1);
}

typedef struct {
  Expr **accesses; // in use
  unsigned access_count;
  bool *is_begun; // by id
  bool has_cycle;
} Sorter;

// A depth-first topological sort.
static Expr *after_predecessors(Rewrite *rewrite, Expr *expr) {
  Sorter *sorter = rewrite->pass;
  if (!expr_has(expr, IS_ACCESS)) return NULL;
  sorter->has_cycle |= sorter->is_begun[expr->id];
  if (sorter->has_cycle) return rewrite_nothing(rewrite);
  sorter->is_begun[expr->id] = true;
  EACH_EXPR_IN(other, sorter->accesses, sorter->access_count) {
    if (!rewrite->copies[other->id] && must_precede(rewrite->from, other, expr))
      rewrite_expr(rewrite, other);
  }
  return NULL;
}

Nest *order_settle(Nest *draft) {
  nest_count_uses(draft);
  Sorter sorter = {ARENA_NEW(draft->arena, Expr *, draft->statement_count),
                   .is_begun = ARENA_NEW(draft->arena, bool, draft->expr_count)};
  EACH_STATEMENT(access, draft) {
    if (access->uses && expr_has(access, IS_ACCESS))
      sorter.accesses[sorter.access_count++] = access;
  }
  Nest *kernel = rewrite_nest(draft, after_predecessors, &sorter);
  return sorter.has_cycle ? NULL : kernel;
}
