#include "compiler/mapper/router.h"
#include <string.h>

enum {
  STEP_KINDS = USE_IMM + 1, // the kinds of use that a route pays for step by step
  NOWHERE = COST_UNREACHABLE,
};

// The cost of having the value in each place in one step or, in a backward sweep, of getting it
// from there to its reader.
struct RouterStep {
  CellCosts result, stored, shown;
  CellCosts incoming;             // from another cell, or through imm
  uint8_t age[MACHINE_MAX_CELLS]; // steps that the result has been held; ii would meet itself
  CellSet owned[STEP_KINDS];      // what the value's other routes have paid for
  const Cost *price[STEP_KINDS];  // rows of the fabric's prices, or of `discounted`
  CellCosts discounted[STEP_KINDS];
};

static Cost cheaper(Cost a, Cost b) { return a < b ? a : b; }

Router router_new(Arena *arena, Layout *layout, int time_limit) {
  return (Router){.layout = layout,
                  .steps = ARENA_NEW(arena, RouterStep, time_limit + 1),
                  .path = ARENA_NEW(arena, Use, 3 * time_limit + 4)};
}

static const Invariant *invariant_of(const Router *router, const Link *link) {
  return link->from == NONE ? &router->layout->problem->invariants[link->invariant] : NULL;
}

static void note_owned(Router *router, Use use, bool resident, int first, int last) {
  if (use.kind == USE_STATIC) {
    router->static_price[use.cell] = 0;
  } else if (resident && use.kind == USE_SHOW) {
    int ii = router->layout->fabric.ii;
    for (int time = first + (use.time + ii - first % ii) % ii; time <= last; time += ii) {
      router->steps[time].owned[USE_SHOW] |= cell_bit(use.cell);
    }
  } else if (use.time >= first && use.time <= last) {
    router->steps[use.time].owned[use.kind] |= cell_bit(use.cell);
  }
}

// The init phase fills one register a step in each cell, so fuller cells cost more.
static void price_statics(Router *router, const Invariant *invariant) {
  const Fabric *fabric = &router->layout->fabric;
  for (unsigned cell = 0; cell < fabric->cells; cell++) {
    size_t index = fabric_index(fabric, USE_STATIC, cell, 0);
    router->static_price[cell] = invariant->homes & cell_bit(cell)
                                     ? fabric->prices[index] + fabric->slots[index].count
                                     : NOWHERE;
  }
}

// Sets the prices that the link's value pays in these steps.
static void prepare(Router *router, const Link *link, int first, int last) {
  const Layout *layout = router->layout;
  const Invariant *invariant = invariant_of(router, link);
  const IndexList *siblings =
      invariant ? &invariant->links : &layout->problem->tasks[link->from].links;
  bool resident = invariant && invariant->homes;
  if (resident) price_statics(router, invariant);
  for (int time = first; time <= last; time++) {
    memset(router->steps[time].owned, 0, sizeof router->steps->owned);
  }
  for (unsigned n = 0; n < siblings->count; n++) {
    if (layout->problem->links[siblings->items[n]].from != link->from) continue;
    const Route *route = &layout->routes[siblings->items[n]];
    for (unsigned use = 0; use < route->count; use++) {
      note_owned(router, route->uses[use], resident, first, last);
    }
  }
  size_t cells = layout->fabric.cells;
  for (int time = first; time <= last; time++) {
    RouterStep *step = &router->steps[time];
    const Cost *row = &layout->fabric.prices[fabric_index(&layout->fabric, 0, 0, time)];
    for (int kind = 0; kind < STEP_KINDS; kind++, row += cells) {
      step->price[kind] = row;
      if (!step->owned[kind]) continue;
      step->price[kind] = memcpy(step->discounted[kind], row, cells * sizeof *row);
      for (CellSet rest = step->owned[kind]; rest; rest &= rest - 1) {
        step->discounted[kind][__builtin_ctzll(rest)] = 0;
      }
    }
  }
  router->work += (uint64_t)(last - first + 2);
}

static Cost cheapest_neighbour(const Fabric *fabric, const Cost *costs, unsigned cell) {
  Cost best = NOWHERE;
  for (unsigned n = 0; n < fabric->neighbour_count; n++) {
    best = cheaper(best, costs[fabric->neighbours[cell][n]]);
  }
  return best;
}

static Cost linked_cost(const Fabric *fabric, const RouterStep *step, unsigned cell) {
  return cheaper(cheapest_neighbour(fabric, step->result, cell),
                 cheaper(step->shown[fabric->west[cell]], step->shown[fabric->north[cell]]));
}

// Within a step: what each cell can read from the others.
static void spread(const Fabric *fabric, const Invariant *invariant, RouterStep *step) {
  for (unsigned cell = 0; cell < fabric->cells; cell++) {
    step->shown[cell] = step->stored[cell] + step->price[USE_SHOW][cell];
  }
  for (unsigned cell = 0; cell < fabric->cells; cell++) {
    step->incoming[cell] = linked_cost(fabric, step, cell);
  }
  for (CellSet rest = invariant ? invariant->direct : 0; rest; rest &= rest - 1) {
    int cell = __builtin_ctzll(rest);
    step->incoming[cell] = cheaper(step->incoming[cell], step->price[USE_IMM][cell]);
  }
}

static bool is_constant(const Invariant *invariant) {
  return invariant && invariant->origin.kind == OPERAND_CONST;
}

// From one step to the next: a result is held or moved, and a register kept or written.
static void advance(const Router *router, const Invariant *invariant, const RouterStep *now,
                    RouterStep *next) {
  const Fabric *fabric = &router->layout->fabric;
  bool constant = is_constant(invariant);
  for (unsigned cell = 0; cell < fabric->cells; cell++) {
    Cost operand = cheaper(now->incoming[cell], now->stored[cell]);
    if (constant) operand = cheaper(operand, now->price[USE_IMM][cell]);
    Cost moved = operand + now->price[USE_ISSUE][cell];
    bool holds = now->age[cell] + 1 < fabric->ii && now->result[cell] <= moved;
    next->age[cell] = holds ? now->age[cell] + 1 : 0;
    next->result[cell] = (holds ? now->result[cell] : moved) + next->price[USE_RESULT][cell];
    Cost written = cheaper(now->incoming[cell], now->result[cell]) + now->price[USE_WRITE][cell];
    next->stored[cell] = cheaper(now->stored[cell], written) + next->price[USE_REGISTER][cell];
  }
  if (invariant && invariant->homes) memcpy(next->stored, now->stored, sizeof next->stored);
}

// The step from which the link's value can be had, for a reader in step `read_time` or later.
static int origin_time(const Router *router, const Link *link, int read_time) {
  const Layout *layout = router->layout;
  if (link->from != NONE) return layout->places[link->from].time + link->latency;
  int lead = layout->problem->owns_crf ? 6 : 1; // how far ahead an invariant may be fetched
  return read_time - lead > layout->begin ? read_time - lead : layout->begin;
}

static void sweep_forward(Router *router, const Link *link, int first, int last) {
  const Fabric *fabric = &router->layout->fabric;
  const Invariant *invariant = invariant_of(router, link);
  prepare(router, link, first, last);
  RouterStep *step = &router->steps[first];
  for (unsigned cell = 0; cell < fabric->cells; cell++) {
    step->result[cell] = NOWHERE;
    step->stored[cell] = invariant && invariant->homes ? router->static_price[cell] : NOWHERE;
    step->age[cell] = 0;
  }
  if (!invariant) step->result[router->layout->places[link->from].cell] = 0;
  spread(fabric, invariant, step);
  for (; step < &router->steps[last]; step++) {
    advance(router, invariant, step, step + 1);
    spread(fabric, invariant, step + 1);
  }
}

// Who reads decides what can be read.
typedef enum {
  BY_OPERAND,
  BY_PREDICATE, // cannot name imm or the CRF
  BY_WRITE,     // cannot name the cell's own registers
  BY_MOVE,      // has no use for the cell's own result, and can be a const instead
} Reader;

static Reader reader_of(const Router *router, const Link *link) {
  if (task_is_keeper(&router->layout->problem->tasks[link->to])) return BY_WRITE;
  return link->input == IN_PREDICATE ? BY_PREDICATE : BY_OPERAND;
}

static Cost read_cost(const Fabric *fabric, const RouterStep *step, unsigned cell, Reader reader) {
  Cost best = reader == BY_PREDICATE ? linked_cost(fabric, step, cell) : step->incoming[cell];
  if (reader != BY_WRITE) best = cheaper(best, step->stored[cell]);
  return cheaper(best, step->result[cell]);
}

void router_price_reader(Router *router, const Link *link, int first, int last, CellCosts *costs) {
  const Fabric *fabric = &router->layout->fabric;
  int shift = link->distance * fabric->ii, origin = origin_time(router, link, first);
  Reader reader = reader_of(router, link);
  if (origin <= last + shift) sweep_forward(router, link, origin, last + shift);
  for (int time = first; time <= last; time++) {
    for (unsigned cell = 0; cell < fabric->cells; cell++) {
      costs[time - first][cell] =
          time + shift < origin ? NOWHERE
                                : read_cost(fabric, &router->steps[time + shift], cell, reader);
    }
  }
}

// Within a step, backwards: `incoming` is what it costs from each cell's inputs onwards.
static void gather(const Fabric *fabric, RouterStep *step) {
  for (unsigned cell = 0; cell < fabric->cells; cell++) {
    Cost seen = cheapest_neighbour(fabric, step->incoming, cell);
    Cost shown = cheaper(step->incoming[fabric->east[cell]], step->incoming[fabric->south[cell]]);
    if (seen <= step->result[cell]) step->age[cell] = 0;
    step->result[cell] = cheaper(step->result[cell], seen);
    step->stored[cell] = cheaper(step->stored[cell], shown + step->price[USE_SHOW][cell]);
  }
}

static void retreat(const Fabric *fabric, const RouterStep *next, RouterStep *now) {
  for (unsigned cell = 0; cell < fabric->cells; cell++) {
    Cost held = next->result[cell] + next->price[USE_RESULT][cell];
    Cost kept = next->stored[cell] + next->price[USE_REGISTER][cell];
    Cost moved = held + now->price[USE_ISSUE][cell], written = kept + now->price[USE_WRITE][cell];
    bool holds = next->age[cell] + 1 < fabric->ii && held < written;
    now->age[cell] = holds ? next->age[cell] + 1 : 0;
    now->result[cell] = holds ? held : written;
    now->stored[cell] = cheaper(kept, moved);
    now->incoming[cell] = cheaper(moved, written);
  }
}

static void sweep_backward(Router *router, const Link *link, int first, int last) {
  const Fabric *fabric = &router->layout->fabric;
  int reader = router->layout->places[link->to].cell;
  prepare(router, link, first, last);
  RouterStep *step = &router->steps[last];
  for (unsigned cell = 0; cell < fabric->cells; cell++) {
    step->result[cell] = step->stored[cell] = step->incoming[cell] = NOWHERE;
    step->age[cell] = 0;
  }
  step->result[reader] = step->incoming[reader] = 0;
  if (reader_of(router, link) != BY_WRITE) step->stored[reader] = 0;
  gather(fabric, step);
  for (; step > &router->steps[first]; step--) {
    retreat(fabric, step, step - 1);
    gather(fabric, step - 1);
  }
}

void router_price_producer(Router *router, const Link *link, int first, int last,
                           CellCosts *costs) {
  int read_time = layout_read_time(router->layout, link);
  if (first + link->latency <= read_time) {
    sweep_backward(router, link, first + link->latency, read_time);
  }
  for (int time = first; time <= last; time++) {
    int ready = time + link->latency;
    for (unsigned cell = 0; cell < router->layout->fabric.cells; cell++) {
      costs[time - first][cell] = ready > read_time ? NOWHERE : router->steps[ready].result[cell];
    }
  }
}

// The cheapest place for a cell to read from, after a forward sweep.
static Use best_source(const Router *router, const Invariant *invariant, Use at, Reader reader) {
  const Fabric *fabric = &router->layout->fabric;
  const RouterStep *step = &router->steps[at.time];
  struct {
    Cost cost;
    uint8_t kind, cell;
  } options[FABRIC_MAX_NEIGHBOURS + 5];
  unsigned count = 0, best = 0;
#define OFFER(price, use_kind, use_cell)                                                           \
  (options[count++] = (__typeof__(*options)){price, use_kind, use_cell})
  if (reader != BY_WRITE) OFFER(step->stored[at.cell], USE_REGISTER, at.cell);
  if (reader != BY_MOVE) OFFER(step->result[at.cell], USE_RESULT, at.cell);
  for (unsigned n = 0; n < fabric->neighbour_count; n++) {
    uint8_t other = fabric->neighbours[at.cell][n];
    OFFER(step->result[other], USE_RESULT, other);
  }
  OFFER(step->shown[fabric->west[at.cell]], USE_SHOW, fabric->west[at.cell]);
  OFFER(step->shown[fabric->north[at.cell]], USE_SHOW, fabric->north[at.cell]);
  bool direct = invariant && invariant->direct & cell_bit(at.cell) && reader != BY_PREDICATE;
  if (direct || (reader == BY_MOVE && is_constant(invariant))) {
    OFFER(step->price[USE_IMM][at.cell], USE_IMM, at.cell);
  }
#undef OFFER
  for (unsigned n = 1; n < count; n++) {
    if (options[n].cost < options[best].cost) best = n;
  }
  return (Use){options[best].kind, options[best].cell, at.time};
}

// The use that comes before `use` on the cheapest path.
static Use step_back(const Router *router, const Invariant *invariant, Use use) {
  const RouterStep *step = &router->steps[use.time];
  int16_t before = (int16_t)(use.time - 1);
  switch (use.kind) {
  case USE_ISSUE: return best_source(router, invariant, use, BY_MOVE);
  case USE_WRITE: return best_source(router, invariant, use, BY_WRITE);
  case USE_SHOW: return (Use){USE_REGISTER, use.cell, use.time};
  case USE_RESULT: return (Use){step->age[use.cell] ? USE_RESULT : USE_ISSUE, use.cell, before};
  default: {
    Cost kept = step[-1].stored[use.cell] + step->price[USE_REGISTER][use.cell];
    return (Use){step->stored[use.cell] == kept ? USE_REGISTER : USE_WRITE, use.cell, before};
  }
  }
}

void router_route(Router *router, unsigned index) {
  Layout *layout = router->layout;
  const Link *link = &layout->problem->links[index];
  const Invariant *invariant = invariant_of(router, link);
  bool resident = invariant && invariant->homes;
  int last = layout_read_time(layout, link), first = origin_time(router, link, last);
  Use use = {.cell = (uint8_t)layout->places[link->to].cell, .time = (int16_t)last};
  Reader reader = reader_of(router, link);
  layout_set_route(layout, index, NULL, 0);
  if (first > last) return;
  sweep_forward(router, link, first, last);
  if (read_cost(&layout->fabric, &router->steps[last], use.cell, reader) >= NOWHERE) return;

  Use *end = router->path + 3 * (size_t)(last - first + 1), *start = end;
  for (use = best_source(router, invariant, use, reader);;
       use = step_back(router, invariant, use)) {
    *--start = use;
    // A static register shows the same value in every stage.
    if (resident && use.kind == USE_SHOW) start->time = (int16_t)(use.time % layout->fabric.ii);
    if (resident && use.kind == USE_REGISTER) *start = (Use){USE_STATIC, use.cell, 0};
    if (start->kind == USE_STATIC || use.kind == USE_IMM) break;
    if (use.kind == USE_RESULT && use.time == first) break;
  }
  layout_set_route(layout, index, start, (unsigned)(end - start));
}
