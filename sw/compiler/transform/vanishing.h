// vanishing.h: a skipped load gives 0, and so does a product with it. So `inside ? sum + x * w :
// sum` needs no select if `w` is loaded only where `inside` holds, and a clipped window is one sum.
#pragma once
#include "compiler/ir/nest.h"

// No later pass may make a load that would be skipped. Returns NULL if there is no such select.
Nest *vanishing_simplify(const Nest *nest);
