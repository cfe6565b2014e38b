#include "sim/model/memory.h"
#include "arch/packed.h"
#include <stdlib.h>
#include <string.h>

enum { LOG2_BANKS = 3 };
_Static_assert(1 << LOG2_BANKS == MAP_BANKS, "windows divide the banks by shifting");

bool memory_open(Memory *memory, const Machine *machine) {
  *memory =
      (Memory){.sram_bytes = machine_sram_bytes(machine), .outside_bytes = machine->outside_bytes};
  memset(memory->switches, 0xff, sizeof memory->switches);
  memory->sram = calloc(memory->sram_bytes, 1);
  memory->outside = memory->outside_bytes ? calloc(memory->outside_bytes, 1) : NULL;
  if (!memory->sram || (memory->outside_bytes && !memory->outside)) {
    memory_close(memory);
    return false;
  }
  return true;
}

void memory_close(Memory *memory) {
  free(memory->sram);
  free(memory->outside);
  *memory = (Memory){0};
}

void memory_note_write(const Memory *memory, uint32_t address, uint32_t bytes) {
  for (uint32_t n = 0; memory->watch.note && n < bytes; n++)
    memory->watch.note(memory->watch.context, address + n, 1, MEMORY_OTHER);
}

static unsigned window_element_bytes(uint32_t window) {
  return 1U << (window >> WINDOW_SIZE_SHIFT & 3);
}

static MemoryStatus locate_in_window(const Memory *memory, MemoryAccess access, bool is_store,
                                     MemoryPlaces *places) {
  const uint32_t window = access.address;
  const unsigned element_bytes = window_element_bytes(window);
  if (window % 4 != 0) {
    return MEMORY_MISALIGNED;
  }
  const bool stray_lane = !(window & WINDOW_NAMED_LANE) && (window >> WINDOW_LANE_SHIFT & 7);
  if (element_bytes > 4 || stray_lane) {
    return MEMORY_BAD_ADDRESS;
  }
  const unsigned log2_span = LOG2_BANKS - (window >> WINDOW_COPIES_SHIFT & 3);
  const unsigned copies = MAP_BANKS >> log2_span, span = 1U << log2_span;
  const uint32_t position = (window & WINDOW_OFFSET_MASK) / 4;
  const uint32_t column_byte = (position >> log2_span) * element_bytes;
  const uint32_t in_bank_0 = column_byte / 4 * MAP_ROW_BYTES + column_byte % 4;
  if (in_bank_0 >= memory->sram_bytes) {
    return MEMORY_BAD_ADDRESS;
  }

  const unsigned lane =
      (window & WINDOW_NAMED_LANE ? window >> WINDOW_LANE_SHIFT : access.lane) % MACHINE_LANES;
  const unsigned own_copy = lane >> log2_span;
  const bool to_every_copy = is_store && !(window & WINDOW_PRIVATE);
  const unsigned switches = window & WINDOW_SWITCHED ? memory->switches[own_copy] : 0xff;
  places->bytes = access.bytes < element_bytes ? access.bytes : element_bytes;
  const unsigned end_copy = to_every_copy ? copies : own_copy + 1;
  for (unsigned copy = to_every_copy ? 0 : own_copy; copy < end_copy; copy++) {
    const unsigned bank = copy * span + (position & (span - 1));
    if (switches >> bank & 1) {
      places->addresses[places->count++] = MAP_SRAM_BASE + in_bank_0 + 4 * bank;
    }
  }
  return MEMORY_OK;
}

static MemoryStatus locate_packed(const Memory *memory, MemoryAccess access, MemoryPlaces *places) {
  places->bytes = 1;
  for (unsigned rest = access.packed; rest; rest &= rest - 1) {
    uint32_t address = access.address + (unsigned)__builtin_ctz(rest);
    if (!memory_span(memory, address, 1)) {
      places->count = 0;
      return MEMORY_BAD_ADDRESS;
    }
    places->addresses[places->count++] = address;
  }
  return MEMORY_OK;
}

// Bits from the start of the access's value to the part that lies in one of its places.
static unsigned shift_of(MemoryAccess access, uint32_t place) {
  return access.packed ? 8 * (place - access.address) : 0;
}

MemoryStatus memory_locate(const Memory *memory, MemoryAccess access, bool is_store,
                           MemoryPlaces *places) {
  places->count = 0;
  places->bytes = access.bytes;
  if (access.packed) {
    return locate_packed(memory, access, places);
  }
  if (access.address >= WINDOW_BASE) {
    return locate_in_window(memory, access, is_store, places);
  }
  if (access.address & (access.bytes - 1)) {
    return MEMORY_MISALIGNED;
  }
  if (!memory_span(memory, access.address, access.bytes)) {
    return MEMORY_BAD_ADDRESS;
  }
  places->addresses[places->count++] = access.address;
  return MEMORY_OK;
}

static MemoryStatus store_data(Memory *memory, MemoryAccess access, uint32_t value) {
  MemoryPlaces places;
  const MemoryStatus status = memory_locate(memory, access, true, &places);
  for (unsigned place = 0; place < places.count; place++) {
    if (memory->watch.note)
      memory->watch.note(memory->watch.context, places.addresses[place], places.bytes, access.lane);
    memory_put(memory_span(memory, places.addresses[place], places.bytes), places.bytes,
               value >> shift_of(access, places.addresses[place]));
  }
  return status;
}

// The generator reads nothing but aligned values in the SRAM.
static bool generator_read(const Memory *memory, uint32_t address, unsigned bytes,
                           uint32_t *value) {
  if (address % bytes != 0 || address - MAP_SRAM_BASE >= memory->sram_bytes) {
    return false;
  }
  *value = memory_get(memory->sram + (address - MAP_SRAM_BASE), bytes);
  return true;
}

static MemoryStatus generate(Memory *memory, uint32_t count) {
  const GeneratorRegisters *from = &memory->generator;
  const unsigned bytes = window_element_bytes(from->target);
  const uint32_t layout = from->target & GENERATOR_TARGET_MASK & ~(uint32_t)WINDOW_OFFSET_MASK;
  if (bytes > 4) {
    return MEMORY_BAD_ADDRESS;
  }
  for (uint32_t i = 0; i < (count & GENERATOR_COUNT_MASK); i++) {
    const uint32_t offset = (from->target & GENERATOR_TARGET_MASK & WINDOW_OFFSET_MASK) + 4 * i;
    const MemoryAccess to = {WINDOW_BASE | layout | offset, 4, MEMORY_CORE, false, 0};
    uint32_t index = i;
    uint32_t value = 0;
    if ((from->index && !generator_read(memory, from->index + 4 * i, 4, &index)) ||
        (from->source && !generator_read(memory, from->source + index * bytes, bytes, &value)) ||
        offset > WINDOW_OFFSET_MASK || store_data(memory, to, value) != MEMORY_OK) {
      return MEMORY_BAD_ADDRESS;
    }
  }
  return MEMORY_OK;
}

static bool is_register(MemoryAccess access) {
  return access.address - MAP_DEVICE_BASE < MAP_REGION_BYTES && access.lane == MEMORY_CORE &&
         access.bytes == 4 && access.address % 4 == 0;
}

static bool is_switch(MemoryAccess access) {
  return is_register(access) && access.address - MAP_SWITCH_BASE < 4 * MAP_BANKS;
}

MemoryStatus memory_load_special(const Memory *memory, MemoryAccess access, uint32_t *value) {
  if (is_switch(access)) {
    *value = memory->switches[(access.address - MAP_SWITCH_BASE) / 4];
    return MEMORY_OK;
  }
  const uint8_t *word = access.packed ? memory_span(memory, access.address, 4) : NULL;
  if (word) {
    *value = memory_get(word, 4) & packed_mask_of_bytes(access.packed);
    return MEMORY_OK;
  }
  MemoryPlaces places;
  const MemoryStatus status = memory_locate(memory, access, false, &places);
  *value = 0;
  for (unsigned place = 0; place < places.count; place++) {
    const uint8_t *from = memory_span(memory, places.addresses[place], places.bytes);
    *value |= memory_extend(access, memory_get(from, places.bytes))
              << shift_of(access, places.addresses[place]);
  }
  return status;
}

MemoryStatus memory_store_special(Memory *memory, MemoryAccess access, uint32_t value) {
  if (!is_register(access)) {
    return store_data(memory, access, value);
  }
  if (is_switch(access)) {
    memory->switches[(access.address - MAP_SWITCH_BASE) / 4] = (uint8_t)value;
    return MEMORY_OK;
  }
  switch (access.address) {
  case GENERATOR_SOURCE: memory->generator.source = value; return MEMORY_OK;
  case GENERATOR_INDEX: memory->generator.index = value; return MEMORY_OK;
  case GENERATOR_TARGET: memory->generator.target = value; return MEMORY_OK;
  case GENERATOR_COUNT: return generate(memory, value);
  default: return MEMORY_BAD_ADDRESS;
  }
}
