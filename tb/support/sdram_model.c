#include "tb/support/sdram_model.h"
#include <stdlib.h>

enum { LONG_AGO = -1000000, ROWS = 8192, COLUMNS = 512, ALL_BANKS = 1 << 10 };

// In nanoseconds, but for tMRD.
static const double power_up_pause = 100000, refresh_interval = 64e6 / ROWS, max_ras = 120000;
static const double t_rcd = 20, t_rp = 20, t_ras = 44, t_rc = 66, t_rrd = 15, t_wr = 15, t_rfc = 66;
static const double t_hz = 7, min_periods[] = {[2] = 10, [3] = 7.5}; // by CAS latency
enum { T_MRD_EDGES = 2, MASK_LATENCY = 2, START_REFRESHES = 2 };

void sdram_model_open(SdramModel *sdram, double period_ns) {
  *sdram = (SdramModel){period_ns, calloc(SDRAM_BYTES, 1), .refreshed = LONG_AGO,
                        .mode_loaded = LONG_AGO, .driven = LONG_AGO};
  if (!sdram->cells) abort();
  for (unsigned n = 0; n < SDRAM_BANKS; n++)
    sdram->banks[n] = (SdramBank){false, 0, LONG_AGO, LONG_AGO, LONG_AGO};
  for (unsigned n = 0; n < SDRAM_AHEAD; n++) sdram->ahead[n].command = SDRAM_NOP;
}

void sdram_model_close(SdramModel *sdram) { free(sdram->cells); }

SdramPins sdram_model_pins(uint64_t bits) {
  return (SdramPins){bits >> 37 & 1, bits >> 34 & 7, bits >> 32 & 3, bits >> 19 & 0x1fff,
                     bits >> 17 & 3, bits >> 16 & 1, (uint16_t)bits};
}

static uint16_t noise(uint64_t seed) { return (seed + 1) * 0x9e3779b97f4a7c15 >> 48; }

static void require(SdramModel *sdram, bool holds, const char *rule) {
  if (!holds && !sdram->violation) sdram->violation = rule;
}

static double since(const SdramModel *sdram, int64_t edge) {
  return (double)(sdram->now - edge) * sdram->period_ns;
}

static SdramTransfer *transfer_in(SdramModel *sdram, unsigned edges) {
  return &sdram->ahead[(sdram->now + edges) % SDRAM_AHEAD];
}

// Of one bank, or of any if that is SDRAM_BANKS.
static void cut_bursts(SdramModel *sdram, unsigned bank, unsigned last_reads) {
  for (unsigned n = 0; n < SDRAM_AHEAD; n++) {
    SdramTransfer *transfer = transfer_in(sdram, n);
    if ((bank == SDRAM_BANKS || transfer->bank == bank) &&
        (transfer->command == SDRAM_WRITE || n >= last_reads))
      transfer->command = SDRAM_NOP;
  }
}

static void require_idle(SdramModel *sdram) {
  require(sdram, sdram->is_precharged, "initialisation");
  for (const SdramBank *bank = sdram->banks; bank < sdram->banks + SDRAM_BANKS; bank++) {
    require(sdram, !bank->is_open, "all banks idle");
    require(sdram, since(sdram, bank->precharged) >= t_rp, "tRP");
  }
}

static void load_mode(SdramModel *sdram, SdramPins pins) {
  require_idle(sdram);
  const unsigned latency = pins.address >> 4 & 7;
  const bool is_known = pins.bank == 0 && (pins.address & ~0x73U) == 0 && latency / 2 == 1;
  require(sdram, is_known, "a known mode");
  if (!is_known) return;
  require(sdram, sdram->period_ns >= min_periods[latency], "CAS latency");
  sdram->latency = latency;
  sdram->burst = 1 << (pins.address & 3);
  sdram->mode_loaded = sdram->now;
}

static void precharge(SdramModel *sdram, SdramPins pins) {
  sdram->is_precharged |= pins.address & ALL_BANKS;
  for (unsigned n = 0; n < SDRAM_BANKS; n++) {
    SdramBank *bank = &sdram->banks[n];
    if (n != pins.bank && !(pins.address & ALL_BANKS)) continue;
    const SdramTransfer *transfer = transfer_in(sdram, 0);
    const bool is_writing =
        transfer->command == SDRAM_WRITE && transfer->bank == n && pins.mask != 3;
    require(sdram, since(sdram, bank->activated) >= t_ras, "tRAS");
    require(sdram, since(sdram, bank->written) >= t_wr && !is_writing, "tWR");
    cut_bursts(sdram, n, sdram->latency);
    bank->is_open = false;
    bank->precharged = sdram->now;
  }
}

static void activate(SdramModel *sdram, SdramPins pins) {
  SdramBank *bank = &sdram->banks[pins.bank];
  require(sdram, sdram->refreshes >= START_REFRESHES && sdram->burst, "initialisation");
  require(sdram, !bank->is_open, "one row to a bank");
  require(sdram, since(sdram, bank->activated) >= t_rc, "tRC");
  require(sdram, since(sdram, bank->precharged) >= t_rp, "tRP");
  for (unsigned n = 0; n < SDRAM_BANKS; n++)
    require(sdram, since(sdram, sdram->banks[n].activated) >= t_rrd, "tRRD");
  bank->is_open = true;
  bank->row = pins.address;
  bank->activated = sdram->now;
}

static void begin_burst(SdramModel *sdram, SdramPins pins) {
  const SdramBank *bank = &sdram->banks[pins.bank];
  const unsigned delay = pins.command == SDRAM_READ ? sdram->latency : 0;
  require(sdram, bank->is_open, "an open row");
  require(sdram, !(pins.address & ALL_BANKS), "no auto precharge");
  require(sdram, since(sdram, bank->activated) >= t_rcd, "tRCD");
  cut_bursts(sdram, SDRAM_BANKS, delay);
  const uint32_t first = (pins.bank * ROWS + bank->row) * COLUMNS + pins.address % COLUMNS;
  for (unsigned n = 0; n < sdram->burst; n++) {
    SdramTransfer *transfer = transfer_in(sdram, delay + n);
    transfer->command = pins.command;
    transfer->bank = pins.bank;
    transfer->cell = first - first % sdram->burst + (first + n) % sdram->burst;
  }
}

static void obey(SdramModel *sdram, SdramPins pins) {
  require(sdram, since(sdram, sdram->enabled) >= power_up_pause, "the pause at power-up");
  require(sdram, since(sdram, sdram->refreshed) >= t_rfc, "tRFC");
  require(sdram, sdram->now - sdram->mode_loaded >= T_MRD_EDGES, "tMRD");
  switch (pins.command) {
  case SDRAM_LOAD_MODE: load_mode(sdram, pins); break;
  case SDRAM_PRECHARGE: precharge(sdram, pins); break;
  case SDRAM_ACTIVATE: activate(sdram, pins); break;
  case SDRAM_STOP_BURST: cut_bursts(sdram, SDRAM_BANKS, sdram->latency); break;
  case SDRAM_REFRESH:
    require_idle(sdram);
    sdram->refreshes++;
    sdram->refreshed = sdram->now;
    break;
  default: begin_burst(sdram, pins);
  }
}

static uint16_t masked_bits(unsigned mask) {
  return (mask & 1 ? 0xff : 0) | (mask & 2 ? 0xff00 : 0);
}

static void take_data(SdramModel *sdram, SdramPins pins) {
  SdramTransfer *transfer = transfer_in(sdram, 0);
  if (transfer->command == SDRAM_WRITE && pins.mask != 3) {
    require(sdram, pins.drive, "data for a write");
    uint16_t *cell = &sdram->cells[transfer->cell];
    *cell ^= (*cell ^ pins.data ^ noise(transfer->cell)) & ~masked_bits(pins.mask);
    sdram->banks[transfer->bank].written = sdram->now;
  }
  sdram->transfers += transfer->command != SDRAM_NOP;
  transfer->command = SDRAM_NOP;
}

// The controller's drivers turn on half a cycle before the edge that sees them.
static uint16_t give_data(SdramModel *sdram, SdramPins pins) {
  const SdramTransfer *next = transfer_in(sdram, 1);
  const bool gives = next->command == SDRAM_READ && next->mask != 3;
  if (gives) sdram->driven = sdram->now + 1;
  require(sdram, !pins.drive || since(sdram, sdram->driven) - sdram->period_ns / 2 >= t_hz, "tHZ");
  if (!gives) return noise(sdram->now);
  return sdram->cells[next->cell] ^ noise(next->cell) ^
         (noise(sdram->now) & masked_bits(next->mask));
}

uint16_t sdram_model_edge(SdramModel *sdram, SdramPins pins) {
  sdram->now++;
  if (!pins.clock_enable) {
    require(sdram, !sdram->is_precharged, "no power-down");
    sdram->enabled = sdram->now;
    return noise(sdram->now);
  }
  // Stricter than the data sheet, which would let refreshes bunch.
  require(sdram, !sdram->refreshes || since(sdram, sdram->refreshed) <= refresh_interval,
          "the refresh interval");
  for (const SdramBank *bank = sdram->banks; bank < sdram->banks + SDRAM_BANKS; bank++)
    require(sdram, !bank->is_open || since(sdram, bank->activated) <= max_ras, "tRAS");
  if (pins.command != SDRAM_NOP) obey(sdram, pins);
  transfer_in(sdram, MASK_LATENCY)->mask = pins.mask;
  take_data(sdram, pins);
  return give_data(sdram, pins);
}
