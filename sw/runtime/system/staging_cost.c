#include "runtime/system/staging_cost.h"
#include "runtime/system/cache.h"

// As the bytes that bursts would move in that time.
enum {
  ROW_BYTES = 192,    // to start a transfer of its own for a row
  UNCACHED_BYTES = 8, // at least, for a byte that the array accesses over the bus by itself
  STRIP_BYTES = 1024, // at least, for the time in which no data move
};

// In a strip, if gaps of up to `gap_bytes` move along.
static uint32_t moved_bytes(StagedSpan span, int32_t stride, uint32_t trips, uint32_t gap_bytes) {
  uint32_t bytes = span_bytes(span), step = stride_bytes(stride);
  if (!bytes) return 0;
  return bytes + (trips - 1) * (step <= bytes + gap_bytes ? step : bytes + ROW_BYTES);
}

typedef struct {
  uint32_t inward, outward; // for each strip
  uint32_t resting;         // once
} Volumes;

static Volumes volumes_of(const StagingPlan *plan) {
  Volumes volumes = {0};
  uint32_t trips = plan->strip_trips;
  for (const StagingBuffer *buffer = plan->buffers; buffer != plan->end; buffer++) {
    if (!buffer->stride) {
      volumes.resting += span_bytes(buffer->both);
      continue;
    }
    volumes.inward += moved_bytes(buffer->loads, buffer->stride, trips, STAGING_FETCHED_GAP_BYTES);
    volumes.outward += moved_bytes(buffer->stores, buffer->stride, trips, 0);
  }
  return volumes;
}

// The cache would fetch these data again in each trip.
static bool beats_cache(const StagedLoop *loop, Volumes volumes) {
  return volumes.resting > __rt_cache_bytes && loop->trips > loop->granule;
}

static bool beats_bus(const StagingPlan *plan, const StagedLoop *loop, Volumes volumes) {
  uint32_t strips = (loop->trips - 1) / plan->strip_trips + 1;
  return (uint64_t)strips * (STRIP_BYTES + volumes.inward + volumes.outward) + volumes.resting <
         (uint64_t)loop->accessed_bytes * UNCACHED_BYTES;
}

bool __rt_staging_pays(const StagingPlan *plan, const StagedLoop *loop) {
  Volumes volumes = volumes_of(plan);
  return __rt_cache_bytes ? beats_cache(loop, volumes) : beats_bus(plan, loop, volumes);
}
