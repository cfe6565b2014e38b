// CRC-32, a byte at a time through a table.
#include "../programs/harness.h"

static PLACED uint32_t table[256];

uint32_t crc32(const uint8_t *data, size_t bytes) {
  uint32_t crc = 0xffffffff;
  for (size_t i = 0; i < bytes; i++) crc = table[(crc ^ data[i]) & 0xff] ^ (crc >> 8);
  return ~crc;
}

void bench_case(void) {
  enum { BYTES = 4096 * SCALE };
  PREPARATION
  for (uint32_t byte = 0; byte < 256; byte++) {
    uint32_t rest = byte;
    PREPARATION
    for (int bit = 0; bit < 8; bit++) rest = rest >> 1 ^ (rest & 1 ? 0xedb88320 : 0);
    table[byte] = rest;
  }
  uint8_t *data = RANDOM(uint8_t, BYTES, 0, 255);
  uint32_t crc;
  TIMED(crc = OPAQUE(crc32)(data, BYTES));
  bench_check(&crc, sizeof crc);
}
