#include "sim/model/dma.h"
#include <string.h>

static uint8_t *row_in(const Memory *memory, uint32_t region, uint32_t address, uint32_t bytes) {
  bool placed = address - region < MAP_REGION_BYTES && (address | bytes) % 4 == 0;
  return placed ? memory_span(memory, address, bytes) : NULL;
}

static bool transfer(DmaChannel *channel, Memory *memory, bool inward, uint32_t rows) {
  channel->written_first = UINT32_MAX;
  channel->written_end = 0;
  for (; rows > 0 && channel->row_bytes > 0; rows--) {
    uint8_t *outside = row_in(memory, MAP_OUTSIDE_BASE, channel->outside, channel->row_bytes);
    uint8_t *sram = row_in(memory, MAP_SRAM_BASE, channel->sram, channel->row_bytes);
    if (!outside || !sram) return false;
    memcpy(inward ? sram : outside, inward ? outside : sram, channel->row_bytes);
    uint32_t target = inward ? channel->sram : channel->outside;
    if (target < channel->written_first) channel->written_first = target;
    if (target + channel->row_bytes > channel->written_end)
      channel->written_end = target + channel->row_bytes;
    channel->outside += channel->outside_stride;
    channel->sram += channel->sram_stride;
  }
  return true;
}

bool dma_load(const Dma *dma, uint32_t address, uint32_t *value) {
  bool inward = address == DMA_INWARD + DMA_STATUS;
  if (!inward && address != DMA_OUTWARD + DMA_STATUS) return false;
  *value = (inward ? dma->inward : dma->outward).failed ? DMA_STATUS_ERROR : 0;
  return true;
}

bool dma_store(Dma *dma, Memory *memory, uint32_t address, uint32_t value) {
  if (dma->is_busy) return false;
  bool inward = address < DMA_OUTWARD;
  DmaChannel *channel = inward ? &dma->inward : &dma->outward;
  switch (address - (inward ? DMA_INWARD : DMA_OUTWARD)) {
  case DMA_OUTSIDE: channel->outside = value; break;
  case DMA_OUTSIDE_STRIDE: channel->outside_stride = value; break;
  case DMA_SRAM: channel->sram = value; break;
  case DMA_SRAM_STRIDE: channel->sram_stride = value; break;
  case DMA_ROW_BYTES: channel->row_bytes = value; break;
  case DMA_ROWS: channel->failed = !transfer(channel, memory, inward, value); break;
  default: return false;
  }
  return true;
}

bool dma_has_written(const Dma *dma, uint32_t address) {
  const DmaChannel *channel = address < MAP_OUTSIDE_BASE ? &dma->inward : &dma->outward;
  return address >= channel->written_first && address < channel->written_end;
}
