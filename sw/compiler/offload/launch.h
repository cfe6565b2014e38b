// launch.h: puts the gates, the start and the wait of a mapped plan ahead of its loop.
#pragma once
#include "compiler/offload/plan.h"

typedef struct {
  // What overlap.h needs to know of a start that leads straight to its loop's exit.
  LLVMValueRef wait; // NULL if it cannot move
  LLVMBasicBlockRef exit;
  LLVMValueRef *results;  // as they leave the wait
  LLVMValueRef *accesses; // the original loop's loads and stores
  unsigned result_count, access_count;

  LLVMValueRef enabled; // see images.h
  bool has_fallback;    // a test at run time may leave the loop to the core
} Launch;

// Leaves the plan's analysis stale.
Launch launch_plan(Plan *plan, LLVMValueRef image);
