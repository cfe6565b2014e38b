// hoist.h: moves loads from fixed addresses ahead of a loop, with what is computed from them, on
// the bet that the loop does not store there. That turns `image->data[i]` into a plain stream and
// `i < image->width` into a trip count. The bet must be proved or checked before the array starts.
//
// The loop itself stays as the fallback, so its uses are only redirected, until hoist_undo().
#pragma once
#include "compiler/analysis/ir.h"
#include "support/arena.h"

typedef struct {
  LLVMValueRef user, original;
  unsigned operand;
} Redirected;

typedef struct {
  LLVMValueRef left, right;
} Equality;

typedef struct {
  LLVMValueRef *loads, *clones; // the loads are the originals
  Redirected *redirected;
  Equality *equalities; // further bets, on values known ahead of the loop
  unsigned load_count, clone_count, redirected_count, equality_count;
} Hoisted;

// Needs an analysis whose terms have not been asked for yet.
Hoisted hoist_loads(Arena *arena, Analysis *analysis, Loop *nest);
void hoist_undo(Hoisted *hoisted);
