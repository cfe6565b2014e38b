// Histogram equalisation in plain C. The compiler counts in private copies of the histogram, and
// replicates the table of levels if that pays; the remarks say what it chose.
//
//   trefoil cc --remarks -I/usr/include/stb equalise.c -o equalise
//   trefoil run --summary equalise in.pgm out.pgm
#include "picture.h"

enum { LEVELS = 256 };

static void equalise(uint8_t *pixels, uint32_t count) {
  if (count == 0) return;
  uint32_t histogram[LEVELS] = {0};
  for (uint32_t i = 0; i < count; i++) histogram[pixels[i]]++;

  // Each level moves to the share of the pixels that are no brighter.
  uint8_t levels[LEVELS];
  const uint32_t per_pixel = (((LEVELS - 1U) << 24) + (1U << 23)) / count;
  uint32_t so_far = 0;
  for (int level = 0; level < LEVELS; level++) {
    so_far += histogram[level];
    levels[level] = (uint8_t)(so_far * per_pixel >> 24);
  }

  for (uint32_t i = 0; i < count; i++) pixels[i] = levels[pixels[i]];
}

int main(int argc, char **argv) {
  if (argc > 3) give_up("Arguments", "[IN.pgm [OUT.pgm]]");
  const Picture picture = argc > 1 ? picture_read(argv[1]) : picture_drawn(160, 120);

  const uint64_t start = trefoil_cycles();
  equalise(picture.pixels, (uint32_t)picture.width * (uint32_t)picture.height);
  picture_finish(picture, argc > 2 ? argv[2] : NULL, trefoil_cycles() - start);
}
