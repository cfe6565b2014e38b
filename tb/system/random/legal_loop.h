// legal_loop.h: random configurations, repaired until they obey the format's rules: they end, keep
// to their own data and registers, and depend on nothing undefined.
#pragma once
#include "programs/job.h"
#include "sim/model/array.h"
#include "tb/support/random_loop.h"

// A machine on which loops are tried out.
typedef struct {
  Machine machine;
  Dice *dice;
  uint8_t data[RANDOM_LOOP_DATA_BYTES]; // what each loop finds, in the SRAM and in outside memory
  Memory memory;
  uint32_t crf[32];
  Array *array;
} Workshop;

// A loop is legal only for the arguments that it was repaired with.
typedef struct {
  LoopConfig config; // `words` must have room for the machine's contexts
  uint32_t registers[JOB_REGISTERS], trips;
  uint8_t switches[MAP_BANKS];
  bool may_fault, uses_outside;
} LegalLoop;

void workshop_open(Workshop *workshop, Dice *dice);
void workshop_close(Workshop *workshop);

// Leaves the workshop's memory and CRF as the loop leaves them.
void legal_loop_make(Workshop *workshop, LegalLoop *loop);

// The window on a table, of random layout, whose first row is at this address.
uint32_t legal_loop_window(Dice *dice, uint32_t rows);
