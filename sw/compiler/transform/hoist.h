// hoist.h: speculative loop-invariant code motion. The core makes loads from fixed addresses ahead
// of the nest, on the assumption that the nest does not store there. That turns `image->data[i]`
// into a plain stream and `i < image->width` into a trip count. Each such load leaves a `hoisted`
// statement, for the dependence analysis to prove or guard the assumption.
#pragma once
#include "arch/machine.h"
#include "compiler/analysis/extents.h"

// The loads that must stay in the nest.
typedef struct {
  const Term *addresses;
  unsigned count;
  bool are_all;
} KeptLoads;

// Makes one round, which may show more to hoist. Returns NULL if it finds nothing.
Nest *hoist_loads(const Nest *nest, const KeptLoads *kept);

// Hoists one load that the program might never come to, behind guards that it cannot fault: one
// after an exit, or after an entry guard whose value a store may change. Returns NULL if there is
// none.
Nest *hoist_behind_guards(const Nest *nest, const KeptLoads *kept, const Machine *machine);

// Likewise for a load that only some trips make, unless an invariant test may be there to spare it.
Nest *hoist_conditional(const Nest *nest, const Machine *machine);

// Hoists all that can be, with the substituting of induction variables and the unswitching of
// loops' entries that this needs. The nest is then *settled*: its bounds and addresses show as
// terms.
const Nest *hoist_settle(const Nest *nest, const Machine *machine);

// Adds guards that the core can load each element of an array of less than 2^31 bytes. Returns
// false if it never can.
bool hoist_guard_readable(Nest *nest, Extent array, unsigned element_bytes, const Machine *machine);
