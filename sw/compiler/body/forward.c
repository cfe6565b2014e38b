#include "compiler/body/forward.h"
#include "compiler/body/build.h"

enum { MOST_TRIPS = 8 };

typedef struct {
  Expr *store, *load;
  unsigned trips; // from the one to the other
  Expr *latest;   // the phi that holds what the trip before stored
} Bypass;

typedef struct {
  Bypass *items;
  unsigned count;
  Term trips;
  LLVMBuilderRef builder;
  Preloads *preloads;
} Bypasses;

static Expr *only_store_for(const Body *body, const Dependences *dependences, const Expr *load) {
  Expr *found = NULL;
  for (unsigned i = 0; i < body->effect_count; i++) {
    Expr *store = body->effects[i];
    if (store->kind != EXPR_STORE || !dependences_between(dependences, store->access, load->access))
      continue;
    if (found) return NULL;
    found = store;
  }
  return found;
}

static bool find_bypass(const Body *body, const Dependences *dependences, Bypass *bypass) {
  const Expr *load = bypass->load, *store = bypass->store = only_store_for(body, dependences, load);
  int32_t step, bytes = (int32_t)load->access->bytes, apart = CHECK_GAP_TRIPS;
  if (!store || store->in[AT_GUARD] || store->in[AT_INDEX] || load->in[AT_INDEX] ||
      store->section != SECTION_INNER || store->access->bytes != load->access->bytes ||
      !term_is_constant(store->linear.step, &step) || (step < bytes && step > -bytes))
    return false;
  Relation relation = dependences_between(dependences, store->access, load->access);
  if (relation == RELATION_BY_ADDRESS)
    apart = store->access->offset - load->access->offset;
  else if (relation != RELATION_LOOKS_BACK)
    return false;
  bypass->trips = (unsigned)(apart / step);
  return apart % step == 0 && bypass->trips >= 1 && bypass->trips <= MOST_TRIPS;
}

// What stands for the store of `back` trips before the first. Where no trip would read that, the
// last trip's element will do.
static Expr *preload(Body *body, const Bypasses *bypasses, const Bypass *bypass, unsigned back) {
  Analysis *analysis = body->analysis;
  Term trip = term_apply(analysis, TERM_UMIN, term_constant(analysis, bypass->trips - back),
                         term_offset(analysis, bypasses->trips, -1));
  Linear stream = bypass->load->linear;
  LLVMTypeRef word =
      LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(bypass->load->access->instruction)));
  Preload added = {LLVMBuildFreeze(bypasses->builder, LLVMGetUndef(word), ""),
                   term_add(analysis, stream.base, term_mul(analysis, stream.step, trip)),
                   bypass->load->access};
  ARENA_PUSH(body->arena, bypasses->preloads->items, bypasses->preloads->count, added);
  return build_invariant(body, term_of_word(analysis, added.value, 0));
}

static Expr *change(Rewrite *rewrite, Expr *expr) {
  const Bypasses *bypasses = rewrite->pass;
  Bypass *bypass = bypasses->items;
  while (bypass < bypasses->items + bypasses->count && bypass->load != expr) bypass++;
  if (bypass == bypasses->items + bypasses->count) return NULL;

  Body *body = rewrite->to;
  Expr *stored = NULL;
  body->loc = expr->loc;
  for (unsigned back = 1; back <= bypass->trips; back++) {
    Expr *older = build_phi(body, preload(body, bypasses, bypass, back), SECTION_INNER, true);
    older->next = stored;
    older->range = expr->range;
    if (!stored) bypass->latest = older;
    stored = older;
  }
  return stored;
}

Body *forward_stores(Body *body, const Dependences *dependences, Term trips, LLVMBuilderRef builder,
                     Preloads *preloads) {
  Bypasses bypasses = {.trips = trips, .builder = builder, .preloads = preloads};
  for (unsigned i = 0; !body->has_rows && i < body->effect_count; i++) {
    Bypass bypass = {.load = body->effects[i]};
    if (bypass.load->kind == EXPR_LOAD && bypass.load->uses && bypass.load->access->is_certain &&
        bypass.load->section == SECTION_INNER && find_bypass(body, dependences, &bypass))
      ARENA_PUSH(body->arena, bypasses.items, bypasses.count, bypass);
  }
  if (!bypasses.count) return body;

  Rewrite rewrite = rewrite_begin(body, body_create_like(body), change, &bypasses);
  Body *forwarded = rewrite_all(&rewrite);
  for (const Bypass *bypass = bypasses.items; bypass < bypasses.items + bypasses.count; bypass++) {
    const Access *access = bypass->load->access;
    forwarded->loc = bypass->store->loc;
    bypass->latest->next =
        build_extend(forwarded, rewrite_expr(&rewrite, bypass->store->in[AT_VALUE]),
                     8 * access->bytes, access->is_signed);
  }
  body_count_uses(forwarded);
  return forwarded;
}
