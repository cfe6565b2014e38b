// Iterative modulo scheduling, run from the iteration's end backwards: operands are then computed
// just before they are needed, which keeps few values alive.
#include "compiler/mapper/schedule.h"
#include <limits.h>

enum { POOL_CELLS, POOL_LANES, POOL_MULTIPLIERS, POOL_PORT, POOL_COUNT };
enum { PLACEMENTS_PER_TASK = 8, LIFETIME_PASSES = 3 };

typedef struct {
  const Problem *problem;
  const Timing *timing;
  int ii, *time;
  bool *scheduled;
  int supply[POOL_COUNT];
  int (*used)[POOL_COUNT]; // for each context
} Scheduler;

static bool draws_on(const Task *task, int pool) {
  switch (pool) {
  case POOL_CELLS: return !task_is_keeper(task);
  case POOL_LANES: return op_is_memory(task->word.op);
  case POOL_MULTIPLIERS: return op_info(task->word.op)->unit == UNIT_MUL;
  default: return op_info(task->word.op)->unit == UNIT_PORT;
  }
}

static int *used_at(const Scheduler *scheduler, int time) {
  return scheduler->used[(time % scheduler->ii + scheduler->ii) % scheduler->ii];
}

static void set_scheduled(Scheduler *scheduler, unsigned task, bool scheduled) {
  int *used = used_at(scheduler, scheduler->time[task]);
  scheduler->scheduled[task] = scheduled;
  for (int pool = 0; pool < POOL_COUNT; pool++) {
    if (draws_on(&scheduler->problem->tasks[task], pool)) used[pool] += scheduled ? 1 : -1;
  }
}

static bool has_room(const Scheduler *scheduler, unsigned task, int time) {
  const int *used = used_at(scheduler, time);
  for (int pool = 0; pool < POOL_COUNT; pool++) {
    if (used[pool] >= scheduler->supply[pool] && draws_on(&scheduler->problem->tasks[task], pool)) {
      return false;
    }
  }
  return true;
}

static int latest_time(const Scheduler *scheduler, unsigned task, int end) {
  const IndexList *links = &scheduler->problem->tasks[task].links;
  int latest = end - scheduler->timing->tail[task];
  for (unsigned n = 0; n < links->count; n++) {
    const Link *link = &scheduler->problem->links[links->items[n]];
    if (link->to == task || !scheduler->scheduled[link->to]) continue;
    int limit = scheduler->time[link->to] - link_delay(link, scheduler->ii);
    if (limit < latest) latest = limit;
  }
  return latest;
}

static int earliest_time(const Scheduler *scheduler, unsigned task) {
  const IndexList *links = &scheduler->problem->tasks[task].links;
  int earliest = 0;
  for (unsigned n = 0; n < links->count; n++) {
    const Link *link = &scheduler->problem->links[links->items[n]];
    if (link->from == NONE || link->from == (int)task) continue;
    int limit = scheduler->time[link->from] + link_delay(link, scheduler->ii);
    if (limit > earliest) earliest = limit;
  }
  return earliest;
}

// The waiting task with the longest path before it, or NONE.
static int most_urgent(const Scheduler *scheduler) {
  const int *head = scheduler->timing->head;
  int best = NONE;
  for (int task = 0; task < (int)scheduler->problem->task_count; task++) {
    if (!scheduler->scheduled[task] && (best == NONE || head[task] >= head[best])) best = task;
  }
  return best;
}

static void schedule_one(Scheduler *scheduler, unsigned task, bool heed_units) {
  int time = latest_time(scheduler, task, 0);
  for (int early = 0; heed_units && early < scheduler->ii; early++) {
    if (!has_room(scheduler, task, time - early)) continue;
    time -= early;
    break;
  }
  scheduler->time[task] = time;
  set_scheduled(scheduler, task, true);

  const IndexList *links = &scheduler->problem->tasks[task].links;
  for (unsigned n = 0; n < links->count; n++) {
    const Link *link = &scheduler->problem->links[links->items[n]];
    if (link->from != NONE && link->to == task && scheduler->scheduled[link->from] &&
        scheduler->time[link->from] + link_delay(link, scheduler->ii) > time) {
      set_scheduled(scheduler, (unsigned)link->from, false);
    }
  }
}

// False if tight recurrences keep displacing one another.
static bool schedule_all(Scheduler *scheduler, bool heed_units) {
  unsigned budget = heed_units ? PLACEMENTS_PER_TASK * scheduler->problem->task_count : UINT_MAX;
  for (int task; (task = most_urgent(scheduler)) != NONE; budget--) {
    if (budget == 0) return false;
    schedule_one(scheduler, (unsigned)task, heed_units);
  }
  return true;
}

// Moves a task towards its producers if it consumes more values than it makes, and else the other
// way.
static void shorten_lifetimes(Scheduler *scheduler, unsigned task, int length) {
  const IndexList *links = &scheduler->problem->tasks[task].links;
  int consumed = 0, made = 0;
  for (unsigned n = 0; n < links->count; n++) {
    const Link *link = &scheduler->problem->links[links->items[n]];
    if (link->input == NONE || link->from == NONE || link->from == (int)link->to) continue;
    if (link->to == task) consumed++;
    if (link->to != task) made = 1;
  }
  if (consumed == made) return;
  set_scheduled(scheduler, task, false);
  int now = scheduler->time[task];
  int time =
      consumed > made ? earliest_time(scheduler, task) : latest_time(scheduler, task, length);
  while (time != now && !has_room(scheduler, task, time)) time += time < now ? 1 : -1;
  scheduler->time[task] = time;
  set_scheduled(scheduler, task, true);
}

int schedule_tasks(Arena *arena, const Problem *problem, const Timing *timing, int ii, int *time) {
  const Machine *machine = problem->machine;
  Scheduler scheduler = {
      .problem = problem,
      .timing = timing,
      .ii = ii,
      .time = time,
      .scheduled = ARENA_NEW(arena, bool, problem->task_count),
      .supply = {(int)machine_cells(machine), (int)machine_lanes(machine),
                 __builtin_popcountll(machine->multipliers), 1},
      .used = arena_alloc(arena, sizeof *scheduler.used * (size_t)ii),
  };
  bool settled = schedule_all(&scheduler, true);
  for (unsigned task = 0; !settled && task < problem->task_count; task++) {
    if (scheduler.scheduled[task]) set_scheduled(&scheduler, task, false);
  }
  if (!settled) schedule_all(&scheduler, false);

  int length = 1;
  for (unsigned task = 0; task < problem->task_count; task++) {
    if (-time[task] > length) length = -time[task];
    set_scheduled(&scheduler, task, false);
  }
  for (unsigned task = 0; task < problem->task_count; task++) {
    time[task] += length;
    set_scheduled(&scheduler, task, true);
  }
  for (unsigned n = 0; n < LIFETIME_PASSES * problem->task_count; n++) {
    shorten_lifetimes(&scheduler, n % problem->task_count, length);
  }
  return length;
}
