// heat.h: guesses how often code runs, from the loops and the calls around it.
#pragma once
#include "compiler/offload/program.h"

// In one call of its function.
double heat_of_block(Analysis *analysis, LLVMBasicBlockRef block);

// Maps each function that the program defines to a double: its calls in a run.
PointerMap heat_of_functions(const Program *program);
