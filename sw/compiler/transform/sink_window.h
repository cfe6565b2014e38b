// sink_window.h: loop permutation for a sum over a window's rows, its columns and then the
// channels. The channels' loop goes outermost. A test that skips it for a pixel moves to its loads
// and its sum.
#pragma once
#include "compiler/ir/nest.h"

// The three are the last loops of a settled nest (hoist.h), from `rows` on, and the first two have
// constant counts. Returns NULL if they do more than load and add, or the order of that may matter.
Nest *sink_window(const Nest *nest, unsigned rows);
