// loop_rig.h: the accelerator alone, in lockstep with the golden model. The rig stands in for the
// core, and for a memory that stalls at random. Every step's accesses, results, registers and
// pointers are compared, and the test fails at the first difference.
//
// The model takes what the format leaves undefined from the RTL, so any bits at all can be checked.
#pragma once
#include "sim/model/accelerator.h"
#include "sim/rtl/verilated_design.h"
#include "tb/support/dice.h"

// The words of accelerator_bench.sv.
typedef struct {
  uint32_t rst, start, preload, image, trips, wait, abort, flush;
  uint32_t stall, lane_fault, lane_misaligned, lanes_idle, row_ready;
} LoopInputs;

typedef struct {
  uint32_t done, trap, cause, trap_value, in_flight, ready, fault_place, image;
  uint32_t crf_owned, put, put_column, step, slack, lanes, row_valid, row;
  uint32_t activity, stalled, live_step, phase_owns_crf, phase, context, new_trips;
} LoopOutputs;

typedef struct {
  uint32_t address, data, write, size, is_signed, packed;
} LoopLane;

typedef struct {
  uint32_t *result, *registers, *pointers;
} LoopCell;

// What the rig's memory owes the lanes.
typedef struct {
  uint32_t loaded[3][MACHINE_LANES]; // by age in steps
  uint32_t faults, misaligned;
  unsigned recent; // bit n: there was an access n + 1 steps ago
  unsigned stall_cycles, drain_cycles;
} LoopQueues;

typedef struct {
  Machine machine;
  unsigned seed;
  Dice dice;
  bool calm;                   // the memory neither stalls nor keeps the loader waiting
  uint64_t abort_at, reset_at; // cycles in which to raise these inputs; 0 for never

  uint64_t cycle, steps, rows_read;
  uint64_t trips_started; // by repeating phases
  uint32_t *crf;          // the RTL's; write it with loop_rig_set()
  Memory memory;          // likewise, with loop_rig_write()
  LoopOutputs seen;       // in the latest cycle

  Simulation *simulation;
  uint8_t *clock;
  LoopInputs *in;
  const LoopOutputs *out;
  const LoopLane *lanes;
  uint32_t *lane_data, *row_data;
  LoopCell cells[MACHINE_MAX_CELLS];
  LoopQueues queues;

  Accelerator model;
  Memory model_memory;
  uint32_t model_crf[32];
  bool statics_known;
} LoopRig;

// The registers start at random values, which SEED in the environment chooses.
LoopRig *loop_rig_open(void);
void loop_rig_close(LoopRig *rig);

void loop_rig_set(LoopRig *rig, unsigned crf_register, uint32_t value);
void loop_rig_write(LoopRig *rig, uint32_t address, const void *bytes, size_t count);

// Writes an image, and returns the address after it.
uint32_t loop_rig_place(LoopRig *rig, uint32_t address, const LoopConfig *config);

// The core's commands. Each returns the cause of its trap, or 0; a reset counts as an abort.
uint32_t loop_rig_start(LoopRig *rig, uint32_t image, uint32_t trips);
uint32_t loop_rig_preload(LoopRig *rig, uint32_t image);
uint32_t loop_rig_wait(LoopRig *rig);

// A wait that an interrupt ends after some cycles, unless the array has the CRF by then.
enum { LOOP_RIG_WITHDRAWN = 1 };
uint32_t loop_rig_wait_briefly(LoopRig *rig, unsigned cycles);

void loop_rig_flush(LoopRig *rig);
void loop_rig_idle(LoopRig *rig, unsigned cycles);
