// unroll.h: makes one iteration of the array out of several trips. Even for one trip it has work
// to do: it guards what belongs to a row's first or last trip, and what lies beyond an exit.
#pragma once
#include "compiler/body/dependences.h"

// With `has_tail`, a row's last iteration may cover fewer trips than the others.
Body *unroll(const Body *body, const Dependences *dependences, unsigned factor, bool has_tail);
