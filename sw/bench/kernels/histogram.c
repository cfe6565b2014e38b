// The histogram of a grey picture.
#include "../programs/harness.h"

void histogram(uint32_t *counts, const uint8_t *pixels, int n) {
  for (int i = 0; i < n; i++) counts[pixels[i]]++;
}

void bench_case(void) {
  enum { WIDTH = 128, HEIGHT = 128 * SCALE };
  uint8_t *pixels = bench_picture(WIDTH, HEIGHT);
  uint32_t *counts = ZEROS(uint32_t, 256);
  TIMED(OPAQUE(histogram)(counts, pixels, WIDTH * HEIGHT));
  bench_check(counts, 256 * sizeof *counts);
}
