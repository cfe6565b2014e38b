// edge_words.h: operands for the packed operations.
#pragma once
#include "tb/support/dice.h"

// Mostly within one of an end of the signed or the unsigned range.
static inline uint32_t edge_element(Dice *dice, unsigned bits) {
  uint32_t end = dice_one_in(dice, 2) ? 0 : 1U << (bits - 1);
  uint32_t value = dice_one_in(dice, 5) ? dice_word(dice) : end + dice_below(dice, 4) - 2;
  return value & UINT32_MAX >> (32 - bits);
}

// Bytes, halves or one word of such elements; or a power of two, where roundings tie.
static inline uint32_t edge_word(Dice *dice) {
  if (dice_one_in(dice, 6)) {
    uint32_t power = 1U << dice_below(dice, 32);
    return (dice_one_in(dice, 2) ? power : -power) + dice_below(dice, 3) - 1;
  }
  uint32_t word = 0;
  for (unsigned bits = 8U << dice_below(dice, 3), at = 0; at < 32; at += bits)
    word |= edge_element(dice, bits) << at;
  return word;
}
