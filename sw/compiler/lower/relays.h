// relays.h: finds the phis of a nest that only pass on a value which its inner loop carries.
#pragma once
#include "compiler/lower/region.h"

// The outer phi that takes an inner one's value to the next row, or NULL.
LLVMValueRef relays_outer_phi(const Region *region, LLVMValueRef inner_phi);

// For a phi where a skipped row joins the others: the inner phi that it equals after its last trip,
// or after none. NULL if there is no such phi.
LLVMValueRef relays_carrier(const Region *region, LLVMValueRef phi);
