// unclip.h: an inner loop from `max(0, -left)` to `min(size, width - left)` becomes one from 0 to
// `size`, whose added trips do nothing. Its addresses are then affine in the loops round it.
#pragma once
#include "compiler/ir/nest.h"

// The loop must hold no other, and have its induction variables substituted. It gets its `trips`.
// Returns NULL if its ends have another form, or do not move.
Nest *unclip_loop(const Nest *nest, unsigned loop);
