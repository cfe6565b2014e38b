// glue.h: writes what the control loops of an outlined tree do, as graphs that run once between its
// kernels, and gives each value that passes from one graph to another a variable.
//
// The sequencer has one back edge, so the control loops are flattened: a trip of the chain is a
// trip of the innermost one, and what stands between their levels is predicated.
#pragma once
#include "compiler/select/select.h"
#include "compiler/transform/outline.h"
#include "mapper/compound.h"

// How one of the outlined loops is to run.
typedef struct {
  const Nest *tree, *kernel;
  const Selection *selection;
  MapperOptions options;
} GluedKernel;

typedef struct {
  Compound compound;
  Selection handover; // its graph has only the results' count
} Glued;

// The trips of the innermost control loop, over the whole tree.
Term glue_repeats(const Outline *outline);
Term glue_told_repeats(const Outline *outline); // see Loop.strip_trips

// Returns NULL, or why the array cannot do it.
const char *glue_kernels(const Machine *machine, const Registers *registers, const Outline *outline,
                         const GluedKernel *kernels, Glued *glued);
