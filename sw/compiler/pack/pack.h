// pack.h: superword-level parallelism (Larsen and Amarasinghe). Neighbouring narrow accesses of an
// iteration become packed ones, whichever trips and rows they come from, and the arithmetic between
// them works on bytes or halves side by side wherever that takes fewer operations.
#pragma once
#include "arch/machine.h"
#include "compiler/ir/nest.h"

bool pack_is_possible(const Machine *machine); // it has packed accesses

// Whether that is so, and the kernel has narrow ones that could be neighbours once
// it is unrolled.
bool pack_may_help(const Machine *machine, const Nest *kernel);

// Needs an unrolled kernel. Returns NULL if no access is packed.
Nest *pack_kernel(const Machine *machine, const Nest *kernel);

unsigned pack_count_accesses(const Nest *kernel); // that are packed
