// CRC-32 of 64 KiB by slicing: eight bytes a step through eight tables, in plain C.
#include "../harness.h"
#include <stdlib.h>

static uint32_t tables[8][256]; // [n]: of a byte that n zero bytes follow

static inline uint32_t slices(uint32_t word, int followed_by) {
  return tables[followed_by + 3][word & 0xff] ^ tables[followed_by + 2][word >> 8 & 0xff] ^
         tables[followed_by + 1][word >> 16 & 0xff] ^ tables[followed_by][word >> 24];
}

// The words are little-endian.
uint32_t sliced_crc32(const uint32_t *words, size_t bytes) {
  uint32_t crc = 0xffffffff;
  for (; bytes >= 8; bytes -= 8, words += 2) crc = slices(crc ^ words[0], 4) ^ slices(words[1], 0);
  for (size_t i = 0; i < bytes; i++)
    crc = tables[0][(crc ^ ((const uint8_t *)words)[i]) & 0xff] ^ crc >> 8;
  return ~crc;
}

void bench_case(void) {
  enum { BYTES = 65536 };
  PREPARATION
  for (uint32_t byte = 0; byte < 256; byte++) {
    uint32_t rest = byte;
    PREPARATION
    for (int bit = 0; bit < 8 * 8; bit++) {
      rest = rest >> 1 ^ (rest & 1 ? 0xedb88320 : 0);
      tables[bit / 8][byte] = rest;
    }
  }
  // The check value by which CRC-32/ISO-HDLC is known.
  static const union {
    char text[12];
    uint32_t words[3];
  } digits = {"123456789"};
  if (OPAQUE(sliced_crc32)(digits.words, 9) != 0xcbf43926) abort();

  const uint32_t *data = RANDOM(uint32_t, BYTES / 4, INT32_MIN, INT32_MAX);
  uint32_t crc;
  TIMED(crc = OPAQUE(sliced_crc32)(data, BYTES));
  bench_check(&crc, sizeof crc);
}
