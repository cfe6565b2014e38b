// The histogram of 64 Ki random bytes, in plain C.
#include "../harness.h"

void byte_counts(uint32_t *counts, const uint8_t *bytes, int n) {
  for (int i = 0; i < n; i++) counts[bytes[i]]++;
}

void bench_case(void) {
  enum { N = 65536 };
  const uint8_t *bytes = RANDOM(uint8_t, N, 0, 255);
  uint32_t *counts = ZEROS(uint32_t, 256);
  TIMED(OPAQUE(byte_counts)(counts, bytes, N));
  bench_check(counts, 256 * sizeof *counts);
}
