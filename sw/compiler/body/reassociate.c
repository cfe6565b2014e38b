#include "compiler/body/reassociate.h"
#include "compiler/body/build.h"

enum { RECURRENT_DELAY = 1000, LONGEST_CHAIN = 4 };

typedef struct {
  unsigned *arrival;
  uint64_t *from_phis, *to_phis; // a bit for each phi that it needs, and whose next value needs it
} Timing;

typedef struct {
  Expr *value; // in the new body
  unsigned arrival;
  bool is_negative;
  bool fuses; // a product or shift that the operation which takes it does as well
} Operand;

typedef struct {
  Rewrite *rewrite;
  const Expr *root;
  ExprKind kind;
  Operand *operands;
  unsigned count;
} Chain;

unsigned expr_latency(const Expr *expr) {
  switch (expr->kind) {
  case EXPR_LINEAR:
  case EXPR_PHI: return 0;
  case EXPR_LOAD: return 4;
  case EXPR_MUL:
  case EXPR_MULH:
  case EXPR_MULHU: return 2;
  default: return 1;
  }
}

static Timing find_timing(const Body *body) {
  Timing timing = {ARENA_NEW(body->arena, unsigned, body->expr_count),
                   ARENA_NEW(body->arena, uint64_t, body->expr_count),
                   ARENA_NEW(body->arena, uint64_t, body->expr_count)};
  unsigned phis = 0;
  for (unsigned id = 0; id < body->expr_count; id++) {
    const Expr *expr = body->exprs[id];
    if (expr->kind == EXPR_PHI) {
      if (!expr->uses) continue;
      timing.from_phis[id] = (uint64_t)1 << phis++ % 64;
      timing.to_phis[expr->next->id] |= timing.from_phis[id];
      continue;
    }
    for (int i = 0; i < EXPR_INPUTS; i++) {
      if (!expr->in[i]) continue;
      unsigned input = expr->in[i]->id;
      if (timing.arrival[input] > timing.arrival[id]) timing.arrival[id] = timing.arrival[input];
      timing.from_phis[id] |= timing.from_phis[input];
    }
    timing.arrival[id] += expr_latency(expr);
  }
  for (unsigned id = body->expr_count; id--;)
    for (int i = 0; i < EXPR_INPUTS && body->exprs[id]->kind != EXPR_PHI; i++)
      if (body->exprs[id]->in[i]) timing.to_phis[body->exprs[id]->in[i]->id] |= timing.to_phis[id];
  return timing;
}

static ExprKind chain_kind(const Expr *expr) {
  return expr->kind == EXPR_SUB ? EXPR_ADD : expr->kind;
}

static bool fuses_into(ExprKind kind, const Expr *expr) {
  int32_t amount;
  if (expr->kind == EXPR_MUL) return kind == EXPR_ADD && expr->uses == 1;
  return kind != EXPR_MUL && kind <= EXPR_XOR &&
         (expr->kind == EXPR_SHL || expr->kind == EXPR_SHR) &&
         expr_is_constant(expr->in[1], &amount);
}

static bool is_recurrent(const Chain *chain, const Expr *expr) {
  const Timing *timing = chain->rewrite->pass;
  return timing->from_phis[expr->id] & timing->to_phis[chain->root->id];
}

// A product that is added fuses, and one that is subtracted does not. The sign moves to a factor
// where that costs nothing, or at least nothing on the recurrence. Returns NULL if there is none.
static Expr *negated_product(const Chain *chain, const Expr *product) {
  Body *body = chain->rewrite->to;
  for (int i = 1; i >= 0 && product->kind == EXPR_MUL && product->uses == 1; i--) {
    Expr *factor = rewrite_expr(chain->rewrite, product->in[i]);
    if (!expr_is_invariant(factor) &&
        (!is_recurrent(chain, product) || is_recurrent(chain, product->in[i])))
      continue;
    return build(body, EXPR_MUL, rewrite_expr(chain->rewrite, product->in[1 - i]),
                 build(body, EXPR_SUB, build_constant(body, 0), factor));
  }
  return NULL;
}

static void gather(Chain *chain, Expr *expr, bool is_negative) {
  if (chain_kind(expr) == chain->kind && (expr == chain->root || expr->uses == 1)) {
    gather(chain, expr->in[0], is_negative);
    gather(chain, expr->in[1], is_negative != (expr->kind == EXPR_SUB));
    return;
  }
  const Timing *timing = chain->rewrite->pass;
  Operand operand = {rewrite_expr(chain->rewrite, expr), timing->arrival[expr->id], is_negative,
                     fuses_into(chain->kind, expr)};
  if (is_recurrent(chain, expr)) {
    operand.arrival += RECURRENT_DELAY;
    operand.fuses = false;
  }
  Expr *negated = is_negative ? negated_product(chain, expr) : NULL;
  if (negated) {
    operand.value = negated;
    operand.is_negative = false;
  }
  ARENA_PUSH(chain->rewrite->to->arena, chain->operands, chain->count, operand);
}

// Removes and returns the operand that arrives first among those that `fuses` allows.
static bool take_first(Chain *chain, int fuses, Operand *taken) {
  unsigned best = chain->count;
  for (unsigned i = 0; i < chain->count; i++)
    if ((fuses < 0 || chain->operands[i].fuses == fuses) &&
        (best == chain->count || chain->operands[i].arrival < chain->operands[best].arrival))
      best = i;
  if (best == chain->count) return false;
  *taken = chain->operands[best];
  for (chain->count--; best < chain->count; best++)
    chain->operands[best] = chain->operands[best + 1];
  return true;
}

static Operand combine(Chain *chain, Operand left, Operand right) {
  Body *body = chain->rewrite->to;
  if (left.is_negative && !right.is_negative) return combine(chain, right, left);
  body->loc = chain->root->loc;
  ExprKind kind = left.is_negative == right.is_negative ? chain->kind : EXPR_SUB;
  Expr *value = build(body, kind, left.value, right.value);
  unsigned arrival = left.arrival > right.arrival ? left.arrival : right.arrival;
  return (Operand){value, arrival + (value->kind != EXPR_LINEAR), left.is_negative, false};
}

// A product costs no operation of its own when it is added to something, so each gets a partner.
static void chain_fusing_operands(Chain *chain) {
  Operand *chains = ARENA_NEW(chain->rewrite->to->arena, Operand, chain->count), next, head;
  unsigned count = 0;
  while (take_first(chain, true, &next)) {
    bool has_partner = take_first(chain, false, &head);
    if (has_partner && head.arrival > next.arrival + 2) {
      chain->operands[chain->count++] = head;
      has_partner = false;
    }
    head = has_partner ? combine(chain, head, next) : next;
    for (unsigned links = 1; links < LONGEST_CHAIN && take_first(chain, true, &next); links++) {
      head = combine(chain, head, next);
      head.arrival += next.value->kind == EXPR_MUL;
    }
    chains[count++] = head;
  }
  for (unsigned i = 0; i < count; i++) chain->operands[chain->count++] = chains[i];
}

static Expr *change(Rewrite *rewrite, Expr *expr) {
  if (!expr_is_associative(chain_kind(expr))) return NULL;
  Chain chain = {rewrite, expr, chain_kind(expr), NULL, 0};
  gather(&chain, expr, false);
  chain_fusing_operands(&chain);
  Operand first = {0}, second;
  while (take_first(&chain, -1, &first) && take_first(&chain, -1, &second))
    chain.operands[chain.count++] = combine(&chain, first, second);
  return first.value;
}

Body *reassociate(const Body *body) {
  Timing timing = find_timing(body);
  Rewrite rewrite = rewrite_begin(body, body_create_like(body), change, &timing);
  return rewrite_all(&rewrite);
}
