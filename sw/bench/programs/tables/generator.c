// Makes the copies of 256 words. The time includes finding room for them.
#include "../harness.h"
#include <stdlib.h>
#include <trefoil.h>

#ifndef COPIES
#define COPIES 8
#endif

void bench_case(void) {
  enum { ENTRIES = 256 };
  const uint32_t *words = RANDOM(uint32_t, ENTRIES, INT32_MIN, INT32_MAX);
  trefoil_table *table;
  TIMED(table = trefoil_table_create(words, ENTRIES, sizeof *words, COPIES));
  if (!table) abort();
  PREPARATION
  for (unsigned i = 0; i < ENTRIES * COPIES; i++) {
    const uint32_t word = trefoil_table_get(table, i / ENTRIES, i % ENTRIES);
    if (word != words[i % ENTRIES]) abort();
    bench_check(&word, i < ENTRIES ? sizeof word : 0);
  }
}
