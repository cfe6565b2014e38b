// Streams a frame that is too large for the SRAM through a Sobel filter, a strip at a time. While
// the array filters one strip, the DMA engine fetches the next and carries away the last.
//
//   trefoil cc sobel_stream.c -o sobel && trefoil run --summary sobel [HEIGHT]
#include <stdio.h>
#include <stdlib.h>
#include <trefoil.h>
#include <trefoil/dma.h>

enum { WIDTH = 1920, MAX_HEIGHT = 1080, STRIP_ROWS = 16 };

typedef uint8_t Row[WIDTH] __attribute__((aligned(4)));

static TREFOIL_OUTSIDE Row frame[MAX_HEIGHT], edges[MAX_HEIGHT];
static Row strip_in[2][STRIP_ROWS + 2], strip_out[2][STRIP_ROWS];

static void start_copy(Row *target, Row *source, unsigned rows) {
  trefoil_dma_start((trefoil_dma_transfer){target, WIDTH, source, WIDTH, WIDTH, rows});
}

static unsigned strip_rows(unsigned top, unsigned end) {
  return end - top < STRIP_ROWS ? end - top : STRIP_ROWS;
}

// Kept apart, so that reports name its loop.
__attribute__((noinline)) static void filter_row(uint8_t *restrict out, const Row *in) {
  const uint8_t *above = in[0], *level = in[1], *below = in[2];
  for (int x = 1; x < WIDTH - 1; x++) {
    int left = above[x - 1] + 2 * level[x - 1] + below[x - 1];
    int right = above[x + 1] + 2 * level[x + 1] + below[x + 1];
    int top = above[x - 1] + 2 * above[x] + above[x + 1];
    int bottom = below[x - 1] + 2 * below[x] + below[x + 1];
    int strength = abs(right - left) + abs(bottom - top);
    out[x] = (uint8_t)(strength > 255 ? 255 : strength);
  }
  out[0] = out[WIDTH - 1] = 0;
}

static bool filter_frame(unsigned height) {
  unsigned end = height - 1, side = 0;
  start_copy(strip_in[side], &frame[0], strip_rows(1, end) + 2);
  bool intact = trefoil_dma_wait();
  for (unsigned top = 1; top < end; top += STRIP_ROWS, side ^= 1) {
    unsigned rows = strip_rows(top, end), next = top + rows;
    if (next < end) start_copy(strip_in[side ^ 1], &frame[next - 1], strip_rows(next, end) + 2);
    for (unsigned y = 0; y < rows; y++) filter_row(strip_out[side][y], &strip_in[side][y]);
    intact &= trefoil_dma_wait();
    start_copy(&edges[top], strip_out[side], rows);
  }
  return trefoil_dma_wait() && intact;
}

// A stand-in for a camera: rings round the frame's corner.
static void draw_frame(unsigned height) {
  for (unsigned top = 0; top < height; top += STRIP_ROWS) {
    unsigned rows = strip_rows(top, height);
    for (unsigned y = 0; y < rows; y++) {
      unsigned squared = (top + y) * (top + y);
      for (unsigned x = 0; x < WIDTH; x++) strip_out[0][y][x] = (uint8_t)((x * x + squared) >> 9);
    }
    start_copy(&frame[top], strip_out[0], rows);
    trefoil_dma_wait();
  }
}

static uint32_t checksum_edges(unsigned height) {
  uint32_t sum = 0, sum_of_sums = 0;
  for (unsigned top = 0; top < height; top += STRIP_ROWS) {
    unsigned rows = strip_rows(top, height);
    start_copy(strip_in[0], &edges[top], rows);
    trefoil_dma_wait();
    const uint8_t *pixels = (const uint8_t *)strip_in;
    for (unsigned n = 0; n < rows * WIDTH; n++) {
      sum += pixels[n];
      sum_of_sums += sum;
    }
  }
  return sum ^ sum_of_sums;
}

int main(int argc, char **argv) {
  char *rest = "";
  unsigned long height = argc > 1 ? strtoul(argv[1], &rest, 10) : MAX_HEIGHT;
  if (height < 3 || height > MAX_HEIGHT || *rest) {
    fprintf(stderr, "the height must be a number from 3 to %d\n", MAX_HEIGHT);
    return EXIT_FAILURE;
  }

  draw_frame(height);
  uint64_t began = trefoil_cycles();
  bool intact = filter_frame(height);
  unsigned long cycles = (unsigned long)(trefoil_cycles() - began);
  if (!intact) {
    fputs("a DMA transfer failed\n", stderr);
    return EXIT_FAILURE;
  }
  printf("%dx%lu edges, checksum %08lx\n", WIDTH, height, (unsigned long)checksum_edges(height));
  fprintf(stderr, "%lu cycles from the first fetch to the last store\n", cycles);
  return EXIT_SUCCESS;
}
