#include "support/text.h"

const char *text_grouped(Arena *arena, long long count) {
  const char *groups = "";
  for (; count >= 1000; count /= 1000)
    groups = arena_printf(arena, ",%03lld%s", count % 1000, groups);
  return arena_printf(arena, "%lld%s", count, groups);
}

int text_characters(const char *text) {
  int count = 0;
  for (; *text; text++) count += !text_continues_character(*text);
  return count;
}
