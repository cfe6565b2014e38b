// Draws an RGBA picture over part of an opaque frame, whose pixels have four bytes too.
#include "../programs/harness.h"

void alpha_blending(uint8_t *frame, int stride, const uint8_t *picture, int width, int height) {
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      const uint8_t *over = picture + 4 * (y * width + x);
      uint8_t *under = frame + y * stride + 4 * x;
      int alpha = over[3];
      for (int c = 0; c < 3; c++)
        under[c] = (uint8_t)((over[c] * alpha + under[c] * (255 - alpha) + 127) / 255);
    }
}

void bench_case(void) {
  const int width = bench_size(64, 61), height = bench_size(32, 33), stride = 4 * (width + 16);
  uint8_t *picture = RANDOM(uint8_t, 4 * width * height, 0, 255);
  uint8_t *frame = RANDOM(uint8_t, stride *height, 0, 255);
  TIMED(OPAQUE(alpha_blending)(frame, stride, picture, width, height));
  bench_check(frame, stride * height);
}
