// The 8×8 inverse DCT of a row of blocks, by columns and then by rows, with clamped pixels.
#include "../programs/harness.h"

// 2048 cos(k pi / 16)
enum { C1 = 2009, C2 = 1892, C3 = 1703, C4 = 1448, C5 = 1138, C6 = 784, C7 = 400 };

// The even inputs give a symmetric part and the odd ones an antisymmetric part.
static inline void transform(int32_t out[8], const int32_t in[8], int32_t bias) {
  int32_t sum = C4 * (in[0] + in[4]) + bias, difference = C4 * (in[0] - in[4]) + bias;
  int32_t outer = C2 * in[2] + C6 * in[6], inner = C6 * in[2] - C2 * in[6];
  int32_t even[4] = {sum + outer, difference + inner, difference - inner, sum - outer};
  int32_t odd[4] = {
      C1 * in[1] + C3 * in[3] + C5 * in[5] + C7 * in[7],
      C3 * in[1] - C7 * in[3] - C1 * in[5] - C5 * in[7],
      C5 * in[1] - C1 * in[3] + C7 * in[5] + C3 * in[7],
      C7 * in[1] - C5 * in[3] + C3 * in[5] - C1 * in[7],
  };
  for (int k = 0; k < 4; k++) {
    out[k] = even[k] + odd[k];
    out[7 - k] = even[k] - odd[k];
  }
}

void idct(uint8_t *pixels, const int16_t *coefficients, int blocks) {
  for (int block = 0; block < blocks; block++, pixels += 64, coefficients += 64) {
    int32_t middle[64], in[8], out[8];
    for (int x = 0; x < 8; x++) {
      for (int k = 0; k < 8; k++) in[k] = coefficients[8 * k + x];
      transform(out, in, 1 << 8);
      for (int k = 0; k < 8; k++) middle[8 * k + x] = out[k] >> 9;
    }
    for (int y = 0; y < 8; y++) {
      transform(out, middle + 8 * y, (128 << 15) + (1 << 14));
      for (int k = 0; k < 8; k++) {
        int32_t value = out[k] >> 15;
        pixels[8 * y + k] = (uint8_t)(value < 0 ? 0 : value > 255 ? 255 : value);
      }
    }
  }
}

void bench_case(void) {
  enum { BLOCKS = 64 * SCALE };
  int16_t *coefficients = RANDOM(int16_t, 64 * BLOCKS, -100, 100);
  uint8_t *pixels = ZEROS(uint8_t, 64 * BLOCKS);
  TIMED(OPAQUE(idct)(pixels, coefficients, BLOCKS));
  bench_check(pixels, 64 * BLOCKS);
}
