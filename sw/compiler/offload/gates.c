#include "compiler/offload/gates.h"
#include <llvm-c/DebugInfo.h>

enum { LIKELY_WEIGHT = 200 }; // at which LLVM no longer merges a branch with the next

Gates gates_open(Plan *plan) {
  Gates gates = {plan, .current = loop_preheader(plan->region.nest)};
  gates.fallback = analysis_split_block(plan->analysis, LLVMGetBasicBlockTerminator(gates.current));
  gates.current = analysis_split_block(plan->analysis, LLVMGetBasicBlockTerminator(gates.current));
  return gates;
}

LLVMBuilderRef gates_builder(const Gates *gates) {
  LLVMBuilderRef builder = gates->plan->program->builder;
  LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(gates->current));
  // A call must have a place in the source, which a block that LLVM made may lack.
  LLVMMetadataRef scope = LLVMGetSubprogram(LLVMGetBasicBlockParent(gates->current));
  if (scope && !LLVMGetCurrentDebugLocation2(builder))
    LLVMSetCurrentDebugLocation2(
        builder, LLVMDIBuilderCreateDebugLocation(
                     LLVMGetModuleContext(gates->plan->program->module), 0, 0, scope, NULL));
  return builder;
}

LLVMValueRef gates_value(const Gates *gates, Term term) {
  LLVMValueRef value =
      term_expand(gates->plan->analysis, term, LLVMGetBasicBlockTerminator(gates->current));
  gates_builder(gates);
  return value;
}

void gates_require(Gates *gates, LLVMValueRef passes) {
  ARENA_PUSH(gates->plan->program->arena, gates->gates, gates->count,
             {gates->current, .passes = passes});
  gates->current =
      analysis_split_block(gates->plan->analysis, LLVMGetBasicBlockTerminator(gates->current));
}

// The loop may never have used the value, so LLVM could take it to be anything.
static LLVMValueRef frozen(const Gates *gates, LLVMValueRef value) {
  return LLVMIsAConstant(value) ? value : LLVMBuildFreeze(gates_builder(gates), value, "");
}

static LLVMValueRef compare(const Gates *gates, Inequality inequality) {
  LLVMValueRef larger = frozen(gates, gates_value(gates, inequality.larger));
  LLVMValueRef smaller = frozen(gates, gates_value(gates, inequality.smaller));
  return LLVMBuildICmp(gates_builder(gates), LLVMIntUGE, larger, smaller, "");
}

static void require_inequality(Gates *gates, Inequality inequality) {
  if (inequality_verdict(gates->plan->analysis, inequality) != VERDICT_PASSES)
    gates_require(gates, compare(gates, inequality));
}

static void require_at_least(Gates *gates, Term count, uint32_t fewest) {
  require_inequality(gates, (Inequality){count, term_constant(gates->plan->analysis, fewest)});
}

// A short loop is turned away before the division that counts its trips.
static void require_large_quotient(Gates *gates) {
  const Plan *plan = gates->plan;
  Term dividend, divisor;
  if (!plan->region.rows && plan->fewest_trips > 2 &&
      term_find_quotient(plan->trips, &dividend, &divisor))
    require_inequality(
        gates, (Inequality){dividend, term_scale(plan->analysis, divisor, plan->fewest_trips - 2)});
}

// A count of 0 stands for 2^32, which only the core can do.
void gates_require_profit(Gates *gates) {
  const Plan *plan = gates->plan;
  Term rows = plan->region.rows;
  require_large_quotient(gates);
  if (!rows && plan->region.trips && plan->region.trips != plan->trips)
    require_at_least(gates, plan->region.trips, plan->fewest_trips);
  require_at_least(gates, plan->trips, plan->region.has_exits ? 1 : plan->fewest_trips);
  if (plan->longest_row)
    require_inequality(gates,
                       (Inequality){term_constant(plan->analysis, plan->longest_row), plan->trips});
  if (rows)
    require_at_least(gates, term_mul(plan->analysis, rows, plan->trips), plan->fewest_in_all);
}

static void require_test(Gates *gates, const Test *test) {
  Analysis *analysis = gates->plan->analysis;
  if (test_verdict(analysis, test) == VERDICT_PASSES) return;
  LLVMTypeRef bit = LLVMInt1TypeInContext(LLVMGetModuleContext(gates->plan->program->module));
  LLVMValueRef any = LLVMConstNull(bit), cheapest = NULL;
  for (int way = TEST_WAYS; way--;) {
    if (way_verdict(analysis, test->ways[way]) == VERDICT_FAILS) continue;
    LLVMValueRef all = LLVMConstAllOnes(bit);
    for (int i = 0; i < TEST_INEQUALITIES; i++) {
      if (inequality_verdict(analysis, test->ways[way][i]) == VERDICT_PASSES) continue;
      LLVMValueRef holds = compare(gates, test->ways[way][i]);
      all = LLVMBuildAnd(gates_builder(gates), holds, all, "");
    }
    if (way == TEST_WAYS - 1)
      cheapest = all;
    else
      any = LLVMBuildSelect(gates_builder(gates), any, any, all, "");
  }
  gates_require(gates, cheapest ? cheapest : any);
  if (cheapest) gates->gates[gates->count - 1].or_else = any;
}

void gates_require_safety(Gates *gates) {
  const Plan *plan = gates->plan;
  for (unsigned i = 0; i < plan->region.condition_count; i++)
    require_inequality(gates, plan->region.conditions[i]);
  for (unsigned i = 0; i < plan->region.assumption_count; i++) {
    Assumption assumption = plan->region.assumptions[i];
    LLVMValueRef condition = frozen(gates, assumption.condition);
    gates_require(gates,
                  assumption.holds ? condition : LLVMBuildNot(gates_builder(gates), condition, ""));
  }
  for (unsigned i = 0; i < plan->hoisted.equality_count; i++) {
    LLVMValueRef left = frozen(gates, plan->hoisted.equalities[i].left);
    LLVMValueRef right = frozen(gates, plan->hoisted.equalities[i].right);
    gates_require(gates, LLVMBuildICmp(gates_builder(gates), LLVMIntEQ, left, right, ""));
  }
  CheckScope scope = plan_check_scope(plan, plan->chosen);
  for (unsigned i = 0; i < plan->dependences.check_count; i++) {
    Test test = check_test(&scope, &plan->dependences.checks[i]);
    require_test(gates, &test);
  }
}

void gates_close(Gates *gates) {
  LLVMBuilderRef builder = gates->plan->program->builder;
  for (unsigned i = 0; i < gates->count; i++) {
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(gates->gates[i].block);
    LLVMBasicBlockRef next = LLVMGetSuccessor(jump, 0), otherwise = gates->fallback;
    Gate *gate = &gates->gates[i];
    if (gate->or_else) {
      gate->block = otherwise =
          LLVMInsertBasicBlockInContext(LLVMGetTypeContext(LLVMTypeOf(jump)), next, "");
      LLVMPositionBuilderAtEnd(builder, otherwise);
      LLVMBuildCondBr(builder, gate->or_else, next, gates->fallback);
    }
    LLVMPositionBuilderBefore(builder, jump);
    LLVMValueRef branch = LLVMBuildCondBr(builder, gate->passes, next, otherwise);
    if (gate->favours_core) branch_set_weights(branch, 1, LIKELY_WEIGHT);
    if (gate->or_else) branch_set_weights(branch, LIKELY_WEIGHT, 1);
    LLVMInstructionEraseFromParent(jump);
  }
}
