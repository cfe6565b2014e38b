#include "arch/address_map.h"
#include <stdint.h>
#include <trefoil/dma.h>

// Starting a transfer clears its channel's error bit, so the last one's is kept here.
static bool failed;
// A machine without outside memory has no engine to ask, and never starts a transfer.
static bool started;

static volatile uint32_t *register_of(uint32_t channel, uint32_t offset) {
  return (volatile uint32_t *)(channel + offset);
}

static void finish(uint32_t channel) {
  uint32_t status;
  do {
    status = *register_of(channel, DMA_STATUS);
  } while (status & DMA_STATUS_BUSY);
  if (status & DMA_STATUS_ERROR) {
    failed = true;
    *register_of(channel, DMA_ROWS) = 0;
  }
}

// The engine's accesses are hidden from the compiler, which must move none of its own across them.
static void order_memory(void) { __asm__ volatile("" ::: "memory"); }

static bool lies_in(uint32_t region, uintptr_t address) {
  return address - region < MAP_REGION_BYTES;
}

void trefoil_dma_start(trefoil_dma_transfer transfer) {
  uintptr_t source = (uintptr_t)transfer.source, target = (uintptr_t)transfer.target;
  uint32_t source_stride = (uint32_t)transfer.source_stride;
  uint32_t target_stride = (uint32_t)transfer.target_stride;
  bool inward = lies_in(MAP_OUTSIDE_BASE, source) && lies_in(MAP_SRAM_BASE, target);
  bool outward = lies_in(MAP_SRAM_BASE, source) && lies_in(MAP_OUTSIDE_BASE, target);
  bool aligned = (source | target | source_stride | target_stride | transfer.row_bytes) % 4 == 0;
  if (!aligned || !(inward || outward)) {
    trefoil_impl_copy_rows(transfer);
    return;
  }

  uint32_t channel = inward ? DMA_INWARD : DMA_OUTWARD;
  order_memory();
  finish(channel);
  *register_of(channel, DMA_OUTSIDE) = inward ? source : target;
  *register_of(channel, DMA_OUTSIDE_STRIDE) = inward ? source_stride : target_stride;
  *register_of(channel, DMA_SRAM) = inward ? target : source;
  *register_of(channel, DMA_SRAM_STRIDE) = inward ? target_stride : source_stride;
  *register_of(channel, DMA_ROW_BYTES) = transfer.row_bytes;
  *register_of(channel, DMA_ROWS) = transfer.rows;
  started = true;
}

bool trefoil_dma_wait(void) {
  if (started) {
    finish(DMA_INWARD);
    finish(DMA_OUTWARD);
  }
  order_memory();
  bool succeeded = !failed;
  started = failed = false;
  return succeeded;
}
