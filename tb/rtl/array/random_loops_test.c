// Random configurations, from legal ones to any bits at all, against the model in every step.
//   make test FILTER='random_loops/*' SEED=7 LOOPS=100000
#include "arch/isa.h"
#include "loop_rig.h"
#include "tb/support/random_loop.h"
#include <criterion/criterion.h>
#include <stdlib.h>

enum { IMAGE = RANDOM_LOOP_DATA + RANDOM_LOOP_DATA_BYTES, LOOP_CYCLE_LIMIT = 800, CAUSES = 32 };

static LoopRig *rig;
static LoopConfig config;
static unsigned endings[CAUSES];

static void begin(void) {
  rig = loop_rig_open();
  config.words = calloc((size_t)rig->machine.contexts * MACHINE_MAX_CELLS, sizeof *config.words);
  for (uint32_t offset = 0; offset < RANDOM_LOOP_DATA_BYTES; offset += 4) {
    uint32_t value = random_loop_value(&rig->dice);
    loop_rig_write(rig, RANDOM_LOOP_DATA + offset, &value, sizeof value);
  }
}

static void end(void) {
  free(config.words);
  loop_rig_close(rig);
}

TestSuite(random_loops, .init = begin, .fini = end);

static unsigned loop_count(void) { return (unsigned)test_setting("LOOPS", 1000); }

static void place_new_loop(void) {
  loop_rig_flush(rig);
  random_loop(&rig->machine, &rig->dice, random_loop_habits(&rig->dice), &config);
  loop_rig_place(rig, IMAGE, &config);
  rig->calm = dice_below(&rig->dice, 4) == 0;
}

// The core starts the loop, is busy for a while, and waits, perhaps between interrupts.
static void call_loop(void) {
  loop_rig_set(rig, 1 + dice_below(&rig->dice, 31), random_loop_value(&rig->dice));
  uint32_t trips = dice_below(&rig->dice, dice_below(&rig->dice, 8) ? 8 : 80);
  uint32_t ending = loop_rig_start(rig, IMAGE, trips);
  if (ending == 0) {
    do {
      loop_rig_idle(rig, dice_below(&rig->dice, 1U << dice_below(&rig->dice, 6)));
      if (rig->model.state == LOOP_IDLE)
        ending = CAUSE_LOOP_ABORTED;
      else
        ending = loop_rig_wait_briefly(rig, 1 + dice_below(&rig->dice, 32));
    } while (ending == LOOP_RIG_WITHDRAWN);
  }
  endings[ending]++;
}

Test(random_loops, run_as_the_model_does) {
  for (unsigned n = 0; n < loop_count(); n++) {
    place_new_loop();
    rig->abort_at = rig->cycle + LOOP_CYCLE_LIMIT;
    call_loop();
  }
  cr_expect_gt(endings[0], loop_count() / 3, "too few loops ended well");
  for (unsigned cause = CAUSE_ARRAY_OFFSET + 4; cause < CAUSE_LOOP_BUSY; cause++) {
    cr_expect_gt(endings[cause], 0, "no loop ended with cause %u", cause);
  }
}

// Each loop is cut off at a random cycle of its load or its run, and then called again.
static void interrupt_and_call_again(uint64_t *interruption) {
  for (unsigned n = 0; n < loop_count() / 3; n++) {
    place_new_loop();
    rig->abort_at = rig->cycle + LOOP_CYCLE_LIMIT;
    if (dice_below(&rig->dice, 2)) loop_rig_preload(rig, IMAGE);
    for (unsigned call = 0; call < 2; call++) {
      rig->abort_at = rig->cycle + LOOP_CYCLE_LIMIT;
      rig->reset_at = 0;
      if (call == 0)
        *interruption = rig->cycle + 1 + dice_below(&rig->dice, 8U << dice_below(&rig->dice, 4));
      call_loop();
      // A wild store may have damaged the image, and the two sides keep it for different times.
      loop_rig_place(rig, IMAGE, &config);
    }
  }
  cr_expect_gt(endings[CAUSE_LOOP_ABORTED], loop_count() / 8, "too few loops were cut off");
  cr_expect_gt(endings[0], loop_count() / 8, "too few loops ended well");
}

Test(random_loops, leave_a_working_machine_after_an_abort_in_any_cycle) {
  interrupt_and_call_again(&rig->abort_at);
}

Test(random_loops, leave_a_working_machine_after_a_reset_in_any_cycle) {
  interrupt_and_call_again(&rig->reset_at);
}

Test(random_loops, with_a_damaged_image_run_or_trap_as_the_model_does) {
  for (unsigned n = 0; n < loop_count(); n++) {
    place_new_loop();
    uint32_t bytes = n % 4 ? 4 + 4 * config.phase_count : loop_image_size(&rig->machine, &config);
    for (unsigned flips = 1 + dice_below(&rig->dice, 2); flips > 0; flips--) {
      uint32_t address = IMAGE + dice_below(&rig->dice, bytes);
      uint8_t byte = *memory_span(&rig->memory, address, 1) ^ 1 << dice_below(&rig->dice, 8);
      loop_rig_write(rig, address, &byte, 1);
    }
    rig->abort_at = rig->cycle + LOOP_CYCLE_LIMIT / 2;
    call_loop();
  }
  cr_expect_gt(endings[CAUSE_LOOP_IMAGE], loop_count() / 8, "too few images were refused");
  cr_expect_gt(endings[0], loop_count() / 8, "too few loops ended well");
}
