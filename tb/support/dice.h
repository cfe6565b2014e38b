// dice.h: seeded random numbers, the same on every host.
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct {
  uint64_t state; // any value is a good seed
} Dice;

// A number from the environment, as `make test SEED=7` sets it.
static inline uint64_t test_setting(const char *name, uint64_t otherwise) {
  const char *text = getenv(name);
  return text && *text ? strtoull(text, NULL, 0) : otherwise;
}

// A Weyl sequence, scrambled by folding a multiplication's halves together.
static inline uint32_t dice_word(Dice *dice) {
  const uint64_t golden = 0x9e3779b97f4a7c15;
  dice->state += golden;
  __uint128_t product = (__uint128_t)dice->state * (dice->state ^ golden >> 1);
  return (uint32_t)(((uint64_t)(product >> 64) ^ (uint64_t)product) >> 16);
}

static inline uint32_t dice_below(Dice *dice, uint32_t range) {
  return (uint32_t)((uint64_t)dice_word(dice) * range >> 32);
}

static inline bool dice_one_in(Dice *dice, uint32_t range) { return dice_below(dice, range) == 0; }
