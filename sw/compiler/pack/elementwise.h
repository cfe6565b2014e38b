// elementwise.h: one operation on all lanes at once. Sums, products, left shifts and logic need
// only their inputs' low bits; all else needs inputs that fit the lanes. Bytes may be made as
// halves.
#pragma once
#include "compiler/pack/packer.h"

// NULL if the lanes are not alike, or need more bits.
Expr *elementwise_word(Packer *packer, const Lanes *lanes);
