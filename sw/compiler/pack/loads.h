// loads.h: packed loads. Each narrow load that has neighbours gets a *home*, the word that it was
// dealt into; other words are loaded as they are asked for.
#pragma once
#include "compiler/pack/packer.h"

// Returns whether any load has a home.
bool loads_deal(Packer *packer);

Expr *loads_scalar(Packer *packer, Expr *load);

// One load that gives these lanes, or NULL. If `has_zeros`, as packer_word_or_zeros() has them.
Expr *loads_word(Packer *packer, const Lanes *lanes, bool has_zeros);
