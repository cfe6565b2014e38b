// Seeded random traffic on every port at once.
#include "rig.h"
#include <criterion/criterion.h>

TestSuite(traffic, .timeout = 300);

// Each port has rows of its own, few enough that its accesses meet.
enum { CORE_ROW = 9000, PORTS_ROW = 12000, FEW_ROWS = 3 };

static uint32_t row_address(unsigned row) { return MAP_SRAM_BASE + row * MAP_ROW_BYTES; }

static Access bad_access(Dice *dice) {
  static const uint32_t starts[] = {0,
                                    MAP_CODE_BASE,
                                    MAP_SRAM_BASE + RIG_ROWS * MAP_ROW_BYTES,
                                    MAP_TIMER_BASE + 0xf00,
                                    MAP_OUTSIDE_BASE + RIG_BUS_ERROR_BIT,
                                    MAP_OUTSIDE_BASE + RIG_OUTSIDE_BYTES,
                                    MAP_PERIPHERAL_BASE + RIG_BUS_ERROR_BIT,
                                    WINDOW_BASE | 3U << WINDOW_SIZE_SHIFT};
  Access access = any_access_in(dice, starts[dice_below(dice, 8)], 64);
  if (dice_one_in(dice, 3)) {
    access.address = (2 + dice_below(dice, 4)) * MAP_REGION_BYTES + 1;
    access.size = 1 + dice_below(dice, 2);
  }
  return access;
}

static void start_core(Rig *rig) {
  Dice *dice = &rig->dice;
  const uint32_t generator_steps[][2] = {{GENERATOR_SOURCE, row_address(CORE_ROW + FEW_ROWS)},
                                         {GENERATOR_TARGET, window_at(CORE_ROW, 2, 2)},
                                         {GENERATOR_COUNT, 20}};
  const uint32_t *write = generator_steps[dice_below(dice, 3)];
  const uint32_t bus = dice_one_in(dice, 2) ? MAP_PERIPHERAL_BASE : MAP_OUTSIDE_BASE;
  const bool has_target = rig->model.generator.target;
  switch (dice_below(dice, 16)) {
  case 0: rig_start_core(rig, bad_access(dice)); break;
  case 1: rig_start_core(rig, any_access_in(dice, bus + 1024, 16)); break;
  case 2: rig_start_core(rig, any_access_in(dice, RIG_DEVICE, 8)); break;
  case 3: rig_start_core(rig, load_of(MAP_SWITCH_BASE + 4 * dice_below(dice, 72), 4)); break;
  case 4:
    if (has_target || write[0] != GENERATOR_COUNT) {
      rig_start_core(rig, store_of(write[0], 4, write[1]));
    }
    break;
  case 5 ... 9: rig_start_core(rig, any_window_access(dice, CORE_ROW, FEW_ROWS)); break;
  default: rig_start_core(rig, any_access_in(dice, row_address(CORE_ROW), 32 * FEW_ROWS));
  }
}

static void keep_core_busy(Rig *rig) {
  if (!rig->core_busy && dice_one_in(&rig->dice, 2)) start_core(rig);
}

static void keep_all_ports_busy(Rig *rig) {
  keep_core_busy(rig);
  for (unsigned port = 0; port < RIG_ROW_PORTS; port++) {
    if (rig->rows_asked >> port & 1 || !dice_one_in(&rig->dice, 12)) continue;
    RowAccess access = {.data = dice_word(&rig->dice)};
    access.bytes = 1 + dice_below(&rig->dice, 15);
    access.row = PORTS_ROW + dice_below(&rig->dice, FEW_ROWS);
    access.banks = dice_word(&rig->dice);
    access.write = dice_below(&rig->dice, 2);
    rig_start_row(rig, port, access);
  }
}

static void set_any_switches(Rig *rig) {
  for (unsigned sub_switch = 0; sub_switch < MAP_BANKS; sub_switch++) {
    const uint32_t bits = dice_word(&rig->dice);
    rig_set_switches(rig, sub_switch, bits | bits >> 8);
  }
}

static bool is_rare(Dice *dice, unsigned one_in) { return one_in && dice_one_in(dice, one_in); }

static void run_any_steps(Rig *rig, unsigned count, unsigned rare_in) {
  Dice *dice = &rig->dice;
  const unsigned first_row = dice_below(dice, CORE_ROW - FEW_ROWS);
  const unsigned rows = 1 + dice_below(dice, FEW_ROWS);
  const bool packs = dice_one_in(dice, 2);
  const uint8_t lanes = dice_one_in(dice, 2) ? 0xff : dice_word(dice);
  for (unsigned i = 0; i < count; i++) {
    Step step = {.lanes = lanes & (dice_one_in(dice, 2) ? 0xff : dice_word(dice))};
    for (unsigned lane = 0; lane < MACHINE_LANES; lane++) {
      const uint32_t bus = dice_one_in(dice, 3) ? MAP_PERIPHERAL_BASE : MAP_OUTSIDE_BASE;
      step.accesses[lane] = is_rare(dice, rare_in)   ? bad_access(dice)
                            : is_rare(dice, rare_in) ? any_access_in(dice, bus, 8)
                            : dice_one_in(dice, 3)
                                ? any_window_access(dice, first_row, rows)
                                : any_access_in(dice, row_address(first_row), 32 * rows);
      if (dice_one_in(dice, 3) && packs) {
        step.accesses[lane] = is_rare(dice, rare_in)
                                  ? any_packed_access(dice, MAP_OUTSIDE_BASE, 12)
                                  : any_packed_access(dice, row_address(first_row), 32 * rows);
      }
    }
    while (dice_one_in(dice, 8)) rig_pause(rig);
    rig_step(rig, step);
  }
}

Test(traffic, every_port_gets_the_models_answers) {
  Rig *rig = rig_open(1);
  set_any_switches(rig);
  for (unsigned round = 0; round < 120; round++) {
    rig->every_cycle = round % 3 ? keep_all_ports_busy : NULL;
    rig_set_slack(rig, dice_below(&rig->dice, 2));
    run_any_steps(rig, 50, round % 2 ? 16 : 0);
  }
  cr_expect_gt(rig->core_accesses, 1000, "only %u accesses of the core", rig->core_accesses);
  rig_close(rig);
}

Test(traffic, a_reset_at_any_moment_leaves_a_working_memory) {
  Rig *rig = rig_open(2);
  rig->every_cycle = keep_all_ports_busy;
  for (unsigned round = 0; round < 60; round++) {
    rig_set_slack(rig, round % 2);
    run_any_steps(rig, 4 + dice_below(&rig->dice, 10), 8);
    rig_reset(rig);
    cr_assert(*rig->ports.lanes_idle_o && !*rig->ports.stall_o && !*rig->ports.bus_valid_o);
  }
  rig_close(rig);
}

Test(traffic, gathers_and_scatters_at_every_copy_count_and_size_beside_the_core) {
  Rig *rig = rig_open(3);
  Dice *dice = &rig->dice;
  for (unsigned layout = 0; layout < 4 * 3 * 2; layout++) {
    const uint32_t window =
        window_at(dice_below(dice, 8000), 1U << layout % 4, 1U << layout / 4 % 3);
    set_any_switches(rig);
    rig_set_slack(rig, layout / 12);
    rig->every_cycle = keep_core_busy;
    for (unsigned i = 0; i < 120; i++) {
      const uint32_t flags = dice_word(dice) & (WINDOW_PRIVATE | WINDOW_SWITCHED);
      const bool scatters = dice_one_in(dice, 2);
      Step step = {.lanes = 0xff};
      for (unsigned lane = 0; lane < MACHINE_LANES; lane++) {
        const uint32_t address = (window | flags) + 4 * dice_below(dice, i % 2 ? 6 : 256);
        step.accesses[lane] =
            scatters ? store_of(address, 4, dice_word(dice)) : load_of(address, 4);
      }
      rig_step(rig, step);
    }
    rig->every_cycle = NULL;
    rig_drain(rig);
  }
  rig_close(rig);
}

Test(traffic, only_the_memorys_own_registers_are_kept_from_the_devices) {
  Rig *rig = rig_open(4);
  for (unsigned bit = 2; bit < 28; bit++) {
    rig_core(rig, store_of(MAP_SWITCH_BASE ^ 1U << bit, 4, bit));
    rig_core(rig, store_of(GENERATOR_SOURCE ^ 1U << bit, 4, 0));
    for (unsigned n = 0; n < MAP_BANKS; n++) rig_core(rig, load_of(MAP_SWITCH_BASE + 4 * n, 4));
  }
  cr_expect(rig_core(rig, load_of(GENERATOR_SOURCE, 4)).fault);
  cr_expect(rig_core(rig, store_of(MAP_SWITCH_BASE, 1, 0)).fault);
  rig_core(rig, store_of(GENERATOR_SOURCE, 4, MAP_OUTSIDE_BASE));
  cr_expect(rig_core(rig, store_of(GENERATOR_COUNT, 4, 1)).fault);
  rig_close(rig);
}
