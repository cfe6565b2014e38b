#include "compiler/transform/reassociate.h"
#include "compiler/ir/build.h"
#include "compiler/ir/rewrite.h"
#include "compiler/transform/arrival.h"
#include "compiler/tuning/tuning.h"

typedef struct {
  Expr *value; // in the new kernel
  unsigned arrival;
  bool is_negative;
  bool fuses; // a product or shift that the operation which takes it does as well
} Operand;

typedef struct {
  Rewrite *rewrite;
  const Expr *root;
  Opcode opcode;
  Operand *operands;
  unsigned count;
} Chain;

static Opcode chain_opcode(const Expr *expr) {
  return expr->opcode == EXPR_SUB ? EXPR_ADD : expr->opcode;
}

static bool fuses_into(Opcode opcode, const Expr *expr) {
  int32_t amount;
  if (opcode == EXPR_FSUM)
    return (expr_negated_float(expr) ? expr->in[0] : expr)->opcode == EXPR_FMUL_FUSABLE;
  if (expr->opcode == EXPR_MUL) return opcode == EXPR_ADD && expr->uses == 1;
  return opcode_fused_with_shift(opcode, expr->opcode) && expr_is_constant(expr->in[1], &amount);
}

static bool is_recurrent(const Chain *chain, const Expr *expr) {
  return arrivals_recur(chain->rewrite->pass, expr, chain->root) ||
         arrivals_recur_later(chain->rewrite->pass, expr, chain->root);
}

// A product that is added fuses, and one that is subtracted does not. The sign moves to a factor
// where that costs nothing, or at least nothing on the recurrence. Returns NULL if there is none.
static Expr *negated_product(const Chain *chain, const Expr *product) {
  Nest *nest = chain->rewrite->to;
  for (int i = 1; i >= 0 && product->opcode == EXPR_MUL && product->uses == 1; i--) {
    Expr *factor = rewrite_expr(chain->rewrite, product->in[i]);
    if (!expr_is_invariant(factor) &&
        (!is_recurrent(chain, product) || is_recurrent(chain, product->in[i])))
      continue;
    return build(nest, EXPR_MUL, rewrite_expr(chain->rewrite, product->in[1 - i]),
                 build(nest, EXPR_SUB, build_constant(nest, 0), factor));
  }
  return NULL;
}

// The halves of a shift across two words share no bit, so each can be a fused operand of its own.
static bool is_link(const Chain *chain, const Expr *expr) {
  return chain_opcode(expr) == chain->opcode ||
         (chain->opcode == EXPR_XOR && expr->opcode == EXPR_OR &&
          fuses_into(EXPR_XOR, expr->in[0]) && fuses_into(EXPR_XOR, expr->in[1]) &&
          !(expr_possible_bits(expr->in[0]) & expr_possible_bits(expr->in[1])));
}

static void gather(Chain *chain, Expr *expr, bool is_negative) {
  if (is_link(chain, expr) && (expr == chain->root || expr->uses == 1)) {
    gather(chain, expr->in[0], is_negative);
    gather(chain, expr->in[1], is_negative != (expr->opcode == EXPR_SUB));
    return;
  }
  Operand operand = {rewrite_expr(chain->rewrite, expr),
                     arrivals_at(chain->rewrite->pass, expr, chain->root), is_negative,
                     fuses_into(chain->opcode, expr) && !is_recurrent(chain, expr)};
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
  Nest *nest = chain->rewrite->to;
  if (left.is_negative && !right.is_negative) return combine(chain, right, left);
  nest->loc = chain->root->loc;
  Opcode opcode = left.is_negative == right.is_negative ? chain->opcode : EXPR_SUB;
  Expr *value = build(nest, opcode, left.value, right.value);
  unsigned arrival = left.arrival > right.arrival ? left.arrival : right.arrival;
  if (value->opcode != EXPR_AFFINE)
    arrival += opcode_has(opcode, IS_FLOAT) ? opcode_latency(opcode) : 1;
  return (Operand){value, arrival, left.is_negative, false};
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
    for (unsigned links = 1; links < MAX_FUSED_CHAIN && take_first(chain, true, &next); links++) {
      head = combine(chain, head, next);
      head.arrival += next.value->opcode == EXPR_MUL;
    }
    chains[count++] = head;
  }
  for (unsigned i = 0; i < count; i++) chain->operands[chain->count++] = chains[i];
}

static Expr *change(Rewrite *rewrite, Expr *expr) {
  if (!opcode_has(chain_opcode(expr), IS_ASSOCIATIVE)) return NULL;
  Chain chain = {rewrite, expr, chain_opcode(expr), NULL, 0};
  gather(&chain, expr, false);
  chain_fusing_operands(&chain);
  Operand first = {0}, second;
  while (take_first(&chain, -1, &first) && take_first(&chain, -1, &second))
    chain.operands[chain.count++] = combine(&chain, first, second);
  Nest *nest = rewrite->to;
  return first.is_negative ? build(nest, EXPR_SUB, build_constant(nest, 0), first.value)
                           : first.value;
}

Nest *reassociate(const Nest *nest) {
  Arrivals arrivals = arrivals_find(nest);
  return rewrite_nest(nest, change, &arrivals);
}
