#include "compiler/transform/short_loop.h"
#include "compiler/ir/rewrite.h"
#include "compiler/transform/exit_test.h"
#include "compiler/tuning/tuning.h"
#include <sys/param.h>

enum { MAX_SPLITS = 4 };
static const int64_t UNBOUNDED = INT32_MAX;

static int64_t highest_of_sum(Term term) {
  int64_t highest = (int32_t)term->constant;
  for (const TermPart *part = term->parts; part < term->parts + term->part_count; part++) {
    int64_t coefficient = (int32_t)part->coefficient;
    int64_t most =
        coefficient * (coefficient > 0 ? part->factor->range.high : part->factor->range.low);
    if (most >= UNBOUNDED) return UNBOUNDED;
    highest += MAX(most, -UNBOUNDED);
  }
  return highest;
}

// As if nothing wrapped. Taking `max(a, b) - b` apart lets its second half cancel.
static int64_t highest_of(Term term, unsigned splits) {
  int64_t highest = highest_of_sum(term);
  for (unsigned i = 0; splits && i < term->part_count; i++) {
    Term factor = term->parts[i].factor;
    int32_t coefficient = (int32_t)term->parts[i].coefficient, shift;
    Term rest = term_sub(term, term_scale(factor, coefficient));
    bool is_max = term_is_operation(factor, EXPR_MAX) || term_is_operation(factor, EXPR_MAXU);
    if (is_max || term_is_operation(factor, EXPR_MIN) || term_is_operation(factor, EXPR_MINU)) {
      int64_t left = highest_of(term_add(rest, term_scale(factor->in[0], coefficient)), splits - 1);
      int64_t right =
          highest_of(term_add(rest, term_scale(factor->in[1], coefficient)), splits - 1);
      return MIN(highest, is_max == (coefficient > 0) ? MAX(left, right) : MIN(left, right));
    }
    if (coefficient == 1 && term_is_operation(factor, EXPR_SHR) &&
        term_is_constant(factor->in[1], &shift) && shift < 8)
      return MIN(highest, highest_of_sum(rest) + (highest_of(factor->in[0], splits - 1) >> shift));
  }
  return highest;
}

// NULL unless the core can count the loop.
static const Expr *read_exit(const Nest *nest, unsigned loop, ExitTest *test) {
  EACH_STATEMENT(exit, nest) {
    if (exit->opcode != EXPR_EXIT || exit->loop != loop) continue;
    return !nest->loops[loop].has_side_exits && exit_test_read(exit->in[0], loop, test) &&
                   term_is_invariant(test->counter) && term_is_invariant(test->bound) &&
                   test->stride->range.low > 0
               ? exit
               : NULL;
  }
  return NULL;
}

unsigned short_loop_trips(const Nest *nest, unsigned loop) {
  ExitTest test;
  if (!read_exit(nest, loop, &test)) return 0;
  int64_t repeats = highest_of(exit_test_repeats(&test), MAX_SPLITS);
  return repeats >= 0 && repeats < MAX_GUARDED_TRIPS ? (unsigned)repeats + 1 : 0;
}

Nest *short_loop_bound(const Nest *nest, unsigned loop) {
  return short_loop_limit(nest, loop, short_loop_trips(nest, loop));
}

Nest *short_loop_limit(const Nest *nest, unsigned loop, unsigned trips) {
  ExitTest test;
  const Expr *exit = trips ? read_exit(nest, loop, &test) : NULL;
  if (!exit) return NULL;
  Term holds = term_apply(EXPR_AND, term_with(EXPR_LTU, exit_test_repeats(&test), trips),
                          exit_test_is_exact(&test, exit->never_wraps));
  const Expr *entered = nest->loops[loop].begin->in[LOOP_ENTERED];
  if (entered && expr_is_invariant(entered))
    holds = term_apply(EXPR_OR, holds, term_not(entered->term));
  Nest *bounded = rewrite_nest(nest, NULL, NULL);
  bounded->loops[loop].max_trips = trips;
  return nest_add_guard(bounded, GUARD_COUNT, holds) ? bounded : NULL;
}
