// The step of `make fpga` between the router and ecppack.
#include "scripts/synth/refill/refill.h"
#include "support/file.h"
#include <err.h>
#include <stdlib.h>

static char *read_text(Arena *arena, const char *path, size_t *bytes) {
  char *text = file_read(arena, path, bytes);
  if (!text) err(1, "%s", path);
  return text;
}

static uint32_t *read_words(Arena *arena, const char *path, size_t *count) {
  uint32_t *words = NULL;
  for (char *text = read_text(arena, path, NULL), *end;; text = end) {
    const uint32_t word = (uint32_t)strtoul(text, &end, 16);
    if (end == text) return words;
    ARENA_PUSH(arena, words, *count, word);
  }
}

int main(int argc, char **argv) {
  if (argc != 5) errx(2, "usage: refill ROUTED.config OLD.hex NEW.hex REFILLED.config");
  Arena arena = {0};
  size_t bytes, old_count = 0, new_count = 0;
  char *configuration = read_text(&arena, argv[1], &bytes);
  const uint32_t *old_words = read_words(&arena, argv[2], &old_count);
  const uint32_t *new_words = read_words(&arena, argv[3], &new_count);
  if (new_count != old_count || old_count % REFILL_SLICE_WORDS != 0)
    errx(1, "%s has %zu words, and %s has %zu", argv[2], old_count, argv[3], new_count);
  if (refill(configuration, old_words, new_words, old_count) > 0)
    errx(1, "the block RAMs in %s do not hold all of %s", argv[1], argv[2]);
  if (!file_write(argv[4], configuration, bytes)) err(1, "%s", argv[4]);
  arena_free(&arena);
}
