// A 9×9 bilateral filter: it smooths noise and keeps edges, because a neighbour's weight falls with
// its difference from the centre. The picture itself gives the indices of those look-ups, so they
// meet in the banks at random unless the table has copies.
//
//   trefoil cc -I/usr/include/stb bilateral.c -o bilateral
//   trefoil run --summary bilateral 8 in.pgm out.pgm
#include "picture.h"

enum { SIDE = 9, TAPS = SIDE * SIDE, DIFFERENCES = 511 };

static struct {
  int offset;
  uint32_t weight;
} taps[TAPS];
static uint32_t by_difference[DIFFERENCES]; // from -255 to 255

// Falls from 255 to a quarter of that at a distance of `reach`.
static uint32_t bell(int square_of_distance, int reach) {
  const int square_of_reach = reach * reach;
  const int spread = square_of_reach + square_of_distance;
  return (uint32_t)(255 * square_of_reach / spread * square_of_reach / spread);
}

static void prepare_weights(int width) {
  for (int i = 0; i < DIFFERENCES; i++) by_difference[i] = bell((i - 255) * (i - 255), 28);
  for (int tap = 0; tap < TAPS; tap++) {
    const int down = tap / SIDE - SIDE / 2, right = tap % SIDE - SIDE / 2;
    taps[tap].offset = down * width + right;
    taps[tap].weight = bell(down * down + right * right, 4);
  }
}

static uint8_t smooth_one(const uint8_t *centre) {
  const uint32_t *likeness = by_difference + 255 - *centre;
  uint32_t sum = 0, weights = 0;
  for (int tap = 0; tap < TAPS; tap++) {
    const uint32_t pixel = centre[taps[tap].offset];
    const uint32_t weight = likeness[pixel] * taps[tap].weight;
    sum += weight * pixel;
    weights += weight;
  }
  return (uint8_t)(sum / weights);
}

// Eight pixels side by side, one in each lane.
static void smooth_eight(uint8_t *out, const uint8_t *centres, const trefoil_table *likeness) {
  const trefoil_u32x8 bias = 255 - __builtin_convertvector(trefoil_load8(centres), trefoil_u32x8);
  trefoil_u32x8 sum = {0}, weights = {0};
  for (int tap = 0; tap < TAPS; tap++) {
    const trefoil_u32x8 pixels =
        __builtin_convertvector(trefoil_load8(centres + taps[tap].offset), trefoil_u32x8);
    const trefoil_u32x8 weight = trefoil_gather8(likeness, pixels + bias) * taps[tap].weight;
    sum += weight * pixels;
    weights += weight;
  }
  trefoil_store8(out, sum / weights);
}

static void smooth(Picture out, Picture in, unsigned copies) {
  trefoil_table *table = NULL;
  if (copies) {
    table = trefoil_table_create(by_difference, DIFFERENCES, sizeof *by_difference, copies);
    if (!table) give_up("table", strerror(ENOMEM));
  }
  for (int y = 0; y < out.height; y++, out.pixels += out.width) {
    const uint8_t *centres = in.pixels + (y + SIDE / 2) * in.width + SIDE / 2;
    int x = 0;
    for (; table && x + 8 <= out.width; x += 8) smooth_eight(out.pixels + x, centres + x, table);
    for (; x < out.width; x++) out.pixels[x] = smooth_one(centres + x);
  }
  trefoil_table_destroy(table);
}

int main(int argc, char **argv) {
  const unsigned copies = copies_asked_for(argc, argv);
  const Picture in = picture_read(argc > 2 ? argv[2] : NULL);
  const Picture out = picture_blank(in.width - SIDE + 1, in.height - SIDE + 1);
  prepare_weights(in.width);

  const uint64_t start = trefoil_cycles();
  smooth(out, in, copies);
  picture_finish(out, argc > 3 ? argv[3] : NULL, trefoil_cycles() - start);
}
