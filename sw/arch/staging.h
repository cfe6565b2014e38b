// staging.h: how a compiled loop has the runtime stage its outside data through the SRAM; see
// docs/staging.md. The compiler, the runtime and the simulator share it. With the array claimed:
//
//   describe each pointer in the Staging;
//   if (!open(...)) run the loop as it is;
//   else do { start a strip; transfer(); wait; } while (advance());
#pragma once
#include <stdint.h>

#define STAGING_NAME "__trefoil_staging"        // a Staging, which the claim covers
#define STAGING_BUFFER_NAME "__trefoil_scratch" // what a loop's tables leave of it
#define STAGING_OPEN_NAME "__trefoil_staging_open"
#define STAGING_TRANSFER_NAME "__trefoil_staging_transfer"
#define STAGING_ADVANCE_NAME "__trefoil_staging_advance"

// Called with the link in t0. Calls the function in t1, and returns its result there. It keeps all
// other registers.
#define STAGING_CALL_NAME "__trefoil_call_keeping_registers"

enum { STAGING_POINTERS = 8, STAGING_VALUES = 32 };
enum { STAGING_MIN_BYTES = 256 }; // a loop that accesses fewer cannot repay the calls

typedef struct {
  uint32_t start, end; // both 0 if it is empty
} StagedSpan;

typedef struct {
  // In the first trip of the outermost loop. It may load any byte of the one span, and is sure to
  // store every byte of the other. A pointer without spans is known to point into the SRAM.
  StagedSpan loads, stores;
  int32_t stride; // that each trip adds
  uint32_t shift; // from the runtime: what to add to the pointer for the strip at hand
} StagedPointer;

typedef struct {
  uint32_t trips; // from the runtime: of the strip at hand
  StagedPointer pointers[STAGING_POINTERS];
  uint32_t values[STAGING_VALUES]; // the compiler's: the loop's inputs and results
} Staging;
