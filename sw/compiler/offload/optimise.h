// optimise.h: LLVM's own passes, with short inner loops unrolled away. The result is the same with
// and without offloading, so that the baseline is fair.
#pragma once
#include "compiler/offload/program.h"

void optimise_program(Program *program);
void optimise_with(Program *program, const char *passes);
