// summands.h: takes a sum of an unrolled kernel apart, into the products and differences of narrow
// values that it adds up. All of it holds modulo 2^32, so overflow changes nothing.
#pragma once
#include "compiler/pack/packer.h"

typedef enum {
  SUMMAND_WHOLE,              // x, which may be anything
  SUMMAND_PRODUCT,            // x * y, of narrow values
  SUMMAND_HIGH_HALF,          // x * y >> 16, likewise, in a rough sum
  SUMMAND_WEIGHTED,           // x * weight, where x is narrow
  SUMMAND_DIFFERENCE,         // |x - y|, of bytes
  SUMMAND_SQUARED_DIFFERENCE, // (x - y)^2, likewise
  SUMMAND_ONE,
} SummandKind;

typedef struct {
  SummandKind kind;
  Expr *x, *y; // of the packer's `from`
  int32_t weight;
  Expr *scale;   // of its `to`; multiplies the summand, and is the same in every trip
  unsigned tail; // it counts only if the iteration covers more trips than this
} Summand;

typedef struct {
  Summand *items;
  unsigned count;
} Summands;

// As they stand, all whole; none if the value is no sum.
Summands summands_of(Packer *packer, Expr *sum);

// Finds the narrow ones among those. If it `expands`, (x - zero) * y becomes x * y and -zero * y.
// `*has_expanded` says whether that has made a difference.
Summands summands_narrow(Packer *packer, Summands wholes, bool expands, bool *has_expanded);

// Of the narrowest lane that holds the value, with a sign or without: 1, 2 or 4.
unsigned summands_lane_bytes(const Packer *packer, const Expr *value);
