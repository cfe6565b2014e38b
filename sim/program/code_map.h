// code_map.h: numbers the words that may hold a program's instructions, so that arrays can be
// indexed by them: first those of the instruction memory, and then its code in outside memory.
#pragma once
#include "arch/address_map.h"
#include <stdint.h>

typedef struct {
  uint32_t words; // in all
  uint32_t inside_words;
  uint32_t outside_start;
} CodeMap;

// `words` if the address holds no code.
static inline uint32_t code_map_index(const CodeMap *map, uint32_t pc) {
  uint32_t word = (pc - MAP_CODE_BASE) / 4;
  if (word < map->inside_words) return word;
  word = (pc - map->outside_start) / 4;
  return word < map->words - map->inside_words ? map->inside_words + word : map->words;
}

static inline uint32_t code_map_address(const CodeMap *map, uint32_t index) {
  return index < map->inside_words ? MAP_CODE_BASE + 4 * index
                                   : map->outside_start + 4 * (index - map->inside_words);
}
