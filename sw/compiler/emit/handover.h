// handover.h: computes a version's inputs, starts it, and waits for its results.
#pragma once
#include "compiler/emit/expand.h"
#include "compiler/emit/instructions.h"
#include "compiler/plan/plan.h"

typedef struct {
  const Version *version;
  const Handover *handover;
  LLVMValueRef image;
  // NULL, or a function to call while the array works. The start is then for one strip, and the
  // expander must have its trips; see analysis/strips.h.
  LLVMValueRef meanwhile;
} Start;

// Returns the kernel's results.
LLVMValueRef *handover_run(Expander *expander, const Start *start);

// What a start for one strip takes as its trips.
Term handover_strip_trips(const Version *version);
