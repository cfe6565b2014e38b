// What the lanes' accesses cost, and the order in which they take effect.
#include "rig.h"
#include <criterion/criterion.h>

TestSuite(banks, .timeout = 120);

static Step strided(Access first, unsigned stride, uint8_t lanes) {
  Step step = {.lanes = lanes};
  for (unsigned lane = 0; lane < MACHINE_LANES; lane++) {
    step.accesses[lane] = first;
    step.accesses[lane].address += lane * stride;
    step.accesses[lane].data += lane * 0x01010101;
  }
  return step;
}

static unsigned stalls_of(Rig *rig, Step step) {
  rig->stall_cycles = 0;
  rig_step(rig, step);
  rig_drain(rig);
  return rig->stall_cycles;
}

Test(banks, a_step_takes_as_many_cycles_as_its_busiest_bank_has_words_less_the_slack) {
  Rig *rig = rig_open(0);
  for (unsigned slack = 0; slack < 2; slack++) {
    rig_set_slack(rig, slack);
    for (unsigned words = 1; words <= 16; words++) {
      const unsigned sharing = words % 8 ? words & -words : 8;
      const unsigned want = sharing > slack ? sharing - 1 - slack : 0;
      cr_expect_eq(stalls_of(rig, strided(load_of(MAP_SRAM_BASE, 4), 4 * words, 0xff)), want,
                   "loads %u words apart, slack %u: %u stalls", words, slack, rig->stall_cycles);
      cr_expect_eq(stalls_of(rig, strided(store_of(MAP_SRAM_BASE, 4, words), 4 * words, 0xff)),
                   want, "stores %u words apart, slack %u: %u stalls", words, slack,
                   rig->stall_cycles);
    }
  }
  rig_close(rig);
}

Test(banks, reads_of_one_word_merge_and_so_do_writes_to_its_bytes) {
  Rig *rig = rig_open(0);
  cr_expect_eq(stalls_of(rig, strided(load_of(MAP_SRAM_BASE + 40, 4), 0, 0xff)), 0);
  for (unsigned start = 0; start < 4; start++) {
    cr_expect_eq(stalls_of(rig, strided(load_of(MAP_SRAM_BASE + start, 1), 1, 0xff)), 0);
    cr_expect_eq(stalls_of(rig, strided(store_of(MAP_SRAM_BASE + start, 1, start), 1, 0xff)), 0);
  }
  cr_expect_eq(stalls_of(rig, strided(store_of(MAP_SRAM_BASE + 2, 2, 7), 2, 0xff)), 0);
  rig_close(rig);
}

Test(banks, the_highest_lane_wins_and_a_load_sees_only_lower_lanes_stores) {
  Rig *rig = rig_open(0);
  Step step = strided(store_of(MAP_SRAM_BASE, 4, 0), 0, 0xff);
  step.accesses[3] = load_of(MAP_SRAM_BASE, 4);
  rig_step(rig, step);
  cr_expect_eq(rig->answers[0][3].value, 0x02020202); // the rig holds the RTL to this
  rig_drain(rig);
  cr_expect_eq(rig_core(rig, load_of(MAP_SRAM_BASE, 4)).data, 0x07070707);
  rig_close(rig);
}

Test(banks, a_later_step_never_overtakes_an_earlier_one_on_a_lower_lane) {
  Rig *rig = rig_open(0);
  rig_set_slack(rig, 1);
  rig_step(rig, strided(store_of(MAP_SRAM_BASE, 4, 0), MAP_ROW_BYTES, 0xfc));
  rig_step(rig, (Step){1, {store_of(MAP_SRAM_BASE + 7 * MAP_ROW_BYTES, 4, 99)}});
  rig_drain(rig);
  cr_expect_eq(rig_core(rig, load_of(MAP_SRAM_BASE + 7 * MAP_ROW_BYTES, 4)).data, 99);
  rig_close(rig);
}

Test(banks, slack_lets_two_streams_run_at_full_rate_at_any_alignment) {
  Rig *rig = rig_open(0);
  rig_set_slack(rig, 1);
  for (unsigned apart = 0; apart < MAP_BANKS; apart++) {
    rig->stall_cycles = 0;
    for (unsigned i = 0; i < 100; i++) {
      Step step = strided(load_of(MAP_SRAM_BASE + 16 * i, 4), 4, 0xff);
      for (unsigned k = 0; k < 4; k++) {
        step.accesses[4 + k] = store_of(MAP_SRAM_BASE + 8192 + 4 * (apart + 4 * i + k), 4, i);
      }
      rig_step(rig, step);
    }
    rig_drain(rig);
    cr_expect_leq(rig->stall_cycles, 1, "%u banks apart: %u stalls", apart, rig->stall_cycles);
  }
  rig_close(rig);
}

Test(banks, queued_stores_finish_without_further_steps) {
  Rig *rig = rig_open(0);
  rig_step(rig, strided(store_of(MAP_SRAM_BASE, 4, 1), MAP_ROW_BYTES, 0xff));
  for (unsigned cycle = 0; cycle < 8; cycle++) {
    cr_expect(!*rig->ports.lanes_idle_o, "idle after %u of 8 stores", cycle);
    rig_pause(rig);
  }
  cr_expect(*rig->ports.lanes_idle_o);
  rig_compare_memories(rig);
  rig_close(rig);
}

Test(banks, the_core_is_answered_in_the_next_cycle_if_its_bank_is_free) {
  Rig *rig = rig_open(0);
  for (unsigned i = 0; i < 500; i++) {
    Access access = any_access_in(&rig->dice, MAP_SRAM_BASE + 4096, RIG_ROWS * 32 - 4096);
    access.address |= 4;
    rig_start_core(rig, access);
    rig_step(rig, strided(load_of(MAP_SRAM_BASE, 4), 8, 0x0f));
    REQUIRE(!rig->core_busy, "access %u to an odd bank waits for the even ones", i);
  }
  cr_expect_eq(rig->stall_cycles, 0);
  rig_close(rig);
}

static void ask_on_every_port(Rig *rig) {
  if (!rig->core_busy) rig_start_core(rig, load_of(MAP_SRAM_BASE, 4));
  for (unsigned port = 0; port < RIG_ROW_PORTS; port++) {
    if (!(rig->rows_asked >> port & 1)) rig_start_row(rig, port, (RowAccess){.banks = 0xff});
  }
}

Test(banks, no_port_starves_beside_lanes_that_fill_every_bank) {
  Rig *rig = rig_open(0);
  rig->every_cycle = ask_on_every_port;
  for (unsigned i = 0; i < 300; i++) rig_step(rig, strided(load_of(MAP_SRAM_BASE, 4), 4, 0xff));
  // Four ports take turns, and each yields to the lanes for three cycles before it has its own.
  cr_expect_leq(rig->longest_row_wait, 4 * 4, "%u cycles", rig->longest_row_wait);
  cr_expect_leq(rig->longest_core_wait, 4 * 4 + 1, "%u cycles", rig->longest_core_wait);
  cr_expect_leq(rig->stall_cycles, 300 / 3 + 1, "%u stalls", rig->stall_cycles);
  rig_close(rig);
}
