// flash_image.h: a program as trefoil_flash_loader reads it (docs/booting.md).
// rtl/boards/trefoil_board_pkg.sv has the same numbers.
#pragma once
#include "sim/image/memory_contents.h"

enum { FLASH_MAGIC = 0x49465254, FLASH_VERSION = 1, FLASH_MAX_BYTES = 1 << 24 };

// Records follow, and then the CRC-32 of all before it.
typedef struct {
  uint32_t magic, version, record_words;
  uint32_t crc; // of the words above
} FlashHeader;

// The payload of a need is the text for a machine that does not meet it, padded with NULs.
typedef enum {
  FLASH_NEED_SHAPE,    // the word at the address has the operand's low half
  FLASH_NEED_BITS,     // it has all the operand's bits
  FLASH_NEED_AT_LEAST, // it is no less than the operand
  FLASH_LOAD,          // the payload goes to the address
  FLASH_ZERO,          // `operand` words from the address become zero
} FlashRecordKind;

// Addresses are those of the boot protocol, but outside memory lies at its own.
typedef struct {
  uint32_t kind, address, operand, payload_words;
} FlashRecord;

// Of a program that fits its machine. The needs come first, so a refusal touches no memory. The
// result may exceed FLASH_MAX_BYTES, and is then of no use.
Contents flash_image_of(Arena *arena, const Program *program);

// Puts the header and the CRC round any records.
Contents flash_image_seal(Arena *arena, const uint32_t *records, size_t record_words);
