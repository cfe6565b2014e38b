#include "compiler/transform/unswitch.h"
#include "compiler/ir/build.h"
#include "compiler/ir/rewrite.h"
#include "compiler/tuning/tuning.h"

static bool is_condition(Term term) { return range_within(term->range, 0, 1); }

static bool joins_conditions(Term term, Opcode opcode) {
  return term_is_operation(term, opcode) && is_condition(term->in[0]) && is_condition(term->in[1]);
}

// A load's address stays as it is, since it names a `hoisted` statement.
static Term substitute(Term term, Term fact) {
  if (term == fact || (is_condition(term) && term->part_count && term_not(term) == fact))
    return term_constant(term->pool, term == fact);
  if (term->kind == TERM_SUM) {
    Term sum = term;
    for (const TermPart *part = term->parts; part < term->parts + term->part_count; part++) {
      Term factor = substitute(part->factor, fact);
      if (factor != part->factor)
        sum = term_add(sum, term_scale(term_sub(factor, part->factor), part->coefficient));
    }
    return sum;
  }
  if (term->kind != TERM_OPERATION && term->kind != TERM_PRODUCT) return term;
  // One case of a switch rules out the others.
  if (term_is_operation(fact, EXPR_EQ) && !fact->in[1]->part_count &&
      term->kind == TERM_OPERATION && opcode_has(term->opcode, IS_COMPARISON)) {
    Term decided = term_replace(term, fact->in[0], fact->in[1]);
    if (!decided->part_count) return decided;
  }
  Term in[EXPR_INPUTS] = {0}, product = term_constant(term->pool, 1);
  bool has_changed = false;
  for (unsigned i = 0; i < term->in_count; i++) {
    Term input = substitute(term->in[i], fact);
    has_changed |= input != term->in[i];
    if (term->kind == TERM_PRODUCT)
      product = term_mul(product, input);
    else
      in[i] = input;
  }
  if (!has_changed) return term;
  return term->kind == TERM_PRODUCT ? product : term_operation(term->opcode, in[0], in[1], in[2]);
}

Term unswitch_assume(Term term, Term fact) {
  if (!term->part_count || !fact->part_count) return term;
  term = substitute(term, fact);
  if (joins_conditions(fact, EXPR_AND))
    return unswitch_assume(unswitch_assume(term, fact->in[0]), fact->in[1]);
  Term denied = term_not(fact);
  if (!joins_conditions(denied, EXPR_OR)) return term;
  return unswitch_assume(unswitch_assume(term, term_not(denied->in[0])), term_not(denied->in[1]));
}

static Expr *change(Rewrite *rewrite, Expr *expr) {
  bool has_own_term =
      expr->opcode == EXPR_AFFINE || expr->opcode == EXPR_LOAD || expr->opcode == EXPR_STORE;
  if (!has_own_term && expr->opcode != EXPR_EXIT) return NULL;
  Expr copy = rewrite_inputs(rewrite, expr);
  if (has_own_term) copy.term = unswitch_assume(copy.term, rewrite->pass);
  if (!has_own_term && expr_is(copy.in[0], 0)) return rewrite_nothing(rewrite);
  return build_again(rewrite->to, copy);
}

static void note_lost_side_exits(Nest *nest) {
  unsigned root = nest_outermost(nest);
  bool ends_at_latch = false;
  EACH_STATEMENT(exit, nest) {
    if (exit->opcode != EXPR_EXIT || exit->loop != root) continue;
    if (!exit->is_at_latch) return;
    ends_at_latch = true;
  }
  if (ends_at_latch && !nest->loops[root].peeled) nest->loops[root].has_side_exits = false;
}

static Nest *specialise(const Nest *nest, Term fact) {
  Rewrite rewrite = rewrite_begin(nest, NULL, change, (void *)fact);
  nest_add_guard(rewrite.to, GUARD_ENTRY, fact);
  note_lost_side_exits(rewrite_all(&rewrite));
  return rewrite.to;
}

static Expr *drop_skipped_loops(Rewrite *rewrite, Expr *expr) {
  const Loop *loops = rewrite->from->loops;
  for (unsigned loop = expr->opcode == EXPR_LAST ? expr->loop : expr->scope; loop;
       loop = loops[loop].parent) {
    const Expr *entered = loops[loop].begin->in[LOOP_ENTERED];
    if (entered && expr_is(entered, 0)) return rewrite_nothing(rewrite);
  }
  return NULL;
}

Nest *unswitch_loops(const Nest *nest, Term fact) {
  return rewrite_nest(specialise(nest, fact), drop_skipped_loops, NULL);
}

static Term invariant_part(const Expr *condition, Opcode joined_by) {
  if (!condition || condition->type != TYPE_I1) return NULL;
  if (expr_is_invariant(condition)) return condition->term->part_count ? condition->term : NULL;
  if (condition->opcode != joined_by) return NULL;
  Term part = invariant_part(condition->in[1], joined_by);
  return part ? part : invariant_part(condition->in[0], joined_by);
}

Term unswitch_invariant_part(const Expr *condition) { return invariant_part(condition, EXPR_AND); }

Nest *unswitch_entry(const Nest *nest) {
  EACH_STATEMENT(begin, nest) {
    if (begin->opcode != EXPR_LOOP) continue;
    Term entered = unswitch_invariant_part(begin->in[LOOP_ENTERED]);
    if (entered) return specialise(nest, entered);
  }
  return NULL;
}

Nest *unswitch_exit(const Nest *nest) {
  EACH_STATEMENT(exit, nest) {
    Term leaves = exit->opcode == EXPR_EXIT ? invariant_part(exit->in[0], EXPR_OR) : NULL;
    if (leaves) return specialise(nest, term_not(leaves));
  }
  return NULL;
}

typedef struct {
  Term items[MAX_MODE_TESTS];
  unsigned count;
} Tests;

static void add_tests(Tests *tests, Term condition) {
  if (joins_conditions(condition, EXPR_AND) || joins_conditions(condition, EXPR_OR) ||
      joins_conditions(condition, EXPR_XOR)) {
    add_tests(tests, condition->in[0]);
    add_tests(tests, condition->in[1]);
    return;
  }
  for (unsigned i = 0; i < tests->count; i++)
    if (tests->items[i] == condition || tests->items[i] == term_not(condition)) return;
  if (condition->part_count && tests->count < MAX_MODE_TESTS)
    tests->items[tests->count++] = condition;
}

static unsigned work_in(const Nest *nest) {
  unsigned work = 0;
  EACH_EXPR(expr, nest) {
    if (expr->uses && expr->opcode != EXPR_AFFINE && !expr_has(expr, ONLY_IN_TREE))
      work += expr->opcode == EXPR_EXIT ? OPERATIONS_PER_EXIT : 1;
  }
  return work;
}

// A load that is hoisted late may repeat a test that has been settled.
static Nest *repeat_guard(const Nest *nest, const Tests *tests) {
  for (const Guard *guard = nest->guards; guard < nest->guards + nest->guard_count; guard++)
    for (unsigned i = 0; guard->kind == GUARD_ENTRY && i < tests->count; i++)
      if (!unswitch_assume(tests->items[i], guard->holds)->part_count)
        return specialise(nest, guard->holds);
  return NULL;
}

static unsigned work_given(const Nest *nest, Term fact) {
  Arena scratch = {0};
  Nest trial = *nest;
  trial.arena = &scratch;
  unsigned work = work_in(specialise(&trial, fact));
  arena_free(&scratch);
  return work;
}

Nest *unswitch_mode(const Nest *nest, bool side) {
  Tests tests = {0};
  EACH_EXPR(expr, nest) {
    if (expr->uses && expr->type == TYPE_I1 && expr_is_invariant(expr))
      add_tests(&tests, expr->term);
  }
  Nest *repeated = repeat_guard(nest, &tests);
  if (repeated) return unswitch_mode(repeated, side);
  Term best = NULL;
  unsigned least = UINT32_MAX;
  double useful = MODE_WORK_LEFT * work_in(nest);
  for (unsigned i = 0; i < tests.count; i++) {
    Term sides[] = {term_not(tests.items[i]), tests.items[i]};
    unsigned one = work_given(nest, sides[0]), other = work_given(nest, sides[1]);
    if ((one > useful && other > useful) || one + other >= least) continue;
    least = one + other;
    best = sides[side];
  }
  return best ? specialise(nest, best) : NULL;
}
