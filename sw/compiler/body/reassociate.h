// reassociate.h: regroups sums and other associative chains, so that what arrives last, and above
// all what a recurrence runs through, passes the fewest operations.
#pragma once
#include "compiler/body/body.h"

Body *reassociate(const Body *body);

// Steps from the inputs of an expression to its value, roughly.
unsigned expr_latency(const Expr *expr);
