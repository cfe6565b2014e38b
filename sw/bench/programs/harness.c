#include "harness.h"
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <trefoil.h>

enum { MAP_OUTSIDE_BASE = 0x50000000 };

static uint32_t data_state = 1, shift_state, checksum = 2166136261U;
static uint64_t cycles;
static uint32_t instructions;
static bool odd_case, has_data_outside;
static size_t moved_bytes; // random inputs and checked results, which must cross the bus once

static uint32_t next(uint32_t *state) {
  *state ^= *state << 13;
  *state ^= *state >> 17;
  return *state ^= *state << 5;
}

static char *take(size_t bytes) {
#ifdef BENCH_OUTSIDE
  enum { GRAIN = 16 };
  __attribute__((section(".bss.outside"), aligned(GRAIN))) static char room[4 << 20];
  static size_t used;
  char *block = room + used;
  used += (bytes + (size_t)2 * GRAIN - 1) / GRAIN * GRAIN; // as malloc() would space them
  return used <= sizeof room ? block : NULL;
#else
  return malloc(bytes);
#endif
}

static void *allocate(size_t count, size_t size) {
  size_t shift = next(&shift_state) % 32 / size | odd_case;
  char *block = take((shift + count) * size);
  if (!block) abort();
  has_data_outside |= SCALED(false, (uintptr_t)block >= MAP_OUTSIDE_BASE);
  return block + shift * size;
}

void *bench_random(size_t count, size_t size, int32_t low, int32_t high) {
  void *data = allocate(count, size);
  if (SCALED(false, low != high)) moved_bytes += count * size;
  uint64_t span = (uint64_t)((int64_t)high - low + 1);
  PREPARATION
  for (size_t i = 0; i < count; i++) {
    uint32_t value = (uint32_t)low + (uint32_t)(next(&data_state) * span >> 32);
    if (size == 1)
      ((uint8_t *)data)[i] = (uint8_t)value;
    else if (size == 2)
      ((uint16_t *)data)[i] = (uint16_t)value;
    else
      ((uint32_t *)data)[i] = value;
  }
  return data;
}

void *bench_zeros(size_t count, size_t size) { return bench_random(count, size, 0, 0); }

int bench_size(int usual, int odd) { return odd_case ? odd : usual; }

uint8_t *bench_picture(int width, int height) {
  uint8_t *pixels = RANDOM(uint8_t, (size_t)(width * height), 0, 31);
  PREPARATION
  for (int y = 0; y < height; y++) {
    PREPARATION
    for (int x = 0; x < width; x++)
      pixels[y * width + x] += (uint8_t)(abs(((x * x + 3 * y * y) >> 4 & 0x1ff) - 256) * 7 / 8);
  }
  return pixels;
}

void bench_check(const void *data, size_t bytes) {
  uint32_t hash = checksum;
  PREPARATION
  for (size_t i = 0; i < bytes; i++) hash = (hash ^ ((const uint8_t *)data)[i]) * 16777619U;
  checksum = hash;
  moved_bytes += SCALED(0, bytes);
}

void bench_multiply_adds(int count) { printf("multiply-adds %d\n", count); }

static uint32_t retired(void) {
  uint32_t count = 0;
#ifdef __TREFOIL__
  __asm__ volatile("rdinstret %0" : "=r"(count));
#endif
  return count;
}

void bench_start(void) {
  instructions = retired();
  cycles = trefoil_cycles();
}

void bench_stop(void) {
  cycles = trefoil_cycles() - cycles;
  instructions = retired() - instructions;
}

int main(int argc, char **argv) {
  odd_case = argc > 1 && argv[1][0] == 'o';
  if (argc > 1) shift_state = ((uint32_t)strtoul(argv[1], NULL, 10) + odd_case) * 2654435761U;
  bench_case();
  printf("checksum %08lx\ncycles %lu, instructions %lu\n", (unsigned long)checksum,
         (unsigned long)cycles, (unsigned long)instructions);
  if (SCALED(false, true))
    printf("bus words %zu%s\n", moved_bytes / 4, has_data_outside ? ", outside" : "");
}
