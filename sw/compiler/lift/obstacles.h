// obstacles.h: the instructions that keep a loop on the core, wherever in it they stand.
#pragma once
#include "compiler/ir/nest.h"
#include "compiler/llvm/program.h"

// Whether the instruction only informs the optimiser, marks a variable's lifetime, or is a call
// whose work is done beside it.
bool obstacle_is_ignored(LLVMValueRef instruction);

// The reason is NULL if there is none. `loop` is NULL for an instruction that runs once.
Refusal obstacle_of(const Program *program, LlvmLoop *loop, LLVMValueRef instruction);
Refusal obstacle_in(const Program *program, Analysis *analysis, LlvmLoop *loop);
