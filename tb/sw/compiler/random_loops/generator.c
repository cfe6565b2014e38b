#include "tb/sw/compiler/random_loops/generator.h"
#include "tb/sw/compiler/random_loops/writer.h"
#include <string.h>

static const char *trial(Writer *writer, uint32_t seed, const char *function) {
  Needs needs = writer->needs;
  if (!strstr(function, "list[")) needs.list_bytes = 0; // which spares the driver its making
  return TEXT("  {%u, loop_%u, {%d, %u, %u, %u, %u, %u, %u, %u}},\n", seed, seed, needs.max_trips,
              needs.overlapping, needs.is_static, needs.list_bytes, needs.entry_bytes,
              needs.entries, needs.limit, needs.has_narrow_data);
}

const char *random_loops_program(Arena *arena, uint32_t first, uint32_t end) {
  Settings settings = settings_for(arena, first);
  const char *functions = "", *trials = "";
  for (uint32_t seed = first; seed < end; seed++) {
    Writer *writer = &(Writer){arena, {seed}, &settings};
    const char *function = write_function(writer, seed);
    functions = TEXT("%s%s", functions, function);
    trials = TEXT("%s%s", trials, trial(writer, seed, function));
  }
  return arena_printf(arena, "#include \"driver.h\"\n\n%sconst Trial trials[] = {\n%s  {0}};\n",
                      functions, trials);
}
