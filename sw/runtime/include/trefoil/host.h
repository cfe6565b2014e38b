// host.h: <trefoil.h> on any other machine, for debugging. It gives the hardware's results, and
// stops the program at a use that the hardware would let pass, such as an index past a table's end.
#ifndef TREFOIL_HOST_H
#define TREFOIL_HOST_H

#include "vectors.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define TREFOIL_OFFLOAD
#define TREFOIL_NO_OFFLOAD

// No table is larger than the largest SRAM.
#define TREFOIL_IMPL_SRAM_BYTES ((size_t)512 * 1024)

struct trefoil_table {
  size_t count;
  unsigned copies;
  uint32_t mask;       // an element's bits
  uint32_t elements[]; // copy after copy
};

// Weak, so that all of a program's files share one.
extern uint8_t trefoil_impl_banks_off[8];
__attribute__((weak)) uint8_t trefoil_impl_banks_off[8];

TREFOIL_IMPL_INLINE uint64_t trefoil_cycles(void) { return (uint64_t)clock(); }

TREFOIL_IMPL_INLINE void trefoil_impl_check(const char *what, size_t value, size_t limit,
                                            const char *file, int line) {
  if (value < limit) return;
  (void)fflush(stdout);
  (void)fprintf(stderr, "%s:%d: trefoil: %s %zu is past the end (the last is %zu)\n", file, line,
                what, value, limit - 1);
  abort();
}

TREFOIL_IMPL_INLINE void trefoil_impl_check_index(const struct trefoil_table *table, size_t index,
                                                  const char *file, int line) {
  if (!table) {
    (void)fflush(stdout);
    (void)fprintf(stderr, "%s:%d: trefoil: the table is NULL\n", file, line);
    abort();
  }
  trefoil_impl_check("table index", index, table->count, file, line);
}

static __inline__ uint32_t trefoil_impl_element(const void *base, size_t index, size_t size) {
  const uint8_t *from = (const uint8_t *)base + index * size;
  uint32_t word = 0;
  uint16_t half = 0;
  if (size == 1) return *from;
  memcpy(size == 2 ? (void *)&half : (void *)&word, from, size);
  return word | half;
}

static __inline__ struct trefoil_table *trefoil_impl_make(const void *base, const uint32_t *index,
                                                          size_t count, size_t size,
                                                          unsigned copies) {
  struct trefoil_table *table = NULL;
  if (!base || !count || count > TREFOIL_IMPL_SRAM_BYTES) return NULL;
  if ((size != 1 && size != 2 && size != 4) || copies > 8 || (copies & (copies - 1))) return NULL;
  if (copies == 0) {
    copies = 8;
    while (copies > 1 && count * size * copies >= TREFOIL_IMPL_SRAM_BYTES) copies /= 2;
  }
  if (count * size * copies >= TREFOIL_IMPL_SRAM_BYTES) return NULL;

  table = (struct trefoil_table *)malloc(sizeof *table + copies * count * sizeof(uint32_t));
  if (!table) return NULL;
  table->count = count;
  table->copies = copies;
  table->mask = UINT32_MAX >> (32 - 8 * size);
  for (size_t i = 0; i < copies * count; i++) {
    table->elements[i] = trefoil_impl_element(base, index ? index[i % count] : i % count, size);
  }
  return table;
}

TREFOIL_IMPL_INLINE struct trefoil_table *trefoil_table_create(const void *source, size_t count,
                                                               size_t size, unsigned copies) {
  return trefoil_impl_make(source, NULL, count, size, copies);
}

TREFOIL_IMPL_INLINE struct trefoil_table *trefoil_table_collect(const void *base,
                                                                const uint32_t *index, size_t count,
                                                                size_t size, unsigned copies) {
  return index ? trefoil_impl_make(base, index, count, size, copies) : NULL;
}

TREFOIL_IMPL_INLINE void trefoil_table_destroy(struct trefoil_table *table) { free(table); }

TREFOIL_IMPL_INLINE unsigned trefoil_table_copies(const struct trefoil_table *table) {
  return table->copies;
}

#define trefoil_table_get(...) trefoil_impl_get(__VA_ARGS__, __FILE__, __LINE__)
TREFOIL_IMPL_INLINE uint32_t trefoil_impl_get(const struct trefoil_table *table, unsigned copy,
                                              size_t index, const char *file, int line) {
  trefoil_impl_check_index(table, index, file, line);
  trefoil_impl_check("copy", copy, table->copies, file, line);
  return table->elements[copy * table->count + index];
}

#define trefoil_table_set(...) trefoil_impl_set(__VA_ARGS__, __FILE__, __LINE__)
TREFOIL_IMPL_INLINE void trefoil_impl_set(struct trefoil_table *table, size_t index, uint32_t value,
                                          const char *file, int line) {
  trefoil_impl_check_index(table, index, file, line);
  for (unsigned copy = 0; copy < table->copies; copy++) {
    table->elements[copy * table->count + index] = value & table->mask;
  }
}

#define trefoil_switches_set(...) trefoil_impl_switches_set(__VA_ARGS__, __FILE__, __LINE__)
TREFOIL_IMPL_INLINE void trefoil_impl_switches_set(unsigned sub_switch, uint8_t banks,
                                                   const char *file, int line) {
  trefoil_impl_check("sub-switch", sub_switch, 8, file, line);
  trefoil_impl_banks_off[sub_switch] = (uint8_t)~banks;
}

TREFOIL_IMPL_INLINE int trefoil_impl_reaches(const struct trefoil_table *table, unsigned sub_switch,
                                             unsigned copy, uint32_t index) {
  const unsigned span = 8 / table->copies;
  return !(trefoil_impl_banks_off[sub_switch] >> (copy * span + index % span) & 1);
}

static __inline__ trefoil_u32x8 *trefoil_impl_gather(const struct trefoil_table *table,
                                                     trefoil_u32x8 *vector, const char *file,
                                                     int line) {
  for (unsigned lane = 0; lane < 8; lane++) {
    const uint32_t index = (*vector)[lane];
    unsigned own = 0;
    trefoil_impl_check_index(table, index, file, line);
    own = lane * table->copies / 8;
    (*vector)[lane] = trefoil_impl_reaches(table, own, own, index)
                          ? table->elements[own * table->count + index]
                          : 0;
  }
  return vector;
}

static __inline__ void trefoil_impl_scatter(struct trefoil_table *table, int is_private,
                                            const trefoil_u32x8 *index, const trefoil_u32x8 *value,
                                            const char *file, int line) {
  for (unsigned lane = 0; lane < 8; lane++) {
    trefoil_impl_check_index(table, (*index)[lane], file, line);
    for (unsigned copy = 0, own = lane * table->copies / 8; copy < table->copies; copy++) {
      if ((!is_private || copy == own) && trefoil_impl_reaches(table, own, copy, (*index)[lane])) {
        table->elements[copy * table->count + (*index)[lane]] = (*value)[lane] & table->mask;
      }
    }
  }
}

#endif
