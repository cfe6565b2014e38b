#include "sim/board/board_memory.h"
#include "arch/address_map.h"
#include "host/host_map.h"

enum { UNKNOWN_WINDOW = 1 };

BoardMemory board_memory_of(BootLink *link, const Machine *machine) {
  return (BoardMemory){link, machine_sram_bytes(machine), machine->outside_bytes, UNKNOWN_WINDOW};
}

// Reads if there is a target, writes if there is a source, and otherwise writes zeros.
static bool move(BootLink *link, uint32_t address, uint8_t *target, const uint8_t *source,
                 uint32_t count) {
  if (target) return boot_link_read(link, address, target, count);
  return source ? boot_link_write(link, address, source, count)
                : boot_link_zero(link, address, count);
}

static bool set_window(BoardMemory *memory, uint32_t offset) {
  if (memory->window_offset == offset) return true;
  memory->window_offset = offset;
  return boot_link_store(memory->link, BOOT_WINDOW_OFFSET, offset);
}

static bool reach(BoardMemory *memory, uint32_t address, uint8_t *target, const uint8_t *source,
                  uint32_t count) {
  if ((uint64_t)(address - MAP_SRAM_BASE) + count <= memory->sram_bytes)
    return move(memory->link, address - MAP_SRAM_BASE + HOST_SRAM, target, source, count);

  const uint32_t offset = address - MAP_OUTSIDE_BASE;
  if ((uint64_t)offset + count > memory->outside_bytes) return false;
  for (uint32_t done = 0, part; done < count; done += part) {
    const uint32_t within = (offset + done) % BOOT_WINDOW_BYTES, room = BOOT_WINDOW_BYTES - within;
    part = count - done < room ? count - done : room;
    if (!set_window(memory, offset + done - within) ||
        !move(memory->link, BOOT_WINDOW + within, target ? target + done : NULL,
              source ? source + done : NULL, part))
      return false;
  }
  return true;
}

bool board_memory_read(void *memory, uint32_t address, void *bytes, uint32_t count) {
  return reach(memory, address, bytes, NULL, count);
}

bool board_memory_write(void *memory, uint32_t address, const void *bytes, uint32_t count) {
  return reach(memory, address, NULL, bytes, count);
}

bool board_memory_zero_outside(BoardMemory *memory, uint32_t address, uint32_t count) {
  return reach(memory, address, NULL, NULL, count);
}
