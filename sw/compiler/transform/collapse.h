// collapse.h: loop collapsing. Where each row begins just where the one before has ended, as the
// channels of neighbouring pixels do, the innermost loop takes over the rows, and so is longer.
#pragma once
#include "compiler/ir/nest.h"

// Needs the loops counted. Returns NULL unless the loop round the innermost is not the outermost,
// and does nothing but hand its values on.
Nest *collapse_loops(const Nest *nest);
