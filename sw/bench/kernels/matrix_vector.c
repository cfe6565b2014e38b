// The product of a matrix and a vector.
#include "../programs/harness.h"

void matrix_vector(int32_t *y, const int32_t *matrix, const int32_t *x, int rows, int columns) {
  for (int i = 0; i < rows; i++) {
    int32_t sum = 0;
    for (int j = 0; j < columns; j++) sum += matrix[i * columns + j] * x[j];
    y[i] = sum;
  }
}

void bench_case(void) {
  enum { ROWS = SCALED(96, 320), COLUMNS = SCALED(128, 384) };
  int32_t *matrix = RANDOM(int32_t, ROWS *COLUMNS, -4000, 4000);
  int32_t *x = RANDOM(int32_t, COLUMNS, -4000, 4000), *y = ZEROS(int32_t, ROWS);
  TIMED(OPAQUE(matrix_vector)(y, matrix, x, ROWS, COLUMNS));
  bench_check(y, ROWS * sizeof *y);
}
