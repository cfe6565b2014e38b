// unit.h: drives one instance of memory_units.sv, whose registers start at random values.
#pragma once
#include "sim/model/memory.h"
#include "sim/rtl/verilated_design.h"

// The structs of trefoil_pkg and trefoil_memory_pkg, lowest field first. Verilator needs zeros in
// the spare bits of an input.
typedef struct {
  uint32_t data, address, is_signed : 1, size : 2, write : 1, skipped : 4, is_packed : 1,
      zeros : 23;
} Access;
typedef struct {
  uint32_t data, address, bytes : 4, size : 2, write : 1;
} BusAccess;
typedef struct {
  uint64_t data : 32, bytes : 4, row : 14, banks : 8, write : 1, zeros : 5;
} RowAccess;
typedef struct {
  uint64_t data : 32, bytes : 4, row : 14, bank : 3, split : 2, zeros : 9;
} LaneRequest;
typedef struct {
  uint64_t data : 32, misaligned : 1, fault : 1;
} Response;
typedef struct {
  uint8_t is_signed : 1, size : 2, offset : 2, zeros : 3;
} LoadFormat;
typedef struct {
  uint64_t is_signed : 1, size : 2, offset : 2, bank : 3, misaligned : 1, fault : 1, outside : 1;
  uint64_t split : 2, even_row : 14, place : 21;
} Route;

typedef struct {
  uint8_t defers_refusal : 1, flush : 1, stale : 1, on : 1, zeros : 4;
} CacheOrders;
typedef struct {
  uint64_t refused : 32, ordered_load : 1, missed : 1, flushed : 1;
} CacheStatus;
typedef struct {
  uint64_t address : 32, write : 1, lane : 3, age : 2, valid : 1;
} LateFault;
enum { ORDER_NONE, ORDER_ACCESS, ORDER_FENCE };

typedef struct {
  Simulation *simulation;
  const char *name;
  uint8_t *clock;
  unsigned cycle;
} Unit;

// All the unit's inputs start at random values too.
Unit unit_open(const char *name, unsigned seed);
void unit_close(Unit *unit);

// A port, or the first element of an array of them. `inside` is "" or the path of an instance.
void *unit_signal(const Unit *unit, const char *inside, const char *name, size_t element_bytes);
#define UNIT_PORT(unit, Type, name) Type *const name = unit_signal(unit, "", #name, sizeof(Type))

void unit_settle(Unit *unit);
void unit_tick(Unit *unit); // the inputs must have settled
void unit_reset(Unit *unit);
