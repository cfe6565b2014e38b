// Scenarios T1 to T6 at the lanes, where the banks that are touched and the cycles can be seen. The
// rig holds the RTL to the model throughout.
#include "tb/rtl/memory/rig.h"
#include <criterion/criterion.h>
#include <string.h>

enum { TABLE_ROW = 100, SOURCE = MAP_SRAM_BASE + 0x10000, NO_LANE = -1 };

static Rig *rig;
static void set_up(void) { rig = rig_open(0); }
TestSuite(table_lanes, .init = set_up, .timeout = 120);

static uint32_t source_element(unsigned index, unsigned size) {
  uint32_t value = 0;
  memcpy(&value, memory_span(&rig->model, SOURCE + index * size, size), size);
  return value;
}

static uint32_t replicate(unsigned count, unsigned size, unsigned copies) {
  const uint32_t window = window_at(TABLE_ROW, copies, size);
  rig_core(rig, store_of(GENERATOR_SOURCE, 4, SOURCE));
  rig_core(rig, store_of(GENERATOR_TARGET, 4, window));
  cr_assert(!rig_core(rig, store_of(GENERATOR_COUNT, 4, count)).fault);
  return window | WINDOW_SWITCHED;
}

// Read from the banks themselves, for a table of words.
static uint32_t entry(unsigned copies, unsigned copy, unsigned index) {
  const unsigned span = MAP_BANKS / copies;
  return rig->banks[copy * span + index % span].words[TABLE_ROW + index / span];
}

static void begin_measuring(void) {
  rig->stall_cycles = rig->busy_cycles = rig->banks_read = rig->banks_written = 0;
}

static void gather(uint32_t window, unsigned size, const int index[MACHINE_LANES]) {
  Step step = {0};
  for (unsigned lane = 0; lane < MACHINE_LANES; lane++) {
    step.lanes |= (index[lane] != NO_LANE) << lane;
    step.accesses[lane] = load_of(window + 4 * index[lane], 4);
  }
  rig_step(rig, step);
  for (unsigned lane = 0; lane < MACHINE_LANES; lane++) {
    const uint32_t got = rig->answers[(rig->steps - 1) % 4][lane].value;
    REQUIRE(index[lane] == NO_LANE || got == source_element(index[lane], size),
            "lane %u reads %#x at index %d", lane, got, index[lane]);
  }
}

Test(table_lanes, T1_eight_copies_give_a_gather_a_cycle) {
  for (unsigned size = 1; size <= 4; size *= 2) {
    const uint32_t window = replicate(256, size, 8);
    begin_measuring();
    for (unsigned round = 0; round < 200; round++) {
      int index[MACHINE_LANES];
      for (unsigned lane = 0; lane < MACHINE_LANES; lane++) {
        index[lane] = (int)dice_below(&rig->dice, 256) & (round % 2 ? -1 : -32);
      }
      gather(window, size, index);
    }
    rig_drain(rig);
    cr_expect_eq(rig->stall_cycles, 0, "size %u: %u stalls", size, rig->stall_cycles);
    cr_expect_eq(rig->busy_cycles, 200);
  }
  rig_close(rig);
}

Test(table_lanes, T2_fewer_copies_interleave_by_element_and_stall_only_where_lanes_meet) {
  for (unsigned size = 1; size <= 4; size *= 2) {
    uint32_t window = replicate(256, size, 4);
    begin_measuring();
    gather(window, size, (int[]){0, 2, 40, 6, 18, 100, 254, 14});
    rig_drain(rig);
    cr_expect_eq(rig->banks_read, 0x55, "even indices lie in banks %#x", rig->banks_read);
    cr_expect_eq(rig->stall_cycles, 1);
    begin_measuring();
    gather(window, size, (int[]){1, 33, 41, 7, 19, 101, 255, 15});
    rig_drain(rig);
    cr_expect_eq(rig->banks_read, 0xaa, "odd indices lie in banks %#x", rig->banks_read);
    begin_measuring();
    gather(window, size, (int[]){0, 201, 42, 7, 18, 101, 254, 15});
    rig_drain(rig);
    cr_expect_eq(rig->stall_cycles, 0);

    window = replicate(256, size, 2);
    begin_measuring();
    gather(window, size, (int[]){0, 201, 42, 7, 19, 100, 254, 13});
    rig_drain(rig);
    cr_expect_eq(rig->stall_cycles, 0);
    gather(window, size, (int[]){0, 16, 32, 48, 1, 2, 3, 4});
    rig_drain(rig);
    cr_expect_eq(rig->stall_cycles, 3);
  }
  rig_close(rig);
}

Test(table_lanes, T3_a_synchronised_store_reaches_all_eight_copies_in_one_cycle) {
  const uint32_t window = replicate(16, 4, 8);
  rig_step(rig, (Step){.lanes = 1 << 5, .accesses[5] = store_of(window + 4 * 12, 4, 1234)});
  rig_pause(rig);
  for (unsigned copy = 0; copy < 8; copy++) cr_expect_eq(entry(8, copy, 12), 1234, "copy %u", copy);
  rig_close(rig);
}

Test(table_lanes, T4_a_gather_reads_only_the_banks_that_are_switched_on) {
  uint32_t window = replicate(8, 4, 4);
  for (unsigned n = 0; n < 8; n++) rig_set_switches(rig, n, n == 0 ? 0x03 : n == 2 ? 0x30 : 0);
  Step step = {.lanes = 0xff};
  const unsigned index[] = {0, 5, 2, 3, 4, 1, 6, 7};
  for (unsigned lane = 0; lane < 8; lane++)
    step.accesses[lane] = load_of(window + 4 * index[lane], 4);
  begin_measuring();
  gather(window, 4, (int[]){0, 5, NO_LANE, NO_LANE, 4, 1, NO_LANE, NO_LANE});
  rig_step(rig, step);
  rig_drain(rig);
  cr_expect_eq(rig->banks_read, 0x33, "read banks %#x", rig->banks_read);

  window = replicate(8, 4, 8);
  for (unsigned n = 0; n < 8; n++) rig_set_switches(rig, n, 1U << n);
  begin_measuring();
  gather(window, 4, (int[]){0, NO_LANE, NO_LANE, NO_LANE, NO_LANE, 7, NO_LANE, NO_LANE});
  rig_drain(rig);
  cr_expect_eq(rig->banks_read, 0x21, "read banks %#x", rig->banks_read);
  rig_close(rig);
}

static const unsigned scattered_index[4] = {2, 3, 0, 1};

// Stores 1000 + the index, through lanes 0, 2, 4 and 6.
static void scatter_through(const uint8_t switches[4]) {
  const uint32_t window = replicate(4, 4, 4);
  Step step = {.lanes = 0x55};
  for (unsigned n = 0; n < 4; n++) {
    rig_set_switches(rig, n, switches[n]);
    step.accesses[2 * n] = store_of(window + 4 * scattered_index[n], 4, 1000 + scattered_index[n]);
  }
  begin_measuring();
  rig_step(rig, step);
  rig_drain(rig);
}

Test(table_lanes, T5_a_scatter_updates_every_index_of_every_copy) {
  scatter_through((uint8_t[]){0x55, 0xaa, 0x55, 0xaa});
  for (unsigned copy = 0; copy < 4; copy++) {
    for (unsigned index = 0; index < 4; index++) {
      cr_expect_eq(entry(4, copy, index), 1000 + index, "copy %u, index %u", copy, index);
    }
  }
  rig_close(rig);
}

Test(table_lanes, T6_one_switch_in_each_sub_switch_changes_one_entry_of_each_copy) {
  scatter_through((uint8_t[]){1 << 0, 1 << 3, 1 << 4, 1 << 7});
  cr_expect_eq(rig->banks_written, 0x99);
  for (unsigned copy = 0; copy < 4; copy++) {
    for (unsigned index = 0; index < 4; index++) {
      cr_expect_eq(entry(4, copy, index),
                   index == scattered_index[copy] ? 1000 + index : source_element(index, 4),
                   "copy %u, index %u", copy, index);
    }
  }
  rig_close(rig);
}
