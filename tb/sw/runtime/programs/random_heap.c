// Allocates, resizes and frees at seeded random, enough to spill out of the SRAM. Each block holds
// a pattern at both ends that no other call may disturb.
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { BLOCKS = 64, STEPS = 1500, EDGE = 24, OUTSIDE = 0x50000000 };

static struct {
  unsigned char *data;
  size_t bytes;
} blocks[BLOCKS];
static uint32_t state;

static uint32_t below(uint32_t limit) {
  state = state * 1664525 + 1013904223;
  return (state >> 8) % limit;
}

static size_t after(size_t i, size_t bytes) {
  return i + 1 == EDGE && bytes > 2 * EDGE ? bytes - EDGE : i + 1;
}

static void check(unsigned slot, size_t kept) {
  for (size_t i = 0; i < kept && i < blocks[slot].bytes; i = after(i, blocks[slot].bytes))
    assert(blocks[slot].data[i] == (unsigned char)(slot + i));
}

static void renew(unsigned slot) {
  size_t bytes = 1 + below(below(4) ? 300 : 90000), alignment = (size_t)16 << below(5);
  check(slot, SIZE_MAX);
  if (bytes < 5000 && below(2)) {
    blocks[slot].data = realloc(blocks[slot].data, bytes);
    check(slot, bytes);
    alignment = 16;
  } else {
    free(blocks[slot].data);
    blocks[slot].data = alignment == 16 ? malloc(bytes) : aligned_alloc(alignment, bytes);
  }
  assert(blocks[slot].data && (uintptr_t)blocks[slot].data % alignment == 0);
  blocks[slot].bytes = bytes;
  for (size_t i = 0; i < bytes; i = after(i, bytes))
    blocks[slot].data[i] = (unsigned char)(slot + i);
}

int main(int argc, char **argv) {
  state = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : 1;
  void *volatile lowest = malloc(1);
  uintptr_t start = (uintptr_t)lowest;
  free(lowest);
  int spilled = 0;
  for (int step = 0; step < STEPS; step++) {
    unsigned slot = below(BLOCKS);
    renew(slot);
    spilled |= (uintptr_t)blocks[slot].data >= OUTSIDE;
  }
  for (unsigned slot = 0; slot < BLOCKS; slot++) free(blocks[slot].data);
  // The pieces must have merged into one again.
  lowest = malloc(100000);
  printf("spilled %d, merged %d\n", spilled, (uintptr_t)lowest == start);
  free(lowest);
}
