// signed_zeros.h: LLVM's code generator makes fmin of `x < 0 ? x : 0`, which gives -0 where C gives
// +0. This hides such choices from it, unless the sign of a zero cannot matter.
#pragma once
#include "compiler/llvm/program.h"

// After the last pass that would see through it.
void signed_zeros_protect(const Program *program);
