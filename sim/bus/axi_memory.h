// axi_memory.h: outside memory behind the AXI4 manager port, cycle by cycle.
//
// It takes one read and one write at a time, with incrementing bursts, and then moves a beat a
// cycle. An address that it does not hold is answered DECERR.
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { AXI_MEMORY_LATENCY_CYCLES = 20 };
typedef enum { AXI_OKAY = 0, AXI_SLVERR = 2, AXI_DECERR = 3 } AxiResponse;

typedef struct {
  bool valid;
  uint32_t address;
  uint8_t length, size; // as on the bus: beats less one, and log2 of a beat's bytes
} AxiAddress;

// What the manager drives.
typedef struct {
  AxiAddress ar, aw;
  bool wvalid, wlast, rready, bready;
  uint32_t wdata;
  uint8_t wstrb;
} AxiManagerPins;

// What the memory drives.
typedef struct {
  bool arready, awready, wready, rvalid, rlast, bvalid;
  uint32_t rdata;
  uint8_t rresp, bresp;
} AxiMemoryPins;

typedef struct {
  uint8_t *bytes; // the caller's
  uint32_t base, size_bytes;
  // From a read's address to its first data, and from a write's last data to its response.
  unsigned latency_cycles;
  AxiMemoryPins pins;

  AxiAddress read, write; // what is left of the bursts under way
  unsigned read_wait_cycles, write_wait_cycles;
} AxiMemory;

AxiMemory axi_memory_make(uint8_t *bytes, uint32_t base, uint32_t size_bytes);

// One clock edge. `manager` and memory->pins are the bus before it; memory->pins then changes.
void axi_memory_clock(AxiMemory *memory, const AxiManagerPins *manager);

// While this holds and the manager offers no address, axi_memory_clock() would change nothing.
static inline bool axi_memory_is_idle(const AxiMemory *memory) {
  return !memory->read.valid && !memory->write.valid;
}
