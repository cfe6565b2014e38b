#include "compiler/ir/verify.h"
#include <ctype.h>

static bool belongs(const Nest *nest, const Expr *expr) {
  return expr->id < nest->expr_count && nest->exprs[expr->id] == expr;
}

static const char *flaw_in_inputs(const Nest *nest, const Expr *expr) {
  for (int i = 0; i < EXPR_INPUTS; i++) {
    const Expr *input = expr->in[i];
    char wanted = opcode_info(expr->opcode)->inputs[i];
    if (!input) {
      if (islower((unsigned char)wanted)) return "lacks an input";
      continue;
    }
    if (wanted == '-') return "has an input too many";
    if (!belongs(nest, input) || input->id >= expr->id)
      return "has an input that is not defined before it";
    if (input->type == TYPE_VOID) return "has an input without a value";
    bool takes_bytes = expr->access && expr->access->is_packed;
    if (tolower((unsigned char)wanted) == 'c' && input->type != TYPE_I1 && !takes_bytes)
      return "needs an i1";
  }
  return NULL;
}

static bool counters_are_open(const Nest *nest, Term term, unsigned loop) {
  for (uint64_t left = term ? term->counters : 0; left; left &= left - 1) {
    unsigned counted = (unsigned)__builtin_ctzll(left);
    if (counted >= nest->loop_count || !nest_encloses(nest, counted, loop)) return false;
  }
  return true;
}

static const char *flaw_in_scopes(const Nest *nest, const Expr *expr) {
  unsigned where = expr->opcode == EXPR_LAST ? expr->loop : expr->scope;
  if (expr->opcode == EXPR_PHI || expr->opcode == EXPR_LOOP) where = nest->loops[expr->loop].parent;
  for (int i = 0; i < EXPR_INPUTS; i++)
    if (expr->in[i] && !nest_encloses(nest, expr->in[i]->scope, where))
      return "uses a value outside its loop";
  if (!counters_are_open(nest, expr->term, where)) return "uses a counter outside its loop";
  if (expr->next && !nest_encloses(nest, expr->next->scope, expr->loop))
    return "takes its next value from outside that value's loop";
  if ((expr->scope && !nest->loops[expr->scope].end) ||
      (expr->loop && !nest->loops[expr->loop].end))
    return "belongs to a loop that is not there";
  if (expr->opcode == EXPR_EXIT && nest->loops[expr->loop].trips &&
      !nest->loops[expr->loop].resumes)
    return "leaves a counted loop";
  return NULL;
}

static const char *flaw_in(const Nest *nest, const Expr *expr) {
  if (expr_has(expr, ONLY_ON_CORE) && nest->is_kernel) return "is not for the array";
  if (expr_has(expr, nest->is_kernel ? ONLY_IN_TREE : ONLY_IN_KERNEL))
    return nest->is_kernel ? "has no place in a kernel" : "has no place in a tree";
  if (expr_has(expr, HAS_TERM) && !expr->term) return "lacks its term";
  if (expr->loop >= nest->loop_count) return "names no loop";
  if (expr->opcode == EXPR_PHI && (!expr->next || !belongs(nest, expr->next) || !expr->next->type))
    return "lacks its next value";
  if (expr_has(expr, IS_ACCESS)) {
    unsigned bytes = expr->access->bytes;
    if (bytes != 1 && bytes != 2 && bytes != 4) return "has a size that no lane has";
    if (expr->access->is_packed && (bytes != 4 || !nest->is_kernel))
      return "is packed, but no word of a kernel";
    if (expr->access->trip_bytes > (expr->access->is_packed ? 2 : 0))
      return "has a tail that no lane has";
    if (expr->access->memory_class >= nest->memory->class_count) return "names no class";
  }
  if (expr->opcode == EXPR_LOOP && !expr->in[LOOP_ROOM] != !nest->loops[expr->loop].ragged.stride)
    return "must have both room and stride, or neither";
  const char *flaw = flaw_in_inputs(nest, expr);
  return flaw || nest->is_kernel ? flaw : flaw_in_scopes(nest, expr);
}

static const char *flaw_in_frame(const Nest *nest) {
  if (nest->open_loop) return "a loop is not closed";
  for (unsigned i = 0; i < nest->loop_count; i++)
    if (nest->loops[i].trips && !term_is_invariant(nest->loops[i].trips))
      return "a loop's trips are not invariant";
  for (unsigned i = 0; i < nest->guard_count; i++)
    if (!term_is_invariant(nest->guards[i].holds) ||
        !range_within(nest->guards[i].holds->range, 0, 1))
      return "a guard is no invariant condition";
  for (const Result *result = nest->results; result < nest->results + nest->result_count;
       result++) {
    if (!belongs(nest, result->value) || result->value->type == TYPE_VOID)
      return "a result has no value";
    if (!nest->is_kernel && result->role == RESULT_AT_EXIT && result->value->scope)
      return "a result is used outside its loop";
  }
  return NULL;
}

const char *verify_nest(const Nest *nest) {
  EACH_EXPR(expr, nest) {
    const char *flaw = expr->uses ? flaw_in(nest, expr) : NULL;
    if (flaw)
      return arena_printf(nest->arena, "'%s' of line %u %s", opcode_info(expr->opcode)->name,
                          expr->loc.line, flaw);
  }
  return flaw_in_frame(nest);
}
