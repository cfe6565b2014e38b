// dots.h: the one operation that adds two to four summands to a sum.
#pragma once
#include "compiler/pack/summands.h"

// The summands are of one kind, and their scale is left out. If it `negates`, it adds their
// opposites, whose weights may fit a lane where their own do not. Returns NULL if there is no such
// operation.
Expr *dots_add(Packer *packer, Expr *sum, const Summand *first, unsigned count, bool negates);

// Whether two loads lie within two words. Either may be NULL.
bool dots_are_near(const Expr *one, const Expr *other);
