#include "compiler/body/orders.h"
#include <stdlib.h>

enum { NEVER = -1, FAR = MACHINE_STAGES }; // no two iterations this far apart overlap

static bool comes_first(const Expr *one, const Expr *other) {
  if (one->section != other->section) return one->section < other->section;
  if (one->trip != other->trip) return one->trip < other->trip;
  return one->access->position < other->access->position;
}

static bool overlap(const Expr *from, const Expr *to, int64_t moved) {
  int64_t start = to->access->offset + moved - from->access->offset;
  return start < from->access->bytes && start + to->access->bytes > 0;
}

static int distance_by_address(const Body *body, const Expr *from, const Expr *to, int least,
                               unsigned most_trips) {
  int32_t step = 0;
  term_is_constant(from->access->stream->linear.step, &step);
  if (least && (from->section != SECTION_INNER || to->section != SECTION_INNER)) return NEVER;
  for (int distance = least; distance < FAR; distance++) {
    int64_t trips = (int64_t)distance * body->unroll + to->trip - from->trip;
    if (most_trips && trips >= most_trips) break;
    if (overlap(from, to, trips * step)) return distance;
  }
  return NEVER;
}

// The fewest iterations after which `to` must follow `from`.
static int distance_between(const Body *body, Relation relation, const Expr *from, const Expr *to,
                            unsigned most_trips) {
  int least = !comes_first(from, to);
  switch (relation) {
  case RELATION_NONE: return NEVER;
  case RELATION_TOUCHING:
    if (to->trip == (from->trip + 1) % body->unroll &&
        from->access->offset + (int64_t)from->access->bytes - to->access->offset >
            stream_touching_step(from->access->stream))
      return least;
    __attribute__((fallthrough));
  case RELATION_SAME_TRIP:
    if (from->access->stream == to->access->stream && !overlap(from, to, 0)) return NEVER;
    return from->trip == to->trip && !least ? 0 : NEVER;
  case RELATION_BEYOND_GAP: {
    int distance = 0;
    while (distance * (int)body->unroll + (int)to->trip - (int)from->trip < CHECK_GAP_TRIPS)
      distance++;
    return distance;
  }
  case RELATION_SAME_LANE: return from->trip == to->trip ? least : NEVER;
  case RELATION_BY_ADDRESS: return distance_by_address(body, from, to, least, most_trips);
  default: return least;
  }
}

bool orders_add(Selection *selection, const Body *body, const Dependences *dependences,
                unsigned most_trips) {
  Graph *graph = &selection->graph;
  for (unsigned i = 0; i < body->effect_count; i++) {
    const Expr *from = body->effects[i];
    for (unsigned j = 0; from->uses && expr_is_access(from) && j < body->effect_count; j++) {
      const Expr *to = body->effects[j];
      if (i == j || !to->uses || !expr_is_access(to) ||
          (from->kind == EXPR_LOAD && to->kind == EXPR_LOAD))
        continue;
      Relation relation = dependences_between(dependences, from->access, to->access);
      int distance = distance_between(body, relation, from, to, most_trips);
      if (distance == NEVER) continue;
      GraphOrder order = {selection->node_of[from->id], selection->node_of[to->id], 1,
                          (unsigned)distance};
      if (!distance && order.to < order.from) return false;
      // The accesses of one step take effect in lane order.
      const GraphNode *first = &graph->nodes[order.from], *second = &graph->nodes[order.to];
      if (!distance && first->pinned && second->pinned && first->lane < second->lane)
        order.latency = 0;
      ARENA_PUSH(body->arena, graph->orders, graph->order_count, order);
    }
  }
  return true;
}
