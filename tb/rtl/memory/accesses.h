// accesses.h: loads and stores for the memory's tests, and what the model makes of them.
#pragma once
#include "tb/support/dice.h"
#include "unit.h"

// An assertion that is cheap enough for every cycle: Criterion's own send a message even on
// success.
#define REQUIRE(condition, ...)                                                                    \
  do {                                                                                             \
    if (!(condition)) cr_assert_fail(__VA_ARGS__);                                                 \
  } while (0)

// SEED in the environment, or 1. Dice that differ in `stream` are independent.
unsigned dice_seed(void);
Dice dice_for(unsigned stream);

// The window address of element 0 of a table whose first row is `row`.
uint32_t window_at(unsigned row, unsigned copies, unsigned size);

Access load_of(uint32_t address, unsigned bytes);
Access store_of(uint32_t address, unsigned bytes, uint32_t value);
Access as_packed(Access access, unsigned taken_bytes);
// A load or store of any size, aligned, in the `bytes` from `start`.
Access any_access_in(Dice *dice, uint32_t start, uint32_t bytes);
// A packed load or store of any of its bytes, which begins in the `bytes` from `start`.
Access any_packed_access(Dice *dice, uint32_t start, uint32_t bytes);
// Through any window, with any flags, at an element that lies in the `rows` from `first_row`.
Access any_window_access(Dice *dice, unsigned first_row, unsigned rows);

typedef struct {
  MemoryStatus status;
  uint32_t value; // zero for a store
} Answer;

MemoryAccess for_model(Access access, unsigned lane);
Answer model_answer(Memory *model, Access access, unsigned lane);
void fill_randomly(uint8_t *bytes, size_t count, Dice *dice);
// Replaces the bytes of `word` that the set names.
void write_bytes(void *word, unsigned set, uint32_t data);
