#include "compiler/transform/windows.h"
#include "compiler/transform/full_unroll.h"
#include "compiler/transform/hoist.h"
#include "compiler/transform/renumber.h"
#include "compiler/transform/short_loop.h"
#include "compiler/transform/sizes.h"
#include "compiler/transform/unclip.h"
#include "compiler/tuning/tuning.h"

enum { MIN_LOOPS = 3, MAX_LOOPS = 5 };

static bool is_narrow_load(const Expr *access, unsigned loop) {
  return access->opcode == EXPR_LOAD && access->uses && access->loop == loop &&
         access->access->bytes < 4;
}

static bool is_tap(const Expr *access, unsigned loop) {
  return is_narrow_load(access, loop) && term_varies_in(access->term, loop);
}

// A chain of loops, whose innermost two only load.
static bool has_the_shape(const Nest *nest) {
  unsigned inner = nest->loop_count - 1;
  if (inner < MIN_LOOPS || inner > MAX_LOOPS || nest->floats) return false;
  for (unsigned loop = 1; loop <= inner; loop++)
    if (nest->loops[loop].parent != loop - 1 || nest->loops[loop].keeps_rolled) return false;
  bool loads = false;
  EACH_STATEMENT(access, nest) {
    if (access->opcode == EXPR_STORE && access->loop >= inner - 1) return false;
    loads |= is_narrow_load(access, inner);
  }
  return loads;
}

static bool taps_step_by_elements(const Nest *nest, unsigned window, unsigned channels) {
  unsigned taps = 0;
  EACH_STATEMENT(tap, nest) {
    if (!is_tap(tap, window)) continue;
    if (tap->in[AT_INDEX] ||
        !term_is(term_stride(tap->term, channels), (int32_t)tap->access->bytes))
      return false;
    taps++;
  }
  return taps;
}

static bool is_clipped(Term term) {
  if (term->symbol.definition) return is_clipped(term->symbol.definition);
  bool clips =
      term->kind == TERM_OPERATION && term->in_count > 1 && term->in[1]->part_count &&
      (term->opcode == EXPR_MIN || term->opcode == EXPR_MINU || term->opcode == EXPR_SELECT);
  for (unsigned i = 0; term->kind == TERM_SUM && i < term->part_count; i++)
    clips |= is_clipped(term->parts[i].factor);
  return clips;
}

static Nest *unrolled(const Nest *nest, unsigned loop, unsigned size) {
  Term length = sizes_of_loop(nest, loop);
  if (length && !length->part_count) size = length->constant;
  if (!size || size > MAX_GUARDED_TRIPS) return NULL;
  const Nest *bounded = length && !is_clipped(length) ? sizes_assume(nest, loop, size)
                                                      : short_loop_limit(nest, loop, size);
  return bounded ? full_unroll(bounded, loop) : NULL;
}

const Nest *windows_find(const Nest *nest, const Machine *machine) {
  if (!has_the_shape(nest)) return NULL;
  unsigned window = nest->loop_count - 1, channels = window - 2;
  nest = hoist_settle(nest, machine);
  const Nest *unclipped = unclip_loop(nest, window);
  if (unclipped) nest = unclipped;
  bool is_guess = unclipped || !nest->loops[window].trips || !nest->loops[window - 1].trips;
  if (!taps_step_by_elements(nest, window, channels)) {
    nest = channels > 1 ? sizes_assume(nest, channels, 1) : NULL;
    if (!nest) return NULL;
    channels--;
    is_guess = true;
  }
  return is_guess && channels <= 2 && taps_step_by_elements(nest, window, channels) ? nest : NULL;
}

bool windows_have_weights(const Nest *found) {
  unsigned taps = 0;
  EACH_STATEMENT(tap, found) taps += is_tap(tap, found->loop_count - 1);
  return taps > 1;
}

Nest *windows_unroll(const Nest *found, unsigned size) {
  unsigned window = found->loop_count - 1;
  Nest *nest = unrolled(found, window, size);
  if (nest) nest = unrolled(nest, window - 1, size);
  const Loop *around = nest ? &nest->loops[window - 2] : NULL;
  if (around && around->trips && term_is(around->trips, 1) && around->parent)
    nest = full_unroll(nest, window - 2);
  return nest ? renumber_loops(nest) : NULL;
}
