// borrowed_dma.h: moves rows of bytes between outside memory and the SRAM, on channels that the
// program may be using too. A channel is borrowed only while it is idle and interrupts are masked,
// and gets its settings and its error bit back before anything else can run.
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint32_t address, bytes; // of the first row, in outside memory
  uint32_t count, stride;
  uint32_t shift; // from there to the SRAM; a multiple of 4
} Rows;

typedef struct {
  const Rows *first, *end;
} RowList;

// Works on both lists at once. Fetches every word that an inward row touches, and stores exactly
// the bytes of the outward rows. Returns false if the bus refused anything, or if the program kept
// a channel too long; any part of either list may then be missing.
bool __rt_dma_move(RowList inward, RowList outward);

// After such a failure: stores all that the bus will take, and only then lets a store that it
// refuses trap.
void __rt_dma_store_by_core(RowList outward);
