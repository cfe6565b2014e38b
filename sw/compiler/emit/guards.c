#include "compiler/emit/guards.h"
#include "compiler/emit/guard_causes.h"
#include "compiler/llvm/edit.h"
#include "compiler/llvm/marks.h"
#include "compiler/plan/candidates.h"

enum { LIKELY_WEIGHT = 200 }; // at which LLVM no longer merges a branch with the next

Guards guards_open(Program *program, const SourceLoop *loop, LLVMBasicBlockRef block,
                   LLVMBasicBlockRef fallback) {
  return (Guards){{program, loop, .block = block}, .fallback = fallback};
}

// Ends the expander's block, and moves it on to the other block.
static LLVMValueRef branch(Expander *expander, LLVMValueRef condition, LLVMBasicBlockRef target,
                           bool if_true) {
  LLVMBasicBlockRef from = expander->block, next = edit_split_end(from);
  LLVMBuilderRef builder = expand_builder(expander);
  LLVMValueRef jump = LLVMGetBasicBlockTerminator(from);
  LLVMValueRef added =
      LLVMBuildCondBr(builder, condition, if_true ? target : next, if_true ? next : target);
  LLVMInstructionEraseFromParent(jump);
  marks_put_on_guard(expander->program, added);
  expander->block = next;
  return added;
}

LLVMValueRef guards_require(Guards *guards, LLVMValueRef passes) {
  guards->may_well_fail = true;
  return branch(&guards->expander, passes, guards->fallback, false);
}

void guards_expect(Guards *guards, LLVMValueRef passes) {
  edit_branch_weights(branch(&guards->expander, passes, guards->fallback, false), LIKELY_WEIGHT, 1);
}

void guards_favour_core(LLVMValueRef branch) { edit_branch_weights(branch, 1, LIKELY_WEIGHT); }

Guards guards_unless(Guards *guards, LLVMValueRef holds) {
  Expander *expander = &guards->expander;
  LLVMBasicBlockRef tested = expander->block, passed = edit_split_end(tested);
  Guards rest = {expand_fork(expander, tested), .fallback = guards->fallback};
  edit_branch_weights(branch(&rest.expander, holds, passed, true), LIKELY_WEIGHT, 1);
  expander->block = passed;
  return rest;
}

static bool joins_conditions(Term term, Opcode opcode) {
  return term_is_operation(term, opcode) && range_within(term->in[0]->range, 0, 1) &&
         range_within(term->in[1]->range, 0, 1);
}

static void require(Guards *guards, Term condition, bool is_expected);

// An alternative is computed only if those to its left have failed.
static void require_either(Guards *guards, Term first, Term second, bool is_expected) {
  if (joins_conditions(first, EXPR_OR)) {
    require_either(guards, first->in[0], term_apply(EXPR_OR, first->in[1], second), is_expected);
    return;
  }
  Guards rest = guards_unless(guards, expand_condition(&guards->expander, first));
  require(&rest, second, is_expected);
  guards->may_well_fail |= rest.may_well_fail;
}

static void require(Guards *guards, Term condition, bool is_expected) {
  if (joins_conditions(condition, EXPR_AND)) {
    require(guards, condition->in[0], is_expected);
    require(guards, condition->in[1], is_expected);
  } else if (joins_conditions(condition, EXPR_OR)) {
    require_either(guards, condition->in[0], condition->in[1], is_expected);
  } else if (!term_is(condition, 1)) {
    LLVMValueRef passes = expand_condition(&guards->expander, condition);
    if (is_expected)
      guards_expect(guards, passes);
    else
      guards_require(guards, passes);
  }
}

// A loop that is tested at its end counts max(end, start + 1) - start, where only `end` matters.
Term guards_at_least(Term count, uint32_t least) {
  for (unsigned i = 0; least <= INT32_MAX && i < count->part_count; i++) {
    Term larger = count->parts[i].factor, rest = term_sub(count, larger);
    for (unsigned side = 0; term_is_operation(larger, EXPR_MAX) && side < 2; side++)
      if (least > 1 && term_is(term_add(rest, larger->in[side]), 1))
        return term_with(EXPR_GE, term_add(rest, larger->in[!side]), least);
  }
  return term_with(EXPR_GEU, count, least);
}

static void require_at_least(Guards *guards, Term count, uint32_t least) {
  require(guards, guards_at_least(count, least), false);
}

// A short loop is turned away before the division that counts its trips.
static void require_large_quotient(Guards *guards, Term trips, uint32_t min_trips) {
  for (unsigned i = 0; min_trips > 2 && i < trips->part_count; i++) {
    Term quotient = trips->parts[i].factor;
    if (term_is_operation(quotient, EXPR_UDIV) && quotient->in[1]->part_count &&
        trips->parts[i].coefficient == 1)
      require(guards,
              term_apply(EXPR_GEU, quotient->in[0], term_scale(quotient->in[1], min_trips - 2)),
              false);
  }
}

// A count of 0 stands for 2^32, which only the core can do.
static void require_profit(Guards *guards, const Version *version) {
  const Loop *rows = version_row_loop(version);
  Term trips = version_inner_loop(version)->trips;
  bool has_exits = nest_has_exits(version->tree);
  guard_causes_set_for_trips(guards->expander.program, version);
  if (!rows && version->unclipped_trips) { // the core takes about half as long over an idle trip
    require_at_least(guards, term_add(trips, version->unclipped_trips), 2 * version->min_trips);
    return;
  }
  if (!rows) require_large_quotient(guards, trips, version->min_trips);
  if (version->counted_trips && version->counted_trips != trips)
    require_at_least(guards, version->counted_trips,
                     rows ? version->min_total : version->min_trips);
  require_at_least(guards, trips, has_exits ? 1 : version->min_trips);
  if (version->max_row) require(guards, term_with(EXPR_LTU, trips, version->max_row + 1), false);
  if (rows && version->min_rows > 1) require_at_least(guards, rows->trips, version->min_rows);
  if (rows) require_at_least(guards, term_mul(rows->trips, trips), version->min_total);
}

static void require_kind(Guards *guards, const Version *version, GuardKind kind) {
  const Candidate *chosen = version->chosen;
  bool is_expected =
      kind != GUARD_ENTRY && !(kind == GUARD_DEPENDENCE && version->tree->dependences->is_doubtful);
  for (const Guard *guard = version->tree->guards;
       guard < version->tree->guards + version->tree->guard_count; guard++) {
    if (guard->kind != kind) continue;
    guard_causes_set_for(guards->expander.program, version, guard);
    require(guards, candidates_guard(version, &chosen->mapping, chosen->kernel->unroll, guard),
            is_expected);
  }
}

void guards_require_counts(Guards *guards, const Version *version) {
  require_kind(guards, version, GUARD_ENTRY);
  require_profit(guards, version);
  for (GuardKind kind = GUARD_ENTRY + 1; kind < GUARD_DEPENDENCE; kind++)
    require_kind(guards, version, kind);
}

// See runtime/system/array_guard.c, which only the last link takes in.
static LLVMValueRef all_within(Expander *expander, const ArrayGuard *guard) {
  static const char name[] = "__rt_all_within";
  const Program *program = expander->program;
  LLVMTypeRef word = program->word, inputs[] = {word, word, word, word, word};
  LLVMTypeRef type = LLVMFunctionType(word, inputs, 5, false);
  LLVMValueRef function = LLVMGetNamedFunction(program->module, name);
  if (!function) function = LLVMAddFunction(program->module, name, type);
  LLVMValueRef arguments[] = {
      expand_term(expander, guard->start), expand_term(expander, guard->count),
      program_word(program, guard->is_signed ? -guard->bytes : guard->bytes),
      program_word(program, (uint32_t)guard->within.low),
      program_word(program, (uint32_t)(guard->within.high - guard->within.low))};
  LLVMBuilderRef builder = expand_builder(expander);
  return LLVMBuildIsNotNull(builder, LLVMBuildCall2(builder, type, function, arguments, 5, ""), "");
}

void guards_require_apart(Guards *guards, const Version *version) {
  _Static_assert(GUARD_DEPENDENCE + 1 == GUARD_KINDS, "it is the last");
  require_kind(guards, version, GUARD_DEPENDENCE);
  for (unsigned i = 0; i < version->tree->array_guard_count; i++) {
    guard_causes_set(guards->expander.program, version, "an assertion may fail");
    guards_expect(guards, all_within(&guards->expander, &version->tree->array_guards[i]));
  }
}
