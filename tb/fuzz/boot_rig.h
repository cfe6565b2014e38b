// boot_rig.h: boot_bench.sv between a serial line and a small memory. It aborts if the loader makes
// an access that no intact header asked for, or changes one before it is done.
#pragma once
#include "sim/board/boot_protocol.h"
#include "sim/rtl/verilated_design.h"

enum { BOOT_RIG_BYTES = 256, BOOT_RIG_CLOCKS_PER_BYTE = 40 };

typedef struct {
  bool valid, write;
  uint32_t bytes, address, data;
} BootAccess;

typedef struct {
  Simulation *simulation;
  uint8_t *clock, *reset, *receive, *done, *error;
  const uint8_t *transmit, *heard, *valid, *write, *bytes;
  const uint16_t *symbol;
  const uint32_t *address, *written;
  uint32_t *read;
  uint64_t cycles;

  uint8_t memory[BOOT_RIG_BYTES]; // from address 0; any other access is refused
  unsigned latency, waited;
  BootAccess held;

  uint8_t latest[BOOT_HEADER_BYTES + BOOT_CRC_BYTES]; // that the loader has heard
  BootRequest granted; // the last intact header; `value` counts down the accesses that are left

  const BootRequest *awaited; // or NULL
  BootStatus status;          // of its reply
  BootReader reader;
  unsigned reply_clock, reply_bits;
} BootRig;

// Registers start at random values, and are then reset.
void boot_rig_open(BootRig *rig, unsigned seed);
void boot_rig_close(BootRig *rig);

void boot_rig_hold_line(BootRig *rig, bool level, unsigned cycles);
void boot_rig_send(BootRig *rig, const uint8_t *bytes, size_t count);

// Sends the request, and returns the status of its reply; BOOT_PENDING if none comes.
BootStatus boot_rig_ask(BootRig *rig, const BootRequest *request);

// Prints the promise and aborts, unless it holds.
void boot_rig_require(const BootRig *rig, bool holds, const char *promise);
