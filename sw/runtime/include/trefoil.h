// trefoil.h: loop markers, the cycle counter, 8-element vectors and replicated tables.
//
// No program needs this header. It also compiles on the host, where the markers vanish and copies
// and switches are emulated. Names that begin with trefoil_impl or TREFOIL_IMPL are private.
#ifndef TREFOIL_H
#define TREFOIL_H

#include <stddef.h>
#include <stdint.h>

#include "trefoil/vectors.h"

// An opaque handle on the copies of a table.
typedef struct trefoil_table trefoil_table;

// Both of these define:
//
// TREFOIL_OFFLOAD      before a loop: offload it, or fail to compile and say why
// TREFOIL_NO_OFFLOAD   before a loop: leave it on the core
//
// uint64_t trefoil_cycles(void)
//   The cycle counter, read after every earlier loop has finished. On the host, clock().
//
// trefoil_table *trefoil_table_create(const void *source, size_t count, size_t size,
//                                     unsigned copies)
// trefoil_table *trefoil_table_collect(const void *base, const uint32_t *index, size_t count,
//                                      size_t size, unsigned copies)
//   size is 1, 2 or 4. copies is 1, 2, 4 or 8, or 0 for as many as fit. collect takes element i
//   from base[index[i]]. Both return NULL for a null pointer, no element, a bad size or copy count,
//   or no room.
//
// void trefoil_table_destroy(trefoil_table *table)          NULL is allowed
// unsigned trefoil_table_copies(const trefoil_table *table)
// uint32_t trefoil_table_get(const trefoil_table *table, unsigned copy, size_t index)
// void trefoil_table_set(trefoil_table *table, size_t index, uint32_t value)   every copy
//
// void trefoil_switches_set(unsigned sub_switch, uint8_t banks)
//   Bit b of banks is the switch for bank b; all are on at reset. With its switch off, a gathered
//   element is 0 and a scattered one is dropped. Only the three calls below obey the switches.
#ifdef __TREFOIL__
#include "trefoil/target.h"
#else
#include "trefoil/host.h"
#endif

// Element k goes through lane k. Its own copy, and its sub-switch, is k * copies / 8. Any of the
// vector types may be passed; reads are zero-extended and writes truncated. Of equal indices, the
// highest lane's value stays.

// trefoil_u32x8 trefoil_gather8(const trefoil_table *table, V index)
#define trefoil_gather8(table, ...)                                                                \
  (*trefoil_impl_gather((table), TREFOIL_IMPL_WORDS(__VA_ARGS__), __FILE__, __LINE__))

// void trefoil_scatter8(trefoil_table *table, V index, W value): writes every copy
#define trefoil_scatter8(table, ...) TREFOIL_IMPL_SCATTER((table), 0, __VA_ARGS__)

// void trefoil_scatter8_private(trefoil_table *table, V index, W value): each lane's own copy
#define trefoil_scatter8_private(table, ...) TREFOIL_IMPL_SCATTER((table), 1, __VA_ARGS__)

// The preprocessor cannot tell two compound literals apart, so the compiler picks each argument.
#define TREFOIL_IMPL_SCATTER(table, is_private, ...)                                               \
  trefoil_impl_scatter(                                                                            \
      table, is_private, TREFOIL_IMPL_WORDS(__builtin_choose_expr(1, __VA_ARGS__)),                \
      TREFOIL_IMPL_WORDS(__builtin_choose_expr(0, __VA_ARGS__)), __FILE__, __LINE__)

#endif
