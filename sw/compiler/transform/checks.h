// checks.h: range-check elimination by loop versioning. An assertion or a bounds check inside a
// nest is an exit from all its loops, which keeps them from being counted. It becomes a guard that
// it fails in no trip. If that guard fails, the core runs the nest, and aborts where the program
// does.
#pragma once
#include "arch/machine.h"
#include "compiler/ir/nest.h"

// Whether some check differs from trip to trip. Unswitching deals with the others.
bool checks_vary(const Nest *nest);

// Needs the nest settled (hoist.h). Returns it without `check` statements, or NULL if one of them
// depends neither on counters alone nor on one element of an array.
const Nest *checks_remove(const Nest *nest, const Machine *machine);
