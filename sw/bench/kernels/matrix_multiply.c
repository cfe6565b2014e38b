// The product of two square matrices of 16-bit elements.
#include "../programs/harness.h"

void matrix_multiply(int32_t *c, const int16_t *a, const int16_t *b, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      int32_t sum = 0;
      for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

void bench_case(void) {
  enum { N = SCALED(48, 104) };
  int16_t *a = RANDOM(int16_t, N *N, -4000, 4000), *b = RANDOM(int16_t, N *N, -4000, 4000);
  int32_t *c = ZEROS(int32_t, N *N);
  TIMED(OPAQUE(matrix_multiply)(c, a, b, N));
  bench_check(c, N * N * sizeof *c);
}
