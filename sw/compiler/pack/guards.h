// guards.h: the guard of a packed access, from those of its parts.
#pragma once
#include "compiler/pack/state.h"

// `bytes` has bit 0 set in each byte that the access would take if its parts had no guards.
Expr *guards_of_group(Packer *packer, const Group *group, Expr *bytes);
