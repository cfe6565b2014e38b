// windows.h: the two loops over the window of a depthwise convolution or a pooling are short, but
// their size is mostly an argument. Behind guards that it is a usual one, they are unrolled, so
// that the loop over the channels is innermost and can be packed.
//
// A window's ends may be clipped to the picture. A loop between the channels and the window, as
// over a depth multiplier, is guessed to make one trip.
#pragma once
#include "arch/machine.h"
#include "compiler/ir/nest.h"

// Needs a nest as it was lifted. Returns a copy that is ready for windows_unroll(), with its loads
// hoisted; or NULL unless its outermost loop, or the next, goes over the channels of a window.
const Nest *windows_find(const Nest *nest, const Machine *machine);

bool windows_have_weights(const Nest *found);

// For windows of `size` by `size`. Returns NULL if they cannot have that size.
Nest *windows_unroll(const Nest *found, unsigned size);
