// y = a x + y, in integers.
#include "../programs/harness.h"

void saxpy(int32_t *y, int32_t a, const int32_t *x, int n) {
  for (int i = 0; i < n; i++) y[i] += a * x[i];
}

void bench_case(void) {
  enum { N = 4096 * SCALE };
  int32_t *x = RANDOM(int32_t, N, -30000, 30000), *y = RANDOM(int32_t, N, -30000, 30000);
  TIMED(OPAQUE(saxpy)(y, 12345, x, N));
  bench_check(y, N * sizeof *y);
}
