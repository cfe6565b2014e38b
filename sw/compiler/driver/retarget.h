// retarget.h: fits bitcode to the core of the machine that it is linked for, whichever it was
// compiled for.
#pragma once
#include "arch/machine.h"
#include "support/arena.h"
#include <llvm-c/TargetMachine.h>

// Needs the linked module before any inlining. Afterwards all its functions use Zfinx, or none
// does; each llvm.fmuladd may be fused; and with Zfinx, the library's functions that are one
// instruction are intrinsics.
void retarget_module(Arena *arena, LLVMModuleRef module, const Machine *machine);

// Just before code generation. LLVM's first scheduler leaves a float's user right behind it, so
// functions that compute with floats get its second one too. The others keep their code.
void retarget_schedule_floats(Arena *arena, LLVMModuleRef module);

// `feature` is one of LLVM's, with its sign.
void retarget_add_feature(Arena *arena, LLVMTargetMachineRef target, LLVMValueRef function,
                          const char *feature);
