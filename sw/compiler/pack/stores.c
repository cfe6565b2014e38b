#include "compiler/pack/stores.h"
#include "compiler/ir/build.h"
#include "compiler/pack/lanes.h"
#include "compiler/pack/prices.h"
#include "compiler/pack/shuffle.h"
#include <math.h>

typedef enum {
  AS_SCALARS,
  AS_THEY_LIE, // each word is computed as it is stored
  AS_PLANES,   // red, green and blue are each computed together, and then interleaved
  WAYS
} Way;

// Stores of the draft that have not been added.
typedef struct {
  Expr *items;
  unsigned count;
} Plan;

static void plan_scalars(Packer *packer, Plan *plan, const Group *group) {
  Lanes members = group_lanes(group);
  EACH_LANE(k, &members) {
    Expr store = *members.values[k];
    store.in[AT_VALUE] = lanes_stripped(store.in[AT_VALUE], members.bytes);
    for (int i = 0; i < EXPR_INPUTS; i++) store.in[i] = packer_scalar(packer, store.in[i]);
    ARENA_PUSH(packer->to->arena, plan->items, plan->count, store);
  }
}

// The run's copies of one store of the source fill words in the order of their addresses.
static Source in_plane(Packer *packer, const Run *run, const Expr *store) {
  Lanes plane = {.bytes = store->access->bytes};
  unsigned filled = 0, own = WORD_BYTES;
  for (const Group *group = run->groups; group < run->groups + run->count; group++) {
    Lanes members = group_lanes(group);
    EACH_LANE(k, &members) {
      const Expr *member = members.values[k];
      if (member->access != store->access) continue;
      if (filled == lanes_count(&plane) && own < WORD_BYTES) break;
      if (filled == lanes_count(&plane)) {
        plane = (Lanes){.bytes = plane.bytes};
        filled = 0;
      }
      if (member == store) own = filled;
      plane.tails[filled] = member->tail;
      plane.values[filled++] = member->in[AT_VALUE];
    }
  }
  return (Source){packer_word(packer, plane), own * plane.bytes};
}

static Expr *interleaved(Packer *packer, const Run *run, const Group *group) {
  Source sources[WORD_BYTES] = {0};
  for (unsigned k = 0; k < WORD_BYTES; k++) {
    if (!group->at[k]) continue;
    sources[k] = in_plane(packer, run, group->at[k]);
    sources[k].byte += k % group->at[k]->access->bytes;
  }
  return shuffle_bytes(packer, sources);
}

static void plan_word(Packer *packer, Plan *plan, const Run *run, const Group *group, Way way) {
  unsigned tails[WORD_BYTES];
  group_tails(group, tails);
  Lanes members = group_lanes(group);
  packer->to->loc = group_first(group)->loc;
  Expr store = group_access(packer, group, tails, tails);
  store.loc = group_first(group)->loc;
  store.in[AT_VALUE] = way == AS_PLANES ? interleaved(packer, run, group)
                                        : packer_word(packer, lanes_input(&members, AT_VALUE));
  ARENA_PUSH(packer->to->arena, plan->items, plan->count, store);
}

static double price_of(Packer *packer, const Plan *plan) {
  Expr **inputs = ARENA_NEW(packer->to->arena, Expr *, EXPR_INPUTS * plan->count);
  for (unsigned i = 0; i < EXPR_INPUTS * plan->count; i++)
    inputs[i] = plan->items[i / EXPR_INPUTS].in[i % EXPR_INPUTS];
  return prices_of_all(packer, inputs, EXPR_INPUTS * plan->count) +
         plan->count * prices_of_access(packer);
}

static bool has_planes(const Packer *packer, const Run *run) {
  bool is_mixed = false;
  for (const Group *group = run->groups; group < run->groups + run->count; group++)
    for (unsigned k = 0; k < WORD_BYTES; k++)
      is_mixed |= group->at[k] && group->at[k]->access != group_first(group)->access;
  return is_mixed && packer->from->unroll * packer->from->jam > 1;
}

static void add_run(Packer *packer, const Run *run) {
  Plan best = {0};
  double least = INFINITY;
  for (Way way = 0; way < (has_planes(packer, run) ? WAYS : AS_PLANES); way++) {
    Plan plan = {0};
    for (const Group *group = run->groups; group < run->groups + run->count; group++) {
      if (way == AS_SCALARS || group_size(group) == 1)
        plan_scalars(packer, &plan, group);
      else
        plan_word(packer, &plan, run, group, way);
    }
    double price = price_of(packer, &plan);
    if (price >= least) continue;
    least = price;
    best = plan;
  }
  for (const Expr *store = best.items; store < best.items + best.count; store++) {
    packer->to->loc = store->loc;
    packer_keep(packer, build_access(packer->to, *store));
  }
}

void stores_add(Packer *packer, const Runs *runs) {
  for (unsigned i = 0; i < runs->count; i++) add_run(packer, &runs->items[i]);
}
