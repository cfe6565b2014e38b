// trace.h: what happens after every pass over the IR: it is verified, and printed if that was asked
// for.
#pragma once
#include "compiler/plan/plan.h"

// In the order in which they run.
typedef enum {
  PASS_LIFT,
  PASS_BIT_SCAN,
  PASS_REROLL,
  PASS_SHORT_ROWS,
  PASS_CHECKS,
  PASS_GUESS,
  PASS_WINDOWS,
  PASS_BIT_FIELDS,
  PASS_SHORT_LOOP,
  PASS_FULL_UNROLL,
  PASS_REDUNDANCY,
  PASS_PEEL,
  PASS_INDUCTION,
  PASS_UNSWITCH,
  PASS_HOIST,
  PASS_COUNT,
  PASS_PAD,
  PASS_SPLIT_ADDRESSES,
  PASS_WATCH,
  PASS_RECORDS,
  PASS_COLLAPSE,
  PASS_DISTRIBUTE,
  PASS_FILTERS,
  PASS_BUNDLE,
  PASS_OUTLINE,
  PASS_CLIP,
  PASS_INTERCHANGE,
  PASS_FIRST_ROW,
  PASS_DEPENDENCES,
  PASS_REACH,
  PASS_SPECULATE,
  PASS_CHAINS,
  PASS_TABLES,
  PASS_PROMOTE,
  PASS_FORWARD,
  PASS_PIVOT,
  PASS_BYPASS,
  PASS_WIDE_SUMS,
  PASS_VANISHING,
  PASS_JAM,
  PASS_ROWS,
  PASS_CARRIES,
  PASS_REASSOCIATE,
  PASS_SPLIT_CARRY,
  PASS_RELOAD,
  PASS_UNROLL,
  PASS_COALESCE,
  PASS_PACK,
  PASS_THREAD_SUMS,
  PASSES
} Pass;

const char *trace_pass_name(Pass pass);

// A nest on its way through the passes.
typedef struct {
  const Planner *planner;
  const Site *site;
  const Nest *nest;
  Refusal refusal;
} Trace;

// Takes what a pass has returned, where NULL means no change, and returns whether there was one. A
// nest with a flaw is not taken: it becomes a refusal, so that the loop stays on the core.
bool trace_after(Trace *trace, Pass pass, const Nest *changed);
