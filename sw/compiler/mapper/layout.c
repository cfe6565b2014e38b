#include "compiler/mapper/layout.h"

Layout layout_new(Arena *arena, const Problem *problem, int ii) {
  Layout layout = {
      .problem = problem,
      .fabric = fabric_new(arena, problem->machine, ii),
      .places = ARENA_NEW(arena, Place, problem->task_count),
      .routes = ARENA_NEW(arena, Route, problem->link_count),
  };
  for (unsigned task = 0; task < problem->task_count; task++) layout.places[task].cell = NONE;
  return layout;
}

unsigned layout_task_uses(const Task *task, Place place, Use uses[LAYOUT_MAX_TASK_USES]) {
  uint8_t cell = (uint8_t)place.cell;
  int16_t time = (int16_t)place.time;
  unsigned count = 0;
  if (task_is_keeper(task)) {
    uses[count++] = (Use){USE_WRITE, cell, time};
    uses[count++] = (Use){USE_STATIC, cell, 0};
    return count;
  }
  uses[count++] = (Use){USE_ISSUE, cell, time};
  if (task->latency) uses[count++] = (Use){USE_RESULT, cell, (int16_t)(time + task->latency)};
  if (task->uses_imm) uses[count++] = (Use){USE_IMM, cell, time};
  if (op_is_stepping(task->word.op)) {
    uses[count++] = (Use){USE_POINTER, cell, 0};
  } else if (op_info(task->word.op)->unit == UNIT_PORT) {
    uses[count++] = (Use){USE_PORT, 0, time};
  }
  return count;
}

void layout_place(Layout *layout, unsigned task, Place place) {
  Use uses[LAYOUT_MAX_TASK_USES];
  unsigned count = layout_task_uses(&layout->problem->tasks[task], place, uses);
  for (unsigned n = 0; n < count; n++) fabric_claim(&layout->fabric, uses[n], (int)task);
  layout->places[task] = place;
}

void layout_lift(Layout *layout, unsigned task) {
  if (layout->places[task].cell == NONE) return;
  const Task *lifted = &layout->problem->tasks[task];
  Use uses[LAYOUT_MAX_TASK_USES];
  unsigned count = layout_task_uses(lifted, layout->places[task], uses);
  for (unsigned n = 0; n < count; n++) fabric_release(&layout->fabric, uses[n], (int)task);
  for (unsigned n = 0; n < lifted->links.count; n++) {
    layout_set_route(layout, lifted->links.items[n], NULL, 0);
  }
  layout->places[task].cell = NONE;
}

void layout_set_route(Layout *layout, unsigned link, const Use *uses, unsigned count) {
  Route *route = &layout->routes[link];
  int owner = layout_owner(layout, &layout->problem->links[link]);
  for (unsigned n = 0; n < route->count; n++) {
    fabric_release(&layout->fabric, route->uses[n], owner);
  }
  if (count > route->room) {
    route->room = 2 * count + 4;
    route->uses = ARENA_NEW(layout->fabric.arena, Use, route->room);
  }
  route->count = count;
  for (unsigned n = 0; n < count; n++) {
    route->uses[n] = uses[n];
    fabric_claim(&layout->fabric, uses[n], owner);
  }
}

void layout_copy(Layout *layout, const Layout *other) {
  for (unsigned task = 0; task < layout->problem->task_count; task++) {
    layout_lift(layout, task);
    layout_place(layout, task, other->places[task]);
  }
  for (unsigned link = 0; link < layout->problem->link_count; link++) {
    layout_set_route(layout, link, other->routes[link].uses, other->routes[link].count);
  }
  layout->begin = other->begin;
  layout->end = other->end;
}

void layout_trim(Layout *layout) {
  const Problem *problem = layout->problem;
  int begin = layout->end, end = layout->begin;
  for (unsigned task = 0; task < problem->task_count; task++) {
    int time = layout->places[task].time;
    if (time < begin) begin = time;
    if (time + problem->tasks[task].span > end) end = time + problem->tasks[task].span;
  }
  for (const Route *route = layout->routes; route < layout->routes + problem->link_count; route++) {
    for (const Use *use = route->uses; use < route->uses + route->count; use++) {
      if ((use->kind == USE_ISSUE || use->kind == USE_WRITE) && use->time < begin)
        begin = use->time;
    }
  }
  layout->begin = begin;
  layout->end = end;
}
