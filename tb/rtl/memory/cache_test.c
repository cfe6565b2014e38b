// The cache, of 4 KiB here, under seeded random traffic and in the cases that its policies are for.
#include "rig.h"
#include <criterion/criterion.h>

enum { LINE_BYTES = 256, CACHE_BYTES = 4096 };

// The lanes and the core have addresses of their own, in lines that meet in the sets.
enum {
  LANES_START = MAP_OUTSIDE_BASE,
  CORE_START = MAP_OUTSIDE_BASE + 0x4000,
  AREA_BYTES = 0x3000
};

static Rig *rig;

static void open_rig(void) {
  rig = rig_open(5);
  rig->ports.cache_i->on = true;
}

static void close_rig(void) { rig_close(rig); }

// Failures in a fixture's end are not counted, so each test closes the rig itself.
TestSuite(cache, .init = open_rig, .timeout = 300);

static void keep_core_busy(Rig *same) {
  Dice *dice = &same->dice;
  rig->ports.cache_i->stale = dice_one_in(dice, 700);
  if (rig->core_busy || !dice_one_in(dice, 3)) return;
  const uint32_t bytes = dice_one_in(dice, 12) ? AREA_BYTES : 2 * LINE_BYTES;
  switch (dice_below(dice, 150)) {
  case 0: rig_start_fence(rig); break;
  case 1: rig_start_ordered(rig, any_access_in(dice, CORE_START, bytes)); break;
  case 2: rig_start_core(rig, any_access_in(dice, RIG_DEVICE, 4)); break;
  case 3: rig_start_core(rig, any_access_in(dice, CORE_START + RIG_BUS_ERROR_BIT, 64)); break;
  case 4: rig_start_ordered(rig, any_access_in(dice, MAP_SRAM_BASE + 0x4000, 64)); break;
  case 5 ... 40: rig_start_core(rig, any_access_in(dice, MAP_SRAM_BASE + 0x4000, 64)); break;
  default: rig_start_core(rig, any_access_in(dice, CORE_START, bytes));
  }
}

// Near two places that drift, one of them across the ends of lines.
static void run_any_steps(unsigned count, unsigned rare_in) {
  Dice *dice = &rig->dice;
  uint32_t places[] = {LINE_BYTES * (1 + dice_below(dice, 32)) - 12, 4 * dice_below(dice, 2048)};
  for (unsigned i = 0; i < count; i++, places[1] += 32) {
    Step step = {.lanes = dice_one_in(dice, 2) ? 0xff : dice_word(dice)};
    for (Access *access = step.accesses; access < step.accesses + MACHINE_LANES; access++) {
      const uint32_t base = dice_one_in(dice, 5) ? MAP_SRAM_BASE : LANES_START;
      const uint32_t near = base + places[dice_below(dice, 2)];
      *access =
          dice_one_in(dice, 3) ? any_packed_access(dice, near, 24) : any_access_in(dice, near, 24);
      if (dice_one_in(dice, 40)) *access = any_access_in(dice, LANES_START, AREA_BYTES);
      if (!rare_in || !dice_one_in(dice, rare_in)) continue;
      const uint32_t rare[] = {RIG_BROKEN_WORD - 4, RIG_BROKEN_WORD - 4,
                               LANES_START + RIG_BUS_ERROR_BIT};
      *access = any_access_in(dice, rare[dice_below(dice, 3)], 12);
    }
    while (dice_one_in(dice, 8)) rig_pause(rig);
    rig_step(rig, step);
  }
}

Test(cache, every_port_gets_the_models_answers_and_every_store_reaches_memory) {
  for (unsigned round = 0; round < 24; round++) {
    rig->every_cycle = round % 3 ? keep_core_busy : NULL;
    rig->bursts.reluctance = round % 5 == 0;
    rig_set_slack(rig, dice_below(&rig->dice, 2));
    run_any_steps(30, round % 4 == 3 ? 30 : 0);
    if (round % 6 != 5) continue;
    rig->every_cycle = NULL;
    rig_flush(rig);
    rig_compare_memories(rig);
  }
  cr_expect(rig->late_faults > 5 && rig->bursts.write_bursts > 50 && rig->core_accesses > 200,
            "%u faults, %u write-backs, %u accesses of the core", rig->late_faults,
            rig->bursts.write_bursts, rig->core_accesses);
  close_rig();
}

Test(cache, a_reset_at_any_moment_leaves_it_empty_and_working) {
  rig->every_cycle = keep_core_busy;
  for (unsigned round = 0; round < 20; round++) {
    run_any_steps(1 + dice_below(&rig->dice, 5), 20);
    rig_reset(rig);
    cr_assert(rig->ports.cache_o->flushed && *rig->ports.lanes_idle_o);
  }
  close_rig();
}

Test(cache, bytes_beside_a_store_keep_what_another_party_wrote) {
  for (uint32_t offset = 0; offset < 2 * LINE_BYTES; offset += 3)
    rig_core(rig, store_of(CORE_START + offset, 1, offset));
  for (uint32_t offset = 1; offset < 2 * LINE_BYTES; offset += 3) {
    const uint32_t at = CORE_START + offset - MAP_OUTSIDE_BASE;
    rig->outside[at] = rig->model.outside[at] = (uint8_t)~rig->outside[at];
  }
  close_rig();
}

Test(cache, a_refused_write_back_is_named_by_the_next_fence_and_costs_no_other_store) {
  const uint32_t kept = *(uint32_t *)memory_span(&rig->model, RIG_READ_ONLY_WORD, 4);
  for (uint32_t address = RIG_READ_ONLY_WORD - 38; address < RIG_READ_ONLY_WORD + 40; address += 4)
    rig_core(rig, store_of(address, 2, address));
  *(uint32_t *)memory_span(&rig->model, RIG_READ_ONLY_WORD, 4) = kept;
  for (unsigned fence = 0; fence < 2; fence++) {
    rig_start_fence(rig);
    rig->core_answer.status = fence == 0 ? MEMORY_BAD_ADDRESS : MEMORY_OK;
    while (rig->core_busy) rig_pause(rig);
    cr_expect_eq(*rig->ports.core_refused_o, fence == 0);
    cr_expect_eq(rig->ports.cache_o->refused, RIG_READ_ONLY_WORD + 2);
    rig_pause(rig);
  }
  close_rig();
}

static void load_row(uint32_t address) {
  Step step = {.lanes = 0xff};
  for (unsigned lane = 0; lane < MACHINE_LANES; lane++)
    step.accesses[lane] = load_of(address + 4 * lane, 4);
  rig_step(rig, step);
}

Test(cache, hits_cost_the_lanes_and_the_core_nothing) {
  for (unsigned pass = 0; pass < 2; pass++) {
    rig->stall_cycles = rig->longest_core_wait = 0;
    for (uint32_t offset = 0; offset < CACHE_BYTES / 2; offset += MAP_ROW_BYTES)
      load_row(LANES_START + offset);
    rig_drain(rig);
    for (unsigned n = 0; n < 100; n++) rig_core(rig, load_of(LANES_START + 20 * n, 4));
  }
  cr_expect(rig->stall_cycles == 0 && rig->longest_core_wait == 1, "%u stalls; the core waits %u",
            rig->stall_cycles, rig->longest_core_wait);
  close_rig();
}

Test(cache, streams_either_way_are_read_ahead_and_scattered_loads_are_not) {
  enum { LINES = 8 };
  for (uint32_t line = 0; line < LINES; line++) rig_core(rig, load_of(CORE_START + 1100 * line, 4));
  cr_expect_eq(rig->bursts.read_words, LINES * MAP_BANKS);

  for (int stride = -MAP_ROW_BYTES; stride <= MAP_ROW_BYTES; stride += 2 * MAP_ROW_BYTES) {
    rig_flush(rig);
    uint32_t address = LANES_START + LINES * LINE_BYTES;
    for (unsigned row = 0; row < LINES * LINE_BYTES / MAP_ROW_BYTES; row++, address += stride) {
      if (row == 16) rig->stall_cycles = 0;
      load_row(address);
      for (unsigned n = 0; n < 12; n++) rig_step(rig, (Step){0});
    }
    cr_expect_eq(rig->stall_cycles, 0, "stride %d: %u stalls", stride, rig->stall_cycles);
  }
  close_rig();
}

static void keep_fencing(Rig *same) {
  if (!same->core_busy) rig_start_fence(same);
}

Test(cache, a_core_that_flushes_without_pause_starves_no_lane) {
  rig->every_cycle = keep_fencing;
  run_any_steps(6, 0);
  close_rig();
}
