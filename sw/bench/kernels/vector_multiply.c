// The product of two vectors, element by element.
#include "../programs/harness.h"

void vector_multiply(int32_t *c, const int32_t *a, const int32_t *b, int n) {
  for (int i = 0; i < n; i++) c[i] = a[i] * b[i];
}

void bench_case(void) {
  enum { N = 4096 * SCALE };
  int32_t *a = RANDOM(int32_t, N, -30000, 30000), *b = RANDOM(int32_t, N, -30000, 30000);
  int32_t *c = ZEROS(int32_t, N);
  TIMED(OPAQUE(vector_multiply)(c, a, b, N));
  bench_check(c, N * sizeof *c);
}
