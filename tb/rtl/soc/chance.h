// chance.h: the seeded whims of a bus partner.
#pragma once
#include "tb/support/dice.h"

typedef struct {
  Dice dice;
  unsigned eagerness; // of 8: how often it acts in a cycle in which it could
} Chance;

static inline uint32_t chance_word(Chance *chance) { return dice_word(&chance->dice); }

static inline uint32_t chance_below(Chance *chance, uint32_t range) {
  return dice_below(&chance->dice, range);
}

static inline bool chance_acts(Chance *chance) {
  return chance_below(chance, 8) < chance->eagerness;
}
