// split_carry.h: shortens a recurrence that ends and begins with the same associative operation,
// as a checksum's does. In `s = f(s ^ input) ^ early`, the two terms are carried apart, so that the
// next trip's input meets the early one while the late one is still on its way.
#pragma once
#include "compiler/body/body.h"

// Needs the uses counted and the chains reassociated. Returns NULL if no recurrence has that form.
Body *split_carry(const Body *body);
