// prices.h: what a part of the packing pass's draft would take of the array. It counts cell
// operations as select/ will fuse them. packer.h declares what the rules use of this.
#pragma once
#include "compiler/pack/packer.h"

// Of values that are made together, so that what they share counts once. NULL ones are left out.
double prices_of_all(Packer *packer, Expr *const *values, unsigned count);
double prices_of_access(const Packer *packer);

typedef struct {
  double operations, accesses; // the former include the latter
} Work;

// Of an iteration of the finished draft.
Work prices_count_work(Packer *packer);
