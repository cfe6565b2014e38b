#include "compiler/mapper/fabric.h"

struct Claim {
  Claim *next;
  int owner, time, sharers;
};

enum { OVERUSE_COST = 40, HISTORY_STEP = 4, HISTORY_LIMIT = 4000 };

static size_t slot_count(const Fabric *fabric) {
  return (size_t)fabric->ii * USE_COUNT * fabric->cells;
}

static void reprice(Fabric *fabric, Slot *slot) {
  int excess = slot->count + 1 - slot->capacity;
  Cost price = slot->base + slot->history;
  if (excess > 0) price += excess * (OVERUSE_COST + 2 * slot->history);
  fabric->prices[slot - fabric->slots] = price;
}

static void find_neighbours(Fabric *fabric, const Machine *machine, unsigned cell) {
  fabric->neighbour_count = 0;
  for (unsigned source = SRC_ROW; source < SRC_STATIC; source++) {
    int other = machine_link(machine, cell, source);
    if (other >= 0) fabric->neighbours[cell][fabric->neighbour_count++] = (uint8_t)other;
  }
  fabric->west[cell] = (uint8_t)machine_link(machine, cell, SRC_WEST);
  fabric->north[cell] = (uint8_t)machine_link(machine, cell, SRC_NORTH);
  fabric->east[fabric->west[cell]] = fabric->south[fabric->north[cell]] = (uint8_t)cell;
}

Fabric fabric_new(Arena *arena, const Machine *machine, int ii) {
  static const Slot empty[USE_COUNT] = {
      [USE_ISSUE] = {.capacity = 1, .base = 10},
      [USE_RESULT] = {.capacity = 1, .base = 4},
      [USE_WRITE] = {.capacity = 1, .base = 5},
      [USE_REGISTER] = {.capacity = MACHINE_ROTATING_REGISTERS, .base = 1},
      [USE_SHOW] = {.capacity = 1, .base = 4},
      [USE_IMM] = {.capacity = 1, .base = 1},
      [USE_PORT] = {.capacity = 1, .base = 1},
      [USE_STATIC] = {.capacity = MACHINE_STATIC_REGISTERS, .base = 4},
      [USE_POINTER] = {.capacity = MACHINE_POINTERS, .base = 1},
  };
  Fabric fabric = {.arena = arena, .ii = ii, .cells = machine_cells(machine)};
  for (unsigned cell = 0; cell < fabric.cells; cell++) find_neighbours(&fabric, machine, cell);
  fabric.slots = ARENA_NEW(arena, Slot, slot_count(&fabric));
  fabric.prices = ARENA_NEW(arena, Cost, slot_count(&fabric));
  for (size_t n = 0; n < slot_count(&fabric); n++) {
    fabric.slots[n] = empty[n / fabric.cells % USE_COUNT];
    reprice(&fabric, &fabric.slots[n]);
  }
  return fabric;
}

static Claim **find_claim(Slot *slot, Use use, int owner) {
  Claim **place = &slot->claims;
  while (*place && ((*place)->owner != owner || (*place)->time != use.time)) {
    place = &(*place)->next;
  }
  return place;
}

void fabric_claim(Fabric *fabric, Use use, int owner) {
  Slot *slot = fabric_slot(fabric, use);
  Claim **place = find_claim(slot, use, owner);
  if (*place) {
    (*place)->sharers++;
    return;
  }
  *place = fabric->spare_claims ? fabric->spare_claims : ARENA_NEW(fabric->arena, Claim, 1);
  fabric->spare_claims = (*place)->next;
  **place = (Claim){NULL, owner, use.time, 1};
  fabric->overuse += ++slot->count > slot->capacity;
  reprice(fabric, slot);
}

void fabric_release(Fabric *fabric, Use use, int owner) {
  Slot *slot = fabric_slot(fabric, use);
  Claim **place = find_claim(slot, use, owner), *claim = *place;
  if (!claim || --claim->sharers > 0) return;
  *place = claim->next;
  claim->next = fabric->spare_claims;
  fabric->spare_claims = claim;
  fabric->overuse -= slot->count-- > slot->capacity;
  reprice(fabric, slot);
}

void fabric_remember_overuse(Fabric *fabric) {
  for (Slot *slot = fabric->slots, *end = slot + slot_count(fabric); slot < end; slot++) {
    if (slot->count <= slot->capacity || slot->history >= HISTORY_LIMIT) continue;
    slot->history += HISTORY_STEP;
    reprice(fabric, slot);
  }
}

void fabric_fade_history(Fabric *fabric) {
  for (Slot *slot = fabric->slots, *end = slot + slot_count(fabric); slot < end; slot++) {
    if (slot->history == 0) continue;
    slot->history = slot->history * 7 / 8;
    reprice(fabric, slot);
  }
}

void fabric_withhold_register(Fabric *fabric, unsigned cell) {
  for (int context = 0; context < fabric->ii; context++) {
    Slot *slot = &fabric->slots[fabric_index(fabric, USE_REGISTER, cell, context)];
    fabric->overuse += slot->count > --slot->capacity;
    reprice(fabric, slot);
  }
}
