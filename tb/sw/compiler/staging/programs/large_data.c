// Data in outside memory beside the cache: a stream larger than it, and a matrix
// larger than it that a nest reads again and again.
#include <stdint.h>
#include <stdio.h>
#include <trefoil.h>

#ifdef __TREFOIL__
#define OUTSIDE __attribute__((section(".bss.outside")))
#else
#define OUTSIDE
#endif

enum { WORDS = 18000, COLUMNS = 48, ROWS = WORDS / COLUMNS, POINTS = 9 };

static OUTSIDE uint32_t in[WORDS], out[WORDS], sums[POINTS * ROWS];
static uint32_t points[POINTS * COLUMNS];
static volatile int words = WORDS, rows = ROWS, columns = COLUMNS, count = POINTS;

#define LOOP __attribute__((noinline)) static void

LOOP count_up(uint32_t *to, int n) {
  for (int i = 0; i < n; i++) to[i] = i * 77777;
}

LOOP long_stream(uint32_t *to, const uint32_t *from, int n) {
  for (int i = 0; i < n; i++) to[i] = from[i] + 1;
}

LOOP reuse(uint32_t *y, const uint32_t *w, const uint32_t *x, int outer, int height, int width) {
  for (int p = 0; p < outer; p++)
    for (int r = 0; r < height; r++) {
      uint32_t sum = 0;
      for (int k = 0; k < width; k++) sum += w[r * width + k] * x[p * width + k];
      y[p * height + r] = sum;
    }
}

int main(void) {
  count_up(in, words);
  count_up(points, count * columns);
  long_stream(out, in, words);
  reuse(sums, out, points, count, rows, columns);
  uint32_t hash = 0;
  TREFOIL_NO_OFFLOAD
  for (int i = 0; i < POINTS * ROWS; i++) hash = hash * 33 + sums[i] + in[i * 5];
  printf("%08x\n", (unsigned)hash);
}
