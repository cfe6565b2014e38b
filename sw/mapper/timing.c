#include "mapper/timing.h"

// Returns a task on a cycle of causes, or NONE. Such a cycle is a recurrence that is too long.
static int find_cycle(const Problem *problem, const int *cause, int *walk) {
  for (unsigned n = 0; n < problem->task_count; n++) walk[n] = NONE;
  for (int start = 0; start < (int)problem->task_count; start++) {
    int task = start;
    for (; task != NONE && walk[task] == NONE; task = cause[task]) walk[task] = start;
    if (task != NONE && walk[task] == start) return task;
  }
  return NONE;
}

// Longest paths, by Bellman-Ford. Returns NONE, or a task on a recurrence that ii cannot hold.
static int find_earliest(Arena *arena, const Problem *problem, int ii, int *earliest) {
  int *cause = ARENA_NEW(arena, int, problem->task_count);
  int *walk = ARENA_NEW(arena, int, problem->task_count);
  for (unsigned n = 0; n < problem->task_count; n++) {
    earliest[n] = 0;
    cause[n] = NONE;
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (unsigned n = 0; n < problem->link_count; n++) {
      const Link *link = &problem->links[n];
      if (link->from == NONE || earliest[link->from] + link_delay(link, ii) <= earliest[link->to])
        continue;
      earliest[link->to] = earliest[link->from] + link_delay(link, ii);
      cause[link->to] = link->from;
      changed = true;
    }
    int cycle = find_cycle(problem, cause, walk);
    if (cycle != NONE) return cycle;
  }
  return NONE;
}

Timing timing_at(Arena *arena, const Problem *problem, int ii) {
  Timing timing = {ARENA_NEW(arena, int, problem->task_count),
                   ARENA_NEW(arena, int, problem->task_count), 1};
  find_earliest(arena, problem, ii, timing.earliest);
  int *height = timing.height;
  for (unsigned n = 0; n < problem->task_count; n++) height[n] = problem->tasks[n].span;
  for (bool changed = true; changed;) {
    changed = false;
    for (unsigned n = problem->link_count; n-- > 0;) {
      const Link *link = &problem->links[n];
      if (link->from == NONE || height[link->to] + link_delay(link, ii) <= height[link->from])
        continue;
      height[link->from] = height[link->to] + link_delay(link, ii);
      changed = true;
    }
  }
  for (unsigned n = 0; n < problem->task_count; n++) {
    if (height[n] > timing.length) timing.length = height[n];
  }
  return timing;
}

static void bound_recurrences(const Problem *problem, Bounds *bounds) {
  int *earliest = ARENA_NEW(problem->arena, int, problem->task_count);
  int too_short = 0, enough = 1;
  for (unsigned n = 0; n < problem->link_count; n++) enough += problem->links[n].latency;
  while (enough - too_short > 1) {
    // Most recurrences are short, so probe upwards before halving.
    int ii = (too_short + enough) / 2;
    if (ii > 2 * too_short + 1) ii = 2 * too_short + 1;
    int task = find_earliest(problem->arena, problem, ii, earliest);
    if (task == NONE) {
      enough = ii;
    } else {
      too_short = ii;
      int node = problem->tasks[task].node;
      if (node != NONE) bounds->recurrence_node = (unsigned)node;
    }
  }
  bounds->recurrence_ii = (unsigned)enough;
}

// The tasks that are confined to `cells` share them.
static void bound_cells(const Problem *problem, CellSet cells, BoundKind kind, Bounds *bounds) {
  unsigned demand = 0, supply = (unsigned)__builtin_popcountll(cells);
  for (unsigned n = 0; n < problem->task_count; n++) {
    demand += !task_is_keeper(&problem->tasks[n]) && (problem->tasks[n].cells & ~cells) == 0;
  }
  if (supply == 0 || (demand + supply - 1) / supply <= bounds->resource_ii) return;
  bounds->resource_ii = (demand + supply - 1) / supply;
  bounds->kind = kind;
}

static void bound_port(const Problem *problem, Bounds *bounds) {
  unsigned puts = 0;
  for (unsigned n = 0; n < problem->task_count; n++) puts += problem->tasks[n].word.op == OP_PUT;
  if (puts > bounds->resource_ii) bounds->resource_ii = puts;
}

static void bound_resources(const Problem *problem, Bounds *bounds) {
  const Machine *machine = problem->machine;
  CellSet lanes = 0;
  bounds->resource_ii = 1;
  bound_cells(problem, cell_bit(machine_cells(machine)) - 1, BOUND_CELLS, bounds);
  for (unsigned cell = 0; cell < machine_cells(machine); cell++) {
    if (machine_lane_of(machine, cell) < 0) continue;
    lanes |= cell_bit(cell);
    bound_cells(problem, cell_bit(cell), BOUND_LANES, bounds);
  }
  bound_cells(problem, lanes, BOUND_LANES, bounds);
  bound_cells(problem, machine->multipliers, BOUND_MULTIPLIERS, bounds);
  bound_cells(problem, machine->floats, BOUND_FLOATS, bounds);
  bound_cells(problem, machine->float_dividers, BOUND_DIVIDERS, bounds);
  for (Extension extension = 0; extension < EXTENSION_COUNT; extension++)
    bound_cells(problem, machine->extensions[extension], BOUND_CELLS, bounds);
  for (Op op = OP_NOP; op < OP_COUNT; op++) {
    if (machine->omitted[op])
      bound_cells(problem, (cell_bit(machine_cells(machine)) - 1) & ~machine->omitted[op],
                  BOUND_CELLS, bounds);
  }
  bound_port(problem, bounds);
}

Bounds timing_bounds(const Problem *problem) {
  Bounds bounds = {0};
  bound_resources(problem, &bounds);
  bound_recurrences(problem, &bounds);
  bounds.conflict_free_ii =
      banks_deal_turns(problem->arena, &problem->banks, machine_lanes(problem->machine),
                       ARENA_NEW(problem->arena, unsigned, problem->banks.count));
  bounds.mii = bounds.resource_ii;
  if (bounds.recurrence_ii >= bounds.mii && bounds.recurrence_ii > 1) {
    bounds.mii = bounds.recurrence_ii;
    bounds.kind = BOUND_RECURRENCE;
  }
  for (;; bounds.mii++) {
    bounds.critical_path = (unsigned)timing_at(problem->arena, problem, (int)bounds.mii).length;
    if (bounds.critical_path <= bounds.mii * MACHINE_STAGES) return bounds;
    bounds.kind = BOUND_STAGES;
  }
}
