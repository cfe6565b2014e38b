// 64 Ki random bytes through a table of bytes, in plain C.
#include "../harness.h"

void look_up(uint8_t *out, const uint8_t *in, int n, const uint8_t *table) {
  for (int i = 0; i < n; i++) out[i] = table[in[i]];
}

void bench_case(void) {
  enum { N = 65536 };
  const uint8_t *table = RANDOM(uint8_t, 256, 0, 255), *in = RANDOM(uint8_t, N, 0, 255);
  uint8_t *out = ZEROS(uint8_t, N);
  TIMED(OPAQUE(look_up)(out, in, N, table));
  bench_check(out, N);
}
