// tails.h: words that show which bytes exist in a row's last iteration, where an access's own tail
// cannot.
#pragma once
#include "compiler/pack/packer.h"

enum { TAIL_NEVER = 32 }; // no iteration covers more trips

// Byte k is that of `present` if the iteration covers more than tails[k] trips, else of `absent`.
Expr *tails_choose(Packer *packer, const unsigned tails[WORD_BYTES], uint32_t present,
                   uint32_t absent);

// The same by the lanes' own tails. A lane without a value is always absent.
Expr *tails_choose_lanes(Packer *packer, const Lanes *lanes, uint32_t present, uint32_t absent);
