#include "sim/bus/axi_memory.h"
#include <string.h>

enum { BUS_BYTES = 4 };

AxiMemory axi_memory_make(uint8_t *bytes, uint32_t base, uint32_t size_bytes) {
  return (AxiMemory){.bytes = bytes,
                     .base = base,
                     .size_bytes = size_bytes,
                     .latency_cycles = AXI_MEMORY_LATENCY_CYCLES,
                     .pins = {.arready = true, .awready = true}};
}

// The word that the burst's next beat lies in, or NULL.
static uint8_t *word_of(const AxiMemory *memory, const AxiAddress *burst) {
  uint32_t offset = burst->address - memory->base;
  return offset < memory->size_bytes ? memory->bytes + (offset - offset % BUS_BYTES) : NULL;
}

static void advance(AxiAddress *burst) {
  burst->address += 1U << burst->size;
  burst->length--;
}

static void clock_read(AxiMemory *memory, const AxiManagerPins *manager) {
  AxiMemoryPins *pins = &memory->pins;
  if (pins->arready && manager->ar.valid) {
    memory->read = manager->ar;
    memory->read_wait_cycles = memory->latency_cycles;
  } else if (pins->rvalid && manager->rready) {
    memory->read.valid = !pins->rlast;
    advance(&memory->read);
    pins->rvalid = false;
  }
  pins->arready = !memory->read.valid;

  if (memory->read_wait_cycles > 0) memory->read_wait_cycles--;
  if (!memory->read.valid || memory->read_wait_cycles > 0 || pins->rvalid) return;
  const uint8_t *word = word_of(memory, &memory->read);
  pins->rvalid = true;
  pins->rlast = memory->read.length == 0;
  pins->rresp = word ? AXI_OKAY : AXI_DECERR;
  pins->rdata = 0;
  if (word) memcpy(&pins->rdata, word, BUS_BYTES);
}

static void write_beat(AxiMemory *memory, const AxiManagerPins *manager) {
  uint8_t *word = word_of(memory, &memory->write);
  if (!word) {
    memory->pins.bresp = AXI_DECERR;
    return;
  }
  for (unsigned lane = 0; lane < BUS_BYTES; lane++) {
    if (manager->wstrb >> lane & 1) word[lane] = (uint8_t)(manager->wdata >> 8 * lane);
  }
}

static void clock_write(AxiMemory *memory, const AxiManagerPins *manager) {
  AxiMemoryPins *pins = &memory->pins;
  if (pins->awready && manager->aw.valid) {
    memory->write = manager->aw;
    memory->write_wait_cycles = memory->latency_cycles;
    pins->wready = true;
    pins->bresp = AXI_OKAY;
  } else if (pins->wready && manager->wvalid) {
    write_beat(memory, manager);
    advance(&memory->write);
    pins->wready = !manager->wlast;
  } else if (pins->bvalid && manager->bready) {
    memory->write.valid = pins->bvalid = false;
  }
  pins->awready = !memory->write.valid;

  if (!memory->write.valid || pins->wready) return;
  if (memory->write_wait_cycles > 0) memory->write_wait_cycles--;
  pins->bvalid = memory->write_wait_cycles == 0;
}

void axi_memory_clock(AxiMemory *memory, const AxiManagerPins *manager) {
  clock_read(memory, manager);
  clock_write(memory, manager);
}
