// The product of a vector and a matrix in compressed rows of 8 to 56 entries.
#include "../programs/harness.h"

void sparse_matrix_vector(int32_t *y, const int32_t *x, int rows, const int32_t *row_starts,
                          const int32_t *columns, const int32_t *values) {
  for (int row = 0; row < rows; row++) {
    int32_t sum = 0;
    for (int k = row_starts[row]; k < row_starts[row + 1]; k++) sum += values[k] * x[columns[k]];
    y[row] = sum;
  }
}

void bench_case(void) {
  enum { N = 256 * SCALE };
  int32_t *row_starts = RANDOM(int32_t, N + 1, 8, 56);
  row_starts[0] = 0;
  PREPARATION
  for (int row = 0; row < N; row++) row_starts[row + 1] += row_starts[row];
  size_t entries = (size_t)row_starts[N];
  int32_t *columns = RANDOM(int32_t, entries, 0, N - 1);
  int32_t *values = RANDOM(int32_t, entries, -4000, 4000);
  int32_t *x = RANDOM(int32_t, N, -4000, 4000), *y = ZEROS(int32_t, N);
  TIMED(OPAQUE(sparse_matrix_vector)(y, x, N, row_starts, columns, values));
  bench_check(y, N * sizeof *y);
}
