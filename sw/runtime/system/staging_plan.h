// staging_plan.h: decides, as a loop begins, which of its pointers get buffers in the SRAM, and
// how long its strips are.
#pragma once
#include "arch/staging.h"
#include <stdbool.h>

typedef struct {
  uint32_t trips;            // of the outermost loop
  uint32_t granule;          // each strip but the last has a multiple; 0 if there can only be one
  uint32_t min_trips;        // of a strip; at most the granule
  uint32_t pointer_count;    // that the Staging describes
  uint32_t accessed_bytes;   // roughly, in all trips
  uint32_t room, room_bytes; // for the buffers; aligned to a row of the SRAM
} StagedLoop;

// For a pointer into outside memory, or for several whose data overlap. It *rests* if it has no
// stride, and then has one slot. Otherwise the strips take its slots in turn.
typedef struct {
  StagedSpan loads, stores, both; // in the first trip
  StagedSpan reach;               // in all
  int32_t stride;
  uint32_t pointers; // a bit for each
  uint32_t first_slot, slot_bytes, slot_count;
} StagingBuffer;

typedef struct {
  StagingBuffer buffers[STAGING_POINTERS], *end;
  uint32_t strip_trips;
  bool is_pipelined; // otherwise the array rests while data move
} StagingPlan;

// Loads that are no further apart are fetched in one piece, which is quicker.
enum { STAGING_FETCHED_GAP_BYTES = 192 };

// Returns false if the loop must run as it is.
bool __rt_staging_plan(StagingPlan *plan, const StagedLoop *loop, const StagedPointer *pointers);

static inline bool span_is_empty(StagedSpan span) { return !span.end; }
static inline uint32_t span_bytes(StagedSpan span) { return span.end - span.start; }
static inline uint32_t stride_bytes(int32_t stride) {
  return stride < 0 ? -(uint32_t)stride : (uint32_t)stride;
}

// What a span of the first trip covers in some of the trips.
static inline StagedSpan span_swept(StagedSpan span, int32_t stride, uint32_t first,
                                    uint32_t trips) {
  uint32_t near = first * (uint32_t)stride, far = near + (trips - 1) * (uint32_t)stride;
  return (StagedSpan){span.start + (stride < 0 ? far : near), span.end + (stride < 0 ? near : far)};
}
