// memory.h: the golden model's data memory: flat SRAM and outside memory, the table windows, the
// switches and the table generator. Other devices and the peripherals are the caller's.
#pragma once
#include "arch/address_map.h"
#include "arch/machine.h"
#include <stddef.h>
#include <string.h>

enum { MEMORY_CORE = MACHINE_LANES, MEMORY_OTHER }; // in place of a lane; DMA or the host

typedef enum { MEMORY_OK, MEMORY_MISALIGNED, MEMORY_BAD_ADDRESS } MemoryStatus;

typedef struct {
  uint32_t source, index, target;
} GeneratorRegisters;

// Is told of each store just before it is made, as plain addresses within one word.
typedef struct {
  void (*note)(void *context, uint32_t address, unsigned bytes, unsigned lane);
  void *context;
} MemoryWatch;

typedef struct {
  uint8_t *sram; // in address order: word w lies in bank w % 8
  uint8_t *outside;
  uint32_t sram_bytes, outside_bytes;
  uint8_t switches[MAP_BANKS];
  GeneratorRegisters generator;
  MemoryWatch watch; // optional
} Memory;

typedef struct {
  uint32_t address;
  unsigned bytes; // 1, 2 or 4
  unsigned lane;  // 0 to 7, or MEMORY_CORE
  bool is_signed; // of a load
  uint8_t packed; // if not 0, the access takes these of four bytes, at any alignment
} MemoryAccess;

// The plain addresses behind an access: several for a synchronised store, none if switched off,
// and one for each byte of a packed access.
typedef struct {
  unsigned count, bytes;
  uint32_t addresses[MAP_BANKS];
} MemoryPlaces;

// Zeroed, with all switches on; untouched pages cost nothing. False if the host has no room.
bool memory_open(Memory *memory, const Machine *machine);
void memory_close(Memory *memory);

// Where a load or store would go, without making it. Registers count as bad addresses.
MemoryStatus memory_locate(const Memory *memory, MemoryAccess access, bool is_store,
                           MemoryPlaces *places);

// The host's view of a range that lies wholly in the SRAM or in outside memory; otherwise NULL.
static inline uint8_t *memory_span(const Memory *memory, uint32_t address, uint32_t bytes) {
  if ((uint64_t)(address - MAP_SRAM_BASE) + bytes <= memory->sram_bytes) {
    return memory->sram + (address - MAP_SRAM_BASE);
  }
  if (memory->outside && (uint64_t)(address - MAP_OUTSIDE_BASE) + bytes <= memory->outside_bytes) {
    return memory->outside + (address - MAP_OUTSIDE_BASE);
  }
  return NULL;
}

// Numbers the words of the SRAM, then those of outside memory.
static inline size_t memory_word(const Memory *memory, uint32_t address) {
  return (address < MAP_OUTSIDE_BASE ? address - MAP_SRAM_BASE
                                     : address - MAP_OUTSIDE_BASE + memory->sram_bytes) /
         4;
}

static inline size_t memory_words(const Memory *memory) {
  return ((size_t)memory->sram_bytes + memory->outside_bytes) / 4;
}

// Bit n says that an aligned access covers byte n of its word.
static inline uint8_t memory_byte_mask(uint32_t address, unsigned bytes) {
  return (uint8_t)(((1U << bytes) - 1) << address % 4);
}

// Before DMA or the host writes to a range from memory_span().
void memory_note_write(const Memory *memory, uint32_t address, uint32_t bytes);

// The host, like the core, is little-endian.
static inline uint32_t memory_get(const uint8_t *from, unsigned bytes) {
  if (bytes == 1) return *from;
  uint16_t half;
  uint32_t word;
  if (bytes == 2) return *(uint16_t *)memcpy(&half, from, sizeof half);
  return *(uint32_t *)memcpy(&word, from, sizeof word);
}

static inline void memory_put(uint8_t *to, unsigned bytes, uint32_t value) {
  if (bytes == 1) *to = (uint8_t)value;
  if (bytes == 2) memcpy(to, &value, 2);
  if (bytes == 4) memcpy(to, &value, 4);
}

static inline uint32_t memory_extend(MemoryAccess access, uint32_t value) {
  const uint32_t sign = (uint32_t)access.is_signed << (8 * access.bytes - 1);
  return (value ^ sign) - sign;
}

// Windows, registers, packed accesses and faults: what the two functions below leave to memory.c.
MemoryStatus memory_load_special(const Memory *memory, MemoryAccess access, uint32_t *value);
MemoryStatus memory_store_special(Memory *memory, MemoryAccess access, uint32_t value);

// An access that fails changes nothing and loads 0. The core also reaches the registers of the
// switches and the generator here; the store that starts the generator returns with its work done.
static inline MemoryStatus memory_load(const Memory *memory, MemoryAccess access, uint32_t *value) {
  const uint8_t *from = memory_span(memory, access.address, access.bytes);
  if (!from || access.packed || access.address & (access.bytes - 1))
    return memory_load_special(memory, access, value);
  *value = memory_extend(access, memory_get(from, access.bytes));
  return MEMORY_OK;
}

static inline MemoryStatus memory_store(Memory *memory, MemoryAccess access, uint32_t value) {
  uint8_t *to = memory_span(memory, access.address, access.bytes);
  if (!to || access.packed || access.address & (access.bytes - 1))
    return memory_store_special(memory, access, value);
  if (memory->watch.note)
    memory->watch.note(memory->watch.context, access.address, access.bytes, access.lane);
  memory_put(to, access.bytes, value);
  return MEMORY_OK;
}
