// A 16×16 Gaussian filter on a grey picture, as a plain convolution.
#include "../programs/harness.h"

enum { SIDE = 16 };

void gaussian(uint8_t *out, const uint8_t *in, int width, int height, const uint16_t *weights) {
  for (int y = 0; y + SIDE <= height; y++)
    for (int x = 0; x + SIDE <= width; x++) {
      int32_t sum = 0;
      for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++) sum += weights[i * SIDE + j] * in[(y + i) * width + x + j];
      out[y * width + x] = (uint8_t)((sum + 32768) >> 16);
    }
}

void bench_case(void) {
  enum { WIDTH = SCALED(64, 170), HEIGHT = SCALED(32, 69) };
  static const uint8_t bell[SIDE] = {2, 3, 6, 11, 18, 25, 30, 33, 33, 30, 25, 18, 11, 6, 3, 2};
  uint16_t *weights = ZEROS(uint16_t, SIDE *SIDE);
  PREPARATION
  for (int i = 0; i < SIDE * SIDE; i++) weights[i] = (uint16_t)(bell[i / SIDE] * bell[i % SIDE]);
  uint8_t *in = bench_picture(WIDTH, HEIGHT), *out = ZEROS(uint8_t, WIDTH *HEIGHT);
  TIMED(OPAQUE(gaussian)(out, in, WIDTH, HEIGHT, weights));
  bench_check(out, WIDTH * HEIGHT);
}
