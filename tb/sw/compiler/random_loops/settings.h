// settings.h: the random choices that hold for a whole program.
#pragma once
#include "support/process.h"
#include <stdbool.h>
#include <stdint.h>

// Each run of this many seeds shares its settings. More would not fit the room for configurations.
enum { SEEDS_IN_A_PROGRAM = 80 };

typedef struct {
  bool wraps, ignores_types; // -fwrapv, -fno-strict-aliasing
  bool relaxes_floats;       // such as -ffast-math
  unsigned float_period;     // one function in so many has floats
  unsigned narrow_period;    // likewise, a loop over 8- and 16-bit data
  WordList language_flags;   // for both compilers
  WordList trefoil_flags;
} Settings;

static inline uint32_t settings_program_of(uint32_t seed) { return seed / SEEDS_IN_A_PROGRAM; }

Settings settings_for(Arena *arena, uint32_t seed);
