// remarks.h: records what became of each loop.
#pragma once
#include "compiler/offload/plan.h"

void remark_refusal(Program *program, LoopPlace place, Refusal refusal);
// Turns the remark at this index into a refusal.
void remark_withdraw(Program *program, size_t index, Refusal refusal);
void remark_plan(const Plan *plan, LLVMValueRef image);

// The loops as they were written, for those that the optimiser will remove.
typedef struct {
  LoopPlace place;
  bool is_forced;
} WrittenLoopPlace;

typedef struct {
  WrittenLoopPlace *items;
  unsigned count;
} SourceLoops;

// Also keeps LLVM from unrolling away the marked ones.
SourceLoops remarks_list_loops(Program *program);

// Gives a remark to the loops that have none, and fails if a forced one was not offloaded.
void remarks_complete(Program *program, const SourceLoops *loops);
