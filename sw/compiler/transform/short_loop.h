// short_loop.h: finds that an inner loop which is clipped at run time, such as
// `for (k = max(0, -top); k < min(3, height - top); k++)`, makes only a few trips, so that it can
// be unrolled fully.
#pragma once
#include "compiler/ir/nest.h"

// The most trips that the loop is likely to make, or 0 if it is not short.
unsigned short_loop_trips(const Nest *nest, unsigned loop);

// Returns a copy in which the loop has its `max_trips`, behind a guard; or NULL.
Nest *short_loop_bound(const Nest *nest, unsigned loop);
Nest *short_loop_limit(const Nest *nest, unsigned loop, unsigned trips); // likewise, by a guess
