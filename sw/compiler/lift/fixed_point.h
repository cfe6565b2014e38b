// fixed_point.h: lifts what rounds or saturates as the few operations that it comes to. A clamp
// becomes `min` and `max` of words, and the rest needs the feature "saturate".
#pragma once
#include "compiler/lift/instructions.h"

// For an instruction, or the phi of a branch. The result has no words if it is nothing of the kind.
Integer fixed_point_lift(Values *values, LLVMValueRef instruction);
