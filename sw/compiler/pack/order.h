// order.h: a packed access makes its parts at one moment, which their dependences must allow.
#pragma once
#include "compiler/pack/packer.h"

void order_find_ancestors(Packer *packer);

// Whether, within an iteration of the kernel, neither access must come before the other.
bool order_is_free(const Packer *packer, const Expr *one, const Expr *other);

// The draft without what is not used, and with its accesses in an order that keeps all dependences.
// NULL if there is none, since words that are each possible may still wait for one another.
Nest *order_settle(Nest *draft);
