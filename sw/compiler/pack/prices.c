#include "compiler/pack/prices.h"
#include "arch/context.h"
#include "compiler/pack/state.h"
#include "compiler/select/patterns.h"
#include "compiler/tuning/tuning.h"
#include <math.h>

typedef enum { TO_PRICE, TO_KEEP, TO_COUNT } Purpose;

typedef struct {
  Packer *packer;
  Purpose purpose;
  Work work;
  double price;
} Walk;

double prices_of_access(const Packer *packer) {
  return packer->state->spares_lanes ? SCARCE_ACCESS_PRICE : ACCESS_PRICE;
}

static void visit(Walk *walk, Expr *expr);

// The draft's uses are not counted, so each value is taken to have one.
static Pattern likely_pattern(Expr *expr, Expr *skipped) {
  for (int i = 0; i < EXPR_INPUTS; i++)
    if (expr->in[i] && !expr->in[i]->uses) expr->in[i]->uses = 1;
  return pattern_of(expr, skipped);
}

// With NULL for an input that the operation does itself.
static Pattern inputs_of(Expr *expr) {
  Pattern pattern = {OP_NOP, expr->in[0], expr->in[1], expr->in[2], 0}, fused = {0};
  if (expr->opcode == EXPR_TAIL) fused = likely_pattern(expr->in[1], expr->in[0]);
  if (expr->opcode == EXPR_SELECT) fused = likely_pattern(expr->in[1], expr->in[2]);
  if (expr_has(expr, IS_ARITHMETIC) && expr->opcode != EXPR_SELECT)
    fused = likely_pattern(expr, NULL);
  if (expr_has(expr, IS_ACCESS) && pattern.a && pattern.a->opcode == EXPR_SHL &&
      expr_within(pattern.a->in[1], 0, 3) && !expr->access->is_packed)
    pattern.a = pattern.a->in[0];
  return fused.op ? fused : pattern;
}

static void visit_phi(Walk *walk, Expr *phi) {
  PackerState *state = walk->packer->state;
  if (walk->purpose == TO_KEEP)
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
    ARENA_PUSH(walk->packer->to->arena, state->open_phis, state->open_phi_count, phi);
  if (walk->purpose == TO_COUNT) visit(walk, phi->next);
  visit(walk, phi->in[0]);
}

static void visit(Walk *walk, Expr *expr) {
  if (!expr || expr_has(expr, IS_ROW_FLAG)) return;
  Notes *notes = packer_notes(walk->packer, expr);
  if (notes->visit == walk->packer->state->visit || (notes->is_kept && walk->purpose != TO_COUNT))
    return;
  notes->visit = walk->packer->state->visit;
  notes->is_kept |= walk->purpose == TO_KEEP;
  if (expr->opcode == EXPR_PHI) {
    visit_phi(walk, expr);
    return;
  }
  if (expr_is_invariant(expr)) {
    bool is_free = !expr->term->part_count && context_fits_imm(expr->term->constant);
    walk->price += is_free ? 0 : INVARIANT_PRICE;
    return;
  }
  bool is_access = expr_has(expr, IS_ACCESS);
  walk->work.operations += expr->opcode != EXPR_EXIT;
  walk->work.accesses += is_access;
  double price = is_access ? prices_of_access(walk->packer) : notes->is_mask ? TAIL_MASK_PRICE : 1;
  walk->price += notes->share > 0 ? notes->share * price : price;
  Pattern inputs = inputs_of(expr);
  visit(walk, inputs.a);
  visit(walk, inputs.b);
  visit(walk, inputs.c);
  if (expr->opcode == EXPR_SELECT) visit(walk, expr->in[0]);
}

static Walk walk_all(Packer *packer, Purpose purpose, Expr *const *values, unsigned count) {
  Walk walk = {.packer = packer, .purpose = purpose};
  packer->state->visit++;
  for (unsigned i = 0; i < count; i++) visit(&walk, values[i]);
  return walk;
}

double prices_of_all(Packer *packer, Expr *const *values, unsigned count) {
  return walk_all(packer, TO_PRICE, values, count).price;
}

double packer_cost(Packer *packer, Expr *value) {
  return value ? prices_of_all(packer, &value, 1) : INFINITY;
}

Expr *packer_cheaper(Packer *packer, Expr *one, Expr *other) {
  if (!one || !other || one == other) return one ? one : other;
  return packer_cost(packer, other) < packer_cost(packer, one) ? other : one;
}

void packer_keep(Packer *packer, Expr *value) { walk_all(packer, TO_KEEP, &value, 1); }

Work prices_count_work(Packer *packer) {
  const Nest *draft = packer->to;
  Walk walk = walk_all(packer, TO_COUNT, NULL, 0);
  EACH_STATEMENT(statement, draft) {
    if (statement->opcode != EXPR_LOAD) visit(&walk, statement);
  }
  for (unsigned i = 0; i < draft->result_count; i++) visit(&walk, draft->results[i].value);
  return walk.work;
}
