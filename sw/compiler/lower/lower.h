// lower.h: turns a region without obstacles into a body. Branches become guards and selects.
#pragma once
#include "compiler/lower/hoist.h"
#include "compiler/lower/region.h"

// One word of what the code after the array needs. Either the array delivers it, as a result of
// the body, or it is linear and the core computes it.
typedef struct {
  int result; // -1 if linear
  Linear linear;
} OutputWord;

// The phi is in the region's exit, or in the loop's header if the core resumes there.
typedef struct {
  LLVMValueRef phi;
  OutputWord words[2];
} Output;

typedef struct {
  Body *body;
  Output *outputs;
  unsigned output_count;
  int trips_result; // with exits: the trips that the array completed
} Lowered;

Lowered lower_region(Arena *arena, const Region *region, const Hoisted *hoisted);
