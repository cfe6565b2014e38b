// counting.h: counts a loop's trips from the comparison that ends it, where LLVM cannot: if the
// counter might wrap, or if each row of a nest has another count. The core tests what that assumes.
#pragma once
#include "compiler/lower/region.h"

// Sets the region's `trips`, or its `rows` if `loop` is the outer one, and adds its conditions.
// For an inner loop it needs the rows, and sets `length` too.
bool counting_by_comparison(Arena *arena, Region *region, Loop *loop);
