#include "runtime/system/staging_plan.h"
#include "arch/address_map.h"
#include "runtime/system/cache.h"

// A slot keeps its data's places in a row of the SRAM, for which the loop was mapped.
enum { SLOT_PADDING = 2 * MAP_ROW_BYTES };

// From one strip's transfers to the next's, as the bytes that the bus would move meanwhile.
enum { STRIP_OVERHEAD_BYTES = 2048 };

static StagedSpan hull(StagedSpan one, StagedSpan other) {
  if (span_is_empty(one)) return other;
  if (span_is_empty(other)) return one;
  return (StagedSpan){one.start < other.start ? one.start : other.start,
                      one.end > other.end ? one.end : other.end};
}

static bool conflict(const StagingBuffer *one, const StagingBuffer *other) {
  return one->reach.start < other->reach.end && other->reach.start < one->reach.end &&
         !(span_is_empty(one->stores) && span_is_empty(other->stores));
}

// Takes the buffer just past the plan's end in. What one pointer stores, another must find there.
static bool add_buffer(StagingPlan *plan) {
  StagingBuffer *added = plan->end;
  for (StagingBuffer *other = plan->buffers; other != added;) {
    if (!conflict(added, other)) {
      other++;
      continue;
    }
    if (added->stride != other->stride ||
        !(span_is_empty(added->stores) || span_is_empty(other->stores)))
      return false;
    StagingBuffer merged = {hull(added->loads, other->loads),
                            hull(added->stores, other->stores),
                            hull(added->both, other->both),
                            hull(added->reach, other->reach),
                            added->stride,
                            .pointers = added->pointers | other->pointers};
    *other = *--added;
    *added = merged;
    other = plan->buffers;
  }
  plan->end = added + 1;
  return true;
}

// The cache carries streams about as fast as DMA. And a stop or an abort flushes it, whereas stores
// that wait in a buffer would be lost.
static void leave_streams_and_stores_to_cache(StagingPlan *plan) {
  StagingBuffer *kept = plan->buffers;
  for (const StagingBuffer *buffer = plan->buffers; buffer != plan->end; buffer++)
    if (!buffer->stride && span_is_empty(buffer->stores)) *kept++ = *buffer;
  plan->end = kept;
}

static bool find_buffers(StagingPlan *plan, const StagedLoop *loop, const StagedPointer *pointers) {
  plan->end = plan->buffers;
  for (uint32_t n = 0; n < loop->pointer_count; n++) {
    const StagedPointer *pointer = &pointers[n];
    StagedSpan both = hull(pointer->loads, pointer->stores);
    if (span_is_empty(both)) continue;
    StagedSpan reach = span_swept(both, pointer->stride, 0, loop->trips);
    if ((uint64_t)stride_bytes(pointer->stride) * (loop->trips - 1) + span_bytes(both) >
            MAP_REGION_BYTES ||
        reach.start > reach.end)
      return false;
    if (reach.end <= MAP_PERIPHERAL_BASE) continue;
    if (reach.start < MAP_OUTSIDE_BASE || reach.end > MAP_OUTSIDE_BASE + MAP_REGION_BYTES)
      return false;
    StagingBuffer *buffer = plan->end;
    buffer->loads = pointer->loads;
    buffer->stores = pointer->stores;
    buffer->both = both;
    buffer->reach = reach;
    buffer->stride = pointer->stride;
    buffer->pointers = 1U << n;
    if (!add_buffer(plan)) return false;
  }
  if (__rt_cache_bytes) leave_streams_and_stores_to_cache(plan);
  return plan->end != plan->buffers;
}

// Whether a trip may load what an earlier one has stored, which rules out fetching ahead.
static bool looks_back(const StagingBuffer *buffer) {
  if (!buffer->stride || span_is_empty(buffer->loads) || span_is_empty(buffer->stores))
    return false;
  uint32_t stride = (uint32_t)buffer->stride;
  return buffer->stride > 0 ? buffer->loads.start + stride < buffer->stores.end
                            : buffer->loads.end + stride > buffer->stores.start;
}

// One is the array's, one fills, and one empties.
static uint32_t slots_of(const StagingBuffer *buffer, bool is_pipelined) {
  if (!is_pipelined || !buffer->stride) return 1;
  return 1 + !span_is_empty(buffer->loads) + !span_is_empty(buffer->stores);
}

// The most trips for which there is room.
static uint32_t trips_that_fit(const StagingPlan *plan, const StagedLoop *loop, bool is_pipelined) {
  uint32_t room = loop->room_bytes, trip_bytes = 0;
  for (const StagingBuffer *buffer = plan->buffers; buffer != plan->end; buffer++) {
    uint32_t slots = slots_of(buffer, is_pipelined);
    uint32_t first = slots * (span_bytes(buffer->both) + SLOT_PADDING);
    if (first > room || (is_pipelined && looks_back(buffer))) return 0;
    room -= first;
    uint32_t stride = stride_bytes(buffer->stride);
    trip_bytes += slots * (stride < MAP_REGION_BYTES / 8 ? stride : MAP_REGION_BYTES / 8);
  }
  return trip_bytes ? 1 + room / trip_bytes : UINT32_MAX;
}

// Each strip has an overhead, but nothing overlaps the first fetch and the last store. The sum is
// least at the geometric mean of that overhead and the whole.
static uint32_t best_trips(const StagingPlan *plan, const StagedLoop *loop) {
  uint32_t overhead = STRIP_OVERHEAD_BYTES, trip_bytes = 0, trips = loop->granule;
  for (const StagingBuffer *buffer = plan->buffers; buffer != plan->end; buffer++) {
    uint32_t stride = stride_bytes(buffer->stride), loaded = span_bytes(buffer->loads);
    trip_bytes += stride;
    if (stride && loaded > stride) overhead += loaded - stride;
  }
  if (!trip_bytes) return loop->trips;
  while (trips < loop->trips && trips * trip_bytes < loop->room_bytes &&
         (uint64_t)trips * (trips * trip_bytes) < (uint64_t)loop->trips * overhead)
    trips *= 2;
  return loop->min_trips > 1 && trips == loop->granule ? 2 * trips : trips;
}

// 0 if they are too few. A strip may have to leave a granule to the last.
static uint32_t whole_granules(const StagedLoop *loop, uint32_t trips) {
  if (trips >= loop->trips) return loop->trips;
  if (!loop->granule || trips < (loop->min_trips > 1 ? 2 : 1) * loop->granule) return 0;
  return trips - trips % loop->granule;
}

static void choose_strips(StagingPlan *plan, const StagedLoop *loop) {
  uint32_t best = loop->granule ? best_trips(plan, loop) : loop->trips, trips = 0;
  if (best < loop->trips) trips = trips_that_fit(plan, loop, true);
  plan->strip_trips = whole_granules(loop, trips < best ? trips : best);
  plan->is_pipelined = plan->strip_trips;
  if (!plan->is_pipelined)
    plan->strip_trips = whole_granules(loop, trips_that_fit(plan, loop, false));
}

static void place_slots(StagingPlan *plan, const StagedLoop *loop) {
  uint32_t next = loop->room;
  for (StagingBuffer *buffer = plan->buffers; buffer != plan->end; buffer++) {
    uint32_t bytes = span_bytes(span_swept(buffer->both, buffer->stride, 0, plan->strip_trips));
    buffer->first_slot = next;
    buffer->slot_bytes = (bytes + SLOT_PADDING) & -(uint32_t)MAP_ROW_BYTES;
    buffer->slot_count = slots_of(buffer, plan->is_pipelined);
    next += buffer->slot_count * buffer->slot_bytes;
  }
}

bool __rt_staging_plan(StagingPlan *plan, const StagedLoop *loop, const StagedPointer *pointers) {
  if (!find_buffers(plan, loop, pointers)) return false;
  choose_strips(plan, loop);
  if (!plan->strip_trips) return false;
  place_slots(plan, loop);
  return true;
}
