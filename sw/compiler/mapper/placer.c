#include "compiler/mapper/placer.h"
#include <string.h>

enum {
  REACH = 5, // steps that a task may move at once
  PUSH = 2,  // steps that it may intrude on its neighbours
  MAX_TIMES = 2 * REACH + 1,
  BROKEN_COST = 60,
  CROWDING_COST = 3,
  NOISE = 4,
};

typedef struct {
  int first, last;
} Window;

static int smaller(int a, int b) { return a < b ? a : b; }
static int larger(int a, int b) { return a > b ? a : b; }
static int clamp(int value, int low, int high) { return larger(low, smaller(value, high)); }

uint32_t placer_random(Placer *placer, uint32_t range) {
  placer->random = placer->random * 1664525U + 1013904223U;
  return (uint32_t)((uint64_t)placer->random * range >> 32);
}

static bool is_loop(const Link *link) { return link->from == (int)link->to; }

// The times at which a task satisfies one of its links, the other end staying where it is.
static Window allowed_by(const Layout *layout, const Link *link, unsigned task) {
  Window window = {INT16_MIN, INT16_MAX};
  int delay = link_delay(link, layout->fabric.ii);
  if (link->from == NONE || is_loop(link)) return window;
  if (link->to == task) window.first = layout->places[link->from].time + delay;
  if (link->to != task) window.last = layout->places[link->to].time - delay;
  return window;
}

static Window times_to_try(const Placer *placer, unsigned task) {
  const Layout *layout = placer->layout;
  const IndexList *links = &layout->problem->tasks[task].links;
  Window hard = {layout->begin + placer->timing.head[task],
                 layout->end - placer->timing.tail[task]};
  Window soft = hard;
  for (unsigned n = 0; n < links->count; n++) {
    Window allowed = allowed_by(layout, &layout->problem->links[links->items[n]], task);
    soft = (Window){larger(soft.first, allowed.first), smaller(soft.last, allowed.last)};
  }
  if (soft.first > soft.last) soft = (Window){soft.last, soft.first};
  int centre = clamp(layout->places[task].time, soft.first, soft.last);
  return (Window){clamp(larger(soft.first - PUSH, centre - REACH), hard.first, hard.last),
                  clamp(smaller(soft.last + PUSH, centre + REACH), hard.first, hard.last)};
}

static bool can_route(const Layout *layout, const Link *link, unsigned task) {
  int other = link->to == task ? link->from : (int)link->to;
  return link->input != NONE && (other == NONE || layout->places[other].cell != NONE);
}

static bool against_lanes(const Layout *layout, const Link *link, unsigned task, unsigned cell) {
  if (!link->by_lane) return false;
  int other = layout->places[link->to == task ? (unsigned)link->from : link->to].cell;
  return other != NONE && (link->to == task ? (int)cell < other : (int)cell > other);
}

static void add_link_costs(Placer *placer, unsigned task, unsigned index, Window window,
                           CellCosts *totals) {
  const Layout *layout = placer->layout;
  const Link *link = &layout->problem->links[index];
  if (is_loop(link)) return;
  CellCosts costs[MAX_TIMES];
  bool routed = can_route(layout, link, task);
  if (routed && link->to == task) {
    router_price_reader(&placer->router, link, window.first, window.last, costs);
  } else if (routed) {
    router_price_producer(&placer->router, link, window.first, window.last, costs);
  }
  Window allowed = allowed_by(layout, link, task);
  Cost broken = BROKEN_COST + placer->link_history[index];
  for (int time = window.first; time <= window.last; time++) {
    int shortfall = larger(allowed.first - time, time - allowed.last), row = time - window.first;
    // The producer or reader that is still to come will want the value soon.
    Cost waiting = link->input == NONE ? 0 : -shortfall;
    for (unsigned cell = 0; cell < layout->fabric.cells; cell++) {
      if (shortfall > 0 || (shortfall == 0 && against_lanes(layout, link, task, cell))) {
        totals[row][cell] += broken + broken * shortfall / 4;
      } else if (routed) {
        totals[row][cell] += costs[row][cell] < COST_UNREACHABLE ? costs[row][cell] : broken;
      } else {
        totals[row][cell] += waiting;
      }
    }
  }
}

// Accesses of one step can meet in a bank, so they are better spread out.
static void count_accesses(Placer *placer) {
  const Layout *layout = placer->layout;
  memset(placer->accesses, 0, sizeof *placer->accesses * (size_t)layout->fabric.ii);
  for (unsigned n = 0; n < layout->problem->task_count; n++) {
    if (layout->places[n].cell == NONE || !op_is_memory(layout->problem->tasks[n].word.op))
      continue;
    placer->accesses[layout->places[n].time % layout->fabric.ii]++;
  }
}

static Place cheapest_place(Placer *placer, unsigned index, Window window, CellCosts *totals) {
  const Fabric *fabric = &placer->layout->fabric;
  const Task *task = &placer->layout->problem->tasks[index];
  bool accesses = op_is_memory(task->word.op);
  if (accesses) count_accesses(placer);
  Place best = {0};
  Cost best_cost = INT32_MAX;
  for (int time = window.first; time <= window.last; time++) {
    Use uses[LAYOUT_MAX_TASK_USES];
    unsigned count = layout_task_uses(task, (Place){0, time}, uses);
    Cost *costs = totals[time - window.first];
    for (const Use *use = uses; use < uses + count; use++) {
      const Cost *prices = &fabric->prices[fabric_index(fabric, use->kind, 0, use->time)];
      for (unsigned cell = 0; cell < fabric->cells; cell++) {
        costs[cell] += prices[use->kind == USE_PORT ? 0 : cell];
      }
    }
    Cost crowding = accesses ? CROWDING_COST * placer->accesses[time % fabric->ii] : 0;
    for (CellSet rest = task->cells; rest; rest &= rest - 1) {
      int cell = __builtin_ctzll(rest);
      Cost cost = costs[cell] + crowding + (Cost)placer_random(placer, NOISE);
      if (cost >= best_cost) continue;
      best_cost = cost;
      best = (Place){cell, time};
    }
  }
  return best;
}

void placer_move(Placer *placer, unsigned task) {
  Layout *layout = placer->layout;
  const IndexList *links = &layout->problem->tasks[task].links;
  layout_lift(layout, task);
  Window window = times_to_try(placer, task);
  CellCosts totals[MAX_TIMES] = {{0}};
  for (unsigned n = 0; n < links->count; n++) {
    add_link_costs(placer, task, links->items[n], window, totals);
  }
  layout_place(layout, task, cheapest_place(placer, task, window, totals));
  placer->router.work += (uint64_t)(window.last - window.first + 1);
  for (unsigned n = 0; n < links->count; n++) {
    if (!can_route(layout, &layout->problem->links[links->items[n]], task)) continue;
    router_route(&placer->router, links->items[n]);
  }
}
