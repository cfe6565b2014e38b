// plan.h: what is decided about each loop. Planning sees only the compiler's own IR.
//
// A *site* is a loop of the program. A *version* is one way to run it, with all that it holds, on
// the array, behind guards. A *candidate* is a version's kernel, jammed and unrolled by some
// factors.
#pragma once
#include "compiler/analysis/dependences.h"
#include "compiler/analysis/strips.h"
#include "compiler/plan/options.h"
#include "compiler/plan/site_paths.h"
#include "compiler/select/select.h"
#include "compiler/transform/tables.h"
#include "mapper/mapper.h"
#include <stdio.h>

typedef struct Site Site;
typedef struct CompoundPlan CompoundPlan; // see compound_version.h
typedef struct Image Image;               // see images.h
typedef struct Memo Memo;                 // see memo.h

// Which transformations make a version.
typedef struct {
  unsigned kept_loop; // the inner loop that stays a loop, or 0; all others are unrolled fully
  Assumption assumption;
  TableChoice tables; // none if it has no copies
  bool coalesces, interchanges, watches;
  bool has_short_rows; // see stages.h
} Recipe;

// What happens to a compound's tree before its loops are outlined.
typedef enum {
  ORDER_AS_WRITTEN,
  ORDER_DISTRIBUTED,
  ORDER_SAMPLES_INNERMOST,
  ORDER_BUNDLED,
  ORDER_BLOCKED
} TreeOrder;

// With a bit for each loop of the site's nest.
typedef struct {
  uint64_t kept;    // all others are unrolled fully
  uint64_t control; // the kept loops that glue runs; of a blocked tree, those that it has to
  TreeOrder order;
  unsigned blocked_loop, blocked_rows; // of ORDER_BLOCKED
} CompoundShape;

// How a candidate's kernel is made of a flat one.
typedef struct {
  const Nest *flat;
  unsigned unroll;
  bool packs;
  unsigned thread_steps; // that a threaded sum may take; 0 if none is threaded
} Making;

// Most are never mapped, so they keep only a sketch: a kernel without expressions, and a selection
// with only its counts. candidates_choose() makes one whole.
typedef struct {
  const Nest *kernel; // NULL once it has failed to map
  Selection selection;
  Mapping mapping; // estimated until is_mapped
  bool is_mapped;
  double fixed_cycles, iteration_cycles; // of a start, and of each iteration in it
  double price;                          // typical cycles, with a charge for its size
  Making making;                         // `flat` is NULL once it is whole
} Candidate;

typedef struct {
  Site *site, *inner; // the latter is the kept loop, or else the same
  Recipe recipe;
  bool is_forced;
  const Nest *tree;   // with its guards, just before it is jammed and flattened
  Term counted_trips; // of the innermost loop, as far as the program itself limits them; or NULL
  Tally guard_cost;
  Candidate *candidates, *chosen;
  unsigned candidate_count;
  uint32_t min_trips, min_total; // below these, in a row and in the nest, the core is faster
  uint32_t min_rows;             // likewise, where rows run side by side; or 0
  uint32_t max_row;     // beyond this, row by row or a later version is faster. 0 if none ever is
  bool may_interchange; // a sibling whose recipe does so is worth deriving
  Term unclipped_trips; // that the core would make of a loop whose idle ones are dropped; or NULL
  bool may_be_idle;     // a guard leaves it to row by row if most trips would do nothing
  bool is_reordered;    // behind guards that its inner loops would not need
  bool has_few_rows;    // they were its inner loop, and are filters: fewer than other costs assume
  double map_seconds;
  double worth; // the cycles that it is likely to save in a run of the program
  Image *image;
  CompoundPlan *compound;   // NULL if it has one kernel and no glue
  const Strips *strips;     // NULL if its data cannot be staged
  unsigned tested_pointers; // a bit for each that has it staged by leading outside; or 0
} Version;

// Besides the loops as they were written, see blocks/blocks.h.
typedef enum { SITE_LOOP, SITE_ROUNDS, SITE_BLOCK } SiteKind;

struct Site {
  // Given.
  Site *parent, **children;
  unsigned child_count;
  LoopPlace place;
  SiteKind kind;
  bool is_forced;
  double starts; // likely, in a run of the program
  bool has_run;  // in a profile, so its starts are no guess
  const Registers *registers;
  const Nest *nest; // NULL if it cannot run on the array; each loop's handle is its site
  Refusal refusal;  // why not; planning adds its own reasons
  const void *handle;
  Paths paths;

  // Estimated.
  Version **alternatives; // the cheapest first
  unsigned alternative_count;
  double rival_cycles[SCENARIOS]; // of a start if the core runs this loop itself
  double best_cycles[SCENARIOS];

  // Decided.
  Version **versions; // in the order in which the running program tries them
  unsigned version_count;
  const char *fate;     // what a loop round it does with it, if it neither keeps nor unrolls it
  const Site *taken_by; // a loop round it whose version runs it too
};

typedef struct {
  Arena *arena;
  const OffloadOptions *options;
  const Machine *machine;
  Memo *memo;
  FILE *listing; // for --print-after
} Planner;

static inline const Loop *version_inner_loop(const Version *version) {
  return &version->tree->loops[nest_innermost(version->tree)];
}

// NULL if there is only one loop.
static inline const Loop *version_row_loop(const Version *version) {
  unsigned parent = version_inner_loop(version)->parent;
  return parent ? &version->tree->loops[parent] : NULL;
}
