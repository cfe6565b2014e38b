// convolutions.h: a library's convolution takes its groups and its window as arguments, though most
// layers have one group and a usual window. Behind guards for those, the output's channels share
// their inputs, and each is one long sum, as in a matrix product.
#pragma once
#include "compiler/ir/nest.h"

// The loop over the output's channels, if the nest is a chain of loops that ends in that, two over
// a window, and a sum of products over the input's channels. Otherwise 0.
unsigned convolutions_channel_loop(const Nest *nest);

// These need the nest settled (hoist.h), and return NULL if they have nothing to assume.

// That `channel / channels_per_group` is 0.
const Nest *convolutions_assume_one_group(const Nest *nest, unsigned channels);

// That the window is `size` by `size`. It is unrolled inside the loop over the input's channels.
// The nest must have no checks.
const Nest *convolutions_assume_window(const Nest *nest, unsigned channels, unsigned size);
