// Interleaved RGB pixels to three planes of YCbCr, as a JPEG encoder does it.
#include "../programs/harness.h"

void rgb_to_ycbcr(uint8_t *y, uint8_t *cb, uint8_t *cr, const uint8_t *rgb, int pixels) {
  for (int i = 0; i < pixels; i++) {
    int r = rgb[3 * i], g = rgb[3 * i + 1], b = rgb[3 * i + 2];
    y[i] = (uint8_t)((77 * r + 150 * g + 29 * b + 128) >> 8);
    cb[i] = (uint8_t)(((-43 * r - 85 * g + 128 * b + 127) >> 8) + 128);
    cr[i] = (uint8_t)(((128 * r - 107 * g - 21 * b + 127) >> 8) + 128);
  }
}

void bench_case(void) {
  enum { PIXELS = 4096 * SCALE };
  uint8_t *rgb = RANDOM(uint8_t, 3 * PIXELS, 0, 255);
  uint8_t *y = ZEROS(uint8_t, PIXELS), *cb = ZEROS(uint8_t, PIXELS), *cr = ZEROS(uint8_t, PIXELS);
  TIMED(OPAQUE(rgb_to_ycbcr)(y, cb, cr, rgb, PIXELS));
  bench_check(y, PIXELS);
  bench_check(cb, PIXELS);
  bench_check(cr, PIXELS);
}
