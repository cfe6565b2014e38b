// ranges.h: bounds on an expression's value. They remove extensions and give tables their size.
#pragma once
#include "compiler/body/body.h"

#define RANGE_ANY ((Range){INT32_MIN, INT32_MAX})

// Needs the ranges of the inputs.
Range range_of(const Body *body, const Expr *expr);

// The bits that may be 1.
uint32_t range_possible_bits(const Expr *expr);
