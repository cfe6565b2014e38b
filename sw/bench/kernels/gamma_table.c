// Gamma correction of a grey picture through a table.
#include "../programs/harness.h"

void gamma_table(uint8_t *out, const uint8_t *in, int n, const uint8_t *table) {
  for (int i = 0; i < n; i++) out[i] = table[in[i]];
}

void bench_case(void) {
  enum { WIDTH = 128, HEIGHT = 128 * SCALE, N = WIDTH * HEIGHT };
  uint8_t *table = ZEROS(uint8_t, 256), *in = bench_picture(WIDTH, HEIGHT),
          *out = ZEROS(uint8_t, N);
  PREPARATION
  for (int i = 0; i < 256; i++) table[i] = (uint8_t)(i * i / 255);
  TIMED(OPAQUE(gamma_table)(out, in, N, table));
  bench_check(out, N);
}
