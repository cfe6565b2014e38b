// variation.h: how terms change while outer loops run, once those loops' counters and values have
// become symbols. It turns a guard for one of their trips into a guard for all of them.
#pragma once
#include "compiler/analysis/extents.h"

typedef struct {
  Term symbol;
  Expr *value; // in the tree
} OuterValue;

typedef struct {
  const Nest *tree;
  Term counters[MAX_NEST_LOOPS]; // by loop: the symbol for its counter, or NULL
  OuterValue *values;
  unsigned value_count;
} Variation;

// A term that is affine in the counters' symbols. All its parts are fixed.
typedef struct {
  Term first, strides[MAX_NEST_LOOPS];
} Progression;

// Gives a counted loop's counter a symbol.
void variation_add_loop(Variation *variation, unsigned loop);
Term variation_of_value(Variation *variation, Expr *value);
Term variation_of_term(const Variation *variation, Term in_tree);

// Whether the core can compute it ahead of the tree.
bool variation_is_fixed(const Variation *variation, Term term);
bool variation_progresses(const Variation *variation, Term term, Progression *progression);

// Returns a fixed condition under which this one holds in every trip, or NULL if it finds none.
Term variation_always(const Variation *variation, Term condition);

// Whether the statement is a store that may change what the load reads, and a fixed condition under
// which it keeps out of those bytes, or NULL.
bool variation_may_overwrite(const Variation *variation, const Expr *statement, const Access *load);
Term variation_never_reaches(const Variation *variation, const Expr *store, Extent loaded);

// Guards the tree's hoisted loads against all its stores. Returns false if that cannot be done.
bool variation_guard_hoisted(Nest *tree);
