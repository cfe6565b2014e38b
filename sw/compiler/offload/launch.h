// launch.h: puts the gates, the start and the wait of a mapped plan ahead of its loop.
#pragma once
#include "compiler/offload/plan.h"

// What overlap.h needs to know of a start that leads straight to its loop's exit.
typedef struct {
  LLVMValueRef wait; // NULL if it cannot move
  LLVMBasicBlockRef exit;
  LLVMValueRef *results;  // as they leave the wait
  LLVMValueRef *accesses; // the original loop's loads and stores
  unsigned result_count, access_count;
} Launch;

// Leaves the plan's analysis stale. `has_fallback` says whether the loop can still run on the core.
Launch launch_plan(Plan *plan, LLVMValueRef image, bool *has_fallback);
