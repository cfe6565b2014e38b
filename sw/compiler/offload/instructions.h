// instructions.h: start and wait as inline assembly, with their values in the registers that the
// configuration names.
#pragma once
#include "compiler/offload/program.h"

// Both build where the program's builder stands.
LLVMValueRef instructions_start(Program *program, LLVMValueRef image, LLVMValueRef trips,
                                const LLVMValueRef *live_ins, unsigned count);

// With no loop in flight the wait does nothing, so each result keeps what `results` held before.
// NULL entries have no such value.
LLVMValueRef instructions_wait(Program *program, LLVMValueRef *results, unsigned count);
