// The C library's qsort, on 32 KiB of words.
#include "../programs/harness.h"
#include <stdlib.h>

static int compare(const void *one, const void *other) {
  int32_t a = *(const int32_t *)one, b = *(const int32_t *)other;
  return (a > b) - (a < b);
}

void bench_case(void) {
  enum { N = 8192 };
  int32_t *keys = RANDOM(int32_t, N, INT32_MIN, INT32_MAX);
  TIMED(qsort(keys, N, sizeof *keys, compare));
  bench_check(keys, N * sizeof *keys);
}
