// Seeded random gathers and scatters at every copy count and size, with repeated indices and random
// switches, while the core works on other data. Prints a checksum of all that it sees.
#include <stdio.h>
#include <stdlib.h>
#include <trefoil.h>

enum { ENTRIES = 45, VECTORS = 12 };

static uint32_t state, checksum;
static uint32_t source[4 * ENTRIES], places[ENTRIES];
static trefoil_u8x8 indices[VECTORS];
static trefoil_i16x8 values[VECTORS];
static trefoil_u32x8 results[VECTORS];
static volatile uint32_t other_data[8];
static volatile int vectors = VECTORS;

static uint32_t draw(uint32_t range) {
  state = state * 1664525 + 1013904223;
  return (uint32_t)((uint64_t)state * range >> 32);
}

static void note(uint32_t value) { checksum = checksum * 16777619 ^ value; }

static void work_on_the_core(void) {
  TREFOIL_NO_OFFLOAD
  for (uint32_t i = 0; i < 12; i++) other_data[i % 8] += i;
}

__attribute__((noinline)) static void exercise(trefoil_table *table, int count) {
  TREFOIL_OFFLOAD
  for (int i = 0; i < count; i++) trefoil_scatter8(table, indices[i], values[i]);
  work_on_the_core();
  TREFOIL_OFFLOAD
  for (int i = 0; i < count; i++) {
    results[i] = trefoil_gather8(table, indices[i]);
    trefoil_scatter8_private(table, indices[i], results[i] + 0x81);
  }
  work_on_the_core();
}

static void try_layout(size_t size, unsigned copies, unsigned round) {
  for (int i = 0; i < ENTRIES; i++) places[i] = draw(4 * ENTRIES);
  // The source is misaligned in some rounds, which the generator cannot read.
  const char *from = (const char *)source + draw(8);
  trefoil_table *table = round % 2 ? trefoil_table_collect(source, places, ENTRIES, size, copies)
                                   : trefoil_table_create(from, ENTRIES, size, copies);
  if (!table || trefoil_table_copies(table) != copies) abort();
  for (unsigned n = 0; n < 8; n++) {
    trefoil_switches_set(n, (uint8_t)(round ? draw(256) | n << draw(6) : 0xff));
  }
  for (int i = 0; i < 8 * VECTORS; i++) {
    indices[i / 8][i % 8] = (uint8_t)draw(i / 8 % 2 ? 4 : ENTRIES);
    values[i / 8][i % 8] = (int16_t)draw(65536);
  }
  trefoil_table_set(table, draw(ENTRIES), 0x89abcdef);

  exercise(table, vectors);
  for (int i = 0; i < 8 * VECTORS; i++) note(results[i / 8][i % 8]);
  for (unsigned i = 0; i < copies * ENTRIES; i++) {
    note(trefoil_table_get(table, i % copies, i / copies));
  }
  trefoil_table_destroy(table);
}

int main(int argc, char **argv) {
  state = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : 1;
  for (int i = 0; i < 4 * ENTRIES; i++) source[i] = draw(UINT32_MAX);
  for (size_t size = 1; size <= 4; size *= 2) {
    for (unsigned copies = 1; copies <= 8; copies *= 2) {
      for (unsigned round = 0; round < 3; round++) try_layout(size, copies, round);
      printf("%u copies of size %u: %08lx\n", copies, (unsigned)size, (unsigned long)checksum);
    }
  }
}
