// AES-128 encryption of whole blocks, with four tables. A word is a column, row 0 lowest.
#include "../programs/harness.h"
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 10 };

static PLACED uint8_t sbox[256];
static PLACED uint32_t tables[4][256];

static inline uint32_t mix(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  return tables[0][a & 0xff] ^ tables[1][b >> 8 & 0xff] ^ tables[2][c >> 16 & 0xff] ^
         tables[3][d >> 24];
}

static inline uint32_t substitute(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  return (uint32_t)sbox[a & 0xff] | (uint32_t)sbox[b >> 8 & 0xff] << 8 |
         (uint32_t)sbox[c >> 16 & 0xff] << 16 | (uint32_t)sbox[d >> 24] << 24;
}

void aes128(uint32_t *out, const uint32_t *in, int blocks, const uint32_t *round_keys) {
  for (int block = 0; block < blocks; block++, in += 4, out += 4) {
    const uint32_t *key = round_keys;
    uint32_t a = in[0] ^ key[0], b = in[1] ^ key[1], c = in[2] ^ key[2], d = in[3] ^ key[3];
    for (int round = 1; round < ROUNDS; round++) {
      key += 4;
      uint32_t next_a = mix(a, b, c, d) ^ key[0], next_b = mix(b, c, d, a) ^ key[1];
      uint32_t next_c = mix(c, d, a, b) ^ key[2], next_d = mix(d, a, b, c) ^ key[3];
      a = next_a;
      b = next_b;
      c = next_c;
      d = next_d;
    }
    key += 4;
    out[0] = substitute(a, b, c, d) ^ key[0];
    out[1] = substitute(b, c, d, a) ^ key[1];
    out[2] = substitute(c, d, a, b) ^ key[2];
    out[3] = substitute(d, a, b, c) ^ key[3];
  }
}

static uint32_t twice(uint32_t element) { return element << 1 ^ (element & 0x80 ? 0x11b : 0); }
static uint32_t rotate(uint32_t word, int bits) { return word << bits | word >> (32 - bits); }

// The powers of 3 run through the field, so each element's inverse is another of them.
static void prepare_tables(void) {
  uint8_t powers[256] = {1};
  PREPARATION
  for (int i = 1; i < 256; i++) powers[i] = (uint8_t)(powers[i - 1] ^ twice(powers[i - 1]));
  sbox[0] = 0x63;
  PREPARATION
  for (int i = 0; i < 255; i++) {
    uint32_t inverse = powers[255 - i];
    uint32_t spread = inverse ^ inverse << 1 ^ inverse << 2 ^ inverse << 3 ^ inverse << 4;
    sbox[powers[i]] = (uint8_t)(spread ^ spread >> 8 ^ 0x63);
  }
  PREPARATION
  for (int i = 0; i < 256; i++) {
    uint32_t once = sbox[i];
    tables[0][i] = twice(once) | once << 8 | once << 16 | (twice(once) ^ once) << 24;
    tables[1][i] = rotate(tables[0][i], 8);
    tables[2][i] = rotate(tables[0][i], 16);
    tables[3][i] = rotate(tables[0][i], 24);
  }
}

static void prepare_keys(uint32_t *keys) {
  uint32_t constant = 1;
  PREPARATION
  for (int i = 4; i < 4 * (ROUNDS + 1); i++) {
    uint32_t word = keys[i - 1];
    if (i % 4 == 0) {
      word = rotate(substitute(word, word, word, word), 24) ^ constant;
      constant = twice(constant);
    }
    keys[i] = keys[i - 4] ^ word;
  }
}

// The key and the last block are the example of FIPS 197, appendix C.1.
void bench_case(void) {
  enum { BLOCKS = 256 * SCALE, LAST = 4 * (BLOCKS - 1), BLOCK_BYTES = 16 };
  uint32_t *keys = ZEROS(uint32_t, 4 * (ROUNDS + 1));
  uint32_t *in = RANDOM(uint32_t, 4 * BLOCKS, INT32_MIN, INT32_MAX);
  uint32_t *out = ZEROS(uint32_t, 4 * BLOCKS);
  static const uint32_t key[] = {0x03020100, 0x07060504, 0x0b0a0908, 0x0f0e0d0c};
  static const uint32_t plain[] = {0x33221100, 0x77665544, 0xbbaa9988, 0xffeeddcc};
  static const uint32_t cipher[] = {0xd8e0c469, 0x30047b6a, 0x80b7cdd8, 0x5ac5b470};
  memcpy(keys, key, BLOCK_BYTES);
  memcpy(in + LAST, plain, BLOCK_BYTES);
  prepare_tables();
  prepare_keys(keys);
  TIMED(OPAQUE(aes128)(out, in, BLOCKS, keys));
  if (memcmp(out + LAST, cipher, BLOCK_BYTES) != 0) abort();
  bench_check(out, 4 * BLOCKS * sizeof *out);
}
