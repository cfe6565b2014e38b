#include "compiler/plan/trace.h"
#include "compiler/ir/print.h"
#include "compiler/ir/verify.h"
#include "support/text.h"
#include <string.h>

const char *trace_pass_name(Pass pass) {
  static const char *const names[PASSES] = {[PASS_LIFT] = "lift",
                                            [PASS_BIT_SCAN] = "bit-scan",
                                            [PASS_REROLL] = "reroll",
                                            [PASS_SHORT_ROWS] = "short-rows",
                                            [PASS_CHECKS] = "checks",
                                            [PASS_GUESS] = "guess",
                                            [PASS_WINDOWS] = "windows",
                                            [PASS_BIT_FIELDS] = "bit-fields",
                                            [PASS_SHORT_LOOP] = "short-loop",
                                            [PASS_FULL_UNROLL] = "full-unroll",
                                            [PASS_REDUNDANCY] = "redundancy",
                                            [PASS_PEEL] = "peel",
                                            [PASS_INDUCTION] = "induction",
                                            [PASS_UNSWITCH] = "unswitch",
                                            [PASS_HOIST] = "hoist",
                                            [PASS_COUNT] = "count",
                                            [PASS_PAD] = "pad",
                                            [PASS_SPLIT_ADDRESSES] = "split-addresses",
                                            [PASS_WATCH] = "watch",
                                            [PASS_RECORDS] = "records",
                                            [PASS_COLLAPSE] = "collapse",
                                            [PASS_DISTRIBUTE] = "distribute",
                                            [PASS_FILTERS] = "filters",
                                            [PASS_BUNDLE] = "bundle",
                                            [PASS_OUTLINE] = "outline",
                                            [PASS_CLIP] = "clip",
                                            [PASS_INTERCHANGE] = "interchange",
                                            [PASS_FIRST_ROW] = "first-row",
                                            [PASS_DEPENDENCES] = "dependences",
                                            [PASS_REACH] = "reach",
                                            [PASS_SPECULATE] = "speculate",
                                            [PASS_CHAINS] = "chains",
                                            [PASS_TABLES] = "tables",
                                            [PASS_PROMOTE] = "promote",
                                            [PASS_FORWARD] = "forward",
                                            [PASS_PIVOT] = "pivot",
                                            [PASS_BYPASS] = "bypass",
                                            [PASS_WIDE_SUMS] = "wide-sums",
                                            [PASS_VANISHING] = "vanishing",
                                            [PASS_JAM] = "jam",
                                            [PASS_ROWS] = "rows",
                                            [PASS_CARRIES] = "carries",
                                            [PASS_REASSOCIATE] = "reassociate",
                                            [PASS_SPLIT_CARRY] = "split-carry",
                                            [PASS_RELOAD] = "reload",
                                            [PASS_UNROLL] = "unroll",
                                            [PASS_THREAD_SUMS] = "thread-sums",
                                            [PASS_COALESCE] = "coalesce",
                                            [PASS_PACK] = "pack"};
  return names[pass];
}

static void print(const Trace *trace, Pass pass, const Nest *nest) {
  FILE *out = trace->planner->listing;
  SrcLoc loc = trace->site->place.loc;
  char *file = arena_printf(trace->planner->arena, "%s", loc.file ? loc.file : "");
  file[strcspn(file, "\n")] = 0; // the heading must stay a comment
  if (src_loc_is_in_runtime(loc)) return;
  text_print(out, "; after %s: the loop at %s:%u\n", trace_pass_name(pass), file, loc.line);
  print_nest(out, nest);
  dependences_print(out, nest);
  fputc('\n', out);
}

bool trace_after(Trace *trace, Pass pass, const Nest *changed) {
  const char *flaw = changed ? verify_nest(changed) : NULL;
  if (flaw) {
    trace->refusal = (Refusal){arena_printf(trace->planner->arena,
                                            "internal error after %s: %s; please report this",
                                            trace_pass_name(pass), flaw)};
    return false;
  }
  if (changed) trace->nest = changed;
  const char *wanted = trace->planner->options->print_after;
  if (wanted && strcmp(wanted, trace_pass_name(pass)) == 0) print(trace, pass, trace->nest);
  return changed;
}
