// jam.h: unroll-and-jam (Callahan, Cocke and Kennedy). Runs several rows of a nest side by side, so
// that they share what they all load, so that a walk down a column finds neighbouring words in
// other banks, or so that one row works while another waits for its recurrence.
#pragma once
#include "compiler/ir/nest.h"

// These need the dependences, and are about the innermost loop and its parent.
bool jam_is_legal(const Nest *nest);
bool jam_saves_accesses(const Nest *nest); // for one of the first two reasons
bool jam_is_cascade(const Nest *nest);     // each row filters in place what the one before has left

// Returns a nest whose row does the work of `factor` rows. The last group skips those it lacks.
Nest *jam_rows(const Nest *nest, unsigned factor);

// Here the last group slides back over the one before until it is full, so no load has a guard
// that the other rows' lack. If the result has a `last_group`, it must not run with fewer rows than
// `factor`. Returns NULL if it always would.
bool jam_may_slide(const Nest *nest); // given that jamming is legal
Nest *jam_sliding(const Nest *nest, unsigned factor);
