// division.h: division by a constant, as a multiplication by its rounded-up reciprocal.
#pragma once
#include "compiler/body/build.h"

Expr *division_unsigned(Body *body, Expr *dividend, uint32_t divisor);
Expr *division_signed(Body *body, Expr *dividend, int32_t divisor);
