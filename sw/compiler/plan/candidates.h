// candidates.h: a version's kernels. Every factor of jamming and unrolling is estimated, and the
// most promising are mapped.
#pragma once
#include "compiler/plan/trace.h"

// Both leave the cheapest candidate chosen. The first refuses through its trace.
void candidates_enumerate(Trace *trace, Version *version);
Refusal candidates_map(const Planner *planner, Version *version);

// Makes it whole, and the version's chosen one.
void candidates_choose(const Machine *machine, Version *version, Candidate *candidate);

MapperOptions candidates_mapper_options(const Planner *planner, const Version *version,
                                        const Candidate *candidate);

// A guard's condition, now that it is known how many trips a mapping overlaps.
Term candidates_guard(const Version *version, const Mapping *mapping, unsigned unroll,
                      const Guard *guard);
bool candidates_guards_can_hold(const Version *version, const Mapping *mapping, unsigned unroll);
