// region.h: the control flow of an innermost loop, or of a nest of two, as the array will see it.
//
// A counted loop runs wholly on the array. Any other loop `resumes`: the array runs whole trips
// only, and the core goes on from the trip that leaves, in the original loop.
//
// A nest whose rows differ in length is `ragged`. The array runs it as a rectangle of the longest
// row's length, and the trips beyond each row's end do nothing.
#pragma once
#include "compiler/body/checks.h"

enum { REGION_MOST_BLOCKS = 128, REGION_MOST_INSTRUCTIONS = 4000 };

typedef unsigned __int128 BlockSet;

typedef struct {
  LLVMBasicBlockRef block;
  Section section;
  BlockSet successors; // forward, and taken in trips that the array runs
  BlockSet dominators; // both include the block itself
  BlockSet followers;  // reached on every path from the block
  bool tests_exit;
} RegionBlock;

// A condition that is known ahead of the nest, and must hold for every row to have trips.
typedef struct {
  LLVMValueRef condition;
  bool holds;
} Assumption;

typedef struct {
  Analysis *analysis;
  Loop *inner, *outer, *nest; // there may be no outer loop; the nest is the outermost of the two
  RegionBlock *blocks;        // in an order that runs forward
  Assumption *assumptions;
  Inequality *conditions; // for the counts to be right
  unsigned block_count, assumption_count, condition_count;
  unsigned first_inner; // the inner loop's header
  RowLength length;
  bool skips_rows;
  Term trips, rows; // if it resumes, trips is a limit, or NULL
  bool resumes, has_exits;
  LLVMBasicBlockRef exit; // unless it resumes
} Region;

Refusal region_find(Arena *arena, Analysis *analysis, Loop *inner, Loop *outer, Region *region);
int region_index_of(const Region *region, LLVMBasicBlockRef block); // -1 if it is not part
bool region_is_exit(const Region *region, LLVMBasicBlockRef target);

static inline bool region_is_ragged(const Region *region) { return region->length.step; }

static inline BlockSet block_set_of(unsigned index) { return (BlockSet)1 << index; }
static inline bool block_set_has(BlockSet set, unsigned index) { return set >> index & 1; }
