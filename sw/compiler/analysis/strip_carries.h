// strip_carries.h: how the values that the outermost loop carries pass from one strip of its trips
// to the next, when each strip is a start of its own.
#pragma once
#include "compiler/ir/nest.h"

// The expressions that the array computes.
typedef struct {
  const Nest *tree;
  bool *is_live; // by id
} Liveness;

Liveness liveness_find(const Nest *tree);

// Unlike term_contains(), it does not look into loads, which the core has made beforehand.
bool term_depends_on(Term term, Term atom);

typedef enum {
  CARRY_LAST,      // the last strip's result is the loop's
  CARRY_HANDED_ON, // and each strip's takes the place of `first`, an atom that has no other use
  CARRY_REDUCED,   // each strip begins at `first`, and `opcode` combines what they add to that
} CarryKind;

typedef struct {
  CarryKind kind;
  Term first;
  Opcode opcode;
} StripCarry;

// One for each result that the array delivers. Returns NULL if a strip could not stand alone.
const StripCarry *strip_carries_find(const Liveness *liveness);

// The result after one more strip.
Term strip_carries_combine(const StripCarry *carry, Term first, Term so_far, Term of_strip);

// Whether the array delivers this result of a tree. The core computes the others.
static inline bool result_is_from_array(const Result *result) {
  return result->value->opcode != EXPR_AFFINE;
}
