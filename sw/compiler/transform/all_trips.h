// all_trips.h: turns a condition that is affine in a nest's counters into a guard that it holds in
// every trip. The nest itself keeps its exits, so it can go on as if it had just been lifted.
#pragma once
#include "compiler/analysis/variation.h"

// Needs the nest settled (hoist.h). Returns false unless all its loops can be counted.
bool all_trips_open(const Nest *nest, Variation *trips);

// These return NULL if they find no guard.
Term all_trips_compare(const Variation *trips, Opcode comparison, Term left, Term right);
// That the condition has this value wherever `given` holds, which may be NULL.
Term all_trips_decide(const Variation *trips, const Expr *condition, bool value, const Expr *given);

// Adds such a guard, with those on which the counts rest. Returns false if there is none, or it
// never holds.
bool all_trips_require(const Variation *trips, Nest *nest, Term holds);
