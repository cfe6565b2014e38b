// orders.h: gives the graph of an unrolled kernel its dependence edges through memory.
#pragma once
#include "compiler/select/select.h"

// Returns false if an exit needs a load that must follow a store.
bool orders_add(Selection *selection, const Nest *nest);

enum { ORDERS_NEVER = 1 << 30 };

// The fewest iterations after which the access `to` must follow `from`, or ORDERS_NEVER.
unsigned orders_distance(const Nest *nest, const Expr *from, const Expr *to);
