// Times paint() on as many pixels as the argument says.
#include "paint.h"
#include <stdio.h>
#include <stdlib.h>
#include <trefoil.h>

int main(int argc, char **argv) {
  int count = argc > 1 ? atoi(argv[1]) : 4096, shades = count / 20 % 255 + 2;
  int *pixels = calloc((size_t)count, sizeof *pixels);
  uint8_t *out = calloc((size_t)count, 1), *palette = calloc((size_t)shades, 1);
  if (!pixels || !out || !palette) abort();
  for (int i = 0; i < shades; i++) palette[i] = (uint8_t)i;
  for (int i = 0; i < count; i++) pixels[i] = i * 37 % shades;

  // Called through a pointer, so that the compiler knows as little of it as of a library.
  __typeof__(paint) *volatile function = paint;
  uint64_t start = trefoil_cycles();
  function(out, pixels, palette, (unsigned)shades - 1, count);
  unsigned cycles = (unsigned)(trefoil_cycles() - start), sum = 0;

  for (int i = 0; i < count; i++) sum = sum * 31 + out[i];
  printf("checksum %08x in %u cycles\n", sum, cycles);
  free(palette);
  free(out);
  free(pixels);
  return 0;
}
