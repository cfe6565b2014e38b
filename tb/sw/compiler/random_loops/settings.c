#include "tb/sw/compiler/random_loops/settings.h"
#include "tb/support/dice.h"

// A verifier holds every mapping to its graph, and full ones take ten times as long.
enum { FULL_MAPPING_PERIOD = 128 };

enum { FLOAT_PERIOD = 5, NARROW_PERIOD = 4 };

Settings settings_for(Arena *arena, uint32_t seed) {
  uint32_t program = settings_program_of(seed);
  Dice dice = {~(uint64_t)program};
  Settings settings = {0};
  settings.wraps = dice_one_in(&dice, 5);
  settings.ignores_types = dice_one_in(&dice, 5);
  WORDS_ADD(arena, &settings.language_flags, "-w", "-ffp-contract=off",
            "-Itb/sw/compiler/random_loops/programs", settings.wraps ? "-fwrapv" : "-fno-wrapv",
            settings.ignores_types ? "-fno-strict-aliasing" : "-fstrict-aliasing");

  WordList *flags = &settings.trefoil_flags;
  WORDS_ADD(arena, flags, arena_printf(arena, "-O%c", "22222222223331sz"[dice_below(&dice, 16)]));
  if (program % FULL_MAPPING_PERIOD != 1) WORDS_ADD(arena, flags, "--quick-mapping");
  if (dice_one_in(&dice, 4)) WORDS_ADD(arena, flags, "-fno-omit-frame-pointer");
  if (dice_one_in(&dice, 10)) WORDS_ADD(arena, flags, "--single-phase");
  if (dice_one_in(&dice, 3))
    WORDS_ADD(arena, flags, "--table-copies",
              arena_printf(arena, "%u", 1U << dice_below(&dice, 4)));
  if (dice_one_in(&dice, 4)) {
    unsigned saved = 18 + dice_below(&dice, 10); // the C library gives these back as they were
    WORDS_ADD(arena, flags, arena_printf(arena, "-ffixed-x%u", saved),
              arena_printf(arena, "-DRESERVED=%u", saved));
  }
  if (dice_one_in(&dice, 4)) WORDS_ADD(arena, flags, "-DOWN_ALLOCATOR");
  if (dice_one_in(&dice, 3))
    WORDS_ADD(arena, flags, dice_one_in(&dice, 2) ? "-DTICKING" : "-DBUSY_HANDLER");
  if (dice_one_in(&dice, 4)) WORDS_ADD(arena, flags, "-DSCARCE_SRAM");
  settings.float_period = test_setting("FLOAT_PERIOD", FLOAT_PERIOD);
  settings.narrow_period = test_setting("NARROW_PERIOD", NARROW_PERIOD);
  settings.relaxes_floats = dice_one_in(&dice, 3);
  static const char *const relaxations[] = {"-ffast-math", "-fassociative-math",
                                            "-ffp-contract=fast", "-ffp-contract=on"};
  if (settings.relaxes_floats) WORDS_ADD(arena, flags, relaxations[dice_below(&dice, 5) % 4]);
  return settings;
}
