#include "compiler/transform/guesses.h"
#include "compiler/analysis/plausible.h"
#include "compiler/ir/build.h"
#include "compiler/ir/rewrite.h"
#include "compiler/transform/count.h"
#include "compiler/transform/full_unroll.h"
#include "compiler/transform/renumber.h"
#include "compiler/transform/sizes.h"
#include "compiler/transform/unswitch.h"
#include "compiler/tuning/tuning.h"

static Term entry_of(const Nest *nest, unsigned loop) {
  return unswitch_invariant_part(nest->loops[loop].begin->in[LOOP_ENTERED]);
}

// Whether an earlier loop runs if this one does, and also if it does not.
static bool follows_a_loop(const Nest *nest, unsigned loop, Term entered) {
  for (unsigned other = nest_outermost(nest) + 1; other < loop; other++) {
    if (nest->loops[other].parent != nest->loops[loop].parent) continue;
    Term own = entry_of(nest, other);
    if (!own || (own != entered && !term_is(unswitch_assume(own, entered), 0))) return true;
  }
  return false;
}

Nest *guess_skipped(const Nest *nest, unsigned loop) {
  Term entered = entry_of(nest, loop);
  if (!entered || !follows_a_loop(nest, loop, entered) ||
      plausible_share(nest, term_not(entered)) < MIN_SKIPPED_SHARE)
    return NULL;
  Nest *without = unswitch_loops(nest, term_not(entered));
  return without->loops[loop].begin ? NULL : renumber_loops(without);
}

static Expr *never_enter(Rewrite *rewrite, Expr *expr) {
  return expr == rewrite->pass ? build_constant(rewrite->to, 0) : NULL;
}

Nest *guess_no_remainder(const Nest *nest, unsigned loop) {
  Expr *entered = nest->loops[loop].begin->in[LOOP_ENTERED];
  if (!entered || expr_is_invariant(entered)) return NULL;
  const Nest *counted = count_all(nest);
  const Expr *known = counted->loops[loop].begin->in[LOOP_ENTERED];
  if (!known || !expr_is_invariant(known) || !known->term->part_count) return NULL;
  Nest *without = unswitch_loops(rewrite_nest(nest, never_enter, entered), term_not(known->term));
  for (unsigned i = 0; i < counted->guard_count; i++)
    nest_add_guard(without, counted->guards[i].kind, counted->guards[i].holds);
  return renumber_loops(without);
}

Nest *guess_pixel_size(const Nest *nest, unsigned bytes) {
  enum { WINDOW = 2 }; // the inner of the two loops over it
  if (nest->loop_count <= WINDOW + 1) return NULL;
  for (const Loop *copy = nest->loops + WINDOW + 1; copy < nest->loops + nest->loop_count; copy++)
    if (copy->parent != WINDOW || copy->trips || copy->max_trips != MAX_SHORT_COPY_BYTES)
      return NULL;
  for (unsigned copy = nest->loop_count - 1; nest && copy > WINDOW; copy--) {
    nest = sizes_assume(nest, copy, bytes);
    if (nest) nest = full_unroll(nest, copy);
  }
  return nest ? renumber_loops(nest) : NULL;
}

Nest *guess_short(const Nest *nest, unsigned loop) {
  const Loop *inner = &nest->loops[loop];
  unsigned other, root = nest_outermost(nest);
  if (inner->trips || inner->keeps_rolled || nest_children(nest, loop, &other) ||
      (inner->is_measured && inner->likely_trips[0] > (double)GUESSED_SHORT_TRIPS))
    return NULL;
  Term entered = entry_of(nest, loop);
  if (entered) nest = unswitch_loops(nest, entered);
  if (nest_children(nest, root, &other) != 1 || other != loop) return NULL;
  Nest *unrolled = full_unroll_if_short(nest, loop, GUESSED_SHORT_TRIPS);
  return unrolled ? renumber_loops(unrolled) : NULL;
}
