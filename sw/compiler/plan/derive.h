// derive.h: the order of the passes over the IR, from a lifted nest to a version's candidates.
#pragma once
#include "compiler/plan/plan.h"

// Returns the version with its cheapest candidate chosen, on estimates; or NULL and the reason.
Version *derive_version(const Planner *planner, Site *site, Recipe recipe, Refusal *refusal);

// The two halves of that for a compound. The first counts the site's whole nest, and gives it its
// shape. The second takes a loop that has been outlined from it.
const Nest *derive_counted(const Planner *planner, const Site *site, CompoundShape shape,
                           const Strips **strips, Refusal *refusal);
Version *derive_outlined(const Planner *planner, const Site *around, const Nest *nest,
                         bool interchanges, Refusal *refusal);

// Whether a sibling with copies of a table could be derived.
bool version_has_table(const Planner *planner, const Version *version);
