// paths.h: versions that run only some of the paths through a loop. A *mode* is the side of tests
// that the loop does not change. A *common path* leaves a seldom-run call, inner loop or long
// branch to the core, and starts again after it. A *guess* is at the trips of an inner loop.
//
// Each is planned as a *variant*, a copy of the site with another nest, and its versions go ahead
// of the site's own.
#pragma once
#include "compiler/plan/trace.h"
#include "compiler/transform/hoist.h"

// One step of unswitching, for when counting and hoisting have no more to do. Returns whether there
// was one. `*modes_taken` begins at 0.
bool paths_unswitch(Trace *trace, const KeptLoads *kept, unsigned *modes_taken);

// Gives a site that has no alternatives its nest without checks, if it has one. Returns whether so.
bool paths_remove_checks(const Planner *planner, Site *site);

// For the site and those in it, once their own versions are chosen.
void paths_add_versions(const Planner *planner, Site *site);

// Estimates a variant for each size that the site's windows may have, so that the loops round it
// know what they compete with.
void paths_estimate_windows(const Planner *planner, Site *site);
