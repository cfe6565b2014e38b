// Runs a loop's strips through their buffers; see arch/staging.h. While the array works on one
// strip, the next is fetched and the last is stored. If a transfer fails, the rest of the loop runs
// on outside memory itself, so that it traps only where the program does go wrong.
#include "arch/staging.h"
#include "arch/address_map.h"
#include "runtime/system/borrowed_dma.h"
#include "runtime/system/kept_registers.h"
#include "runtime/system/staging_cost.h"

typedef struct {
  uint32_t first, trips;             // it has no trips if there is no such strip
  uint32_t shifts[STAGING_POINTERS]; // by buffer: from outside memory to its slot
  uint8_t slots[STAGING_POINTERS];
} Strip;

enum { MOVING = 1, RESTING = 2 }; // buffers

Staging staging __asm__(STAGING_NAME);

// The claim on the array covers all of this.
static struct {
  StagedLoop loop;
  StagingPlan plan;
  Strip strips[3], *previous, *current, *next;
  Rows fetched[STAGING_POINTERS], stored[STAGING_POINTERS];
  bool has_failed; // since the current strip began
} state;

static void lay_out(Strip *strip, const Strip *before) {
  const StagingPlan *plan = &state.plan;
  strip->first = before ? before->first + before->trips : 0;
  uint32_t left = state.loop.trips - strip->first;
  strip->trips = left < plan->strip_trips ? left : plan->strip_trips;
  if (!left) return;
  if (left > strip->trips && left - strip->trips < state.loop.min_trips)
    strip->trips -= state.loop.granule;
  unsigned n = 0;
  for (const StagingBuffer *buffer = plan->buffers; buffer != plan->end; buffer++, n++) {
    uint32_t slot = before && before->slots[n] + 1U < buffer->slot_count ? before->slots[n] + 1 : 0;
    uint32_t lowest = span_swept(buffer->both, buffer->stride, strip->first, strip->trips).start;
    strip->slots[n] = (uint8_t)slot;
    strip->shifts[n] =
        buffer->first_slot + slot * buffer->slot_bytes - (lowest & -(uint32_t)MAP_ROW_BYTES);
  }
}

static RowList rows_of(const Strip *strip, unsigned kinds, bool are_stores) {
  Rows *first = are_stores ? state.stored : state.fetched, *rows = first;
  const uint32_t *shift = strip->shifts;
  for (const StagingBuffer *buffer = state.plan.buffers; strip->trips && buffer != state.plan.end;
       buffer++, shift++) {
    StagedSpan span = are_stores ? buffer->stores : buffer->loads;
    if (span_is_empty(span) || !(kinds & (buffer->stride ? MOVING : RESTING))) continue;
    bool has_gaps = stride_bytes(buffer->stride) >
                    span_bytes(span) + (are_stores ? 0 : STAGING_FETCHED_GAP_BYTES);
    span = span_swept(span, buffer->stride, strip->first, has_gaps ? 1 : strip->trips);
    *rows++ = (Rows){span.start, span_bytes(span), has_gaps ? strip->trips : 1,
                     has_gaps ? (uint32_t)buffer->stride : 0, *shift};
  }
  return (RowList){first, rows};
}

static bool fetch(const Strip *strip, unsigned kinds) {
  return __rt_dma_move(rows_of(strip, kinds, false), (RowList){0});
}

// A trap's handler may never return, so the resting buffers are then stored too.
static void store(const Strip *strip, unsigned kinds) {
  if (__rt_dma_move((RowList){0}, rows_of(strip, kinds, true))) return;
  __rt_dma_store_by_core(rows_of(strip, MOVING | RESTING, true));
  state.has_failed = true;
}

static void publish(const Strip *strip) {
  staging.trips = strip->trips;
  for (uint32_t n = 0; n < state.loop.pointer_count; n++)
    staging.pointers[n].shift = strip->first * (uint32_t)staging.pointers[n].stride;
  const uint32_t *shift = strip->shifts;
  for (const StagingBuffer *buffer = state.plan.buffers; buffer != state.plan.end;
       buffer++, shift++) {
    StagedPointer *pointer = staging.pointers;
    for (uint32_t bits = buffer->pointers; bits; bits >>= 1, pointer++)
      if (bits & 1) pointer->shift += *shift;
  }
}

uint32_t open_staging(uint32_t trips, uint32_t granule, uint32_t min_trips, uint32_t pointer_count,
                      uint32_t accessed_bytes, uint32_t room,
                      uint32_t room_bytes) __asm__(STAGING_OPEN_NAME);
uint32_t open_staging(uint32_t trips, uint32_t granule, uint32_t min_trips, uint32_t pointer_count,
                      uint32_t accessed_bytes, uint32_t room, uint32_t room_bytes) {
  state.loop =
      (StagedLoop){trips, granule, min_trips, pointer_count, accessed_bytes, room, room_bytes};
  if (!__rt_staging_plan(&state.plan, &state.loop, staging.pointers) ||
      !__rt_staging_pays(&state.plan, &state.loop))
    return false;
  state.previous = &state.strips[0];
  state.current = &state.strips[1];
  state.next = &state.strips[2];
  state.previous->trips = 0;
  state.has_failed = false;
  lay_out(state.current, 0);
  publish(state.current);
  return fetch(state.current, MOVING | RESTING);
}

// The array has taken its inputs, so the next strip's can be made ready.
void transfer_strips(void) __asm__(STAGING_TRANSFER_NAME);
void transfer_strips(void) {
  lay_out(state.next, state.current);
  publish(state.next);
  if (state.plan.is_pipelined)
    state.has_failed =
        !__rt_dma_move(rows_of(state.next, MOVING, false), rows_of(state.previous, MOVING, true));
}

// One strip without buffers has all the trips that are left.
static void give_up(void) {
  state.plan.end = state.plan.buffers;
  state.next->trips = state.loop.trips - state.next->first;
  publish(state.next);
}

uint32_t advance_strip(void) __asm__(STAGING_ADVANCE_NAME);
uint32_t advance_strip(void) {
  Strip *done = state.current, *next = state.next;
  if (state.has_failed) store(state.previous, MOVING);
  if (!next->trips) {
    store(done, MOVING | RESTING);
    return false;
  }
  if (state.has_failed || !state.plan.is_pipelined) store(done, MOVING);
  if (!state.has_failed && !state.plan.is_pipelined) state.has_failed = !fetch(next, MOVING);
  if (state.has_failed) {
    store(done, RESTING);
    give_up();
    state.has_failed = false;
  }
  state.next = state.previous;
  state.previous = done;
  state.current = next;
  return true;
}

void call_keeping_registers(void) __asm__(STAGING_CALL_NAME);
__attribute__((naked)) void call_keeping_registers(void) { KEEPING_REGISTERS("jalr t1"); }
