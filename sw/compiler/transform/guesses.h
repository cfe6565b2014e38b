// guesses.h: simpler nests that hold for sizes which programs often have, though nothing in the
// source says so. Each tests its guess, by a guard or an exit.
#pragma once
#include "compiler/ir/nest.h"

// These need a nest as it was lifted, and a loop that stands in its outermost. They return NULL if
// the guess is not a likely one.

// That a loop which pads what an earlier one has left, or makes its last trips, has nothing to do.
Nest *guess_skipped(const Nest *nest, unsigned loop);

// The same where only the count of the earlier loop shows that, since this one goes on from there.
Nest *guess_no_remainder(const Nest *nest, unsigned loop);

// That the loop makes only a few trips, as one over a pixel's channels does, and is the arm of a
// `switch` that runs if there are several. The nest becomes a single loop.
Nest *guess_short(const Nest *nest, unsigned loop);

// That the short copies which gather a window, as for im2col, are of pixels of this size.
Nest *guess_pixel_size(const Nest *nest, unsigned bytes);
