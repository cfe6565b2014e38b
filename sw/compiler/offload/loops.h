// loops.h: decides, for each loop of a function, how much of it runs on the array.
#pragma once
#include "compiler/offload/program.h"

// `calls` is how often the function is likely to run.
// If `barred` is not NULL, it is the reason for which all loops stay on the core.
void loops_offload(Program *program, LLVMValueRef function, double calls, const char *barred);
