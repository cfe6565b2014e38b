// An affine comparison whose sides do not wrap is at its worst in a corner of the iteration space,
// as in Banerjee's inequalities.
#include "compiler/analysis/variation.h"
#include "compiler/analysis/streams.h"

enum { SWEEP_BITS = 28, MAX_SWEEPS = 6 }; // so that a side moves by less than 2^31 in all
enum { MAX_CASES = 3, MAX_INDEX = 1 << 24 };

void variation_add_loop(Variation *variation, unsigned loop) {
  unsigned most = variation->tree->loops[loop].max_trips;
  variation->counters[loop] =
      term_symbol(variation->tree->terms,
                  (Symbol){.range = {0, (most ? most : INT32_MAX) - 1}, .is_counter = true});
}

Term variation_of_value(Variation *variation, Expr *value) {
  for (unsigned i = 0; i < variation->value_count; i++)
    if (variation->values[i].value == value) return variation->values[i].symbol;
  Term symbol = term_symbol(variation->tree->terms, (Symbol){.range = value->range});
  ARENA_PUSH(variation->tree->arena, variation->values, variation->value_count, {symbol, value});
  return symbol;
}

Term variation_of_term(const Variation *variation, Term in_tree) {
  for (unsigned loop = 0; loop < variation->tree->loop_count; loop++)
    if (variation->counters[loop]) in_tree = term_in_trip(in_tree, loop, variation->counters[loop]);
  return in_tree;
}

static bool is_hoisted(const Nest *tree, Term load) {
  EACH_STATEMENT(hoisted, tree) {
    if (hoisted->opcode == EXPR_HOISTED && hoisted->term == load->in[0] &&
        hoisted->access->bytes == load->number)
      return true;
  }
  return false;
}

static bool is_varying_symbol(const Variation *variation, Term symbol) {
  for (unsigned loop = 0; loop < variation->tree->loop_count; loop++)
    if (variation->counters[loop] == symbol) return true;
  for (unsigned i = 0; i < variation->value_count; i++)
    if (variation->values[i].symbol == symbol) return true;
  return false;
}

bool variation_is_fixed(const Variation *variation, Term term) {
  if (term->kind == TERM_SYMBOL) return !is_varying_symbol(variation, term);
  if (term->kind == TERM_LOAD) return is_hoisted(variation->tree, term);
  for (unsigned i = 0; i < term->in_count; i++)
    if (!variation_is_fixed(variation, term->in[i])) return false;
  for (unsigned i = 0; term->kind == TERM_SUM && i < term->part_count; i++)
    if (!variation_is_fixed(variation, term->parts[i].factor)) return false;
  return true;
}

bool variation_progresses(const Variation *variation, Term term, Progression *progression) {
  Term zero = term_constant(term->pool, 0);
  for (unsigned loop = 0; loop < variation->tree->loop_count; loop++) {
    Term counter = variation->counters[loop], *stride = &progression->strides[loop];
    *stride = zero;
    if (!counter) continue;
    Term rest = term_replace(term, counter, zero);
    *stride = term_sub(term_replace(term, counter, term_offset(zero, 1)), rest);
    if (!variation_is_fixed(variation, *stride) ||
        term_add(rest, term_mul(*stride, counter)) != term)
      return false;
    term = rest;
  }
  progression->first = term;
  return variation_is_fixed(variation, term);
}

static Term both(Term left, Term right) {
  return left && right ? term_apply(EXPR_AND, left, right) : NULL;
}

static Term steps_of(const Variation *variation, unsigned loop) {
  return term_offset(variation->tree->loops[loop].trips, -1);
}

static Term extreme_of(const Variation *variation, const Progression *side, Opcode extreme) {
  Term value = side->first;
  for (unsigned loop = 0; loop < variation->tree->loop_count; loop++)
    if (variation->counters[loop])
      value = term_add(
          value, term_mul(term_with(extreme, side->strides[loop], 0), steps_of(variation, loop)));
  return value;
}

static Term sweeps_little(Term stride, Term steps) {
  Term size = term_sub(term_with(EXPR_MAX, stride, 0), term_with(EXPR_MIN, stride, 0));
  if (!size->part_count) return term_with(EXPR_LTU, steps, (1U << SWEEP_BITS) / size->constant);
  Term high = term_with(EXPR_SHR, term_mul(size, steps), SWEEP_BITS);
  return term_with(EXPR_EQ, term_apply(EXPR_OR, high, term_apply(EXPR_MULHU, size, steps)), 0);
}

static Term never_wraps(const Variation *variation, const Progression *side, Opcode at_least) {
  Term holds = term_constant(side->first->pool, 1);
  unsigned sweeps = 0;
  for (unsigned loop = 0; loop < variation->tree->loop_count; loop++) {
    if (term_is(side->strides[loop], 0)) continue;
    holds = both(holds, sweeps_little(side->strides[loop], steps_of(variation, loop)));
    sweeps++;
  }
  if (sweeps > MAX_SWEEPS) return NULL;
  return both(holds, term_apply(at_least, extreme_of(variation, side, EXPR_MAX),
                                extreme_of(variation, side, EXPR_MIN)));
}

// The value of `side` where `high` - `low` is least.
static Term at_worst(const Variation *variation, const Progression *side, const Progression *high,
                     const Progression *low) {
  Term value = side->first;
  for (unsigned loop = 0; loop < variation->tree->loop_count; loop++) {
    Term gain = term_sub(high->strides[loop], low->strides[loop]), stride = side->strides[loop];
    if (term_is(stride, 0)) continue;
    Term counted = stride == gain ? term_with(EXPR_MIN, stride, 0)
                                  : term_mul(stride, term_with(EXPR_LT, gain, 0));
    value = term_add(value, term_mul(counted, steps_of(variation, loop)));
  }
  return value;
}

static Term always_ordered(const Variation *variation, Opcode opcode, Term left, Term right) {
  Progression one, other;
  if (!variation_progresses(variation, left, &one) ||
      !variation_progresses(variation, right, &other))
    return NULL;
  Opcode at_least = opcode == EXPR_LT || opcode == EXPR_GE ? EXPR_GE : EXPR_GEU;
  const Progression *high = opcode == at_least ? &one : &other,
                    *low = opcode == at_least ? &other : &one;
  return both(
      both(never_wraps(variation, &one, at_least), never_wraps(variation, &other, at_least)),
      term_apply(opcode, at_worst(variation, &one, high, low),
                 at_worst(variation, &other, high, low)));
}

static Term always_zero(const Variation *variation, Term difference) {
  Progression progression;
  if (!variation_progresses(variation, difference, &progression)) return NULL;
  Term holds = term_with(EXPR_EQ, progression.first, 0);
  for (unsigned loop = 0; loop < variation->tree->loop_count; loop++)
    holds = both(holds, term_with(EXPR_EQ, progression.strides[loop], 0));
  return holds;
}

// A part that varies, and is always one of its last two inputs; or NULL.
static Term choice_in(const Variation *variation, Term term) {
  if (variation_is_fixed(variation, term)) return NULL;
  if (term_is_operation(term, EXPR_MIN) || term_is_operation(term, EXPR_MAX) ||
      term_is_operation(term, EXPR_MINU) || term_is_operation(term, EXPR_MAXU) ||
      term_is_operation(term, EXPR_SELECT))
    return term;
  Term choice = NULL;
  for (unsigned i = 0; !choice && i < term->in_count; i++)
    choice = choice_in(variation, term->in[i]);
  for (unsigned i = 0; !choice && term->kind == TERM_SUM && i < term->part_count; i++)
    choice = choice_in(variation, term->parts[i].factor);
  return choice;
}

static Term always(const Variation *variation, Term condition, unsigned cases) {
  if (variation_is_fixed(variation, condition)) return condition;
  if (condition->kind != TERM_OPERATION || condition->in_count != 2) return NULL;
  Opcode opcode = condition->opcode;
  Term left = condition->in[0], right = condition->in[1];
  if (opcode == EXPR_AND || opcode == EXPR_OR) {
    if (!range_within(left->range, 0, 1) || !range_within(right->range, 0, 1)) return NULL;
    left = always(variation, left, cases);
    right = always(variation, right, cases);
    if (opcode == EXPR_AND) return both(left, right);
    return left && right ? term_apply(EXPR_OR, left, right) : left ? left : right;
  }
  if (!opcode_has(opcode, IS_COMPARISON)) return NULL;
  Term choice = choice_in(variation, condition);
  if (choice) {
    const Term *inputs = choice->in + choice->in_count - 2;
    return cases ? both(always(variation, term_replace(condition, choice, inputs[0]), cases - 1),
                        always(variation, term_replace(condition, choice, inputs[1]), cases - 1))
                 : NULL;
  }
  if (opcode == EXPR_EQ) return always_zero(variation, term_sub(left, right));
  if (opcode == EXPR_NE)
    return always_ordered(variation, EXPR_LTU, term_constant(left->pool, 0), term_sub(left, right));
  return always_ordered(variation, opcode, left, right);
}

Term variation_always(const Variation *variation, Term condition) {
  return always(variation, condition, MAX_CASES);
}

bool variation_may_overwrite(const Variation *variation, const Expr *statement,
                             const Access *load) {
  if (statement->opcode != EXPR_STORE || statement->access->is_window) return false;
  Alias alias = nest_alias(variation->tree, statement->access, load);
  return alias != ALIAS_NEVER && alias != ALIAS_BY_TYPE;
}

Term variation_never_reaches(const Variation *variation, const Expr *store, Extent loaded) {
  Range index = access_index_range(store);
  Term address = variation_of_term(variation, store->term);
  if (!term_is_invariant(address) || !range_within(index, -MAX_INDEX, MAX_INDEX)) return NULL;
  Extent stored = {
      term_offset(address, index.low),
      term_constant(address->pool, (uint32_t)(index.high - index.low) + store->access->bytes)};
  return variation_always(variation, condition_apart(stored, loaded));
}

// Hoisted fields that adjoin get one extent, and so share one guard.
static Extent with_neighbours(const Nest *tree, const Expr *hoisted) {
  Term start = hoisted->term, end = term_offset(start, hoisted->access->bytes);
  for (Term known = NULL; known != term_sub(end, start);) {
    known = term_sub(end, start);
    EACH_STATEMENT(other, tree) {
      if (other->opcode != EXPR_HOISTED) continue;
      if (other->term == end) end = term_offset(end, other->access->bytes);
      if (term_offset(other->term, other->access->bytes) == start) start = other->term;
    }
  }
  return (Extent){start, term_sub(end, start)};
}

bool variation_guard_hoisted(Nest *tree) {
  Variation variation = {.tree = tree};
  for (unsigned loop = 1; loop < tree->loop_count; loop++)
    if (tree->loops[loop].begin && tree->loops[loop].trips) variation_add_loop(&variation, loop);
  EACH_STATEMENT(hoisted, tree) {
    if (hoisted->opcode != EXPR_HOISTED) continue;
    EACH_STATEMENT(store, tree) {
      if (!variation_may_overwrite(&variation, store, hoisted->access)) continue;
      Term holds = variation_never_reaches(&variation, store, with_neighbours(tree, hoisted));
      if (!holds || !nest_add_guard(tree, GUARD_DEPENDENCE, holds)) return false;
    }
  }
  return true;
}
