// random_loop.h: seeded configurations that owe nothing to the compiler.
#pragma once
#include "arch/address_map.h"
#include "arch/loop_image.h"
#include "tb/support/dice.h"

// The accesses of a loop that is not wild stay between these addresses.
enum { RANDOM_LOOP_DATA = MAP_SRAM_BASE, RANDOM_LOOP_DATA_BYTES = 0x2000 };

// The first phase leaves an address in this register of every cell, and tame words keep it there.
enum { RANDOM_LOOP_BASE_REGISTER = 0 };

// Rates are in 256ths.
typedef struct {
  unsigned busy;  // of words that have an operation
  unsigned exits; // of operations
  unsigned wild;  // of words whose bits are all left to chance
} LoopHabits;

LoopHabits random_loop_habits(Dice *dice);

// config->words must have room for the machine's contexts.
void random_loop(const Machine *machine, Dice *dice, LoopHabits habits, LoopConfig *config);

// Often a value at the edge of some range.
uint32_t random_loop_value(Dice *dice);
