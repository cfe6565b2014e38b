#include "targets.h"

int fuzz_loop_assembly(const uint8_t *data, size_t bytes) {
  if (bytes == 0) return 0;
  Arena arena = {0};
  Machine machine = fuzz_machine(data[0]);
  WrittenLoops loops;
  if (!parser_read_text(&arena, &machine, "input", (const char *)data + 1, bytes - 1, &loops)) {
    for (unsigned n = 0; n < loops.count; n++) fuzz_check_loop(&arena, &machine, &loops.items[n]);
  }
  arena_free(&arena);
  return 0;
}
