// gather.h: the word that can always be had, from its lanes' scalars and the homes of loads.
#pragma once
#include "compiler/pack/packer.h"

Expr *gather_word(Packer *packer, const Lanes *lanes);
