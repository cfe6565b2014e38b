#include "unit.h"
#include <criterion/criterion.h>
#include <stdio.h>

extern const VerilatedDesign memory_units;

Unit unit_open(const char *name, unsigned seed) {
  return (Unit){.simulation = memory_units.open(2 * seed + 1), .name = name};
}

void unit_close(Unit *unit) { memory_units.close(unit->simulation); }

void *unit_signal(const Unit *unit, const char *inside, const char *name, size_t element_bytes) {
  char scope[128];
  size_t bytes = 0;
  (void)snprintf(scope, sizeof scope, "memory_units.%s%s", unit->name, inside);
  void *signal = memory_units.signal(unit->simulation, scope, name, &bytes);
  cr_assert(signal, "%s has no %s", scope, name);
  cr_assert_eq(bytes % element_bytes, 0, "%s is not made of %zu-byte values", name, element_bytes);
  return signal;
}

void unit_settle(Unit *unit) {
  if (unit->clock) *unit->clock = 0;
  memory_units.evaluate(unit->simulation);
}

void unit_tick(Unit *unit) {
  *unit->clock = 1;
  memory_units.evaluate(unit->simulation);
  unit->cycle++;
}

void unit_reset(Unit *unit) {
  UNIT_PORT(unit, uint8_t, rst_i);
  unit->clock = unit_signal(unit, "", "clk_i", 1);
  *rst_i = 1;
  unit_settle(unit);
  unit_tick(unit);
  *rst_i = 0;
  unit_settle(unit);
}
