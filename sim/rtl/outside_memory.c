#include "sim/rtl/outside_memory.h"
#include "arch/address_map.h"
#include <stdlib.h>
#include <string.h>

enum { AXI_OKAY = 0, AXI_DECERR = 3, AXI_WORD = 2 };

void outside_memory_open(OutsideMemory *memory, uint32_t byte_count) {
  *memory = (OutsideMemory){.bytes = calloc((size_t)byte_count + 1, 1),
                            .byte_count = byte_count,
                            .latency = OUTSIDE_LATENCY_CYCLES};
  if (!memory->bytes) abort();
}

void outside_memory_close(OutsideMemory *memory) { free(memory->bytes); }

void outside_memory_reset(OutsideMemory *memory, AxiResponse *response) {
  memory->read = memory->write = (Burst){0};
  *response = (AxiResponse){.awready = 1, .arready = 1};
}

void outside_memory_write(OutsideMemory *memory, uint32_t offset, const void *bytes,
                          uint32_t count) {
  memcpy(memory->bytes + offset, bytes, count);
  if (offset + count > memory->written_end) memory->written_end = offset + count;
}

static Burst begin_burst(uint32_t address, uint32_t length, uint32_t size, uint32_t delay) {
  return (Burst){address, length + 1, delay, false, address < MAP_OUTSIDE_BASE && size == AXI_WORD};
}

// Returns the offset of the burst's next word.
static uint32_t take_word(const OutsideMemory *memory, Burst *burst) {
  uint32_t offset = (burst->address & ~3U) - MAP_OUTSIDE_BASE;
  burst->failed |= offset >= memory->byte_count;
  burst->address += 4;
  burst->words_left--;
  return offset;
}

static void serve_reads(OutsideMemory *memory, const AxiRequest *request, AxiResponse *response) {
  Burst *burst = &memory->read;
  if (response->arready) {
    if (!request->arvalid) return;
    *burst = begin_burst(request->araddr, request->arlen, request->arsize, memory->latency);
    response->arready = 0;
  }
  if (burst->delay > 0) burst->delay--;
  if (burst->delay > 0) return;
  if (response->rvalid && !request->rready) return;
  response->rvalid = burst->words_left > 0;
  response->arready = !response->rvalid;
  if (!response->rvalid) return;

  uint32_t offset = take_word(memory, burst);
  if (!burst->failed) memcpy(&response->rdata, memory->bytes + offset, 4);
  if (burst->is_register)
    burst->failed =
        !peripherals_load(&memory->peripherals, MAP_OUTSIDE_BASE + offset, &response->rdata);
  response->rresp = burst->failed ? AXI_DECERR : AXI_OKAY;
  response->rlast = burst->words_left == 0;
}

static void store_word(OutsideMemory *memory, const AxiRequest *request) {
  uint32_t offset = take_word(memory, &memory->write);
  for (unsigned byte = 0; byte < 4 && !memory->write.failed; byte++) {
    uint8_t value = (uint8_t)(request->wdata >> 8 * byte);
    if (request->wstrb >> byte & 1) outside_memory_write(memory, offset + byte, &value, 1);
  }
  if (memory->write.is_register)
    memory->write.failed =
        !peripherals_store(&memory->peripherals, MAP_OUTSIDE_BASE + offset, request->wdata);
}

static void serve_writes(OutsideMemory *memory, const AxiRequest *request, AxiResponse *response) {
  Burst *burst = &memory->write;
  if (response->awready) {
    if (!request->awvalid) return;
    *burst = begin_burst(request->awaddr, request->awlen, request->awsize, memory->latency - 1);
    response->awready = 0;
    response->wready = 1;
  } else if (response->wready) {
    if (request->wvalid) store_word(memory, request);
    response->wready = burst->words_left > 0;
  } else if (response->bvalid) {
    response->bvalid = !request->bready;
    response->awready = request->bready;
  } else if (--burst->delay == 0) {
    response->bvalid = 1;
    response->bresp = burst->failed ? AXI_DECERR : AXI_OKAY;
  }
}

void outside_memory_cycle(OutsideMemory *memory, const AxiRequest *request, AxiResponse *response) {
  serve_reads(memory, request, response);
  serve_writes(memory, request, response);
}
