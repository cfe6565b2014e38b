// clip.h: index-set splitting. Where the innermost loop does nothing unless its counter is in some
// range, as in `if (k < n && t - k < m) sum += …`, that range becomes the loop's bounds.
#pragma once
#include "compiler/ir/nest.h"

// Needs the loops counted. Returns NULL if there is no such range that the core can compute.
Nest *clip_loop(const Nest *nest);

// The same for the deepest of the inner loops that has such a range, as those over a window do.
Nest *clip_any_loop(const Nest *nest);

// For the innermost loop, without guards, for limits that glue computes. The loop keeps its tests,
// and makes at least one trip, so it may still have idle ones.
Nest *clip_loosely(const Nest *nest);

// A range may slide with an outer loop, which then has to run all trips of every row. Returns a
// condition under which few of them are idle, or NULL if there is no such range.
Term clip_wastes_little(const Nest *nest);
