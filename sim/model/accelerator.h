// accelerator.h: the array as the core sees it: images, the start and wait instructions, and who
// owns the CRF. Nothing here moves by itself; the caller calls accelerator_advance().
#pragma once
#include "sim/model/races.h"

typedef enum {
  LOOP_IDLE,
  LOOP_STARTING,  // the core is in the start instruction
  LOOP_RELEASED,  // the core is free
  LOOP_FINISHING, // the core is in the wait instruction, and has granted the CRF
} LoopState;

typedef enum { COMMAND_BLOCKED, COMMAND_DONE, COMMAND_TRAPS } CommandStatus;

typedef struct {
  CommandStatus status;
  uint32_t cause, value; // of a trap
} CommandResult;

typedef struct {
  uint32_t image; // 0 if the entry is empty
  LoopConfig config;
  DecodedLoop decoded;
} ResidentLoop;

enum { ACCELERATOR_RESIDENT_LOOPS = 251 };

typedef struct {
  Array *array;
  Races races;
  LoopState state;
  bool is_claimed;
  bool refuses_claims;         // at a debugger's wish
  uint32_t image, fault_place; // CSR_LOOP_IMAGE and CSR_LOOP_FAULT
  uint32_t original;           // of that image, by which reports know the loop
  uint32_t cache, cache_bytes; // where the program keeps copies of images, if anywhere
  uint64_t steps;              // that the array has taken, empty phases included
  const char *refusal;         // why the latest image to be refused was
  ResidentLoop resident[ACCELERATOR_RESIDENT_LOOPS];
} Accelerator;

void accelerator_open(Accelerator *accelerator, const Machine *machine, Memory *memory,
                      uint32_t *crf);
void accelerator_close(Accelerator *accelerator);

// The image itself, unless it is a copy; see arch/image_cache.h.
uint32_t accelerator_original(const Accelerator *accelerator, uint32_t image);

// A blocked instruction is tried again once the array has advanced.
CommandResult accelerator_preload(Accelerator *accelerator, uint32_t image);
CommandResult accelerator_start(Accelerator *accelerator, uint32_t image, uint32_t trips);
CommandResult accelerator_wait(Accelerator *accelerator);

// Returns whether the array was taken already, in which case nothing changes.
bool accelerator_claim(Accelerator *accelerator);
void accelerator_release(Accelerator *accelerator);

void accelerator_abort(Accelerator *accelerator);
void accelerator_flush(Accelerator *accelerator);

// CSR_LOOP_STATUS.
uint32_t accelerator_status(const Accelerator *accelerator);

// Whether the array can go on without the core doing anything first.
bool accelerator_can_advance(const Accelerator *accelerator);

// Takes a step, or passes over an empty phase and returns false.
bool accelerator_advance(Accelerator *accelerator);
