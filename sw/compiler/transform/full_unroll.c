#include "compiler/transform/full_unroll.h"
#include "compiler/ir/build.h"
#include "compiler/ir/rewrite.h"
#include "compiler/transform/count.h"
#include "compiler/tuning/tuning.h"

typedef struct Unroller Unroller;

typedef struct {
  Rewrite rewrite;
  Unroller *unroller;
  Expr *happens; // given that the loop is entered
} Trip;

struct Unroller {
  Rewrite outside;
  unsigned loop;
  Expr *entered;
  Trip *trips;
  unsigned trip_count;
  bool may_go_on; // beyond its `max_trips`
};

static Expr *change_in_trip(Rewrite *rewrite, Expr *expr) {
  Trip *trip = rewrite->pass;
  Unroller *unroller = trip->unroller;
  if (expr->scope != unroller->loop) return rewrite_expr(&unroller->outside, expr);
  if (expr->opcode == EXPR_PHI)
    return trip == unroller->trips ? rewrite_expr(&unroller->outside, expr->in[0])
                                   : rewrite_expr(&trip[-1].rewrite, expr->next);
  if (!expr_has(expr, IS_ACCESS) || expr->opcode == EXPR_HOISTED) return NULL;
  Expr copy = rewrite_inputs(rewrite, expr);
  copy.in[AT_GUARD] = build_both(
      rewrite->to, build_both(rewrite->to, unroller->entered, trip->happens), copy.in[AT_GUARD]);
  return build_again(rewrite->to, copy);
}

// Returns whether there is another.
static Expr *copy_trip(Trip *trip) {
  const Nest *from = trip->rewrite.from;
  unsigned loop = trip->unroller->loop;
  Expr *goes_on = trip->happens;
  // Taken now, so that no later copy has to recur through all the trips before it.
  EACH_EXPR(phi, from) {
    if (phi->opcode == EXPR_PHI && phi->uses && phi->loop == loop)
      rewrite_expr(&trip->rewrite, phi);
  }
  EACH_STATEMENT(statement, from) {
    if (statement->loop != loop || !statement->uses) continue;
    if (expr_has(statement, IS_ACCESS)) rewrite_expr(&trip->rewrite, statement);
    if (statement->opcode == EXPR_EXIT)
      goes_on = build(trip->rewrite.to, EXPR_AND, goes_on,
                      build_not(trip->rewrite.to, rewrite_expr(&trip->rewrite, statement->in[0])));
  }
  return goes_on;
}

static unsigned bound_of(const Loop *loop) {
  return loop->trips ? loop->trips->constant : loop->max_trips;
}

static void copy_trips(Unroller *unroller, const Expr *begin) {
  const Nest *from = unroller->outside.from;
  Nest *to = unroller->outside.to;
  unsigned bound = bound_of(&from->loops[unroller->loop]);
  unroller->entered = rewrite_expr(&unroller->outside, begin->in[LOOP_ENTERED]);
  unroller->trips = ARENA_NEW(to->arena, Trip, bound);
  Expr *happens = build_constant(to, 1);
  while (unroller->trip_count < bound && !expr_is(happens, 0)) {
    Trip *trip = &unroller->trips[unroller->trip_count];
    *trip = (Trip){rewrite_begin(from, to, change_in_trip, trip), unroller, happens};
    trip->rewrite.atom = term_counter(to->terms, unroller->loop);
    trip->rewrite.by = term_constant(to->terms, unroller->trip_count++);
    happens = copy_trip(trip);
  }
  if (unroller->may_go_on)
    nest_add(to, (Expr){EXPR_EXIT, .in = {build_both(to, unroller->entered, happens)}});
}

static Expr *in_last_trip(const Unroller *unroller, Expr *value, unsigned count) {
  Trip *trip = &unroller->trips[count - 1];
  Expr *in_this = rewrite_expr(&trip->rewrite, value);
  if (expr_is(trip->happens, 1)) return in_this;
  return build_select(trip->rewrite.to, trip->happens, in_this,
                      in_last_trip(unroller, value, count - 1));
}

static Expr *change_outside(Rewrite *rewrite, Expr *expr) {
  Unroller *unroller = rewrite->pass;
  if (expr->loop != unroller->loop) return NULL;
  if (expr->opcode == EXPR_LAST) return in_last_trip(unroller, expr->in[0], unroller->trip_count);
  if (expr->opcode == EXPR_LOOP) copy_trips(unroller, expr);
  return rewrite_nothing(rewrite);
}

// The core's code is unrolled too if the trips are constant, and then does no counting.
static double core_cycles_of(const Loop *loop) {
  double cycles = loop->trips ? loop->trips->constant * (loop->core_cycles - CORE_COUNTING_CYCLES)
                              : (1 + loop->max_trips) / 2.0 * loop->core_cycles;
  const Expr *entered = loop->begin->in[LOOP_ENTERED];
  return cycles * (entered && !expr_is_invariant(entered) ? CORE_SIDE_PATH_SHARE : 1);
}

static Nest *unroll_loop(const Nest *nest, unsigned loop, bool may_go_on) {
  uint64_t size = 0;
  EACH_EXPR(expr, nest) {
    if (expr->uses && expr->opcode != EXPR_AFFINE && expr->opcode != EXPR_PHI)
      size += expr->scope == loop && (expr_has(expr, IS_ACCESS) || !expr_has(expr, IS_STATEMENT))
                  ? bound_of(&nest->loops[loop])
                  : 1;
  }
  if (size > MAX_UNROLLED_EXPRS || bound_of(&nest->loops[loop]) > MAX_UNROLLED_EXPRS) return NULL;
  Unroller unroller = {.loop = loop, .may_go_on = may_go_on};
  unroller.outside = rewrite_begin(nest, NULL, change_outside, &unroller);
  unroller.outside.to->loops[nest->loops[loop].parent].core_cycles +=
      (1 - nest->loops[loop].skipped_share) * core_cycles_of(&nest->loops[loop]);
  return rewrite_all(&unroller.outside);
}

Nest *full_unroll(const Nest *nest, unsigned loop) { return unroll_loop(nest, loop, false); }

Nest *full_unroll_if_short(const Nest *nest, unsigned loop, unsigned trips) {
  Nest *open = count_allow_exits(nest);
  open->loops[loop].max_trips = trips;
  return unroll_loop(open, loop, true);
}
