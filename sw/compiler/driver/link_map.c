#include "compiler/driver/link_map.h"
#include "support/file.h"
#include <stdlib.h>
#include <string.h>

// A line has an address, a load address, a size and an alignment. Then comes an output section, or
// further in FILE:(SECTION), or further yet a symbol.
enum { INPUT_INDENT = 9 };

static void read_line(Arena *arena, char *line, LinkMap *map) {
  unsigned long numbers[4];
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
    numbers[i] = strtoul(line, &line, 16);
  char *opening = NULL, *end = line + strlen(line);
  for (char *found = line; (found = strstr(found, ":(")); found++) opening = found;
  if (!opening || strspn(line, " ") < INPUT_INDENT || end[-1] != ')') return;
  *opening = end[-1] = '\0';
  ARENA_PUSH(arena, map->items, map->count,
             (InputSection){line + INPUT_INDENT, opening + strlen(":("), (uint32_t)numbers[0],
                            (uint32_t)numbers[2]});
}

LinkMap link_map_read(Arena *arena, const char *path) {
  LinkMap map = {0};
  char *text = file_read(arena, path, NULL);
  for (char *line; (line = strsep(&text, "\n"));) read_line(arena, line, &map);
  return map;
}
