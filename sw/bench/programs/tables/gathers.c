// Synthetic: nothing but gathers. Each look-up gives the next one's index, and three vectors are in
// flight because a load takes three cycles. With ONE_BANK every index is a multiple of eight.
#include "../harness.h"
#include <stdlib.h>
#include <trefoil.h>

#ifndef COPIES
#define COPIES 8
#endif

#ifdef ONE_BANK
enum { SPACING = 8 };
#else
enum { SPACING = 1 };
#endif
enum { ENTRIES = 256, VISITED = ENTRIES / SPACING, VECTORS = 3, ROUNDS = 2048 };

void gathers(trefoil_u32x8 *indices, const trefoil_table *table, int rounds) {
  trefoil_u32x8 a = indices[0], b = indices[1], c = indices[2];
  for (int round = 0; round < rounds; round++) {
    a = trefoil_gather8(table, a);
    b = trefoil_gather8(table, b);
    c = trefoil_gather8(table, c);
  }
  indices[0] = a;
  indices[1] = b;
  indices[2] = c;
}

void bench_case(void) {
  // One cycle through the entries in a random order, so that no two lanes ever read the same word.
  uint32_t *next = ZEROS(uint32_t, ENTRIES), *choices = RANDOM(uint32_t, VISITED, 0, INT32_MAX);
  PREPARATION
  for (uint32_t i = 1; i < VISITED; i++) {
    uint32_t *earlier = &next[choices[i] % i * SPACING];
    next[i * SPACING] = *earlier;
    *earlier = i * SPACING;
  }
  uint32_t *indices = ZEROS(uint32_t, 8 * VECTORS);
  PREPARATION
  for (uint32_t i = 0; i < 8 * VECTORS; i++) indices[i] = i * SPACING;

  trefoil_table *table = trefoil_table_create(next, ENTRIES, sizeof *next, COPIES);
  if (!table) abort();
  TIMED(OPAQUE(gathers)((trefoil_u32x8 *)indices, table, ROUNDS));
  bench_check(indices, VECTORS * sizeof(trefoil_u32x8));
}
