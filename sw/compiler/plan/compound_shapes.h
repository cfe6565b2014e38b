// compound_shapes.h: the ways to divide a nest into control loops and kernels that are worth
// costing.
#pragma once
#include "compiler/plan/compound_version.h"

enum { MAX_COMPOUND_SHAPES = 8 };

// Needs the loops inside the site estimated. Returns how many there are.
unsigned compound_shapes_of(const Machine *machine, const Site *site,
                            CompoundShape shapes[MAX_COMPOUND_SHAPES]);
