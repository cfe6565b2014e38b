// cxx_gaps.h: says which part of C++ Trefoil lacks, when Clang or the linker has stumbled on one.
#pragma once
#include "support/arena.h"

// A line for each such part that the errors in `log` point to; "" if there is none.
const char *cxx_gaps_explain(Arena *arena, const char *log);
