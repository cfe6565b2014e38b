// sizes.h: gives a loop whose length is an input a constant count of trips, behind a guard.
#pragma once
#include "compiler/ir/nest.h"

// How far the loop's bound lies beyond its start, or NULL if the core cannot tell.
Term sizes_of_loop(const Nest *nest, unsigned loop);

// Returns NULL if the loop cannot have that length.
Nest *sizes_assume(const Nest *nest, unsigned loop, unsigned trips);
