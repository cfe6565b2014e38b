// pure_calls.h: lets the array compute a small function that was not inlined, while the core's code
// goes on calling it. Libraries mark their arithmetic helpers noinline to save room, which a
// configuration does not take from the code.
#pragma once
#include "compiler/llvm/program.h"

// In loops, puts a copy of the function ahead of each such call, to give the result in its place.
// The call stays, as one that lifting ignores.
void pure_calls_copy(Program *program);

// Once the launches are emitted, has the calls give their results again. The copies are then dead.
void pure_calls_restore(const Program *program);
