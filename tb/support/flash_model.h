// flash_model.h: an SPI flash that knows the plain read command, in mode 0.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Set the first three members, and leave the others zero. All else in the flash is erased.
typedef struct {
  const uint8_t *bytes;
  size_t count;
  uint32_t offset;

  bool was_high, data;
  uint32_t command;
  uint64_t bits;  // since it was selected
  unsigned reads; // that have begun
} FlashModel;

// Looks at the pins, and returns its own. It stays silent, and so high, after any other command.
static inline bool flash_model_follow(FlashModel *flash, bool select_n, bool clock, bool data) {
  enum { COMMAND_BITS = 32, READ = 0x03, ADDRESS_MASK = 0xffffff };
  const bool rises = clock && !flash->was_high, falls = !clock && flash->was_high;
  flash->was_high = clock;
  if (select_n) flash->bits = 0, flash->data = true;
  if (!select_n && rises) {
    if (flash->bits < COMMAND_BITS) flash->command = flash->command << 1 | data;
    flash->reads += ++flash->bits == COMMAND_BITS;
  }
  if (falls && flash->bits >= COMMAND_BITS && flash->command >> 24 == READ) {
    const uint64_t bit = flash->bits - COMMAND_BITS;
    const size_t at = (flash->command + bit / 8 - flash->offset) & ADDRESS_MASK;
    flash->data = at >= flash->count || flash->bytes[at] >> (7 - bit % 8) & 1;
  }
  return flash->data;
}
