// target.h: <trefoil.h> on Trefoil. A table's handle is its window address, so a loop needs no load
// to find the table. It is never dereferenced: the compiler turns the two window calls into loads
// and stores once LLVM can no longer merge, narrow or reorder them.
#ifndef TREFOIL_TARGET_H
#define TREFOIL_TARGET_H

#include "vectors.h"

#define TREFOIL_OFFLOAD _Pragma("clang loop pipeline_initiation_interval(1)")
#define TREFOIL_NO_OFFLOAD _Pragma("clang loop pipeline(disable)")

// The runtime checks these against the address map.
#define TREFOIL_IMPL_COPIES_SHIFT 29
#define TREFOIL_IMPL_PRIVATE 0x04000000U
#define TREFOIL_IMPL_SWITCHED 0x02000000U

#ifdef __cplusplus
extern "C" {
#endif

uint32_t __trefoil_window_load(uint32_t window, uint32_t index, uint32_t lane)
    __attribute__((pure, nothrow));
void __trefoil_window_store(uint32_t window, uint32_t index, uint32_t value, uint32_t lane)
    __attribute__((nothrow));

trefoil_table *trefoil_table_create(const void *source, size_t count, size_t size, unsigned copies);
trefoil_table *trefoil_table_collect(const void *base, const uint32_t *index, size_t count,
                                     size_t size, unsigned copies);
void trefoil_table_destroy(trefoil_table *table);
void trefoil_switches_set(unsigned sub_switch, uint8_t banks);

#ifdef __cplusplus
}
#endif

TREFOIL_IMPL_INLINE uint64_t trefoil_cycles(void) {
  uint32_t high, low, again; // NOLINT(readability-isolate-declaration)
  __asm__ volatile("1: rdcycleh %0\n rdcycle %1\n rdcycleh %2\n bne %0, %2, 1b"
                   : "=r"(high), "=r"(low), "=r"(again)
                   :
                   : "memory");
  return (uint64_t)high << 32 | low;
}

TREFOIL_IMPL_INLINE unsigned trefoil_table_copies(const trefoil_table *table) {
  return 1U << ((uintptr_t)table >> TREFOIL_IMPL_COPIES_SHIFT & 3);
}

TREFOIL_IMPL_INLINE uint32_t trefoil_table_get(const trefoil_table *table, unsigned copy,
                                               size_t index) {
  const uint32_t first_lane = copy << 3 >> ((uintptr_t)table >> TREFOIL_IMPL_COPIES_SHIFT & 3);
  return __trefoil_window_load((uintptr_t)table, index, first_lane & 7);
}

TREFOIL_IMPL_INLINE void trefoil_table_set(trefoil_table *table, size_t index, uint32_t value) {
  __trefoil_window_store((uintptr_t)table, index, value, 0);
}

// The host's versions of these two report a bad index with its place.
#define trefoil_impl_gather(table, vector, file, line) trefoil_impl_gather_lanes(table, vector)
#define trefoil_impl_scatter(table, is_private, index, value, file, line)                          \
  trefoil_impl_scatter_lanes(table, is_private, index, value)

#define TREFOIL_IMPL_GATHER_LANE(k) __trefoil_window_load(window, (*vector)[k], k),
#define TREFOIL_IMPL_SCATTER_LANE(k) __trefoil_window_store(window, (*index)[k], (*value)[k], k);

TREFOIL_IMPL_INLINE trefoil_u32x8 *trefoil_impl_gather_lanes(const trefoil_table *table,
                                                             trefoil_u32x8 *vector) {
  const uint32_t window = (uintptr_t)table | TREFOIL_IMPL_SWITCHED;
  *vector = (trefoil_u32x8){TREFOIL_IMPL_EACH_LANE(TREFOIL_IMPL_GATHER_LANE)};
  return vector;
}

TREFOIL_IMPL_INLINE void trefoil_impl_scatter_lanes(trefoil_table *table, int is_private,
                                                    const trefoil_u32x8 *index,
                                                    const trefoil_u32x8 *value) {
  const uint32_t window =
      (uintptr_t)table | TREFOIL_IMPL_SWITCHED | (is_private ? TREFOIL_IMPL_PRIVATE : 0);
  TREFOIL_IMPL_EACH_LANE(TREFOIL_IMPL_SCATTER_LANE)
}

#endif
