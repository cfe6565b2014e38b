// fabric.h: the array's resources in each context, who claims them, and what one more claim costs.
// Overuse is allowed but dear, and grows dearer the longer it lasts.
#pragma once
#include "compiler/mapper/problem.h"

typedef enum {
  USE_ISSUE,    // the function unit takes an operation in this step
  USE_RESULT,   // the cell's result is this value in this step
  USE_WRITE,    // the register file's write port
  USE_REGISTER, // a register holds this value in this step
  USE_SHOW,     // the second output
  USE_IMM,      // the word's imm
  USE_PORT,     // a put or set; one a step in the whole array
  USE_STATIC,   // a static register, throughout the phase
  USE_POINTER,  // likewise a pointer
  USE_COUNT,
} UseKind;

typedef struct {
  uint8_t kind, cell;
  int16_t time; // in steps of the owner's iteration; 0 for the two lasting kinds
} Use;

typedef int32_t Cost;
enum { COST_UNREACHABLE = 1 << 28 };
enum { FABRIC_MAX_NEIGHBOURS = 2 * (MACHINE_MAX_SIDE - 1) };

typedef struct Claim Claim;
typedef struct {
  Claim *claims;
  int16_t count, capacity;
  Cost base, history;
} Slot;

typedef struct {
  Arena *arena;
  int ii;
  unsigned cells, neighbour_count;
  uint8_t neighbours[MACHINE_MAX_CELLS][FABRIC_MAX_NEIGHBOURS]; // see each other's results
  uint8_t west[MACHINE_MAX_CELLS], north[MACHINE_MAX_CELLS];
  uint8_t east[MACHINE_MAX_CELLS], south[MACHINE_MAX_CELLS];
  Slot *slots;
  Cost *prices; // of one more claim, indexed like slots
  Claim *spare_claims;
  int overuse; // claims beyond capacity, in all
} Fabric;

Fabric fabric_new(Arena *arena, const Machine *machine, int ii);

// Times are never negative.
static inline size_t fabric_index(const Fabric *fabric, UseKind kind, unsigned cell, int time) {
  return ((size_t)(time % fabric->ii) * USE_COUNT + kind) * fabric->cells + cell;
}

static inline Slot *fabric_slot(const Fabric *fabric, Use use) {
  return &fabric->slots[fabric_index(fabric, use.kind, use.cell, use.time)];
}

static inline bool fabric_is_overused(const Fabric *fabric, Use use) {
  const Slot *slot = fabric_slot(fabric, use);
  return slot->count > slot->capacity;
}

// Equal uses by one owner share a claim: that is how a value's routes form a tree.
void fabric_claim(Fabric *fabric, Use use, int owner);
void fabric_release(Fabric *fabric, Use use, int owner);

// Raises the price of whatever is overused now.
void fabric_remember_overuse(Fabric *fabric);
void fabric_fade_history(Fabric *fabric);

// Offers one register fewer in this cell, since its lifetimes did not pack.
void fabric_withhold_register(Fabric *fabric, unsigned cell);
