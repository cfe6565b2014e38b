// Loading, preloading and eviction, and what a resident loop costs.
#include "arch/isa.h"
#include "tb/rtl/array/loop_rig.h"
#include <criterion/criterion.h>
#include <stdlib.h>

enum { SLOTS = 16, IMAGE_BYTES = 2 * MAP_ROW_BYTES, REGISTER_NAME = 5 };

static LoopRig *rig;

static void begin(void) {
  rig = loop_rig_open();
  rig->calm = true;
}

static void end(void) { loop_rig_close(rig); }

TestSuite(residency, .init = begin, .fini = end);

// The odd factor spreads them over the whole SRAM.
static uint32_t image_of(unsigned name) {
  return MAP_SRAM_BASE + name * 0x9e5 * IMAGE_BYTES % rig->memory.sram_bytes;
}

// A loop that puts its name in its last context.
static void place_at(uint32_t address, unsigned name, unsigned contexts) {
  size_t cells = machine_cells(&rig->machine);
  ContextWord *words = calloc(contexts * cells, sizeof *words);
  words[(contexts - 1) * cells] =
      (ContextWord){.op = OP_PUT, .aux = REGISTER_NAME, .b = SRC_IMM, .imm = name};
  LoopConfig config = {.contexts = contexts, .words = words};
  for (unsigned left = contexts, taken; left > 0; left -= taken) {
    taken = left < LOOP_MAX_PHASE_CONTEXTS ? left : LOOP_MAX_PHASE_CONTEXTS;
    config.phases[config.phase_count++] = (Phase){taken, 1, taken - 1, .step = 1, .owns_crf = true};
  }
  loop_rig_place(rig, address, &config);
  free(words);
}

static void place(unsigned name, unsigned contexts) { place_at(image_of(name), name, contexts); }

static bool call_loads(unsigned name) {
  uint64_t rows_before = rig->rows_read;
  cr_assert_eq(loop_rig_start(rig, image_of(name), 0), 0);
  cr_assert_eq(loop_rig_wait(rig), 0);
  cr_assert_eq(rig->crf[REGISTER_NAME], name, "loop %u ran for %u", rig->crf[REGISTER_NAME], name);
  return rig->rows_read != rows_before;
}

Test(residency, a_preloaded_loop_has_not_run_and_is_not_loaded_again) {
  place(1, 3);
  cr_assert_eq(loop_rig_preload(rig, image_of(1)), 0);
  cr_assert_eq(loop_rig_preload(rig, image_of(1)), 0);
  cr_assert_eq(rig->rows_read, 2);
  cr_assert_eq(rig->steps, 0);
  cr_assert_not(call_loads(1));
}

Test(residency, a_preload_adds_only_its_own_cycle) {
  place(1, 3);
  place(2, 3);
  const uint64_t began = rig->cycle;
  cr_assert(call_loads(1));
  const uint64_t direct = rig->cycle - began;
  cr_assert_eq(loop_rig_preload(rig, image_of(2)), 0);
  cr_assert_not(call_loads(2));
  cr_assert_eq(rig->cycle - began - direct, direct + 1);
}

// Sizes range from those that run out of slots first to those that run out of contexts.
Test(residency, the_oldest_images_make_room) {
  enum { NAMES = 24 };
  const unsigned depth = rig->machine.contexts;
  for (unsigned largest = 1; largest <= depth / 2; largest *= 4) {
    unsigned sizes[NAMES], queue[SLOTS + 1], count = 0, used = 0;
    loop_rig_flush(rig);
    for (unsigned name = 0; name < NAMES; name++)
      place(name, sizes[name] = 1 + dice_below(&rig->dice, largest));

    for (unsigned call = 0; call < 100; call++) {
      unsigned name = dice_below(&rig->dice, NAMES), place_in_queue = 0;
      while (place_in_queue < count && queue[place_in_queue] != name) place_in_queue++;
      bool absent = place_in_queue == count;
      cr_assert_eq(call_loads(name), absent, "sizes to %u, call %u, loop %u", largest, call, name);
      if (!absent) continue;
      queue[count++] = name;
      for (used += sizes[name]; count > SLOTS || used > depth; count--) {
        used -= sizes[queue[0]];
        for (unsigned n = 1; n < count; n++) queue[n - 1] = queue[n];
      }
    }
  }
}

Test(residency, one_loop_may_take_every_context) {
  place(1, rig->machine.contexts);
  place(2, 1);
  cr_assert(call_loads(1) && !call_loads(1));
  cr_assert(call_loads(2) && call_loads(1));
}

Test(residency, an_abort_with_no_loop_in_flight_does_nothing) {
  place(1, 1);
  cr_assert(call_loads(1));
  rig->abort_at = rig->cycle + 1;
  loop_rig_idle(rig, 1);
  cr_assert_not(rig->seen.done);
  cr_assert_not(call_loads(1));
}

Test(residency, a_flush_makes_a_rewritten_image_count) {
  place_at(image_of(2), 9, 1);
  cr_assert_eq(loop_rig_preload(rig, image_of(2)), 0);
  place(2, 2);
  loop_rig_flush(rig);
  cr_assert(call_loads(2));
}

Test(residency, an_image_must_be_aligned_and_wholly_in_the_sram) {
  const uint32_t sram_end = MAP_SRAM_BASE + rig->memory.sram_bytes;
  place_at(sram_end - IMAGE_BYTES, 0, 1);
  cr_assert_eq(loop_rig_preload(rig, sram_end - IMAGE_BYTES), 0);
  loop_rig_write(rig, sram_end - MAP_ROW_BYTES,
                 memory_span(&rig->memory, sram_end - IMAGE_BYTES, MAP_ROW_BYTES), MAP_ROW_BYTES);
  cr_assert_eq(loop_rig_preload(rig, sram_end - MAP_ROW_BYTES), CAUSE_LOOP_IMAGE);

  place(0, 1);
  cr_assert(call_loads(0));
  for (unsigned bit = 0; bit < 32; bit++) {
    cr_assert_eq(loop_rig_start(rig, image_of(0) ^ 1U << bit, 0) == CAUSE_LOOP_IMAGE, true,
                 "bit %u", bit);
  }
  cr_assert_not(call_loads(0));
}

Test(residency, a_second_start_traps_and_leaves_the_first_loop_alone) {
  place(1, 1);
  place(2, 1);
  cr_assert_eq(loop_rig_start(rig, image_of(1), 0), 0);
  cr_assert_eq(loop_rig_start(rig, image_of(2), 0), CAUSE_LOOP_BUSY);
  cr_assert_eq(loop_rig_preload(rig, image_of(2)), CAUSE_LOOP_BUSY);
  cr_assert(rig->seen.ready);
  cr_assert_eq(loop_rig_wait(rig), 0);
  cr_assert_eq(rig->crf[REGISTER_NAME], 1);
  cr_assert_eq(loop_rig_wait(rig), 0, "a wait with no loop in flight is a no-op");
}
