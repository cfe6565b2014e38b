// bundle.h: unroll-and-jam (Callahan, Cocke and Kennedy) of a loop that glue is going to run. Its
// *rows*, the trips of that loop, go side by side through each of the loops that it holds.
#pragma once
#include "compiler/ir/nest.h"

// Both need a counted tree whose hoisted loads are guarded, and return NULL unless the rows may run
// side by side. The last bundle skips the accesses of the rows that it lacks.

// Of the outer of two levels, such as a loop that sums a row and one that scales it, so that one
// row's sum goes on while another's waits. Returns NULL unless an inner loop carries a value.
Nest *bundle_rows(const Nest *tree, unsigned factor);

// Register blocking, of any loop. Returns NULL unless its rows share a load of the innermost loop.
Nest *bundle_for_reuse(const Nest *tree, unsigned loop, unsigned factor);
