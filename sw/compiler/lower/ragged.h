// ragged.h: keeps the trips beyond a row's end from changing anything.
#pragma once
#include "compiler/body/checks.h"

// The condition for a trip. `entered` is that for its row.
Expr *ragged_in_row(Body *body, const RowLength *length, Expr *entered);

// The same as in_row ? next : phi, but a sum or its like stays one.
Expr *ragged_next(Body *body, Expr *in_row, Expr *phi, Expr *next);

// What `value` was in the latest trip that took place.
Expr *ragged_latest(Body *body, Expr *in_row, Expr *value);
