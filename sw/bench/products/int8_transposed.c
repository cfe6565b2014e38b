// The product of two matrices of 8-bit numbers, the second of which is stored by columns.
#include "../programs/harness.h"

void product(int32_t *c, const int8_t *a, const int8_t *b, int rows, int columns, int depth) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) {
      int32_t sum = 0;
      for (int k = 0; k < depth; k++) sum += a[i * depth + k] * b[j * depth + k];
      c[i * columns + j] = sum;
    }
}

void bench_case(void) {
  const int rows = bench_size(64, 61), columns = bench_size(64, 63), depth = bench_size(64, 67);
  int8_t *a = RANDOM(int8_t, rows *depth, -128, 127);
  int8_t *b = RANDOM(int8_t, depth *columns, -128, 127);
  int32_t *c = ZEROS(int32_t, rows *columns);
  TIMED(OPAQUE(product)(c, a, b, rows, columns, depth));
  bench_check(c, rows * columns * sizeof *c);
  bench_multiply_adds(rows * columns * depth);
}
