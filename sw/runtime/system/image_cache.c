// Copies images from outside memory to the SRAM on demand; see arch/image_cache.h. The cache fills
// in order and is emptied whole. The caller's claim protects it from handlers and other tasks.
#include "arch/image_cache.h"
#include "arch/address_map.h"
#include "arch/isa.h"
#include "interrupts.h"
#include "kept_registers.h"
#include <stdbool.h>

// About what a row takes to copy and check, and what a call of this file takes besides.
enum { ROW_CYCLES = 30, CALL_CYCLES = 70 };
enum { BYTES_WITHOUT_INTERRUPTS = 1024 };

extern const ImageCacheLayout layout __asm__(IMAGE_CACHE_LAYOUT_NAME);
static uint32_t used_bytes;

static volatile uint32_t *dma_register(uint32_t offset) {
  return (volatile uint32_t *)(DMA_INWARD + offset);
}

// Borrows the channel if it is idle, and leaves its settings and status as they were. Returns false
// if it could not.
static bool copy_by_dma(uint32_t target, uint32_t source, uint32_t bytes) {
  uint32_t interrupts = mask_interrupts(), status = *dma_register(DMA_STATUS);
  if (status == 0) {
    uint32_t outside = *dma_register(DMA_OUTSIDE), sram = *dma_register(DMA_SRAM),
             row_bytes = *dma_register(DMA_ROW_BYTES);
    *dma_register(DMA_OUTSIDE) = source;
    *dma_register(DMA_SRAM) = target;
    *dma_register(DMA_ROW_BYTES) = bytes;
    *dma_register(DMA_ROWS) = 1;
    while ((status = *dma_register(DMA_STATUS)) & DMA_STATUS_BUSY) continue;
    *dma_register(DMA_OUTSIDE) = outside;
    *dma_register(DMA_SRAM) = sram;
    *dma_register(DMA_ROW_BYTES) = row_bytes;
    if (status) *dma_register(DMA_ROWS) = 0; // which succeeds
  }
  unmask_interrupts(interrupts);
  return status == 0;
}

static void copy(uint32_t target, uint32_t source, uint32_t bytes) {
  for (uint32_t done = 0, part; done < bytes; done += part) {
    part = bytes - done < BYTES_WITHOUT_INTERRUPTS ? bytes - done : BYTES_WITHOUT_INTERRUPTS;
    if (copy_by_dma(target + done, source + done, part)) continue;
    for (uint32_t at = done; at < done + part; at += 4)
      *(volatile uint32_t *)(target + at) = *(const uint32_t *)(source + at);
  }
  __asm__ volatile("" ::: "memory");
}

// The loader knows its resident images by their addresses, which others are about to take.
static void empty_cache(void) {
  for (uint32_t at = 0; at < used_bytes;) {
    FarImage *owner = (FarImage *)((const CopyHeader *)(layout.start + at))->owner;
    owner->copy = 0;
    at += (1 + owner->rows) * MAP_ROW_BYTES;
  }
  used_bytes = 0;
  __asm__ volatile("csrwi %0, %1" : : "i"(CSR_LOOP_ABORT), "i"(LOOP_FLUSH) : "memory");
}

// As in the ski rental problem, a loop stays on the core until that has cost as much as the copy.
static bool pays(FarImage *far, uint32_t trips) {
  uint32_t price = far->rows * ROW_CYCLES;
  far->forgone_cycles +=
      CALL_CYCLES + (trips > UINT16_MAX ? price : trips * far->cycles_saved_per_trip);
  return far->forgone_cycles >= price;
}

static uint32_t give_way(void) {
  __asm__ volatile(".insn s %0, %1, x0, 0(x0)"
                   :
                   : "i"(ISA_OPCODE_LOOP), "i"(ISA_FUNCT3_RELEASE)
                   : "memory");
  return 0;
}

__attribute__((used)) static uint32_t fetch(FarImage *far, uint32_t trips) {
  if (!far->image || !pays(far, trips)) return give_way();
  uint32_t bytes = far->rows * MAP_ROW_BYTES;
  if (used_bytes + MAP_ROW_BYTES + bytes > layout.bytes) empty_cache();
  uint32_t header = layout.start + used_bytes;
  copy(header + MAP_ROW_BYTES, far->image, bytes);
  // A host may not have loaded outside memory, or may use it for data of its own.
  if (image_cache_checksum((const uint32_t *)(header + MAP_ROW_BYTES), far->rows) !=
      far->checksum) {
    far->image = 0;
    return give_way();
  }
  *(CopyHeader *)header = (CopyHeader){far->image, (uint32_t)far};
  // A task that is killed here leaves no copy that empty_cache() would miss.
  used_bytes += MAP_ROW_BYTES + bytes;
  __asm__ volatile("" ::: "memory");
  far->forgone_cycles = 0;
  return far->copy = header + MAP_ROW_BYTES;
}

void keep_registers_and_fetch(void) __asm__(IMAGE_CACHE_FETCH_NAME);
__attribute__((naked)) void keep_registers_and_fetch(void) {
  KEEPING_REGISTERS("mv a0, t1\nmv a1, t2\ncall fetch");
}
