// trefoil/dma.h: copies between outside memory and the SRAM that go on while the program computes.
#ifndef TREFOIL_DMA_H
#define TREFOIL_DMA_H

#include <stdbool.h>
#include <stddef.h>

// Places a static object in outside memory. It starts as zeros, or as its initialiser.
#ifndef TREFOIL_OUTSIDE
#ifdef __TREFOIL__
#define TREFOIL_OUTSIDE __attribute__((section(".outside")))
#else
#define TREFOIL_OUTSIDE
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

// `rows` rows of `row_bytes` each. A stride is the distance in bytes from one row to the next.
typedef struct {
  void *target;
  ptrdiff_t target_stride;
  const void *source;
  ptrdiff_t source_stride;
  size_t row_bytes, rows;
} trefoil_dma_transfer;

// void trefoil_dma_start(trefoil_dma_transfer transfer)
//   Begins a copy. Until the next trefoil_dma_wait(), leave its target alone and do not write to
//   its source. One copy runs in each direction; a second first waits for it. The engine takes
//   copies from one memory to the other whose addresses, strides and row size are multiples of 4.
//   The core makes any other copy itself, before it returns.
//
// bool trefoil_dma_wait(void)
//   Waits for every copy. False if, since the last wait, one met a bus error or a row that is not
//   wholly in its memory; such a copy is left unfinished.

static inline void trefoil_impl_copy_rows(trefoil_dma_transfer transfer) {
  for (size_t row = 0; row < transfer.rows; row++) {
    __builtin_memcpy((char *)transfer.target + (ptrdiff_t)row * transfer.target_stride,
                     (const char *)transfer.source + (ptrdiff_t)row * transfer.source_stride,
                     transfer.row_bytes);
  }
}

#ifdef __TREFOIL__
void trefoil_dma_start(trefoil_dma_transfer transfer);
bool trefoil_dma_wait(void);
#else
static inline void trefoil_dma_start(trefoil_dma_transfer transfer) {
  trefoil_impl_copy_rows(transfer);
}
static inline bool trefoil_dma_wait(void) { return true; }
#endif

#ifdef __cplusplus
}
#endif

#endif
