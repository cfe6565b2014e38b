// A full search for the 16×16 block with the least sum of absolute differences.
#include "../programs/harness.h"
#include <limits.h>
#include <stdlib.h>

enum { BLOCK = 16 };

typedef struct {
  int dx, dy, cost;
} Motion;

Motion motion_search(const uint8_t *block, const uint8_t *reference, int stride, int range) {
  Motion best = {0, 0, INT_MAX};
  for (int dy = -range; dy <= range; dy++)
    for (int dx = -range; dx <= range; dx++) {
      const uint8_t *candidate = reference + dy * stride + dx;
      int cost = 0;
      for (int y = 0; y < BLOCK; y++)
        for (int x = 0; x < BLOCK; x++)
          cost += abs(block[y * stride + x] - candidate[y * stride + x]);
      if (cost < best.cost) best = (Motion){dx, dy, cost};
    }
  return best;
}

void bench_case(void) {
  enum { WIDTH = SCALED(64, 192), HEIGHT = SCALED(48, 96), RANGE = SCALED(8, 26) };
  enum { CENTRE = (RANGE + 8) * (WIDTH + 1) };
  const uint8_t *current = bench_picture(WIDTH, HEIGHT), *previous = bench_picture(WIDTH, HEIGHT);
  Motion best;
  TIMED(best = OPAQUE(motion_search)(current + CENTRE, previous + CENTRE + 3 * WIDTH - 5, WIDTH,
                                     RANGE));
  bench_check(&best, sizeof best);
}
