#include "runtime/system/staging_cost.h"
#include "arch/address_map.h"
#include "runtime/system/borrowed_dma.h"
#include "runtime/system/cache.h"
#include "runtime/system/interrupts.h"

enum { BURST_BYTES = 256, TIMED_BURSTS = 4 };

// In cycles.
enum {
  STRIP_CYCLES = 800,      // in which no data move, for each strip
  MAX_BURST_CYCLES = 2048, // so that nothing overflows
  // The two channels share one port of the SRAM, which takes a word a cycle.
  BURST_PAIR_CYCLES = 2 * BURST_BYTES / 4 + 4,
};

// As the bytes that bursts would move in that time.
enum {
  ROW_BYTES = 192,    // to start a transfer of its own for a row
  UNCACHED_BYTES = 8, // at least, for a byte that the array accesses over the bus by itself
  STRIP_BYTES = 1024, // at least, for STRIP_CYCLES
};

// In a strip, if gaps of up to `gap_bytes` move along.
static uint32_t moved_bytes(StagedSpan span, int32_t stride, uint32_t trips, uint32_t gap_bytes) {
  uint32_t bytes = span_bytes(span), step = stride_bytes(stride);
  if (!bytes) return 0;
  return bytes + (trips - 1) * (step <= bytes + gap_bytes ? step : bytes + ROW_BYTES);
}

typedef struct {
  uint32_t inward, outward; // for each strip
  uint32_t touched;         // likewise; the cache fetches a line even to store to it
  uint32_t resting;         // once
  StagedSpan longest;       // reach
} Volumes;

static Volumes volumes_of(const StagingPlan *plan) {
  Volumes volumes = {0};
  uint32_t trips = plan->strip_trips;
  for (const StagingBuffer *buffer = plan->buffers; buffer != plan->end; buffer++) {
    if (span_bytes(buffer->reach) > span_bytes(volumes.longest)) volumes.longest = buffer->reach;
    if (!buffer->stride) {
      volumes.resting += span_bytes(buffer->both);
      continue;
    }
    volumes.inward += moved_bytes(buffer->loads, buffer->stride, trips, STAGING_FETCHED_GAP_BYTES);
    volumes.outward += moved_bytes(buffer->stores, buffer->stride, trips, 0);
    volumes.touched += moved_bytes(buffer->both, buffer->stride, trips, 0);
  }
  return volumes;
}

static uint32_t cycles_to_fetch(uint32_t address, uint32_t bursts, uint32_t target) {
  Rows rows = {address, bursts * BURST_BYTES, 1, 0, target - address};
  uint32_t enabled = mask_interrupts(), start = *(volatile uint32_t *)MAP_MTIME;
  __rt_dma_move((RowList){&rows, &rows + 1}, (RowList){0});
  uint32_t cycles = *(volatile uint32_t *)MAP_MTIME - start;
  unmask_interrupts(enabled);
  return cycles;
}

// Only the running machine knows its memory, so the first loop that asks times it.
static uint32_t burst_cycles(StagedSpan readable, const StagedLoop *loop) {
  static uint32_t cycles;
  if (cycles) return cycles;
  uint32_t address = (readable.start + BURST_BYTES - 1) & -(uint32_t)BURST_BYTES;
  flush_cache();
  uint32_t one = cycles_to_fetch(address, 1, loop->room),
           more = cycles_to_fetch(address, 1 + TIMED_BURSTS, loop->room);
  cycles = more > one + TIMED_BURSTS ? (more - one) / TIMED_BURSTS : 1;
  return cycles = cycles < MAX_BURST_CYCLES ? cycles : MAX_BURST_CYCLES;
}

// Staging spares the fetch of what is only stored. But the lanes keep DMA from the banks, so the
// array's time counts in full, and the cache hides it.
static bool streams_faster(const StagingPlan *plan, const StagedLoop *loop, Volumes volumes) {
  uint32_t burst = burst_cycles(volumes.longest, loop);
  uint32_t paired = volumes.inward < volumes.outward ? volumes.inward : volumes.outward,
           single = volumes.inward + volumes.outward - 2 * paired;
  uint32_t staged = STRIP_CYCLES + single * burst / BURST_BYTES +
                    paired * (burst > BURST_PAIR_CYCLES ? burst : BURST_PAIR_CYCLES) / BURST_BYTES;
  uint32_t cached = volumes.touched * burst / BURST_BYTES, strips = loop->trips / plan->strip_trips;
  // The first fetch and the last store overlap nothing.
  return staged < cached &&
         (cached - staged) * strips > loop->array_cycles + paired * burst / BURST_BYTES;
}

// Small data may be in the cache already, and the first transfer would empty it.
static bool beats_cache(const StagingPlan *plan, const StagedLoop *loop, Volumes volumes) {
  if (volumes.resting > __rt_cache_bytes) return loop->trips > loop->granule;
  return plan->is_pipelined && loop->array_cycles && volumes.touched > volumes.inward &&
         span_bytes(volumes.longest) > __rt_cache_bytes / 2 && streams_faster(plan, loop, volumes);
}

static bool beats_bus(const StagingPlan *plan, const StagedLoop *loop, Volumes volumes) {
  uint32_t strips = (loop->trips - 1) / plan->strip_trips + 1;
  return (uint64_t)strips * (STRIP_BYTES + volumes.inward + volumes.outward) + volumes.resting <
         (uint64_t)loop->accessed_bytes * UNCACHED_BYTES;
}

bool __rt_staging_pays(const StagingPlan *plan, const StagedLoop *loop) {
  return (__rt_cache_bytes ? beats_cache : beats_bus)(plan, loop, volumes_of(plan));
}
