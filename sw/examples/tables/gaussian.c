// A 16×16 Gaussian blur whose coefficients lie scattered in memory. The table generator collects
// them into copies, and each output pixel gathers them eight at a time.
//
//   trefoil cc -I/usr/include/stb gaussian.c -o gaussian
//   trefoil run --summary gaussian 8 in.pgm out.pgm
#include "picture.h"

enum { SIDE = 16, TAPS = SIDE * SIDE, POOL = 2048, SCALE_BITS = 16 };

static uint16_t pool[POOL];
static uint32_t place[TAPS]; // of each coefficient in the pool

// A bell with a deviation of 2.5 pixels, whose values add up to 256.
static void scatter_coefficients(void) {
  static const uint8_t half_bell[SIDE / 2] = {0, 1, 4, 8, 15, 25, 34, 41};
  for (uint32_t tap = 0; tap < TAPS; tap++) {
    const uint32_t y = tap / SIDE, x = tap % SIDE;
    place[tap] = tap * 741 % POOL;
    pool[place[tap]] =
        half_bell[y < SIDE / 2 ? y : SIDE - 1 - y] * half_bell[x < SIDE / 2 ? x : SIDE - 1 - x];
  }
}

static uint32_t weigh_plainly(const uint8_t *corner, int width) {
  uint32_t sum = 0;
  for (int y = 0; y < SIDE; y++) {
    for (int x = 0; x < SIDE; x++) sum += pool[place[y * SIDE + x]] * corner[y * width + x];
  }
  return sum;
}

static uint32_t weigh(const uint8_t *corner, int width, const trefoil_table *coefficients) {
  const trefoil_u32x8 lanes = {0, 1, 2, 3, 4, 5, 6, 7};
  uint32_t sum = 0;
  for (uint32_t tap = 0; tap < TAPS; tap += SIDE, corner += width) {
    const trefoil_u32x8 left = __builtin_convertvector(trefoil_load8(corner), trefoil_u32x8);
    const trefoil_u32x8 right = __builtin_convertvector(trefoil_load8(corner + 8), trefoil_u32x8);
    const trefoil_u32x8 row = left * trefoil_gather8(coefficients, lanes + tap) +
                              right * trefoil_gather8(coefficients, lanes + tap + 8);
    sum += row[0] + row[1] + row[2] + row[3] + row[4] + row[5] + row[6] + row[7];
  }
  return sum;
}

static void blur_plainly(Picture out, Picture in) {
  for (int y = 0; y < out.height; y++) {
    for (int x = 0; x < out.width; x++) {
      *out.pixels++ =
          (uint8_t)(weigh_plainly(in.pixels + y * in.width + x, in.width) >> SCALE_BITS);
    }
  }
}

static void blur(Picture out, Picture in, unsigned copies) {
  trefoil_table *table = trefoil_table_collect(pool, place, TAPS, sizeof *pool, copies);
  if (!table) give_up("table", strerror(ENOMEM));
  for (int y = 0; y < out.height; y++) {
    for (int x = 0; x < out.width; x++) {
      *out.pixels++ = (uint8_t)(weigh(in.pixels + y * in.width + x, in.width, table) >> SCALE_BITS);
    }
  }
  trefoil_table_destroy(table);
}

int main(int argc, char **argv) {
  const unsigned copies = copies_asked_for(argc, argv);
  const Picture in = picture_read(argc > 2 ? argv[2] : NULL);
  const Picture out = picture_blank(in.width - SIDE + 1, in.height - SIDE + 1);
  scatter_coefficients();

  const uint64_t start = trefoil_cycles();
  if (copies) {
    blur(out, in, copies);
  } else {
    blur_plainly(out, in);
  }
  picture_finish(out, argc > 3 ? argv[3] : NULL, trefoil_cycles() - start);
}
