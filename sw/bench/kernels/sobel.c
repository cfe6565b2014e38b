// The Sobel edge filter on a grey picture.
#include "../programs/harness.h"
#include <stdlib.h>

void sobel(uint8_t *out, const uint8_t *in, int width, int height) {
  for (int y = 1; y < height - 1; y++) {
    const uint8_t *above = in + (y - 1) * width, *row = above + width, *below = row + width;
    for (int x = 1; x < width - 1; x++) {
      int across =
          above[x + 1] - above[x - 1] + 2 * (row[x + 1] - row[x - 1]) + below[x + 1] - below[x - 1];
      int down =
          below[x - 1] - above[x - 1] + 2 * (below[x] - above[x]) + below[x + 1] - above[x + 1];
      int edge = abs(across) + abs(down);
      out[y * width + x] = (uint8_t)(edge > 255 ? 255 : edge);
    }
  }
}

void bench_case(void) {
  enum { WIDTH = SCALED(128, 400), HEIGHT = SCALED(64, 205) };
  uint8_t *in = bench_picture(WIDTH, HEIGHT), *out = ZEROS(uint8_t, WIDTH *HEIGHT);
  TIMED(OPAQUE(sobel)(out, in, WIDTH, HEIGHT));
  bench_check(out, WIDTH * HEIGHT);
}
