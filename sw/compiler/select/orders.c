#include "compiler/select/orders.h"
#include "compiler/analysis/dependences.h"
#include <sys/param.h>

enum { FAR = MACHINE_STAGES }; // no two iterations this far apart overlap

static bool comes_first(const Expr *one, const Expr *other) {
  static const int rank[] = {[SECTION_BEFORE] = 0, [SECTION_INNER] = 1, [SECTION_AFTER] = 2};
  if (one->section != other->section) return rank[one->section] < rank[other->section];
  if (one->trip != other->trip) return one->trip < other->trip;
  return one->access->number < other->access->number;
}

// Beyond its own, the trips that a coalesced access serves: later ones for a load, else earlier.
static int64_t further_trips(const Access *access) {
  const Stream *stream = access->stream;
  return stream && stream->is_coalesced ? access->bytes / stream_span(stream) - 1 : 0;
}

static unsigned distance_between(const Nest *nest, const Expr *from, const Expr *to) {
  const Dependence *dependence = dependences_between(nest, from->access, to->access);
  if (!dependence || !dependence->vector ||
      (dependence->is_write_after_read && from->opcode != EXPR_LOAD) ||
      (dependence->is_read_after_write && from->opcode == EXPR_LOAD))
    return ORDERS_NEVER;
  unsigned nearest = !comes_first(from, to);
  if (from->access->is_private) return from->trip == to->trip ? nearest : ORDERS_NEVER;
  Range rows = dependence_distance(nest, dependence, from->access, nest->row_loop);
  if (rows.low || rows.high) return nearest;
  if (from->row != to->row) return ORDERS_NEVER;
  if (from->section != SECTION_INNER || to->section != SECTION_INNER)
    return nearest ? ORDERS_NEVER : 0;
  Range trips = dependence_distance(nest, dependence, from->access, nest->trip_loop);
  if (from->opcode == EXPR_LOAD)
    trips.high += further_trips(from->access) + further_trips(to->access);
  for (unsigned distance = nearest; distance < FAR; distance++) {
    int64_t apart = (int64_t)distance * nest->unroll + to->trip - from->trip;
    if (apart >= trips.low && !dependence_spares(dependence, from, apart))
      return apart <= trips.high ? distance : ORDERS_NEVER;
  }
  return ORDERS_NEVER;
}

unsigned orders_distance(const Nest *nest, const Expr *from, const Expr *to) {
  if (from->opcode == EXPR_LOAD && to->opcode == EXPR_LOAD) return ORDERS_NEVER;
  const Access *first = from->access, *second = to->access;
  unsigned least = ORDERS_NEVER;
  for (unsigned i = 0; i < MAX(first->part_count, 1); i++) {
    for (unsigned j = 0; j < MAX(second->part_count, 1); j++) {
      unsigned distance = distance_between(nest, first->parts ? first->parts[i] : from,
                                           second->parts ? second->parts[j] : to);
      least = MIN(least, distance);
    }
  }
  return least;
}

bool orders_add(Selection *selection, const Nest *nest) {
  Graph *graph = &selection->graph;
  EACH_STATEMENT(from, nest) {
    if (!from->uses || !expr_has(from, IS_ACCESS)) continue;
    EACH_STATEMENT(to, nest) {
      if (to == from || !to->uses || !expr_has(to, IS_ACCESS)) continue;
      unsigned distance = orders_distance(nest, from, to);
      if (distance == ORDERS_NEVER) continue;
      GraphOrder order = {selection->node_of[from->id], selection->node_of[to->id], 1, distance};
      if (!distance && order.to < order.from) return false;
      // The accesses of one step take effect in lane order.
      const GraphNode *first = &graph->nodes[order.from], *second = &graph->nodes[order.to];
      if (!distance && first->pinned && second->pinned && first->lane < second->lane)
        order.latency = 0;
      ARENA_PUSH(nest->arena, graph->orders, graph->order_count, order);
    }
  }
  return true;
}
