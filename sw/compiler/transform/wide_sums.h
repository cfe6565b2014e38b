// wide_sums.h: a 64-bit sum of narrow products loses its carries, so that its trips can be
// combined.
//
// Small products are summed in one word, behind a guard on the trips. Those of 16-bit numbers get a
// second sum of their high halves. What that leaves out is then less than a word, and the first sum
// gives it exactly. The 64 bits are put together after the loop.
#pragma once
#include "compiler/ir/nest.h"

// Needs the loops counted. Returns NULL if the innermost loop has no such sum.
Nest *wide_sums_narrow(const Nest *nest);
