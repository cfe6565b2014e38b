#include "targets.h"

int fuzz_loop_image(const uint8_t *data, size_t bytes) {
  if (bytes == 0) return 0;
  Arena arena = {0};
  Machine machine = fuzz_machine(data[0]);
  WrittenLoop loop = {.name = "image"};
  loop.config.words = ARENA_NEW(&arena, ContextWord, machine.contexts * machine_cells(&machine));
  if (!loop_image_decode(&machine, data + 1, bytes - 1, &loop.config)) {
    // Without a back edge the target means nothing, and the text has no place for it.
    for (unsigned n = 0; n < loop.config.phase_count; n++) {
      if (!loop.config.phases[n].loops_back) loop.config.phases[n].back_target = 0;
    }
    fuzz_check_loop(&arena, &machine, &loop);
  }
  arena_free(&arena);
  return 0;
}
