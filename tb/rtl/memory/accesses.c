#include "accesses.h"

unsigned dice_seed(void) { return test_setting("SEED", 1); }

Dice dice_for(unsigned stream) { return (Dice){(uint64_t)dice_seed() << 32 | stream}; }

uint32_t window_at(unsigned row, unsigned copies, unsigned size) {
  const uint32_t position = row * (4 / size) * (MAP_BANKS / copies);
  return WINDOW_BASE | (uint32_t)__builtin_ctz(copies) << WINDOW_COPIES_SHIFT |
         (uint32_t)__builtin_ctz(size) << WINDOW_SIZE_SHIFT | 4 * position;
}

Access load_of(uint32_t address, unsigned bytes) {
  return (Access){.address = address, .size = bytes / 2};
}

Access store_of(uint32_t address, unsigned bytes, uint32_t value) {
  return (Access){.address = address, .size = bytes / 2, .write = 1, .data = value};
}

Access any_access_in(Dice *dice, uint32_t start, uint32_t bytes) {
  Access access = {.address = start + dice_below(dice, bytes)};
  access.data = dice_word(dice);
  access.size = dice_below(dice, 3);
  access.is_signed = dice_below(dice, 2);
  access.write = dice_one_in(dice, 3);
  access.address &= -(1U << access.size);
  return access;
}

Access as_packed(Access access, unsigned taken_bytes) {
  return (Access){access.data,           access.address,          .size = 2,
                  .write = access.write, .skipped = ~taken_bytes, .is_packed = 1};
}

Access any_packed_access(Dice *dice, uint32_t start, uint32_t bytes) {
  Access access = any_access_in(dice, 0, 1);
  access.address = start + dice_below(dice, bytes);
  return as_packed(access, dice_one_in(dice, 2) ? 0xf : 1 + dice_below(dice, 0xf));
}

Access any_window_access(Dice *dice, unsigned first_row, unsigned rows) {
  const unsigned copies = 1U << dice_below(dice, 4);
  const unsigned size = 1U << dice_below(dice, 3);
  Access access = any_access_in(dice, 0, 1);
  access.address = window_at(first_row, copies, size) +
                   4 * dice_below(dice, rows * MAP_ROW_BYTES / copies / size);
  access.address |= dice_word(dice) & (WINDOW_PRIVATE | WINDOW_SWITCHED);
  if (dice_one_in(dice, 3)) {
    access.address |= WINDOW_NAMED_LANE | dice_below(dice, MACHINE_LANES) << WINDOW_LANE_SHIFT;
  }
  return access;
}

MemoryAccess for_model(Access access, unsigned lane) {
  return (MemoryAccess){access.address, 1U << access.size, lane, access.is_signed,
                        access.is_packed ? access.skipped ^ 0xf : 0};
}

Answer model_answer(Memory *model, Access access, unsigned lane) {
  Answer answer = {0};
  answer.status = access.write ? memory_store(model, for_model(access, lane), access.data)
                               : memory_load(model, for_model(access, lane), &answer.value);
  return answer;
}

void fill_randomly(uint8_t *bytes, size_t count, Dice *dice) {
  for (size_t i = 0; i < count; i += 4) write_bytes(bytes + i, 0xf, dice_word(dice));
}

void write_bytes(void *word, unsigned set, uint32_t data) {
  for (unsigned i = 0; i < 4; i++) {
    if (set >> i & 1) ((uint8_t *)word)[i] = (uint8_t)(data >> 8 * i);
  }
}
