// refill.h: puts other initial values in the block RAMs of a routed ECP5 design.
//
// However synthesis has cut a memory up, one bit of 512 consecutive words stays together in a block
// RAM. If the old values are random, each such slice is known by its contents.
#pragma once
#include <stddef.h>
#include <stdint.h>

enum { REFILL_SLICE_WORDS = 512 };

// Changes nextpnr's textual configuration in place. `count` is a multiple of REFILL_SLICE_WORDS.
// Returns how many slices of the old words it has not found.
size_t refill(char *configuration, const uint32_t *old_words, const uint32_t *new_words,
              size_t count);
