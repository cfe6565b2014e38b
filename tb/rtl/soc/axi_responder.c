#include "tb/rtl/soc/axi_responder.h"
#include "arch/address_map.h"
#include <criterion/criterion.h>

enum { OKAY = 0, SLVERR = 2, DECERR = 3, BUS_BYTES = 4 };

static uint32_t find_word(AxiResponder *responder, uint32_t address, uint8_t **word) {
  address -= address % BUS_BYTES;
  if (address == responder->broken_word) return SLVERR;
  if (address - MAP_OUTSIDE_BASE < sizeof responder->outside) {
    *word = &responder->outside[address - MAP_OUTSIDE_BASE];
  } else if (address - MAP_PERIPHERAL_BASE < sizeof responder->peripheral) {
    *word = &responder->peripheral[address - MAP_PERIPHERAL_BASE];
  } else {
    return DECERR;
  }
  return OKAY;
}

static unsigned lanes_of(const Burst *burst) {
  return ((1U << (1U << burst->size)) - 1) << burst->address % BUS_BYTES;
}

static Burst take(AxiResponder *responder, uint32_t address, uint32_t length, uint32_t size) {
  responder->bursts++;
  if (length >= responder->longest_burst) responder->longest_burst = length + 1;
  return responder->latest = (Burst){true, address, length + 1, size};
}

static bool acts(const AxiResponder *responder, Chance *chance) {
  return !responder->frozen && chance_acts(chance);
}

static void clock_read(AxiResponder *responder, Chance *chance, const AxiRequest *request,
                       AxiResponse *pins) {
  Burst *read = &responder->read;
  if (request->arvalid && pins->arready) {
    *read = take(responder, request->araddr, request->arlen, request->arsize);
  }
  if (pins->rvalid && request->rready) {
    read->address += 1U << read->size;
    read->taken = --read->beats > 0;
    responder->waits_for_address = chance_below(chance, 2);
    pins->rvalid = false;
  }

  // A subordinate may wait for valid, so a manager must not wait for ready.
  if (request->arvalid) responder->waits_for_address = false;
  pins->arready = !read->taken && !responder->waits_for_address && acts(responder, chance);
  if (pins->rvalid) return;

  pins->rdata = chance_word(chance);
  pins->rresp = chance_below(chance, 4);
  pins->rlast = chance_below(chance, 2);
  if (!read->taken || !acts(responder, chance)) return;
  uint8_t *word = NULL;
  pins->rvalid = true;
  pins->rlast = read->beats == 1;
  pins->rresp = find_word(responder, read->address, &word);
  for (unsigned lane = 0; word && lane < BUS_BYTES; lane++) {
    if (lanes_of(read) >> lane & 1) ((uint8_t *)&pins->rdata)[lane] = word[lane];
  }
}

// Memory changes only with the response, so that an access which does not wait for it goes wrong.
static uint32_t perform_write(AxiResponder *responder) {
  Burst write = responder->write;
  if (responder->beat_count != write.beats) {
    cr_assert_fail("wlast came with beat %u of %u", responder->beat_count, write.beats);
  }
  uint32_t response = OKAY;
  for (unsigned n = 0; n < write.beats; n++, write.address += 1U << write.size) {
    uint32_t strobes = responder->beats[n].strobes;
    if (strobes & ~lanes_of(&write)) cr_assert_fail("strobes %#x at %#x", strobes, write.address);
    uint8_t *word = NULL;
    response |= find_word(responder, write.address, &word);
    for (unsigned lane = 0; word && lane < BUS_BYTES; lane++) {
      if (strobes >> lane & 1) word[lane] = (uint8_t)(responder->beats[n].data >> 8 * lane);
    }
  }
  return response;
}

static void forget_write(AxiResponder *responder) {
  responder->write.taken = responder->has_last_beat = false;
  responder->beat_count = 0;
}

static void clock_write(AxiResponder *responder, Chance *chance, const AxiRequest *request,
                        AxiResponse *pins) {
  if (request->awvalid && pins->awready) {
    responder->write = take(responder, request->awaddr, request->awlen, request->awsize);
  }
  if (request->wvalid && pins->wready) {
    if (responder->beat_count == AXI_MAX_BEATS) cr_assert_fail("wlast never came");
    responder->beats[responder->beat_count].data = request->wdata;
    responder->beats[responder->beat_count++].strobes = request->wstrb;
    responder->has_last_beat = request->wlast;
  }
  if (pins->bvalid && request->bready) {
    forget_write(responder);
    responder->waits_for_both = chance_below(chance, 2);
    pins->bvalid = false;
  }

  // A subordinate may wait for both channels, so a manager must not wait for either.
  if (request->awvalid && request->wvalid) responder->waits_for_both = false;
  pins->awready = !responder->write.taken && !responder->waits_for_both && acts(responder, chance);
  pins->wready = !responder->has_last_beat && !responder->waits_for_both && acts(responder, chance);
  if (pins->bvalid) return;
  pins->bvalid = responder->write.taken && responder->has_last_beat && acts(responder, chance);
  pins->bresp = pins->bvalid ? perform_write(responder) : chance_below(chance, 4);
}

void axi_responder_clock(AxiResponder *responder, Chance *chance, const AxiRequest *request,
                         AxiResponse *pins) {
  clock_read(responder, chance, request, pins);
  clock_write(responder, chance, request, pins);
}

void axi_responder_reset(AxiResponder *responder) {
  forget_write(responder);
  responder->read.taken = responder->waits_for_address = responder->waits_for_both = false;
}
