// The dot product of two vectors.
#include "../programs/harness.h"

int32_t dot_product(const int32_t *a, const int32_t *b, int n) {
  int32_t sum = 0;
  for (int i = 0; i < n; i++) sum += a[i] * b[i];
  return sum;
}

void bench_case(void) {
  enum { N = 4096 * SCALE };
  int32_t *a = RANDOM(int32_t, N, -700, 700), *b = RANDOM(int32_t, N, -700, 700), sum;
  TIMED(sum = OPAQUE(dot_product)(a, b, N));
  bench_check(&sum, sizeof sum);
}
