#include "compiler/driver/link_map.h"
#include "compiler/driver/link_errors.h"
#include "compiler/driver/words.h"
#include "support/file.h"
#include <stdlib.h>

// A line has an address, a load address, a size and an alignment. Then comes an output section, or
// further in FILE:(SECTION), or further yet a symbol.
enum { OUTPUT_INDENT = 1, INPUT_INDENT = 9, SYMBOL_INDENT = 17 };

static SectionSource source_of(const Driver *driver, const char *file) {
  if (starts_with(file, driver->scratch) &&
      strcmp(file + strlen(driver->scratch), "/" LINK_ERRORS_OBJECT) == 0)
    return FROM_COMPILER;
  bool is_runtime = starts_with(file, driver->runtime) &&
                    is_among(file + strlen(driver->runtime), "/libruntime.a(* /start.o ");
  return is_runtime || starts_with(file, PICOLIBC "/") || starts_with(file, LIBGCC "(")
             ? FROM_LIBRARY
             : FROM_USER;
}

LinkMap link_map_read(const Driver *driver) {
  LinkMap map = {0};
  const char *output = "";
  char *text = file_read(driver->arena, driver_scratch_path(driver, LINK_MAP_FILE), NULL);
  for (char *line; (line = strsep(&text, "\n"));) {
    uint32_t address = (uint32_t)strtoul(line, &line, 16);
    (void)strtoul(line, &line, 16);
    uint32_t bytes = (uint32_t)strtoul(line, &line, 16);
    uint32_t alignment = (uint32_t)strtoul(line, &line, 10);
    size_t indent = strspn(line, " ");
    char *name = line + indent, *opening = NULL, *end = name + strlen(name);
    for (char *found = name; (found = strstr(found, ":(")); found++) opening = found;
    if (indent == OUTPUT_INDENT) {
      output = name;
    } else if (indent == SYMBOL_INDENT && map.count) {
      WORDS_ADD(driver->arena, &map.items[map.count - 1].symbols, name);
    } else if (indent >= INPUT_INDENT && opening && end[-1] == ')') {
      *opening = end[-1] = '\0';
      ARENA_PUSH(driver->arena, map.items, map.count,
                 {name, opening + strlen(":("), output, source_of(driver, name), address, bytes,
                  .alignment = alignment});
    }
  }
  return map;
}
