#include "tb/rtl/memory/accesses.h"
#include <criterion/criterion.h>

typedef struct {
  bool waiting;
  unsigned bank;
  uint32_t value;
} Load;

// Every load reads row 0, so the banks' data never changes. Each is served at a random cycle before
// it is due.
static void gather_with_slack(unsigned slack) {
  Dice dice = dice_for(slack);
  Memory model;
  cr_assert(memory_open(&model, &(Machine){.bank_bytes = 4096}));
  fill_randomly(model.sram, MAP_ROW_BYTES, &dice);
  Unit unit = unit_open("u_gather_unit", dice_seed());
  UNIT_PORT(&unit, uint8_t, step_i);
  UNIT_PORT(&unit, uint8_t, slack_i);
  UNIT_PORT(&unit, uint8_t, slot_i);
  UNIT_PORT(&unit, uint8_t, load_i);
  UNIT_PORT(&unit, LoadFormat, format_i);
  UNIT_PORT(&unit, uint8_t, skipped_i);
  UNIT_PORT(&unit, uint8_t, served_i); // by the even banks, and by the odd
  UNIT_PORT(&unit, uint16_t, served_slot_i);
  UNIT_PORT(&unit, uint8_t, served_bank_i);
  UNIT_PORT(&unit, uint8_t, served_split_i);
  UNIT_PORT(&unit, uint32_t, row_i);
  UNIT_PORT(&unit, uint32_t, data_o);
  *slack_i = slack;
  unit_reset(&unit);
  Load loads[4][MACHINE_LANES] = {0};

  for (unsigned step = 0; step < 1500; step += *step_i) {
    const Load *due = loads[(step - 2 - slack) % 4];
    bool stalled = false;
    // The banks show their words only in the cycle after a read.
    for (unsigned bank = 0; bank < MAP_BANKS; bank++) row_i[bank] = dice_word(&dice);
    for (unsigned lane = 0; lane < MACHINE_LANES; lane++) {
      const unsigned bank = served_bank_i[lane];
      if (served_i[bank % 2] >> lane & 1) row_i[bank] = ((const uint32_t *)model.sram)[bank];
      stalled |= due[lane].waiting;
    }

    *step_i = !stalled && !dice_one_in(&dice, 5);
    *slot_i = step % 4;
    *load_i = dice_word(&dice);
    served_i[0] = served_i[1] = *served_slot_i = 0;
    for (unsigned lane = 0; lane < MACHINE_LANES; lane++) {
      unsigned age = 3;
      skipped_i[lane] = served_split_i[lane] = 0; // tb/rtl/memory has the packed loads
      while (age && !loads[(step - age) % 4][lane].waiting) age--;
      if (age && !dice_one_in(&dice, 4)) {
        loads[(step - age) % 4][lane].waiting = false;
        served_bank_i[lane] = loads[(step - age) % 4][lane].bank;
        served_i[served_bank_i[lane] % 2] |= 1U << lane;
        *served_slot_i |= (step - age) % 4 << 2 * lane;
      }

      Access access = any_access_in(&dice, MAP_SRAM_BASE, MAP_ROW_BYTES);
      access.write = 0;
      format_i[lane] = (LoadFormat){access.is_signed, access.size, access.address % 4, 0};
      loads[step % 4][lane] = *load_i >> lane & 1 ? (Load){true, access.address / 4 % MAP_BANKS,
                                                           model_answer(&model, access, lane).value}
                                                  : (Load){0};
    }

    unit_settle(&unit);
    for (unsigned lane = 0; lane < MACHINE_LANES && !stalled; lane++) {
      REQUIRE(data_o[lane] == due[lane].value, "seed %u, cycle %u: lane %u shows %#x, want %#x",
              dice_seed(), unit.cycle, lane, data_o[lane], due[lane].value);
    }
    unit_tick(&unit);
  }
  unit_close(&unit);
  memory_close(&model);
}

Test(gather_unit, assembles_vectors_whose_words_come_late, .timeout = 120) { gather_with_slack(0); }

Test(gather_unit, keeps_words_that_come_early_until_they_are_due, .timeout = 120) {
  gather_with_slack(1);
}
