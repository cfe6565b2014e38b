#include "scripts/synth/refill/refill.h"
#include "support/arena.h"
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

// The text gives a block RAM as bytes of nine bits, each in three hexadecimal digits.
enum { BLOCK_BYTES = 2048, BYTE_DIGITS = 3, WORD_BITS = 32 };

typedef struct {
  uint8_t bits[REFILL_SLICE_WORDS];
  const uint32_t *new_words;
  unsigned bit;
  bool is_found;
} Slice;

typedef struct {
  Slice *slices; // sorted
  size_t slice_count;
  unsigned long old_bytes[BLOCK_BYTES], new_bytes[BLOCK_BYTES];
} Refill;

static int compare_bits(const void *a, const void *b) { return memcmp(a, b, REFILL_SLICE_WORDS); }

// Ports narrower than nine bits leave the ninth bit of each byte unused.
static unsigned byte_bits(unsigned width) { return width < 9 ? 8 : 9; }

static void refill_slice(Refill *state, unsigned first, unsigned width) {
  const unsigned per_byte = byte_bits(width);
  uint8_t bits[REFILL_SLICE_WORDS];
  for (unsigned n = 0, at = first; n < REFILL_SLICE_WORDS; n++, at += width)
    bits[n] = state->old_bytes[at / per_byte] >> at % per_byte & 1;
  Slice *slice = bsearch(bits, state->slices, state->slice_count, sizeof *slice, compare_bits);
  if (!slice) return;
  slice->is_found = true;
  for (unsigned n = 0, at = first; n < REFILL_SLICE_WORDS; n++, at += width)
    state->new_bytes[at / per_byte] ^= (bits[n] ^ (slice->new_words[n] >> slice->bit & 1))
                                       << at % per_byte;
}

static void refill_block(Refill *state, char *text) {
  char *ends[BLOCK_BYTES];
  for (unsigned n = 0; n < BLOCK_BYTES; text = ends[n++]) {
    state->old_bytes[n] = state->new_bytes[n] = strtoul(text, &ends[n], 16);
    if (ends[n] - text <= BYTE_DIGITS) return;
  }
  static const unsigned widths[] = {1, 2, 4, 9, 18, 36};
  for (const unsigned *width = widths; width < widths + sizeof widths / sizeof *widths; width++) {
    for (unsigned first = 0; first < BLOCK_BYTES * byte_bits(*width);
         first += REFILL_SLICE_WORDS * *width) {
      for (unsigned bit = 0; bit < *width; bit++) refill_slice(state, first + bit, *width);
    }
  }
  for (unsigned n = 0; n < BLOCK_BYTES; n++) {
    for (unsigned digit = 0; digit < BYTE_DIGITS; digit++)
      *--ends[n] = "0123456789abcdef"[state->new_bytes[n] >> 4 * digit & 15];
  }
}

size_t refill(char *configuration, const uint32_t *old_words, const uint32_t *new_words,
              size_t count) {
  Arena arena = {0};
  Refill state = {.slice_count = count / REFILL_SLICE_WORDS * WORD_BITS};
  state.slices = ARENA_NEW(&arena, Slice, state.slice_count);
  for (size_t n = 0; n < state.slice_count; n++) {
    const size_t first = n / WORD_BITS * REFILL_SLICE_WORDS;
    Slice *slice = &state.slices[n];
    slice->new_words = new_words + first;
    slice->bit = n % WORD_BITS;
    for (size_t word = 0; word < REFILL_SLICE_WORDS; word++)
      slice->bits[word] = old_words[first + word] >> slice->bit & 1;
  }
  qsort(state.slices, state.slice_count, sizeof *state.slices, compare_bits);

  for (char *at = configuration; (at = strstr(at, "\n.bram_init ")) && (at = strchr(at + 1, '\n'));)
    refill_block(&state, at);

  size_t missing = 0;
  for (size_t n = 0; n < state.slice_count; n++) missing += !state.slices[n].is_found;
  arena_free(&arena);
  return missing;
}
