// ranges.h: how many bits a kernel's values need, which decides the lanes that they fit. Interval
// arithmetic is sharpened in two ways: carried values are iterated to a fixed point, with widening
// (Cousot and Cousot), and a sum of products such as a * x + (255 - a) * y is bounded by its
// corners. packer.h declares the queries.
#pragma once
#include "compiler/pack/packer.h"

void ranges_find(Packer *packer);
