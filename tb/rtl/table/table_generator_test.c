#include "tb/rtl/memory/accesses.h"
#include <criterion/criterion.h>
#include <string.h>

enum {
  ROWS = 2048, // as memory_units.sv
  SRAM_BYTES = ROWS * MAP_ROW_BYTES,
  SRAM_END = MAP_SRAM_BASE + SRAM_BYTES,
  INDEX = MAP_SRAM_BASE + 40000,
  SOURCE = MAP_SRAM_BASE + 48000,
};

static Dice dice;
static Unit unit;
static Memory model;
static uint32_t banks[ROWS][MAP_BANKS];
static unsigned refuse_one_in;

static void set_up(void) {
  dice = dice_for(0);
  cr_assert(memory_open(&model, &(Machine){.bank_bytes = 4 * ROWS}));
  fill_randomly(model.sram, SRAM_BYTES, &dice);
  for (unsigned i = 0; i < 600; i++) {
    write_bytes(memory_span(&model, INDEX + 4 * i, 4), 0xf, dice_below(&dice, 2000) - 1000);
  }
  memcpy(banks, model.sram, SRAM_BYTES);
  unit = unit_open("u_table_generator", dice_seed());
  unit_reset(&unit);
}

static void tear_down(void) {
  unit_close(&unit);
  memory_close(&model);
}

TestSuite(table_generator, .init = set_up, .fini = tear_down, .timeout = 120);

// Plays the banks until the write is done. Returns whether it failed.
static bool write_register(uint32_t address, uint32_t value) {
  UNIT_PORT(&unit, uint8_t, write_i);
  UNIT_PORT(&unit, uint8_t, register_i);
  UNIT_PORT(&unit, uint32_t, value_i);
  UNIT_PORT(&unit, uint8_t, done_o);
  UNIT_PORT(&unit, uint8_t, error_o);
  UNIT_PORT(&unit, uint8_t, row_valid_o);
  UNIT_PORT(&unit, RowAccess, row_access_o);
  UNIT_PORT(&unit, uint8_t, row_ready_i);
  UNIT_PORT(&unit, uint32_t, row_data_i);
  *write_i = 1;
  *register_i = address / 4 % 4;
  *value_i = value;
  bool done = false;
  bool failed = false;
  for (const unsigned began = unit.cycle; !done;) {
    REQUIRE(unit.cycle - began < 50000, "the write to %#x never ends", address);
    *row_ready_i = !refuse_one_in || !dice_one_in(&dice, refuse_one_in);
    unit_settle(&unit);
    const RowAccess access = *row_valid_o && *row_ready_i ? *row_access_o : (RowAccess){0};
    done = *done_o;
    failed = *error_o;
    unit_tick(&unit);
    for (unsigned bank = 0; bank < MAP_BANKS; bank++) {
      uint32_t *word = &banks[access.row % ROWS][bank];
      const bool wanted = access.banks >> bank & 1;
      if (wanted && access.write) write_bytes(word, access.bytes, access.data);
      row_data_i[bank] = wanted && !access.write ? *word : dice_word(&dice);
    }
  }
  *write_i = 0;
  return failed;
}

static bool generate(uint32_t source, uint32_t index, uint32_t target, uint32_t count) {
  const uint32_t values[] = {source, index, target, count};
  bool failed = false;
  for (unsigned n = 0; n < 4; n++) {
    const Access store = store_of(GENERATOR_SOURCE + 4 * n, 4, values[n]);
    failed = write_register(store.address, store.data);
    REQUIRE(failed == (model_answer(&model, store, MEMORY_CORE).status != MEMORY_OK) &&
                (n < 3 || !memcmp(banks, model.sram, SRAM_BYTES)),
            "seed %u: source %#x, index %#x, target %#x, count %u: %s, unlike the model",
            dice_seed(), source, index, target, count, failed ? "failed" : "succeeded");
  }
  return failed;
}

Test(table_generator, copies_contiguous_scattered_and_zero_elements_into_every_layout) {
  for (unsigned round = 0; round < 12 * 4 * 5; round++) {
    const unsigned size = 1U << round % 3;
    const unsigned kind = round / 12 % 4;
    const uint32_t source = kind == 3 ? 0 : SOURCE + size * dice_below(&dice, 32);
    const uint32_t index = kind == 2 ? INDEX + 4 * dice_below(&dice, 16) : 0;
    const uint32_t target = window_at(dice_below(&dice, 900), 1U << round / 3 % 4, size);
    refuse_one_in = round / 48 ? 1 + round / 48 : 0;
    cr_assert(!generate(source, index, target + 4 * round % 36, dice_below(&dice, 100)));
  }
}

Test(table_generator, makes_8_copies_of_256_words_in_350_cycles) {
  cr_assert(!generate(SOURCE + 4, 0, window_at(0, 8, 4), 256));
  cr_expect_leq(unit.cycle, 350, "it took %u cycles", unit.cycle);
}

Test(table_generator, reaches_the_last_element_of_the_sram_and_fails_at_the_next) {
  for (unsigned layout = 0; layout < 12 * 2; layout++) {
    const unsigned size = 1U << layout % 3;
    const unsigned copies = 1U << layout / 3 % 4;
    const unsigned in_two_rows = 2 * MAP_ROW_BYTES / size / copies;
    refuse_one_in = layout / 12 * 3;
    for (unsigned past = 0; past < 2; past++) {
      cr_expect_eq(generate(SRAM_END - 40 * size, 0, window_at(0, copies, size), 40 + past), past);
      cr_expect_eq(generate(SOURCE, 0, window_at(ROWS - 2, copies, size), in_two_rows + past),
                   past);
    }
  }
}

Test(table_generator, fails_at_an_element_or_index_that_is_misaligned_or_not_in_the_sram) {
  const uint32_t words = window_at(0, 4, 4);
  cr_expect(generate(SOURCE + 2, 0, words, 5));
  cr_expect(generate(SOURCE + 1, 0, window_at(0, 4, 2), 5));
  cr_expect(generate(SOURCE, INDEX + 2, window_at(0, 4, 1), 5));
  cr_expect(generate(MAP_OUTSIDE_BASE, 0, words, 5));
  cr_expect(generate(SOURCE, MAP_CODE_BASE, words, 5));
  cr_expect(generate(SRAM_END - 400, INDEX, words, 100));
  cr_expect(generate(0, SRAM_END - 16, words, 5));
  cr_expect(generate(SOURCE, 0, words | 3U << WINDOW_SIZE_SHIFT, 5));
  cr_expect(generate(SOURCE, 0, window_at(0, 1, 1) | (WINDOW_OFFSET_MASK - 3), 5));
  cr_expect(!generate(MAP_OUTSIDE_BASE, 0, words, 0));
  cr_expect(!generate(SOURCE, INDEX, words, 5));
}
