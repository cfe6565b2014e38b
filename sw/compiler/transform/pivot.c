#include "compiler/transform/pivot.h"
#include "compiler/analysis/dependences.h"
#include "compiler/analysis/extents.h"
#include "compiler/ir/build.h"
#include "compiler/ir/rewrite.h"
#include "compiler/tuning/tuning.h"
#include <stdlib.h>

typedef struct {
  const Nest *nest;
  const Expr *load, *store;
  int32_t stride;
  Term trip; // that stores the pivot, if any does; it is always one that the loop makes
  Term before, after;
  Term guard;
  unsigned steps_left;
} Pivot;

static bool is_pivot(const Pivot *pivot, const Expr *load) {
  return load->opcode == EXPR_LOAD && load->term == pivot->load->term && !load->in[AT_INDEX] &&
         load->access->bytes == pivot->load->access->bytes && !load->access->is_window &&
         dependences_only_store_for(pivot->nest, load) == pivot->store;
}

// Whether the load still finds in that trip what was there before the loop. It may add to the
// guard.
static bool is_unchanged(Pivot *pivot, const Expr *load, Term address) {
  const Nest *nest = pivot->nest;
  EACH_STATEMENT(store, nest) {
    if (store->opcode != EXPR_STORE) continue;
    const Dependence *dependence = dependences_between(nest, store->access, load->access);
    if (!dependence_binds(dependence)) continue;
    if (dependence->vector &&
        dependence_distance(nest, dependence, store->access, load->loop).high >=
            (load->id < store->id))
      return false;
    if (!dependence->is_distant) continue;
    if (store != pivot->store) return false;
    Term first = term_in_trip(store->term, store->loop, term_constant(nest->terms, 0));
    Extent passed = {first, term_scale(pivot->trip, llabs(pivot->stride))};
    if (pivot->stride < 0)
      passed.start = term_sub(term_offset(first, store->access->bytes), passed.bytes);
    Extent read = {address, term_constant(nest->terms, load->access->bytes)};
    pivot->guard = term_apply(EXPR_AND, pivot->guard, condition_apart(read, passed));
  }
  return true;
}

// NULL if the core cannot tell, or would take too long.
static Term in_that_trip(Pivot *pivot, const Expr *expr) {
  if (!pivot->steps_left) return NULL;
  pivot->steps_left--;
  Term in[EXPR_INPUTS] = {0};
  Term own = expr->term ? term_in_trip(expr->term, pivot->store->loop, pivot->trip) : NULL;
  if (expr->opcode == EXPR_AFFINE) return own;
  if (expr->opcode == EXPR_LOAD) {
    bool is_known = !expr->in[AT_INDEX] && !expr->in[AT_GUARD] && !expr->access->is_window &&
                    (is_pivot(pivot, expr) || is_unchanged(pivot, expr, own));
    return is_known ? term_load(own, expr->access->bytes, expr->access->is_signed) : NULL;
  }
  if (!expr_has(expr, IS_ARITHMETIC) || expr_has(expr, IS_PACKED)) return NULL;
  for (int i = 0; i < EXPR_INPUTS && expr->in[i]; i++) {
    in[i] = in_that_trip(pivot, expr->in[i]);
    if (!in[i]) return NULL;
  }
  return term_operation(expr->opcode, in[0], in[1], in[2]);
}

// Accesses of one size are aligned, so they share all their bytes or none.
static bool work_out(Pivot *pivot) {
  const Nest *nest = pivot->nest;
  const Expr *load = pivot->load, *store = pivot->store;
  Term first = term_in_trip(store->term, store->loop, term_constant(nest->terms, 0));
  Term way = term_scale(term_sub(load->term, first), pivot->stride < 0 ? -1 : 1);
  Term trip = term_with(EXPR_UDIV, way, (uint32_t)llabs(pivot->stride));
  pivot->trip = term_apply(EXPR_MINU, trip, term_offset(nest->loops[store->loop].trips, -1));
  pivot->before = term_load(load->term, load->access->bytes, load->access->is_signed);
  pivot->guard = store->access->stream->is_certain
                     ? term_constant(nest->terms, 1)
                     : condition_no_wrap(nest, store->access->stream, store->loop);
  Term stores = term_apply(EXPR_EQ, term_scale(pivot->trip, llabs(pivot->stride)), way);
  Term value = in_that_trip(pivot, store->in[AT_VALUE]);
  Term wanted = store->in[AT_GUARD] ? in_that_trip(pivot, store->in[AT_GUARD]) : stores;
  if (!value || !wanted) return false;
  value = term_extend(value, 8 * load->access->bytes, load->access->is_signed);
  pivot->after =
      term_operation(EXPR_SELECT, term_apply(EXPR_AND, stores, wanted), value, pivot->before);
  return !term_is(pivot->guard, 0);
}

static bool find_store(Pivot *pivot) {
  const Expr *load = pivot->load;
  if (load->opcode != EXPR_LOAD || !load->uses || !load->loop || load->in[AT_INDEX] ||
      load->in[AT_GUARD] || load->access->is_window || !term_is_invariant(load->term))
    return false;
  const Expr *store = pivot->store = dependences_only_store_for(pivot->nest, load);
  return store && !store->in[AT_INDEX] && store->loop == load->loop &&
         store->access->bytes == load->access->bytes &&
         term_is_constant(term_stride(store->term, store->loop), &pivot->stride) && pivot->stride;
}

static Expr *change(Rewrite *rewrite, Expr *expr) {
  const Pivot *pivot = rewrite->pass;
  if (!is_pivot(pivot, expr)) return NULL;
  Nest *nest = rewrite->to;
  nest->loc = expr->loc;
  Term end = term_offset(pivot->trip, expr->id < pivot->store->id);
  Expr *is_early = build(nest, EXPR_LTU, build_term(nest, term_counter(nest->terms, expr->loop)),
                         build_term(nest, end));
  unsigned bits = 8 * expr->access->bytes;
  bool is_signed = expr->access->is_signed;
  return build_select(nest, is_early, build_term(nest, term_extend(pivot->before, bits, is_signed)),
                      build_term(nest, term_extend(pivot->after, bits, is_signed)));
}

Nest *pivot_precompute(const Nest *nest) {
  unsigned loop = nest_outermost(nest);
  if (loop != nest_innermost(nest) || nest->loops[loop].resumes) return NULL;
  EACH_STATEMENT(load, nest) {
    Pivot pivot = {nest, load, .steps_left = MAX_PIVOT_OPERATIONS};
    if (!find_store(&pivot) || !work_out(&pivot)) continue;
    Nest *split = rewrite_nest(nest, change, &pivot);
    nest_add_guard(split, GUARD_DEPENDENCE, pivot.guard);
    return split;
  }
  return NULL;
}
