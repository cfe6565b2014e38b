// dma.h: the DMA engine. A transfer is over as soon as it starts, so it is never seen busy.
#pragma once
#include "sim/model/memory.h"

typedef struct {
  uint32_t outside, outside_stride, sram, sram_stride, row_bytes;
  bool failed;
  uint32_t written_first, written_end; // the addresses that the last transfer spanned
} DmaChannel;

typedef struct {
  DmaChannel inward, outward;
  bool is_busy; // only the checker can tell; stores are then refused
} Dma;

// Word accesses to the engine's registers. False if there is no such register to read or write.
bool dma_load(const Dma *dma, uint32_t address, uint32_t *value);
bool dma_store(Dma *dma, Memory *memory, uint32_t address, uint32_t value);

bool dma_has_written(const Dma *dma, uint32_t address);
