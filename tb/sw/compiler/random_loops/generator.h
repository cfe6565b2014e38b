// generator.h: writes C programs of random loops. A loop depends on its own seed alone.
#pragma once
#include "support/arena.h"
#include <stdint.h>

// Has a function loop_SEED for each of `count` seeds from `first`, and prints a line for each. It
// includes programs/driver.h.
const char *random_loops_program(Arena *arena, uint32_t first, uint32_t count);
