#include "sim/run/traffic.h"
#include "arch/staging.h"

static void add(Traffic *sum, Traffic part) {
  sum->misses += part.misses;
  sum->bus_words += part.bus_words;
  sum->staged_bytes += part.staged_bytes;
}

// The runtime starts one row at a time, and the model has already stepped past it.
static uint32_t staged_bytes(Run *run, const RtlRetirement *retired) {
  bool is_inward = retired->address == DMA_INWARD + DMA_ROWS;
  if ((retired->flags & (RETIREMENT_VALID | RETIREMENT_STORE | RETIREMENT_TRAP)) !=
          (RETIREMENT_VALID | RETIREMENT_STORE) ||
      (!is_inward && retired->address != DMA_OUTWARD + DMA_ROWS))
    return 0;
  const DmaChannel *channel = is_inward ? &run->model->dma.inward : &run->model->dma.outward;
  const Symbol *buffers = program_symbol_named(run->program, STAGING_BUFFER_NAME);
  return buffers && !channel->failed &&
                 channel->sram - channel->sram_stride - buffers->address < buffers->bytes
             ? channel->row_bytes
             : 0;
}

void traffic_count(Run *run, const Rtl *rtl) {
  Counters *counters = &run->counters;
  const Accelerator *accelerator = &run->model->accelerator;
  const AxiRequest *request = &rtl->out->m_axi;
  const AxiResponse *response = &rtl->in->m_axi;
  if (rtl->probe->activity != ACTIVITY_IDLE)
    counters->claiming_image = accelerator_original(accelerator, rtl->probe->image);
  else if (!accelerator->is_claimed)
    counters->claiming_image = 0;

  Traffic now = {(rtl->probe->flags & PROBE_CACHE_MISS) != 0,
                 (uint64_t)(response->rvalid && request->rready) +
                     (request->wvalid && response->wready),
                 staged_bytes(run, rtl->retirement)};
  // What comes between a claim and its first start waits for the loop to be known.
  Traffic *waiting = &counters->unassigned_traffic;
  add(&counters->traffic, now);
  add(waiting, now);
  if (!(waiting->misses | waiting->bus_words | waiting->staged_bytes) ||
      (accelerator->is_claimed && !counters->claiming_image))
    return;
  if (counters->claiming_image)
    add(&counters_loop(counters, counters->claiming_image)->traffic, *waiting);
  else
    add(counters_instruction_traffic(counters, run->model->pc), *waiting);
  *waiting = (Traffic){0};
}
