// gates.h: the tests on the way from a loop's preheader to the array. Any that fails leads to the
// original loop. They become branches only at the end, because terms need an unchanged flow.
#pragma once
#include "compiler/offload/plan.h"

typedef struct {
  LLVMBasicBlockRef block; // once closed, the one that leads to the fallback
  LLVMValueRef passes;
  LLVMValueRef or_else; // NULL, or what is tested only if that fails
  bool favours_core;    // the way to the original loop is to be the straight one
} Gate;

typedef struct {
  Plan *plan;
  Gate *gates;
  unsigned count;
  LLVMBasicBlockRef current, fallback; // the fallback is the loop's new preheader
} Gates;

Gates gates_open(Plan *plan);
void gates_require_profit(Gates *gates);
void gates_require_safety(Gates *gates);
void gates_require(Gates *gates, LLVMValueRef passes);
void gates_close(Gates *gates);

// Computes a term at the end of the current block, and leaves the builder there.
LLVMValueRef gates_value(const Gates *gates, Term term);
LLVMBuilderRef gates_builder(const Gates *gates);
