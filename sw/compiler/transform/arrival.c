#include "compiler/transform/arrival.h"

enum { RECURRENT_DELAY = 1000 };

Arrivals arrivals_find(const Nest *nest) {
  Arrivals found = {ARENA_NEW(nest->arena, unsigned, nest->expr_count),
                    ARENA_NEW(nest->arena, uint64_t, nest->expr_count),
                    ARENA_NEW(nest->arena, uint64_t, nest->expr_count),
                    ARENA_NEW(nest->arena, uint64_t, nest->expr_count)};
  unsigned phis = 0;
  for (unsigned id = 0; id < nest->expr_count; id++) {
    const Expr *expr = nest->exprs[id];
    if (expr->opcode == EXPR_PHI) {
      if (!expr->uses) continue;
      found.from_phis[id] = (uint64_t)1 << phis++ % 64;
      found.to_phis[expr->next->id] |= found.from_phis[id];
      if (expr->next->opcode == EXPR_PHI)
        found.to_older_phis[expr->next->next->id] |= found.from_phis[id];
      continue;
    }
    for (int i = 0; i < EXPR_INPUTS; i++) {
      if (!expr->in[i]) continue;
      unsigned input = expr->in[i]->id;
      if (found.steps[input] > found.steps[id]) found.steps[id] = found.steps[input];
      found.from_phis[id] |= found.from_phis[input];
    }
    found.steps[id] += opcode_latency(expr->opcode);
  }
  for (unsigned id = nest->expr_count; id--;) {
    const Expr *expr = nest->exprs[id];
    for (int i = 0; i < EXPR_INPUTS && expr->opcode != EXPR_PHI; i++) {
      if (!expr->in[i]) continue;
      found.to_phis[expr->in[i]->id] |= found.to_phis[id];
      found.to_older_phis[expr->in[i]->id] |= found.to_older_phis[id];
    }
  }
  return found;
}

unsigned arrivals_at(const Arrivals *arrivals, const Expr *input, const Expr *user) {
  unsigned steps = arrivals->steps[input->id];
  if (arrivals_recur(arrivals, input, user)) return steps + RECURRENT_DELAY;
  return steps + (arrivals_recur_later(arrivals, input, user) ? RECURRENT_DELAY / 2 : 0);
}
