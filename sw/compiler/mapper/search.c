#include "compiler/mapper/search.h"
#include "compiler/mapper/placer.h"
#include "compiler/mapper/registers.h"
#include "compiler/mapper/schedule.h"
#include <limits.h>

enum {
  MARGIN = 32, // steps before the first schedule, for the iteration to grow into
  LINK_HISTORY_STEP = 12,
  FADE_ROUNDS = 16,
  GROW_ROUNDS = 8,
};

typedef struct {
  Arena *arena;
  Layout layout;
  Placer placer;
  SearchLimits limits;
  int time_limit;
  unsigned *queue;
  unsigned fewest_conflicts;
} Search;

static bool is_broken(const Layout *layout, unsigned index) {
  const Link *link = &layout->problem->links[index];
  if (link->input != NONE) return layout->routes[index].count == 0;
  Place from = layout->places[link->from];
  int latency = link->latency + (link->by_lane && from.cell > layout->places[link->to].cell);
  return from.time + latency > layout_read_time(layout, link);
}

static bool is_congested(const Layout *layout, const Use *uses, unsigned count) {
  for (unsigned n = 0; n < count; n++) {
    if (fabric_is_overused(&layout->fabric, uses[n])) return true;
  }
  return false;
}

// A clash at a route's very start is its producer's affair.
static bool is_route_congested(const Layout *layout, unsigned link) {
  const Route *route = &layout->routes[link];
  unsigned skip = route->count > 0 && layout->problem->links[link].from != NONE;
  return route->count > skip && is_congested(layout, route->uses + skip, route->count - skip);
}

static bool is_in_conflict(const Layout *layout, unsigned index) {
  const Task *task = &layout->problem->tasks[index];
  Use uses[LAYOUT_MAX_TASK_USES];
  if (is_congested(layout, uses, layout_task_uses(task, layout->places[index], uses))) return true;
  for (unsigned n = 0; n < task->links.count; n++) {
    unsigned link = task->links.items[n];
    if (is_broken(layout, link) || is_route_congested(layout, link)) return true;
  }
  return false;
}

// Counts the conflicts, and makes them dearer.
static unsigned review(Search *search) {
  unsigned conflicts = (unsigned)search->layout.fabric.overuse;
  fabric_remember_overuse(&search->layout.fabric);
  for (unsigned link = 0; link < search->layout.problem->link_count; link++) {
    if (!is_broken(&search->layout, link)) continue;
    search->placer.link_history[link] += LINK_HISTORY_STEP;
    conflicts++;
  }
  return conflicts;
}

static void fade(Search *search) {
  fabric_fade_history(&search->layout.fabric);
  for (unsigned link = 0; link < search->layout.problem->link_count; link++) {
    search->placer.link_history[link] = search->placer.link_history[link] * 7 / 8;
  }
}

// Routes are cheaper to change than places, so they give way first.
static void resolve_conflicts(Search *search) {
  Layout *layout = &search->layout;
  for (unsigned link = 0; link < layout->problem->link_count; link++) {
    if (is_route_congested(layout, link)) router_route(&search->placer.router, link);
  }
  unsigned count = 0;
  for (unsigned task = 0; task < layout->problem->task_count; task++) {
    if (!is_in_conflict(layout, task)) continue;
    unsigned place = placer_random(&search->placer, ++count);
    search->queue[count - 1] = search->queue[place];
    search->queue[place] = task;
  }
  for (unsigned n = 0; n < count; n++) {
    if (is_in_conflict(layout, search->queue[n])) placer_move(&search->placer, search->queue[n]);
  }
  search->placer.router.work += 1 + layout->problem->task_count / 2;
}

static bool registers_fit(Search *search) {
  Arena scratch = {0};
  Statics statics = {0};
  Registers registers;
  int crowded = registers_allocate(&scratch, &search->layout, &statics, &registers);
  arena_free(&scratch);
  if (crowded != NONE) fabric_withhold_register(&search->layout.fabric, (unsigned)crowded);
  return crowded == NONE;
}

static void grow(Search *search, int max_length) {
  Layout *layout = &search->layout;
  if (layout->end - layout->begin >= max_length) return;
  if (layout->begin > 0 && (layout->end - layout->begin) % 2) {
    layout->begin--;
  } else if (layout->end + layout->fabric.ii < search->time_limit) {
    layout->end++;
  }
}

// True once the layout is legal. While conflicts last, the iteration grows towards max_length.
static bool negotiate(Search *search, int max_length, uint64_t work) {
  uint64_t deadline = search->placer.router.work + work;
  for (unsigned round = 1;; round++) {
    unsigned conflicts = review(search);
    if (conflicts == 0) {
      Layout *layout = &search->layout;
      layout_trim(layout);
      if (registers_fit(search)) return true;
    }
    if (conflicts < search->fewest_conflicts) search->fewest_conflicts = conflicts;
    if (search->placer.router.work > deadline) return false;
    if (round % FADE_ROUNDS == 0) fade(search);
    if (round % GROW_ROUNDS == 0) grow(search, max_length);
    resolve_conflicts(search);
  }
}

static bool begins_too_early(const Layout *layout, const Route *route) {
  for (const Use *use = route->uses; use < route->uses + route->count; use++) {
    if ((use->kind == USE_ISSUE || use->kind == USE_WRITE) && use->time < layout->begin)
      return true;
  }
  return false;
}

// Moves whatever lies outside the iteration's steps, or too near their ends for its neighbours.
static void confine(Search *search) {
  Layout *layout = &search->layout;
  const Timing *timing = &search->placer.timing;
  for (unsigned task = 0; task < layout->problem->task_count; task++) {
    Place *place = &layout->places[task];
    int first = layout->begin + timing->head[task], last = layout->end - timing->tail[task];
    if (place->time >= first && place->time <= last) continue;
    layout_lift(layout, task);
    place->time = place->time < first ? first : last;
  }
  // In order of time, so that most tasks find their producers placed.
  unsigned count = 0;
  for (unsigned task = 0; task < layout->problem->task_count; task++) {
    if (layout->places[task].cell != NONE) continue;
    unsigned n = count++;
    for (; n > 0 && layout->places[search->queue[n - 1]].time > layout->places[task].time; n--) {
      search->queue[n] = search->queue[n - 1];
    }
    search->queue[n] = task;
  }
  for (unsigned n = 0; n < count; n++) placer_move(&search->placer, search->queue[n]);
  for (unsigned link = 0; link < layout->problem->link_count; link++) {
    if (begins_too_early(layout, &layout->routes[link])) router_route(&search->placer.router, link);
  }
}

// Takes a step off either end of a legal layout for as long as it can be made legal again.
static const Layout *tighten(Search *search) {
  Layout *layout = &search->layout, *best = ARENA_NEW(search->arena, Layout, 1);
  *best = layout_new(search->arena, layout->problem, layout->fabric.ii);
  layout_copy(best, layout);
  uint64_t deadline = search->placer.router.work + search->limits.work / 2;
  bool at_end = true;
  while (best->end - best->begin > search->placer.timing.length &&
         search->placer.router.work < deadline) {
    layout->end -= at_end;
    layout->begin += !at_end;
    confine(search);
    if (negotiate(search, 0, search->limits.work / 8)) {
      layout_copy(best, layout);
    } else {
      layout_copy(layout, best);
      at_end = !at_end;
    }
  }
  return best;
}

SearchResult search_layout(Arena *arena, const Problem *problem, SearchLimits limits) {
  Timing timing = timing_at(arena, problem, limits.ii);
  if (timing.length > limits.max_length) return (SearchResult){.conflicts = UINT_MAX};
  int *times = ARENA_NEW(arena, int, problem->task_count);
  int length = schedule_tasks(arena, problem, &timing, limits.ii, times);
  if (length > limits.max_length) length = limits.max_length;

  Search search = {
      .arena = arena,
      .layout = layout_new(arena, problem, limits.ii),
      .limits = limits,
      .time_limit = 2 * MARGIN + length + limits.ii,
      .queue = ARENA_NEW(arena, unsigned, problem->task_count),
      .fewest_conflicts = UINT_MAX,
  };
  search.placer = (Placer){
      .layout = &search.layout,
      .router = router_new(arena, &search.layout, search.time_limit),
      .timing = timing,
      .link_history = ARENA_NEW(arena, Cost, problem->link_count),
      .accesses = ARENA_NEW(arena, int, limits.ii),
      .random = limits.seed,
  };
  search.layout.begin = MARGIN;
  search.layout.end = MARGIN + length;
  for (unsigned task = 0; task < problem->task_count; task++) {
    search.layout.places[task].time = MARGIN + times[task];
  }
  confine(&search);
  SearchResult result = {0};
  if (negotiate(&search, limits.max_length, limits.work)) result.layout = tighten(&search);
  result.conflicts = search.fewest_conflicts;
  result.work = search.placer.router.work;
  return result;
}
