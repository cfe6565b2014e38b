#include "compiler/transform/sizes.h"
#include "compiler/ir/rewrite.h"
#include "compiler/transform/exit_test.h"

// NULL unless the core can count the loop.
static const Expr *read_exit(const Nest *nest, unsigned loop, ExitTest *test) {
  EACH_STATEMENT(exit, nest) {
    if (exit->opcode == EXPR_EXIT && exit->loop == loop &&
        exit_test_read(exit->in[0], loop, test) && term_is_invariant(test->counter) &&
        term_is_invariant(test->bound) && term_is(test->stride, 1))
      return exit;
  }
  return NULL;
}

Term sizes_of_loop(const Nest *nest, unsigned loop) {
  ExitTest test;
  if (nest->loops[loop].trips) return nest->loops[loop].trips;
  if (!read_exit(nest, loop, &test) || test.falls) return NULL;
  return term_offset(term_sub(test.bound, test.counter), 1 + test.is_inclusive);
}

static bool has_in_an_address(const Nest *nest, Term atom) {
  EACH_STATEMENT(hoisted, nest) {
    if (hoisted->opcode == EXPR_HOISTED && term_contains(hoisted->term, atom)) return true;
  }
  return false;
}

// Behind a guard. A plain size is replaced everywhere, which shows the addresses' strides.
static Nest *assuming(const Nest *nest, Term size, uint32_t value) {
  Rewrite rewrite = rewrite_begin(nest, NULL, NULL, NULL);
  Term atom = size->variable;
  if (!nest_add_guard(rewrite.to, GUARD_ENTRY, term_with(EXPR_EQ, size, value))) return NULL;
  if (atom->kind != TERM_SUM && atom->kind != TERM_PRODUCT && !has_in_an_address(nest, atom)) {
    rewrite.atom = atom;
    rewrite.by = term_constant(nest->terms, value - size->constant);
  }
  Nest *assumed = rewrite_all(&rewrite);
  for (Loop *loop = assumed->loops; loop < assumed->loops + assumed->loop_count; loop++)
    if (loop->trips == size) loop->trips = term_constant(nest->terms, value);
  Term alias = size->kind == TERM_SYMBOL ? size->symbol.definition : NULL;
  return alias && alias->kind == TERM_SYMBOL ? assuming(assumed, alias, value) : assumed;
}

static Expr *drop_exit(Rewrite *rewrite, Expr *expr) {
  bool is_dropped = expr->opcode == EXPR_EXIT && expr->loop == *(const unsigned *)rewrite->pass;
  return is_dropped ? rewrite_nothing(rewrite) : NULL;
}

Nest *sizes_assume(const Nest *nest, unsigned loop, unsigned trips) {
  ExitTest test;
  const Expr *exit = read_exit(nest, loop, &test);
  Term length = sizes_of_loop(nest, loop);
  Nest *counted = length ? rewrite_nest(nest, drop_exit, &loop) : NULL;
  if (!counted ||
      (exit && !nest_add_guard(counted, GUARD_ENTRY, exit_test_is_exact(&test, exit->never_wraps))))
    return NULL;
  // A bound that lies below the start can be any distance from it, modulo 2^32.
  if (exit && !(test.until_equal && test.bits == 32) &&
      !nest_add_guard(counted, GUARD_ENTRY,
                      term_with(EXPR_EQ, exit_test_repeats(&test), trips - 1)))
    return NULL;
  counted->loops[loop].trips = length;
  return assuming(counted, length, trips);
}
