// code_size.h: estimates what a version adds to the core's code.
#pragma once
#include "compiler/plan/plan.h"

// Its guards, inputs, launch and results, and the trips that are peeled or copied for it.
uint64_t code_size_of_version(const Version *version);

// What the core's version of the nest saves if its inner loops are not unrolled.
uint64_t code_size_of_unrolling(const Version *version);

// To compute the terms, with `others` instructions more.
uint64_t code_size_of_terms(Arena *arena, const Term *terms, unsigned count, unsigned others);
