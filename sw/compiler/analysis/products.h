// products.h: finds the loops that sum up products or differences of what they load. Such loops use
// each element many times, so they gain from register blocking.
#pragma once
#include "compiler/ir/nest.h"

// The bytes of the widest element in the narrowest such product that `loop`, or a loop inside it,
// adds to something; 0 if it has none.
unsigned products_element_bytes(const Nest *nest, unsigned loop);

// Whether such a sum goes on from one trip of `loop` to the next.
bool products_are_carried(const Nest *nest, unsigned loop);
