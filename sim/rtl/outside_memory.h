// outside_memory.h: the memory and the peripherals on the simulated AXI manager port. It takes one
// read and one write burst at a time, and answers any other address with DECERR.
#pragma once
#include "sim/model/peripherals.h"
#include "sim/rtl/rtl.h"

// From a burst's address to its first data, and from its last data to its response.
enum {
  OUTSIDE_LATENCY_CYCLES = 20,
  OUTSIDE_MIN_LATENCY_CYCLES = 2,
  OUTSIDE_MAX_LATENCY_CYCLES = 1000
};

typedef struct {
  uint32_t address, words_left, delay;
  bool failed, is_register; // the second of a whole word among the peripherals
} Burst;

typedef struct {
  uint8_t *bytes;
  uint32_t byte_count;
  uint32_t latency;
  uint32_t written_end; // all is zero from this offset on
  Burst read, write;
  Peripherals peripherals;
} OutsideMemory;

void outside_memory_open(OutsideMemory *memory, uint32_t byte_count);
void outside_memory_close(OutsideMemory *memory);

// Drops the bursts under way. Needed once at first, too.
void outside_memory_reset(OutsideMemory *memory, AxiResponse *response);

// For a range that is there.
void outside_memory_write(OutsideMemory *memory, uint32_t offset, const void *bytes,
                          uint32_t count);

static inline bool outside_memory_has_work(const AxiRequest *request) {
  return request->arvalid | request->awvalid | request->rready | request->bready;
}

// Before each tick in which it has work: looks at the pins, and sets its own for the next cycle.
void outside_memory_cycle(OutsideMemory *memory, const AxiRequest *request, AxiResponse *response);
