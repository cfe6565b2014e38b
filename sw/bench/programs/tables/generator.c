// Makes the copies of 256 words. The time includes finding room for them, unless ALONE is defined:
// then it is that of the generator and the stores to its registers.
#include "../harness.h"
#include <stdlib.h>
#include <trefoil.h>

#ifndef COPIES
#define COPIES 8
#endif

#if defined(ALONE) && defined(__TREFOIL__)
#include <arch/address_map.h>

// NOLINTBEGIN(performance-no-int-to-ptr): device registers
static void generate(trefoil_table *table, const uint32_t *words, uint32_t count) {
  *(volatile uint32_t *)GENERATOR_SOURCE = (uintptr_t)words;
  *(volatile uint32_t *)GENERATOR_INDEX = 0;
  *(volatile uint32_t *)GENERATOR_TARGET = (uintptr_t)table;
  *(volatile uint32_t *)GENERATOR_COUNT = count;
}
// NOLINTEND(performance-no-int-to-ptr)

static trefoil_table *make_table(const uint32_t *words, uint32_t count) {
  trefoil_table *table = trefoil_table_create(ZEROS(uint32_t, count), count, sizeof *words, COPIES);
  if (table) TIMED(generate(table, words, count));
  return table;
}
#else
static trefoil_table *make_table(const uint32_t *words, uint32_t count) {
  trefoil_table *table;
  TIMED(table = trefoil_table_create(words, count, sizeof *words, COPIES));
  return table;
}
#endif

void bench_case(void) {
  enum { ENTRIES = 256 };
  const uint32_t *words = RANDOM(uint32_t, ENTRIES, INT32_MIN, INT32_MAX);
  trefoil_table *table = make_table(words, ENTRIES);
  if (!table) abort();
  PREPARATION
  for (unsigned i = 0; i < ENTRIES * COPIES; i++) {
    const uint32_t word = trefoil_table_get(table, i / ENTRIES, i % ENTRIES);
    if (word != words[i % ENTRIES]) abort();
    bench_check(&word, i < ENTRIES ? sizeof word : 0);
  }
}
