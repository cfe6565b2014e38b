// rig.h: the whole data memory beside its model. Every answer is compared as it arrives, and all of
// the memory when the rig closes. The ports are not ordered among themselves, so a test gives the
// ports that work at the same time different addresses.
#pragma once
#include "bursts.h"

enum {
  RIG_ROW_PORTS = 3,
  RIG_ROWS = 16384,
  RIG_OUTSIDE_BYTES = 1 << 20,
  RIG_BUS_ERROR_BIT = 1 << 19,                    // the bus refuses an address with this bit set
  RIG_DEVICE = MAP_MAILBOX_BASE,                  // the one register beyond the memory's own
  RIG_BROKEN_WORD = MAP_OUTSIDE_BASE + 0x7f34,    // and this one
  RIG_READ_ONLY_WORD = MAP_OUTSIDE_BASE + 0x7e58, // and to write this one
  RIG_PATIENCE_CYCLES = 400,                      // a port that waits longer is starving
};

typedef struct {
  uint8_t lanes;
  Access accesses[MACHINE_LANES];
} Step;

typedef struct {
  uint8_t *step_i, *slack_i, *lane_valid_i, *stall_o, *lane_fault_o, *lane_misaligned_o;
  uint8_t *lanes_idle_o, *core_valid_i, *core_order_i, *core_done_o, *row_valid_i, *row_ready_o;
  uint8_t *bus_valid_o, *bus_done_i, *bus_error_i, *device_valid_o, *device_error_i;
  Access *lane_access_i, *lane_last_o, *core_access_i, *device_access_o;
  Response *core_response_o;
  RowAccess *row_access_i;
  BusAccess *bus_access_o;
  uint32_t *lane_data_o, *row_data_o, *bus_data_i, *device_data_i;
  uint8_t *core_refused_o, *device_signals_i, *may_fault_late_o, *burst_read_ready_o;
  CacheOrders *cache_i;
  CacheStatus *cache_o;
  LateFault *late_fault_o;
  BurstRequest *burst_o;
  BurstAnswer *burst_i;
} RigPorts;

typedef struct {
  uint32_t *words;
  uint8_t *enable, *write;
} RigBank;

typedef struct Rig Rig;
struct Rig {
  Unit unit;
  RigPorts ports;
  RigBank banks[MAP_BANKS];
  Memory model;
  Dice dice;
  void (*every_cycle)(Rig *rig); // may start accesses of the core and the row ports

  unsigned steps;
  Step issued[4]; // by step, modulo 4
  Answer answers[4][MACHINE_LANES];
  uint8_t faults_to_come[4], faults_come[4]; // by lane, from the cache

  bool core_busy;
  Access core_access;
  Answer core_answer;
  unsigned core_began, row_began[RIG_ROW_PORTS];
  uint8_t rows_asked;

  uint8_t *outside; // what the bus has written
  Bursts bursts;
  uint32_t device_register;

  // What the tests measure.
  unsigned stall_cycles, core_accesses, row_accesses[RIG_ROW_PORTS];
  unsigned longest_core_wait, longest_row_wait;
  unsigned late_faults;
  uint8_t banks_read, banks_written;
  unsigned busy_cycles; // in which any bank was enabled
};

// The SRAM holds random data.
Rig *rig_open(unsigned stream);
void rig_close(Rig *rig);
void rig_compare_memories(const Rig *rig);
// Brings the model to the state that a reset leaves: whatever was in flight is dropped.
void rig_reset(Rig *rig);

void rig_pause(Rig *rig);           // a cycle without a step
void rig_step(Rig *rig, Step step); // waits out a stall first
void rig_drain(Rig *rig);           // steps until every port has had its answers
void rig_flush(Rig *rig);           // the cache, once the ports are idle
void rig_set_slack(Rig *rig, unsigned slack);

// These start an access on a port that is idle.
void rig_start_core(Rig *rig, Access access);
void rig_start_ordered(Rig *rig, Access access);
void rig_start_fence(Rig *rig);
void rig_start_row(Rig *rig, unsigned port, RowAccess access);
// A whole access of the core. Returns the RTL's answer.
Response rig_core(Rig *rig, Access access);
void rig_set_switches(Rig *rig, unsigned sub_switch, uint8_t banks);
