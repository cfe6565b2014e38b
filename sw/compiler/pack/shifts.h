// shifts.h: shifts of all lanes by one amount, and the averages and quotients that end in them.
// Each returns NULL if the lanes have another form, or need more bits.
#pragma once
#include "compiler/pack/packer.h"

Expr *shifts_left(Packer *packer, const Lanes *lanes);
Expr *shifts_right(Packer *packer, const Lanes *lanes);
Expr *shifts_field(Packer *packer, const Lanes *lanes); // x >> s & mask

// x, if the value is x / 255 and x + 1 + (x + 1 >> 8) fits a half; otherwise NULL.
Expr *shifts_dividend_of_255(const Packer *packer, const Expr *value);
