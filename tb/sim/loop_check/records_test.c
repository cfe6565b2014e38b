#include "arch/address_map.h"
#include "sim/loop_check/records.h"
#include <criterion/criterion.h>

Test(checkpoints, a_part_counts_once_though_an_interrupt_returns_to_it) {
  static Model model = {.x = {[5] = 50, [6] = 60, [7] = 70}};
  static Checkpoint checkpoint;
  Record *parts[] = {
      &(Record){RECORD_CHECK, .part = 0, .registers = (uint8_t[]){5}, .register_count = 1},
      &(Record){RECORD_CHECK, .part = 1, .registers = (uint8_t[]){6}, .register_count = 1},
      &(Record){RECORD_END, .part = 2, .registers = (uint8_t[]){7}, .register_count = 1}};
  const unsigned visits[] = {0, 1, 1, 2};
  Records records = {parts, {.words = 3, .inside_words = 3}};
  for (unsigned i = 0; i < 4; i++) {
    model.pc = MAP_CODE_BASE + 4 * visits[i];
    cr_expect_eq(records_collect(&records, 0, &model, &checkpoint), i == 3);
  }
  cr_assert_eq(checkpoint.count, 3);
  cr_expect_arr_eq(checkpoint.values, ((uint32_t[]){50, 60, 70}), 3 * sizeof(uint32_t));
}
