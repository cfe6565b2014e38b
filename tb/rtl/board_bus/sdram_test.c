// The SDRAM behind the board's bus: random traffic from both AXI channels and a loader.
#include "arch/address_map.h"
#include "tb/rtl/board_bus/bus_rig.h"
#include "tb/support/dice.h"
#include <criterion/criterion.h>

// rtl/boards/trefoil_ulx3s.sv allows 14 and more, and trefoil_standalone 100 MHz.
enum { MIN_DIVIDER = 6, MAX_DIVIDER = 128, BOARD_DIVIDER = 18 };
enum { WORD_SIZE = 2, MAX_WORDS = 256, PAGE_WORDS = 1024, DECERR = 3 };

typedef struct {
  uint32_t address, left;
  bool is_open; // until its response
} Burst;

typedef struct {
  BusRig rig;
  Dice dice;
  uint32_t pages[4];
  struct {
    uint32_t value, known_bits;
  } words[4][PAGE_WORDS];
  Burst write, read;
  unsigned pause_one_in, checked_words, errors;
} Traffic;

static bool is_past_end(uint32_t address) { return address - MAP_OUTSIDE_BASE >= SDRAM_BYTES; }

static unsigned page_of(const Traffic *traffic, uint32_t address) {
  unsigned page = 0;
  while (traffic->pages[page] != (address & ~(4U * PAGE_WORDS - 1))) page++;
  return page;
}

// Most lie about the boundary between two rows, so that reads meet what was written.
static Burst choose_burst(Traffic *traffic) {
  Dice *dice = &traffic->dice;
  const uint32_t page = traffic->pages[dice_one_in(dice, 10) ? 3 : dice_below(dice, 3)];
  const uint32_t words = 1 + dice_below(dice, dice_one_in(dice, 20) ? 64 : 8);
  return (Burst){page + 4 * (PAGE_WORDS / 2 - 8 + dice_below(dice, 12)), words, true};
}

static void note_write(Traffic *traffic, uint32_t address, uint32_t value, unsigned strobes) {
  uint32_t bits = 0;
  for (unsigned n = 0; n < 4; n++) bits |= (strobes >> n & 1) * 0xffU << 8 * n;
  __auto_type word = &traffic->words[page_of(traffic, address)][address / 4 % PAGE_WORDS];
  word->value = (word->value & ~bits) | (value & bits);
  word->known_bits |= bits;
}

static void check_response(Traffic *traffic, uint32_t address, bool failed) {
  if (failed != is_past_end(address))
    cr_assert_fail("divider %u: a wrong response at %#x", traffic->rig.divider, address);
  traffic->errors += failed;
}

static void check_read(Traffic *traffic, uint32_t address, uint32_t value, bool failed) {
  check_response(traffic, address, failed);
  __auto_type word = &traffic->words[page_of(traffic, address)][address / 4 % PAGE_WORDS];
  if (failed) return;
  if ((value ^ word->value) & word->known_bits) {
    cr_assert_fail("divider %u, cycle %ld: %#x holds %#x, not %#x", traffic->rig.divider,
                   traffic->rig.sdram.now, address, value, word->value);
  }
  traffic->checked_words += word->known_bits != 0;
  word->value = value;
  word->known_bits = UINT32_MAX;
}

static bool goes_on(Traffic *traffic) {
  return !dice_one_in(&traffic->dice, traffic->pause_one_in);
}

static void follow_writes(Traffic *traffic, const BusOutputs *out) {
  BusInputs *in = traffic->rig.in;
  Burst *burst = &traffic->write;
  in->awvalid &= !out->awready;
  if (in->wvalid && out->wready) {
    note_write(traffic, burst->address, in->wdata, in->wstrb);
    burst->address += 4, burst->left--, in->wvalid = 0;
  }
  if (out->bvalid && in->bready) {
    if (!burst->is_open || burst->left) cr_assert_fail("a response comes too soon");
    check_response(traffic, in->awaddr, out->bresp == DECERR);
    burst->is_open = false;
  }
  if (!burst->is_open && dice_one_in(&traffic->dice, 8)) {
    *burst = choose_burst(traffic);
    in->awvalid = 1, in->awaddr = burst->address, in->awlen = burst->left - 1;
  }
  if (!in->wvalid) {
    in->wvalid = burst->left > 0 && goes_on(traffic);
    in->wdata = dice_word(&traffic->dice), in->wstrb = dice_below(&traffic->dice, 16);
  }
  in->bready = goes_on(traffic);
}

static void follow_reads(Traffic *traffic, const BusOutputs *out) {
  BusInputs *in = traffic->rig.in;
  Burst *burst = &traffic->read;
  in->arvalid &= !out->arready;
  if (out->rvalid && in->rready) {
    if (!burst->left || out->rlast != (burst->left == 1)) cr_assert_fail("a burst ends wrongly");
    check_read(traffic, burst->address, out->rdata, out->rresp == DECERR);
    burst->address += 4, burst->left--;
  }
  if (!burst->left && dice_one_in(&traffic->dice, 8)) {
    *burst = choose_burst(traffic);
    in->arvalid = 1, in->araddr = burst->address, in->arlen = burst->left - 1;
  }
  in->rready = goes_on(traffic);
}

static void follow_loader(Traffic *traffic, const BusOutputs *out) {
  __auto_type loader = &traffic->rig.in->loader;
  Dice *dice = &traffic->dice;
  if (out->loader.done && loader->write) {
    check_response(traffic, loader->address, out->loader.error);
    note_write(traffic, loader->address, loader->data, loader->bytes);
  } else if (out->loader.done) {
    check_read(traffic, loader->address, out->loader.data, out->loader.error);
  }
  if (loader->valid && !out->loader.done) return;
  loader->valid = dice_one_in(dice, 30), loader->write = dice_one_in(dice, 2);
  loader->bytes = dice_below(dice, 16), loader->data = dice_word(dice);
  loader->address = choose_burst(traffic).address;
}

static void run_traffic(Traffic *traffic, unsigned cycles) {
  static const unsigned pauses[] = {2, 5, 1000};
  for (unsigned cycle = 0; cycle < cycles; cycle++) {
    if (cycle % 200 == 0) traffic->pause_one_in = pauses[dice_below(&traffic->dice, 3)];
    const BusOutputs out = bus_rig_cycle(&traffic->rig);
    follow_writes(traffic, &out);
    follow_reads(traffic, &out);
    follow_loader(traffic, &out);
  }
}

// The first two pages differ in one bit of their address, and the last would alias the first.
static Traffic *open_traffic(unsigned divider) {
  static Traffic traffic;
  const unsigned seed = (unsigned)test_setting("SEED", 1) * 1000 + divider;
  traffic = (Traffic){.dice = {seed}};
  const uint32_t first = MAP_OUTSIDE_BASE + 4 * PAGE_WORDS * dice_below(&traffic.dice, 4000);
  traffic.pages[0] = first;
  traffic.pages[1] = first ^ 4U * PAGE_WORDS << divider % 13;
  traffic.pages[2] = MAP_OUTSIDE_BASE + SDRAM_BYTES - 4 * PAGE_WORDS;
  traffic.pages[3] = divider % 2 ? first + SDRAM_BYTES : MAP_OUTSIDE_BASE + SDRAM_BYTES;
  bus_rig_open(&traffic.rig, divider, seed);
  return &traffic;
}

Test(sdram, keeps_the_data_and_the_parts_rules_at_every_divider) {
  unsigned errors = 0;
  for (unsigned divider = MIN_DIVIDER; divider <= MAX_DIVIDER; divider++) {
    Traffic *traffic = open_traffic(divider);
    run_traffic(traffic, (unsigned)test_setting("CYCLES", divider < 20 ? 6000 : 1200));
    cr_assert_gt(traffic->checked_words, 10, "divider %u", divider);
    errors += traffic->errors;
    bus_rig_close(&traffic->rig);
  }
  cr_expect_gt(errors, 0);
}

Test(sdram, is_refreshed_and_keeps_its_data_through_stalls_and_resets) {
  Traffic *traffic = open_traffic(BOARD_DIVIDER);
  BusRig *rig = &traffic->rig;
  uint32_t words[MAX_WORDS], again[MAX_WORDS];
  for (unsigned n = 0; n < MAX_WORDS; n++) words[n] = dice_word(&traffic->dice);
  cr_assert(bus_rig_write(rig, MAP_OUTSIDE_BASE, WORD_SIZE, words, MAX_WORDS));

  rig->in->arvalid = 1, rig->in->araddr = MAP_OUTSIDE_BASE, rig->in->arlen = 63;
  for (unsigned n = 0; n < 2000; n++) {
    rig->in->arvalid &= !bus_rig_cycle(rig).arready;
    rig->in->reset = n >= 1000 && n < 1999;
  }
  cr_assert(bus_rig_read(rig, MAP_OUTSIDE_BASE, WORD_SIZE, again, MAX_WORDS));
  cr_expect_arr_eq(again, words, sizeof words);
  bus_rig_close(rig);
}

// A burst takes two cycles a word, and a fixed time more for its row, its latency and refreshes.
Test(sdram, fills_every_cycle_of_a_burst) {
  enum { BURSTS = 32, WORDS = 64, MAX_OVERHEAD = 12 };
  BusRig rig;
  bus_rig_open(&rig, BOARD_DIVIDER, 1);
  uint32_t words[WORDS] = {0};
  for (unsigned reads = 0; reads < 2; reads++) {
    const int64_t start = rig.sdram.now;
    for (uint32_t n = 0; n < BURSTS; n++) {
      const uint32_t address = MAP_OUTSIDE_BASE + n * sizeof words;
      cr_assert(reads ? bus_rig_read(&rig, address, WORD_SIZE, words, WORDS)
                      : bus_rig_write(&rig, address, WORD_SIZE, words, WORDS));
    }
    const double cycles = (double)(rig.sdram.now - start) / BURSTS;
    cr_log_info("%s: %.1f cycles a burst", reads ? "reads" : "writes", cycles);
    cr_expect_leq(cycles, 2 * WORDS + MAX_OVERHEAD, "%.1f cycles a burst", cycles);
  }
  bus_rig_close(&rig);
}
