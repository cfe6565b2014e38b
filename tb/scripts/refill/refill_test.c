#include "scripts/synth/refill/refill.h"
#include "tb/support/dice.h"
#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

enum { WORDS = 16384, BLOCK_BYTES = 2048 };

// The memory in block RAMs of this width, as nextpnr writes them.
static char *configuration_of(const uint32_t *words, unsigned width) {
  const unsigned per_byte = width < 9 ? 8 : 9, depth = BLOCK_BYTES * per_byte / width;
  char *text;
  size_t bytes;
  FILE *stream = open_memstream(&text, &bytes);
  fputs(".device LFE5U-85F\n", stream);
  for (unsigned first = 0, number = 0; first < WORDS; first += depth) {
    for (unsigned low = 0; low < 32; low += width) {
      fprintf(stream, "\n.bram_init %u\n", number++);
      for (unsigned n = 0, at = 0; n < BLOCK_BYTES; n++) {
        unsigned byte = 0;
        for (unsigned bit = 0; bit < per_byte; bit++, at++)
          byte |= ((uint64_t)words[first + at / width] >> (low + at % width) & 1) << bit;
        fprintf(stream, "%03x%c", byte, n % 8 == 7 ? '\n' : ' ');
      }
    }
  }
  fclose(stream);
  return text;
}

Test(refill, gives_what_synthesis_would_at_every_width_and_counts_what_it_misses) {
  static uint32_t old_words[WORDS], new_words[WORDS];
  Dice dice = {test_setting("SEED", 1)};
  for (unsigned width = 1; width <= 36; width = width == 4 ? 9 : 2 * width) {
    for (unsigned n = 0; n < WORDS; n++)
      old_words[n] = dice_word(&dice), new_words[n] = n < 700 ? dice_word(&dice) : 0;
    char *text = configuration_of(old_words, width), *wanted = configuration_of(new_words, width);
    cr_expect_eq(refill(text, old_words, new_words, WORDS), 0, "width %u", width);
    cr_expect(strcmp(text, wanted) == 0, "width %u", width);
    if (width == 1)
      cr_expect_eq(refill(text, old_words, new_words, WORDS), WORDS / REFILL_SLICE_WORDS * 32);
    free(text);
    free(wanted);
  }
}
