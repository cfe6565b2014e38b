// instructions.h: one of LLVM's instructions, other than a phi or a branch, as expressions.
#pragma once
#include "compiler/lift/classes.h"

typedef struct {
  Nest *nest;
  Invariants invariants;
  Classes classes;
  PointerMap definitions; // an Integer for each instruction so far
  PointerMap forks;       // for a block where branches join, the one where they began
  bool has_saturation;    // the array has that feature
} Values;

// As the loop that is open sees it.
Integer values_get(Values *values, LLVMValueRef value);
void values_define(Values *values, LLVMValueRef instruction, Integer value);

// `guard` is the condition for its block, and `loop` the innermost that holds it.
Integer instruction_lift(Values *values, LLVMValueRef instruction, Expr *guard, LlvmLoop *loop);
