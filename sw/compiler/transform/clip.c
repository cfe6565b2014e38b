#include "compiler/transform/clip.h"
#include "compiler/ir/build.h"
#include "compiler/ir/rewrite.h"
#include "compiler/tuning/tuning.h"

enum { MAX_WINDOWS = 8 };

// The trips in which `start` + the counter <= `most`, unsigned and modulo 2^32.
typedef struct {
  const Expr *test;
  bool inside; // the test's value there
  Term start, most;
  Term exists; // a strict comparison with the least number has no such form
} Window;

typedef struct {
  Window items[MAX_WINDOWS];
  unsigned count;
} Windows;

// LLVM turns `y + i - 1 >= 0` into `y + i != 0`, which can only leave out the first trip.
static bool read_inequality(const Expr *test, bool inside, unsigned loop, Window *window) {
  Term value = test->in[0]->term, one = term_constant(value->pool, 1);
  Term first = term_in_trip(value, loop, term_offset(one, -1));
  int32_t excluded;
  if (!expr_is_constant(test->in[1], &excluded) || !term_is(term_stride(value, loop), 1) ||
      first->range.low < excluded || inside != (test->opcode == EXPR_NE))
    return false;
  *window = (Window){test, inside, term_offset(first, -(int64_t)excluded - 1),
                     term_constant(value->pool, UINT32_MAX - 1), one};
  return true;
}

static bool read_window(const Expr *test, bool inside, unsigned loop, Window *window) {
  if (!expr_has(test, IS_COMPARISON) || test->in[0]->opcode != EXPR_AFFINE ||
      test->in[1]->opcode != EXPR_AFFINE)
    return false;
  if (test->opcode == EXPR_EQ || test->opcode == EXPR_NE)
    return read_inequality(test, inside, loop, window);
  bool is_on_right = !term_varies_in(test->in[0]->term, loop);
  Term value = test->in[is_on_right]->term, bound = test->in[!is_on_right]->term;
  Term stride = term_stride(value, loop), zero = term_constant(value->pool, 0);
  if (term_varies_in(bound, loop) || !(term_is(stride, 1) || term_is(stride, -1))) return false;
  Opcode opcode = inside ? test->opcode : opcode_info(test->opcode)->opposite;
  uint32_t bias = opcode == EXPR_LT || opcode == EXPR_GE ? 1U << 31 : 0;
  bool is_strict = opcode == EXPR_LT || opcode == EXPR_LTU;
  value = term_offset(term_in_trip(value, loop, zero), bias);
  bound = term_offset(bound, bias);
  bool falls = term_is(stride, -1);
  if (is_strict == is_on_right) { // the value must be high, so its complement must be low
    value = term_offset(term_scale(value, -1), -1);
    bound = term_offset(term_scale(bound, -1), -1);
    falls = !falls;
  }
  Term most = term_offset(bound, -is_strict);
  *window = (Window){test, inside, falls ? term_sub(most, value) : value, most,
                     is_strict ? bound : term_constant(value->pool, 1)};
  return true;
}

typedef struct {
  const Window *windows;
  unsigned count;
  bool is_inside;
} Assumed;

static Expr *assume(Rewrite *rewrite, Expr *expr) {
  const Assumed *assumed = rewrite->pass;
  for (const Window *window = assumed->windows; window < assumed->windows + assumed->count;
       window++) {
    const Expr *test = window->test;
    bool is_opposite = expr->opcode == opcode_info(test->opcode)->opposite &&
                       expr->in[0] == test->in[0] && expr->in[1] == test->in[1];
    if (expr == test || is_opposite)
      return build_constant(rewrite->to, (window->inside == assumed->is_inside) != is_opposite);
  }
  return NULL;
}

// Whether `value` is the phi itself, or has only been carried round an inner loop.
static bool is_unchanged(const Expr *value, const Expr *phi) {
  if (value->opcode != EXPR_LAST) return value == phi;
  const Expr *inner = value->in[0];
  return inner->opcode == EXPR_PHI && inner->loop == value->loop && inner->next == inner &&
         inner->in[0] == phi;
}

static bool idles_outside(const Nest *nest, unsigned loop, const Window *window) {
  Rewrite rewrite = rewrite_begin(nest, NULL, assume, &(Assumed){window, 1, false});
  const Nest *outside = rewrite_all(&rewrite);
  EACH_STATEMENT(store, outside) {
    if (store->opcode == EXPR_STORE && nest_encloses(outside, loop, store->loop)) return false;
  }
  EACH_EXPR(phi, nest) {
    if (phi->opcode == EXPR_PHI && phi->uses && phi->loop == loop &&
        !is_unchanged(rewrite.copies[phi->id]->next, rewrite.copies[phi->id]))
      return false;
  }
  return true;
}

static bool is_carried(const Nest *nest, const Expr *value, unsigned loop) {
  EACH_EXPR(phi, nest) {
    if (phi->opcode == EXPR_PHI && phi->uses && phi->loop == loop && phi->next == value)
      return true;
  }
  return false;
}

// What the last trip computes outlasts the loop, unless it is carried through the idle ones.
static bool may_drop_trips(const Nest *nest, unsigned loop) {
  EACH_EXPR(expr, nest) {
    if (!expr->uses || expr->loop != loop) continue;
    if ((expr->opcode == EXPR_STORE && !expr->in[AT_GUARD]) ||
        (expr->opcode == EXPR_LAST && !is_carried(nest, expr->in[0], loop)))
      return false;
  }
  return nest->loops[loop].trips && !nest->loops[loop].resumes;
}

static Windows find_windows(const Nest *nest, unsigned loop, bool slide) {
  Windows windows = {0};
  if (!may_drop_trips(nest, loop)) return windows;
  unsigned tried = 0;
  EACH_EXPR(test, nest) {
    for (int inside = 0; test->uses && inside < 2 && tried < 2 * MAX_WINDOWS; inside++) {
      Window window;
      if (!read_window(test, inside, loop, &window) ||
          slide == (term_is_invariant(window.start) && term_is_invariant(window.most)))
        continue;
      tried++;
      if (!idles_outside(nest, loop, &window)) continue;
      windows.items[windows.count++] = window;
      break;
    }
  }
  return windows;
}

// The first trip in a window and the last, unless the loop leaves it, wraps round and comes back.
typedef struct {
  Term first, last, is_one_run;
} Run;

static Run run_of(const Window *window, Term end) {
  Term starts_outside = term_apply(EXPR_LTU, window->most, window->start);
  Term entry = term_scale(window->start, -1);
  return (Run){
      term_operation(EXPR_SELECT, starts_outside, entry, term_constant(end->pool, 0)),
      term_add(entry, window->most),
      term_apply(EXPR_OR, term_apply(EXPR_GEU, term_offset(entry, -1), end), starts_outside)};
}

static Nest *between(Rewrite *rewrite, unsigned loop, Term first, Term last) {
  rewrite->atom = term_counter(first->pool, loop);
  rewrite->by = term_add(rewrite->atom, first);
  rewrite->to->loops[loop].trips = term_offset(term_sub(last, first), 1);
  return rewrite_all(rewrite);
}

static Nest *clip(const Nest *nest, unsigned loop) {
  Windows windows = find_windows(nest, loop, false);
  if (!windows.count || nest->loops[loop].ragged.stride) return NULL;
  Rewrite rewrite =
      rewrite_begin(nest, NULL, assume, &(Assumed){windows.items, windows.count, true});
  Term end = term_offset(nest->loops[loop].trips, -1);
  Term first = term_constant(nest->terms, 0), last = end;
  for (const Window *window = windows.items; window < windows.items + windows.count; window++) {
    Run run = run_of(window, end);
    first = term_apply(EXPR_MAXU, first, run.first);
    last = term_apply(EXPR_MINU, last, run.last);
    if (!nest_add_guard(rewrite.to, GUARD_COUNT, run.is_one_run) ||
        !nest_add_guard(rewrite.to, GUARD_COUNT, term_with(EXPR_NE, window->exists, 0)))
      return NULL;
  }
  if (!nest_add_guard(rewrite.to, GUARD_ENTRY, term_apply(EXPR_GEU, last, first))) return NULL;
  return between(&rewrite, loop, first, last);
}

Nest *clip_loop(const Nest *nest) { return clip(nest, nest_innermost(nest)); }

Nest *clip_any_loop(const Nest *nest) {
  for (unsigned loop = 1; loop < nest->loop_count; loop++) {
    const Loop *counted = &nest->loops[loop];
    if (counted->begin && (!counted->trips || counted->resumes || counted->ragged.stride))
      return NULL;
  }
  Nest *clipped = NULL;
  for (unsigned loop = nest_innermost(nest); !clipped && nest->loops[loop].parent;
       loop = nest->loops[loop].parent)
    clipped = clip(nest, loop);
  return clipped;
}

Nest *clip_loosely(const Nest *nest) {
  unsigned loop = nest_innermost(nest);
  Windows windows = find_windows(nest, loop, false);
  if (!windows.count || nest->loops[loop].ragged.stride) return NULL;
  Term end = term_offset(nest->loops[loop].trips, -1);
  Term first = term_constant(nest->terms, 0), last = end;
  for (const Window *window = windows.items; window < windows.items + windows.count; window++) {
    Run run = run_of(window, end);
    first = term_apply(EXPR_MAXU, first, run.first);
    last = term_apply(EXPR_MINU, last, term_operation(EXPR_SELECT, run.is_one_run, run.last, end));
  }
  Rewrite rewrite = rewrite_begin(nest, NULL, NULL, NULL);
  return between(&rewrite, loop, term_apply(EXPR_MINU, first, last), last);
}

Term clip_wastes_little(const Nest *nest) {
  unsigned loop = nest_innermost(nest);
  Windows windows = find_windows(nest, loop, true);
  Term trips = nest->loops[loop].trips, narrowest = NULL;
  // One window may open what another closes.
  for (unsigned i = 0; i < windows.count * windows.count; i++) {
    const Window *opens = &windows.items[i / windows.count],
                 *closes = &windows.items[i % windows.count];
    Term width = term_add(term_sub(opens->start, closes->start), closes->most);
    if (term_is_invariant(width))
      narrowest = narrowest ? term_apply(EXPR_MINU, narrowest, width) : width;
  }
  if (!narrowest) return NULL;
  return term_apply(EXPR_GEU, narrowest,
                    term_offset(term_with(EXPR_MAXU, trips, MAX_IDLE_TRIPS), -MAX_IDLE_TRIPS));
}
