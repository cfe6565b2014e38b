// Copies rectangles each way, aligned or not, and prints a checksum after each. With an argument it
// makes a copy fail, then a good one, and prints what two waits say.
#include <stdint.h>
#include <stdio.h>
#include <trefoil/dma.h>

enum { BYTES = 1024 };

static TREFOIL_OUTSIDE _Alignas(4) uint8_t far[BYTES];
static _Alignas(4) uint8_t near[BYTES];

static uint32_t checksum(void) {
  uint32_t sum = 0;
  for (unsigned n = 0; n < BYTES; n++) sum = (sum * 31 + near[n]) * 31 + far[n];
  return sum;
}

static void fail_once(void) {
  trefoil_dma_start((trefoil_dma_transfer){near, 0, far, 1 << 28, 8, 2});
  trefoil_dma_start((trefoil_dma_transfer){near, 0, far, 0, 8, 1});
  bool first = trefoil_dma_wait(), second = trefoil_dma_wait();
  printf("%d %d\n", first, second);
}

int main(int argc, char **argv) {
  (void)argv;
  if (argc > 1) {
    fail_once();
    return 0;
  }
  for (unsigned n = 0; n < BYTES; n++) near[n] = (uint8_t)(n * n >> 3);
  const trefoil_dma_transfer copies[] = {
      {far, 300, near, 280, 280, 3},      {near + 900, -100, far + 4, 64, 60, 9},
      {far + 1, 40, near, 40, 36, 5},     {near, 16, far + 8, 17, 8, 6},
      {near + 512, 8, near, 8, 8, 4},     {far + 512, 0, near + 64, 4, 4, 7},
      {near + 4, 12, far + 24, 12, 7, 3}, {near, 4, far, 4, 4, 0},
  };
  for (unsigned n = 0; n < sizeof copies / sizeof *copies; n++) {
    trefoil_dma_start(copies[n]);
    bool intact = trefoil_dma_wait();
    printf("%d %08lx\n", intact, (unsigned long)checksum());
  }
  return 0;
}
