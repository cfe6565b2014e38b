// For each 16×16 block of a strip, finds the offset with the least sum of absolute differences.
#include "../programs/harness.h"
#include <limits.h>
#include <stdlib.h>

typedef struct {
  int dx, dy, cost;
} Match;

static int difference(const uint8_t *a, const uint8_t *b, int stride, int size) {
  int sum = 0;
  for (int y = 0; y < size; y++, a += stride, b += stride)
    for (int x = 0; x < size; x++) sum += abs(a[x] - b[x]);
  return sum;
}

void block_matching(Match *matches, int blocks, const uint8_t *current, const uint8_t *previous,
                    int stride, int size, int range) {
  for (int block = 0; block < blocks; block++) {
    Match best = {0, 0, INT_MAX};
    for (int dy = -range; dy <= range; dy++)
      for (int dx = -range; dx <= range; dx++) {
        int cost = difference(current + block * size, previous + block * size + dy * stride + dx,
                              stride, size);
        if (cost < best.cost) best = (Match){dx, dy, cost};
      }
    matches[block] = best;
  }
}

void bench_case(void) {
  enum { BLOCKS = 3, RANGE = 4, HEIGHT = 28 };
  const int width = bench_size(64, 61), size = bench_size(16, 15), start = RANGE * width + RANGE;
  const uint8_t *current = bench_picture(width, HEIGHT), *previous = bench_picture(width, HEIGHT);
  Match matches[BLOCKS];
  TIMED(OPAQUE(block_matching)(matches, BLOCKS, current + start, previous + start + 2 * width,
                               width, size, RANGE));
  bench_check(matches, sizeof matches);
}
