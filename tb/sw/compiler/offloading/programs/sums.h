// sums.h: sums of products and of differences, in many spellings. Each takes m rows of a, n rows of
// b and k elements in each; zero points and the like come from z.
#pragma once
#include <stdint.h>
#include <stdlib.h>

typedef void Sum(void *out, const void *first, const void *second, int m, int n, int k, int32_t z);

#define SUM(name, Out, A, B)                                                                       \
  static inline void name##_of(Out *c, const A *a, const B *b, int m, int n, int k, int32_t z);    \
  static void name(void *c, const void *a, const void *b, int m, int n, int k, int32_t z) {        \
    name##_of(c, a, b, m, n, k, z);                                                                \
  }                                                                                                \
  static inline void name##_of(Out *c, const A *a, const B *b, int m, int n, int k, int32_t z)
#define EACH(counter, count) for (int counter = 0; counter < (count); counter++)

SUM(by_rows, uint32_t, uint8_t, int8_t) {
  EACH(i, m) EACH(j, n) {
    uint32_t sum = 0;
    EACH(t, k) sum += (a[i * k + t] + (uint32_t)z) * (b[j * k + t] - (uint32_t)(z >> 9));
    c[i * n + j] = sum;
  }
}

SUM(by_columns, uint32_t, int8_t, int8_t) {
  EACH(i, m) EACH(t, k) EACH(j, n) c[i * n + j] += a[i * k + t] * b[t * n + j];
}

SUM(mixed_widths, int16_t, int8_t, int16_t) {
  EACH(j, n) {
    int16_t sum = c[j];
    EACH(t, k) sum -= a[j * k + t] * b[t];
    c[j] = sum;
  }
}

SUM(backwards, uint32_t, uint16_t, uint16_t) {
  EACH(j, n) {
    uint32_t sum = 0;
    EACH(t, k) sum += (uint32_t)b[t] * a[k + j - t];
    c[j] = sum;
  }
}

SUM(complex_product, uint32_t, int16_t, int16_t) {
  uint32_t real = 0, imaginary = 0;
  EACH(t, n * k / 2) {
    real += (uint32_t)(a[2 * t] * b[2 * t]) - (uint32_t)(a[2 * t + 1] * b[2 * t + 1]);
    imaginary += (uint32_t)(a[2 * t] * b[2 * t + 1]) + (uint32_t)(a[2 * t + 1] * b[2 * t]);
  }
  c[0] = real;
  c[1] = imaginary;
}

SUM(moments, int32_t, int8_t, int8_t) {
  int32_t sum = 0, squares = 0, distance = 0;
  EACH(t, n * k) {
    sum += a[t];
    squares += (a[t] - b[t]) * (a[t] - b[t]);
    distance += abs(a[t] - b[t]);
  }
  c[0] = sum;
  c[1] = squares;
  c[2] = distance;
}

SUM(wide, int64_t, int16_t, int16_t) {
  int64_t sum = z, bytes = -z;
  EACH(t, n * k) sum += a[t] * b[t];
  EACH(t, n * k) bytes -= (int64_t)((const int8_t *)a)[t] * ((const uint8_t *)b)[t];
  c[0] = sum;
  c[1] = bytes;
}

SUM(weights, int32_t, uint8_t, uint8_t) {
  EACH(t, n * k / 3) c[t] = 128 * a[3 * t] - 107 * a[3 * t + 1] - 21 * a[3 * t + 2] + 300 * b[t];
}

SUM(nearest, int32_t, uint8_t, uint8_t) {
  int least = INT32_MAX, where = -1;
  EACH(j, n) {
    int sum = 0;
    EACH(i, m) EACH(t, k) sum += abs(a[i * (k + 1) + t] - b[i * (k + 1) + t + j]);
    if (sum < least) least = sum, where = j;
  }
  c[0] = least;
  c[1] = where;
}

// One pixel of a picture that is two high and three wide, with k channels and n filters.
SUM(window, int8_t, int8_t, int8_t) {
  int side = 1 + m % 3, top = (z & 3) - 2, left = (z >> 2 & 3) - 1;
  EACH(j, n) {
    int32_t sum = j;
    EACH(y, side) EACH(x, side) {
      if (top + y < 0 || top + y >= 2 || left + x < 0 || left + x >= 3) continue;
      EACH(t, k)
      sum += a[((top + y) * 3 + left + x) * k + t] * b[((j * side + y) * side + x) * k + t];
    }
    c[j] = (int8_t)(sum >> 3);
  }
}

// X(name, the bytes to which its inputs must be aligned)
#define SUMS(X)                                                                                    \
  X(by_rows, 1)                                                                                    \
  X(by_columns, 1)                                                                                 \
  X(mixed_widths, 2)                                                                               \
  X(backwards, 2)                                                                                  \
  X(complex_product, 2) X(moments, 1) X(wide, 2) X(weights, 1) X(nearest, 1) X(window, 1)
