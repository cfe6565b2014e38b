#include "compiler/analysis/strip_carries.h"

static void mark_live(bool *is_live, const Expr *expr) {
  if (!expr || is_live[expr->id]) return;
  is_live[expr->id] = true;
  for (int i = 0; i < EXPR_INPUTS; i++) mark_live(is_live, expr->in[i]);
  mark_live(is_live, expr->next);
}

Liveness liveness_find(const Nest *tree) {
  Liveness liveness = {tree, ARENA_NEW(tree->arena, bool, tree->expr_count)};
  EACH_STATEMENT(statement, tree) {
    if (statement->uses && statement->opcode != EXPR_HOISTED)
      mark_live(liveness.is_live, statement);
  }
  for (const Result *result = tree->results; result < tree->results + tree->result_count; result++)
    if (result_is_from_array(result)) mark_live(liveness.is_live, result->value);
  return liveness;
}

bool term_depends_on(Term term, Term atom) {
  if (term == atom || term->kind == TERM_LOAD) return term == atom;
  for (unsigned i = 0; i < term->in_count; i++)
    if (term_depends_on(term->in[i], atom)) return true;
  for (unsigned i = 0; term->kind == TERM_SUM && i < term->part_count; i++)
    if (term_depends_on(term->parts[i].factor, atom)) return true;
  return false;
}

static bool is_last_of(const Expr *value, const Expr *phi) {
  return value->opcode == EXPR_LAST && value->loop == phi->loop && value->in[0] == phi->next;
}

// By id: whether a value depends on the phi, in this trip or a later one.
static const bool *find_dependents(const Liveness *liveness, const Expr *phi) {
  bool *depends = ARENA_NEW(liveness->tree->arena, bool, liveness->tree->expr_count);
  depends[phi->id] = true;
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    EACH_EXPR(expr, liveness->tree) {
      if (!liveness->is_live[expr->id] || depends[expr->id]) continue;
      depends[expr->id] = expr->next && depends[expr->next->id];
      for (int i = 0; i < EXPR_INPUTS; i++)
        depends[expr->id] |= expr->in[i] && depends[expr->in[i]->id];
      has_grown |= depends[expr->id];
    }
  }
  return depends;
}

// Whether the value is still the phi with other things combined into it, if its inputs are.
static bool extends_reduction(const Expr *expr, const bool *depends, Opcode *opcode) {
  switch (expr->opcode) {
  case EXPR_LAST: return true;
  case EXPR_PHI: return !expr->is_rough && depends[expr->in[0]->id] && depends[expr->next->id];
  case EXPR_SELECT:
    return !depends[expr->in[0]->id] && depends[expr->in[1]->id] && depends[expr->in[2]->id];
  case EXPR_SUB:
  case EXPR_ADD:
  case EXPR_AND:
  case EXPR_OR:
  case EXPR_XOR:
  case EXPR_MIN:
  case EXPR_MAX:
  case EXPR_MINU:
  case EXPR_MAXU: {
    Opcode own = expr->opcode == EXPR_SUB ? EXPR_ADD : expr->opcode;
    if (*opcode == EXPR_PHI) *opcode = own;
    return *opcode == own && depends[expr->in[0]->id] != depends[expr->in[1]->id] &&
           (expr->opcode != EXPR_SUB || depends[expr->in[0]->id]);
  }
  default: return false;
  }
}

static bool is_reduction(const Liveness *liveness, const Expr *phi, Opcode *opcode) {
  const Nest *tree = liveness->tree;
  const bool *depends = find_dependents(liveness, phi);
  *opcode = EXPR_PHI;
  EACH_EXPR(expr, tree) {
    if (depends[expr->id] && expr != phi && !extends_reduction(expr, depends, opcode)) return false;
  }
  for (const Result *result = tree->results; result < tree->results + tree->result_count; result++)
    if (depends[result->value->id] && !is_last_of(result->value, phi)) return false;
  return depends[phi->next->id] && *opcode != EXPR_PHI;
}

static bool only_starts(const Liveness *liveness, const Expr *first, const Expr *phi) {
  EACH_EXPR(user, liveness->tree) {
    if (!liveness->is_live[user->id]) continue;
    if (user->next == first) return false;
    for (int i = 0; i < EXPR_INPUTS; i++)
      if (user->in[i] == first && user != phi) return false;
  }
  return range_within(phi->next->range, first->range.low, first->range.high);
}

static bool can_be_handed_on(const Liveness *liveness, const Expr *phi) {
  const Nest *tree = liveness->tree;
  const Expr *first = phi->in[0];
  if (first->term->kind != TERM_SYMBOL && first->term->kind != TERM_LOAD) return false;
  EACH_EXPR(other, tree) {
    if (liveness->is_live[other->id] && other != first && other->term &&
        term_depends_on(other->term, first->term))
      return false;
  }
  for (const Loop *loop = tree->loops + 1; loop < tree->loops + tree->loop_count; loop++)
    if (loop->begin && term_depends_on(loop->trips, first->term)) return false;
  return only_starts(liveness, first, phi);
}

static bool is_plain_word(const Expr *access) {
  return !access->loop && !access->in[AT_GUARD] && !access->in[AT_INDEX] &&
         access->access->bytes == 4;
}

// A variable that was promoted to a register returns to memory after each strip.
static const Expr *store_that_carries(const Liveness *liveness, const Expr *phi) {
  const Expr *load = phi->in[0];
  if (load->opcode != EXPR_LOAD || !is_plain_word(load) || !only_starts(liveness, load, phi))
    return NULL;
  EACH_STATEMENT(store, liveness->tree) {
    if (store->opcode == EXPR_STORE && is_plain_word(store) && store->term == load->term &&
        is_last_of(store->in[AT_VALUE], phi))
      return store;
  }
  return NULL;
}

static bool carry_in_result(const Liveness *liveness, const Expr *phi, StripCarry *carries) {
  const Nest *tree = liveness->tree;
  if (!expr_is_invariant(phi->in[0])) return false;
  StripCarry carry = {CARRY_REDUCED, phi->in[0]->term, EXPR_PHI};
  if (can_be_handed_on(liveness, phi))
    carry.kind = CARRY_HANDED_ON;
  else if (!is_reduction(liveness, phi, &carry.opcode))
    return false;
  bool is_delivered = false;
  for (const Result *result = tree->results; result < tree->results + tree->result_count;
       result++) {
    if (!result_is_from_array(result)) continue;
    if (is_last_of(result->value, phi)) {
      if (carries->kind != CARRY_LAST) return false; // two phis end in one value
      *carries = carry;
      is_delivered = true;
    }
    carries++;
  }
  return is_delivered;
}

const StripCarry *strip_carries_find(const Liveness *liveness) {
  const Nest *tree = liveness->tree;
  StripCarry *carries = ARENA_NEW(tree->arena, StripCarry, tree->result_count + 1);
  unsigned outer = nest_outermost(tree);
  int accesses_round_loop = 0;
  EACH_EXPR(expr, tree) {
    if (!liveness->is_live[expr->id]) continue;
    accesses_round_loop += expr_has(expr, IS_ACCESS) && !expr->loop;
    if (expr->opcode != EXPR_PHI || expr->loop != outer) continue;
    if (expr->is_rough) return NULL;
    if (store_that_carries(liveness, expr))
      accesses_round_loop -= 2;
    else if (!carry_in_result(liveness, expr, carries))
      return NULL;
  }
  return accesses_round_loop ? NULL : carries;
}

Term strip_carries_combine(const StripCarry *carry, Term first, Term so_far, Term of_strip) {
  if (carry->kind != CARRY_REDUCED) return of_strip;
  // The other operations do not mind `first` coming in again.
  if (carry->opcode == EXPR_ADD) of_strip = term_sub(of_strip, first);
  if (carry->opcode == EXPR_XOR) of_strip = term_apply(EXPR_XOR, of_strip, first);
  return term_apply(carry->opcode, so_far, of_strip);
}
