#include "compiler/loopasm/loopasm.h"

// Stands in until the loop assembler is there.
const char *loopasm_translate(Arena *arena, const Machine *machine, const char *path,
                              const char **assembly, json_t *loops) {
  (void)machine, (void)assembly, (void)loops;
  return arena_printf(arena, "%s: error: this build has no loop assembler", path);
}
