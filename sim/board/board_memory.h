// board_memory.h: a board's SRAM and outside memory, at the core's addresses.
#pragma once
#include "arch/machine.h"
#include "sim/board/boot_link.h"

typedef struct {
  BootLink *link;
  uint32_t sram_bytes, outside_bytes;
  uint32_t window_offset; // in outside memory, as last set
} BoardMemory;

BoardMemory board_memory_of(BootLink *link, const Machine *machine);

// False if the range is not wholly in one memory, or the link has failed. `memory` is a
// BoardMemory.
bool board_memory_read(void *memory, uint32_t address, void *bytes, uint32_t count);
bool board_memory_write(void *memory, uint32_t address, const void *bytes, uint32_t count);
bool board_memory_zero_outside(BoardMemory *memory, uint32_t address, uint32_t count);
