#include "compiler/transform/thread_sums.h"
#include "compiler/ir/build.h"
#include "compiler/ir/rewrite.h"

typedef struct {
  Expr *phi;
  bool is_start, is_end; // of its chain
} Link;

static bool accumulates(const Expr *expr) {
  switch (expr->opcode) {
  case EXPR_DOT4:
  case EXPR_DOT4U:
  case EXPR_DOT4SU:
  case EXPR_DOT2:
  case EXPR_DOT2U:
  case EXPR_DOT2SU:
  case EXPR_SAD4: return true;
  default: return false;
  }
}

static bool is_own_product(const Expr *expr) { return expr->opcode == EXPR_MUL && expr->uses == 1; }

// The sum to which `sum` adds a product, or NULL. `*uses` is how often it names that.
static Expr *link_before(const Expr *sum, unsigned *uses) {
  *uses = 1;
  if (accumulates(sum)) return sum->in[0];
  if (sum->opcode == EXPR_ADD && is_own_product(sum->in[1])) return sum->in[0];
  if (sum->opcode == EXPR_ADD && is_own_product(sum->in[0])) return sum->in[1];
  if (sum->opcode != EXPR_TAIL || sum->in[1]->uses != 1) return NULL;
  const Expr *done = sum->in[1];
  *uses = 2;
  bool adds = done->opcode == EXPR_ADD && (done->in[0] == sum->in[0] || done->in[1] == sum->in[0]);
  return adds && is_own_product(done->in[done->in[0] == sum->in[0]]) ? sum->in[0] : NULL;
}

// The operation that begins the chain, and adds to nothing; or NULL.
static Expr *start_of(Expr *sum, unsigned steps) {
  for (unsigned uses = 1; sum && sum->uses == uses; sum = link_before(sum, &uses)) {
    unsigned latency = opcode_latency(accumulates(sum) ? sum->opcode : EXPR_MUL);
    if (latency > steps) return NULL;
    steps -= latency;
    if (sum->opcode == EXPR_MUL || (accumulates(sum) && expr_is(sum->in[0], 0))) return sum;
  }
  return NULL;
}

static Expr *change(Rewrite *rewrite, Expr *expr) {
  const Link *link = (const Link *)rewrite->pass + expr->id;
  if (link->is_end) return rewrite_expr(rewrite, expr->in[expr->in[0] == link->phi]);
  if (!link->is_start) return NULL;
  Expr *phi = rewrite_expr(rewrite, link->phi);
  if (expr->opcode == EXPR_MUL)
    return build(rewrite->to, EXPR_ADD, phi, rewrite_copy(rewrite, expr));
  Expr copy = rewrite_inputs(rewrite, expr);
  copy.in[0] = phi;
  return build_again(rewrite->to, copy);
}

Nest *thread_sums(const Nest *kernel, unsigned steps) {
  Link *links = ARENA_NEW(kernel->arena, Link, kernel->expr_count);
  bool has_any = false;
  EACH_EXPR(phi, kernel) {
    if (phi->opcode != EXPR_PHI || phi->uses != 1) continue;
    const Expr *next = phi->next;
    if (next->opcode != EXPR_ADD || (next->in[0] != phi && next->in[1] != phi)) continue;
    Expr *chain = next->in[next->in[0] == phi], *start = start_of(chain, steps);
    if (!start || (start == chain && start->opcode == EXPR_MUL)) continue;
    links[next->id] = (Link){phi, .is_end = true};
    links[start->id] = (Link){phi, .is_start = true};
    has_any = true;
  }
  return has_any ? rewrite_nest(kernel, change, links) : NULL;
}
