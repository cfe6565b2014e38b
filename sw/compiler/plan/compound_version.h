// compound_version.h: a version that runs a nest of any depth, with several inner loops and code
// between them, as one chain of phases.
//
// To the rest of the compiler it is a single loop, whose trip is a trip of the chain.
#pragma once
#include "compiler/plan/plan.h"
#include "compiler/select/glue.h"

struct CompoundPlan {
  const Outline *outline;
  unsigned bundled_rows; // that a trip of the chain makes side by side, or 0
  Version **kernels;     // one for each outlined loop
  Glued glued;
  Mapping *parts;
  double array_cycles[SCENARIOS], core_cycles[SCENARIOS]; // of a start
};

// Returns NULL, and says why, if the array cannot run the nest in this shape.
Version *compound_version_derive(const Planner *planner, Site *site, CompoundShape shape,
                                 Refusal *refusal);

// Against the core alone, and against the core starting the loops inside.
bool compound_version_wins(const Version *version);

Refusal compound_version_map(const Planner *planner, Version *version);
void compound_version_polish(const Planner *planner, Version *version);

// The kernel that runs this loop or the one in it; or NULL.
const Version *compound_version_kernel_of(const Version *version, const Site *site);

bool compound_version_controls(const Version *version, const Site *site);
