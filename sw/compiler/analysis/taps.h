// taps.h: the taps of a window are streams that only load narrow elements of one object, move
// together, and lie apart by distances that only the running program knows. A window of 5×5 has 25,
// and as many weights, but one guard on their hull does for all.
#pragma once
#include "compiler/analysis/extents.h"

// The condition that no tap of the window to which one stream belongs meets the other, which is of
// another object. NULL if neither is a tap. Both need their extents.
Term taps_never_near(const Nest *nest, const Stream *first, const Stream *second);
