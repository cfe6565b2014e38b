// Filters a frame that is too large for the SRAM, with no thought for where it lies. It prints the
// checksum that sobel_stream.c gets by moving strips itself.
//
//   trefoil cc sobel_frame.c -o sobel && trefoil run --summary sobel [HEIGHT]
#include <stdio.h>
#include <stdlib.h>
#include <trefoil.h>

enum { WIDTH = 1920, MAX_HEIGHT = 1080 };

static uint8_t frame[MAX_HEIGHT * WIDTH], edges[MAX_HEIGHT * WIDTH];

void sobel(uint8_t *out, const uint8_t *in, int width, int height) {
  for (int y = 1; y < height - 1; y++) {
    const uint8_t *above = in + (y - 1) * width, *level = above + width, *below = level + width;
    for (int x = 1; x < width - 1; x++) {
      int left = above[x - 1] + 2 * level[x - 1] + below[x - 1];
      int right = above[x + 1] + 2 * level[x + 1] + below[x + 1];
      int top = above[x - 1] + 2 * above[x] + above[x + 1];
      int bottom = below[x - 1] + 2 * below[x] + below[x + 1];
      int strength = abs(right - left) + abs(bottom - top);
      out[y * width + x] = (uint8_t)(strength > 255 ? 255 : strength);
    }
  }
}

int main(int argc, char **argv) {
  char *rest = "";
  unsigned long height = argc > 1 ? strtoul(argv[1], &rest, 10) : MAX_HEIGHT;
  if (height < 3 || height > MAX_HEIGHT || *rest) {
    fprintf(stderr, "the height must be a number from 3 to %d\n", MAX_HEIGHT);
    return EXIT_FAILURE;
  }
  for (unsigned y = 0; y < height; y++) {
    for (unsigned x = 0; x < WIDTH; x++) frame[y * WIDTH + x] = (uint8_t)((x * x + y * y) >> 9);
  }

  // Called as a library's function would be, knowing neither the sizes nor the addresses.
  void (*volatile filter)(uint8_t *, const uint8_t *, int, int) = sobel;
  uint64_t began = trefoil_cycles();
  filter(edges, frame, WIDTH, (int)height);
  unsigned long cycles = (unsigned long)(trefoil_cycles() - began);

  uint32_t sum = 0, sum_of_sums = 0;
  for (unsigned n = 0; n < height * WIDTH; n++) {
    sum += edges[n];
    sum_of_sums += sum;
  }
  printf("%dx%lu edges, checksum %08lx\n", WIDTH, height, (unsigned long)(sum ^ sum_of_sums));
  fprintf(stderr, "%lu cycles from the first load to the last store\n", cycles);
  return EXIT_SUCCESS;
}
