#include "compiler/transform/windows.h"
#include "compiler/ir/build.h"
#include "compiler/ir/rewrite.h"
#include "compiler/transform/exit_test.h"
#include "compiler/transform/full_unroll.h"
#include "compiler/transform/hoist.h"
#include "compiler/transform/induction.h"
#include "compiler/transform/renumber.h"
#include "compiler/transform/short_loop.h"
#include "compiler/transform/unclip.h"
#include "compiler/transform/unswitch.h"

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
    if (tap->in[AT_INDEX] || !term_is(term_stride(tap->term, channels), (int32_t)tap->access->bytes))
      return false;
    taps++;
  }
  return taps;
}

// Guessing.

// NULL unless the core can count the loop.
static const Expr *read_exit(const Nest *nest, unsigned loop, ExitTest *test) {
  EACH_STATEMENT(exit, nest) {
    if (exit->opcode == EXPR_EXIT && exit->loop == loop &&
        exit_test_read(exit->in[0], loop, test) && term_is_invariant(test->counter) &&
        term_is_invariant(test->bound) && term_is(test->stride, 1))
      return exit;
  }
  return NULL;
}

// How far the loop's bound lies beyond its start, if it is entered; or NULL.
static Term length_of(const Nest *nest, unsigned loop) {
  ExitTest test;
  if (nest->loops[loop].trips) return nest->loops[loop].trips;
  if (!read_exit(nest, loop, &test) || test.falls) return NULL;
  return term_offset(term_sub(test.bound, test.counter), 1 + test.is_inclusive);
}

static bool is_clipped(Term term) {
  if (term->symbol.definition) return is_clipped(term->symbol.definition);
  bool clips = term->kind == TERM_OPERATION && term->in_count > 1 && term->in[1]->part_count &&
               (term->opcode == EXPR_MIN || term->opcode == EXPR_MINU || term->opcode == EXPR_SELECT);
  for (unsigned i = 0; term->kind == TERM_SUM && i < term->part_count; i++)
    clips |= is_clipped(term->parts[i].factor);
  return clips;
}

static bool has_in_an_address(const Nest *nest, Term atom) {
  EACH_STATEMENT(hoisted, nest) {
    if (hoisted->opcode == EXPR_HOISTED && term_contains(hoisted->term, atom)) return true;
  }
  return false;
}

// Behind a guard. A plain size is replaced everywhere, which shows the addresses' strides.
static Nest *assuming(const Nest *nest, Term size, uint32_t value) {
  Rewrite rewrite = rewrite_begin(nest, NULL, NULL, NULL);
  Term atom = size->variable;
  if (!nest_add_guard(rewrite.to, GUARD_ENTRY, term_with(EXPR_EQ, size, value))) return NULL;
  if (atom->kind != TERM_SUM && atom->kind != TERM_PRODUCT && !has_in_an_address(nest, atom)) {
    rewrite.atom = atom;
    rewrite.by = term_constant(nest->terms, value - size->constant);
  }
  Nest *assumed = rewrite_all(&rewrite);
  for (Loop *loop = assumed->loops; loop < assumed->loops + assumed->loop_count; loop++)
    if (loop->trips == size) loop->trips = term_constant(nest->terms, value);
  return assumed;
}

static Expr *drop_exit(Rewrite *rewrite, Expr *expr) {
  bool is_dropped = expr->opcode == EXPR_EXIT && expr->loop == *(const unsigned *)rewrite->pass;
  return is_dropped ? rewrite_nothing(rewrite) : NULL;
}

static Nest *with_trips(const Nest *nest, unsigned loop, unsigned trips) {
  ExitTest test;
  const Expr *exit = read_exit(nest, loop, &test);
  Term length = length_of(nest, loop);
  Nest *counted = length ? rewrite_nest(nest, drop_exit, &loop) : NULL;
  if (!counted || (exit && !nest_add_guard(counted, GUARD_ENTRY,
                                           exit_test_is_exact(&test, exit->never_wraps))))
    return NULL;
  // A bound that lies below the start can be any distance from it, modulo 2^32.
  if (exit && !nest_add_guard(counted, GUARD_ENTRY,
                              term_with(EXPR_EQ, exit_test_repeats(&test), trips - 1)))
    return NULL;
  counted->loops[loop].trips = length;
  return assuming(counted, length, trips);
}

static Nest *unrolled(const Nest *nest, unsigned loop, unsigned size) {
  Term length = length_of(nest, loop);
  if (length && !length->part_count) return full_unroll(nest, loop);
  const Nest *bounded = length && !is_clipped(length) ? with_trips(nest, loop, size)
                                                      : short_loop_limit(nest, loop, size);
  return bounded ? full_unroll(bounded, loop) : NULL;
}

static const Nest *settled(const Nest *nest, const Machine *machine) {
  const KeptLoads none = {0};
  for (const Nest *next;
       (next = induction_substitute(nest)) || (next = unswitch_entry(nest)) ||
       (next = hoist_loads(nest, &none)) || (next = hoist_conditional(nest, machine));)
    nest = next;
  return nest;
}

const Nest *windows_find(const Nest *nest, const Machine *machine) {
  if (!has_the_shape(nest)) return NULL;
  unsigned window = nest->loop_count - 1, channels = window - 2;
  nest = settled(nest, machine);
  const Nest *unclipped = unclip_loop(nest, window);
  if (unclipped) nest = unclipped;
  bool is_guess = unclipped || !nest->loops[window].trips || !nest->loops[window - 1].trips;
  if (!taps_step_by_elements(nest, window, channels)) {
    if (channels == 1 || !(nest = with_trips(nest, channels--, 1))) return NULL;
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
