// staged_launch.h: the side path of a launch whose data may lie in outside memory.
//
//   if the loop is small, or no pointer leads outside: go to `plain`
//   hand the inputs to the version's strip loop, and call that; if it declines, go to `plain`
//   take its results, and go to `done`
//   plain: start and wait
//   done:
#pragma once
#include "compiler/emit/emitter.h"
#include "compiler/emit/handover.h"

// In place of handover_run(), after the claim.
LLVMValueRef *staged_launch_run(const Emitter *emitter, Expander *expander, const Start *start);
