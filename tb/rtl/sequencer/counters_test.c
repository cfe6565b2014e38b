// The upper bits of the trips, rows and repeats counters, which no loop that ends in a test needs.
#include "tb/rtl/array/loop_rig.h"
#include <criterion/criterion.h>

enum { IMAGE = MAP_SRAM_BASE, REGISTER_COUNT = 7, SETTING_CONTEXTS = 3, WATCHED_CYCLES = 24 };

static LoopRig *rig;

static void begin(void) {
  rig = loop_rig_open();
  rig->calm = true;
}

static void end(void) { loop_rig_close(rig); }

TestSuite(loop_counters, .init = begin, .fini = end);

// Without the bit, the count would be 1.
static void expect_every_bit_to_count(ContextWord setting, Phase kernel) {
  ContextWord words[(SETTING_CONTEXTS + 1) * MACHINE_MAX_CELLS] = {setting};
  const Phase head = {SETTING_CONTEXTS, 1, SETTING_CONTEXTS - 1, .step = 1, .owns_crf = true};
  kernel.contexts = kernel.stages = kernel.step = 1;
  loop_rig_flush(rig);
  loop_rig_place(rig, IMAGE, &(LoopConfig){2, {head, kernel}, SETTING_CONTEXTS + 1, words});
  for (unsigned bit = 5; bit <= 32; bit++) {
    const uint32_t count = (uint32_t)(1ULL << bit) + 1;
    loop_rig_set(rig, REGISTER_COUNT, count);
    cr_assert_eq(loop_rig_start(rig, IMAGE, setting.op == OP_SET ? 1 : count), 0);
    loop_rig_idle(rig, WATCHED_CYCLES);
    cr_assert_eq(rig->seen.ready, count == 1, "a count of %#x", count);
    rig->abort_at = rig->cycle + 1;
    loop_rig_idle(rig, 1);
  }
}

static ContextWord sets(Counter counter) {
  return (ContextWord){.op = OP_SET, .aux = counter, .b = SRC_CRF, .imm = REGISTER_COUNT};
}

Test(loop_counters, have_32_bits) {
  expect_every_bit_to_count((ContextWord){0}, (Phase){.repeat = REPEAT_COUNTED});
  expect_every_bit_to_count(sets(COUNTER_TRIPS), (Phase){.repeat = REPEAT_COUNTED});
  expect_every_bit_to_count(sets(COUNTER_ROWS), (Phase){.repeat = REPEAT_ROWS});
  expect_every_bit_to_count(sets(COUNTER_REPEATS), (Phase){.loops_back = true, .back_target = 1});
}
