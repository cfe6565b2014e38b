// jumps.h: makes the stores before a longjmp() survive it. LLVM drops or delays a store if no call
// in between can reach its object, and does not think of calls that leave by a jump. So in a
// program that jumps, a function that may be left in this way loses its `restrict`, and what a
// function points to at a setjmp() counts as known to all.
#pragma once
#include "compiler/llvm/program.h"

// Before any optimisation.
void jumps_keep_stores(const Program *program);
