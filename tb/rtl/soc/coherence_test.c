// Nothing is lost or stale for a host that reads and writes outside memory behind the cache's back.
#include "arch/isa.h"
#include "host/host_map.h"
#include "sim/model/trap.h"
#include "tb/rtl/soc/chip.h"
#include "tb/rtl/soc/programs/storer.h"
#include "tb/stored/programs/partner.h"
#include "tb/stored/stored.h"
#include "tb/support/programs.h"

enum { PATIENCE_CYCLES = 40000, THINKING_CYCLES = 2500 };

static Chip *chip;

static void open_chip(void) {
  if (!machine_built().outside_bytes) cr_skip_test("this machine has no outside memory");
  chip = chip_open();
}

TestSuite(coherence, .init = open_chip, .timeout = 300);

static void start(const char *program) {
  size_t bytes;
  const char *contents = file_contents(program, &bytes);
  ASSERT_OK(trefoil_host_load(&chip->host, contents, bytes));
  ASSERT_OK(trefoil_host_start(&chip->host));
}

// These programs send two words in a row.
static uint32_t await_mail(void) {
  for (unsigned n = 0; !chip->rtl.out->irq; n++) {
    if (n == PATIENCE_CYCLES) cr_assert_fail("no mail; pc is %#x", chip->rtl.retirement->pc);
    chip_run(chip, 1);
  }
  uint32_t word;
  ASSERT_OK(trefoil_host_receive(&chip->host, &word));
  return word;
}

static void *outside_at(uint32_t address) {
  return chip->responder.outside + (address - MAP_OUTSIDE_BASE);
}

static void raise_flag(Flags *flags, uint32_t near_flags, unsigned way, uint32_t round) {
  if (way == WAY_MAILBOX) ASSERT_OK(trefoil_host_send(&chip->host, round));
  if (way == WAY_SRAM) chip_write(chip, near_flags, round);
  flags->from_host = round;
  chip->rtl.in->irq = way == WAY_INTERRUPT;
  chip_run(chip, 8);
  chip->rtl.in->irq = 0;
}

// As on a bus that both ports share, the block gets no turn while the host has it.
static uint32_t read_holding_the_bus(uint32_t offset) {
  chip->responder.frozen = true;
  const uint32_t word = chip_read(chip, offset);
  chip->responder.frozen = false;
  chip_run(chip, 20);
  return word;
}

static void await_flag(const Flags *flags, uint32_t near_flags, unsigned way, uint32_t round) {
  if (way == WAY_MAILBOX || way == WAY_INTERRUPT) {
    cr_assert_eq(await_mail(), round);
    return;
  }
  const uint64_t began = chip->rules.cycle;
  while ((way == WAY_SRAM ? read_holding_the_bus(near_flags + 4) : flags->from_core) != round) {
    if (chip->rules.cycle - began > PATIENCE_CYCLES) cr_assert_fail("no answer in way %u", way);
    chip_run(chip, 1);
  }
}

// Returns whether the program made bursts, and so used the cache.
static bool trade_blocks(const char *program) {
  start(program);
  Shared *shared = outside_at(await_mail());
  const uint32_t near_flags = await_mail() - MAP_SRAM_BASE + HOST_SRAM;
  for (uint32_t round = 1; round <= WAYS * ROUNDS_OF_A_WAY; round++) {
    const unsigned way = (round - 1) / ROUNDS_OF_A_WAY;
    Flags *flags = way == WAY_PERIPHERAL ? (Flags *)chip->responder.peripheral : &shared->flags;
    // So that the flag is up before the core first looks, or the core has long been waiting.
    chip_run(chip, round % 2 && way != WAY_INTERRUPT ? chance_below(&chip->chance, 400)
                                                     : THINKING_CYCLES);
    for (unsigned n = 0; n < BLOCK_WORDS; n++) shared->input[n] = chance_word(&chip->chance);
    raise_flag(flags, near_flags, way, round);
    await_flag(flags, near_flags, way, round);
    for (unsigned n = 0; n < BLOCK_WORDS; n++) {
      if (shared->output[n] != partner_output(shared->input, n))
        cr_assert_fail("way %u, round %u: word %u is wrong", way, round, n);
    }
  }
  return chip->responder.longest_burst > 1;
}

Test(coherence, a_program_from_the_first_release_trades_blocks_in_every_way) {
  stored_need_their_machine();
  cr_expect_not(trade_blocks(STORED "partner.elf"));
}

Test(coherence, so_does_its_source_when_compiled_again) {
  bool made_bursts = trade_blocks(compile(WORDS(STORED_SOURCES "partner.c", "--quick-mapping")));
  cr_expect(made_bursts || !machine_built().cache_bytes);
}

static uint32_t words_address;

static uint32_t *start_storer(void) {
  static const char *program;
  // Without a cache its loops would be staged, which has its own tests; a fixed register bars that.
  const char *option = machine_built().cache_bytes ? "-O2" : "-ffixed-x27";
  if (!program) program = compile(WORDS("tb/rtl/soc/programs/storer.c", "--quick-mapping", option));
  chip_reset(chip, false);
  chip->responder.broken_word = 0;
  start(program);
  return outside_at(words_address = await_mail());
}

static void expect_end(uint32_t cause, uint32_t value) {
  const uint32_t got_cause = await_mail(), got_value = await_mail();
  cr_expect(got_cause == cause && got_value == value, "cause %u with %#x, want %u with %#x",
            got_cause, got_value, cause, value);
}

static void expect_counted(const uint32_t *words, unsigned end, unsigned except) {
  for (unsigned n = 0; n < end; n++) {
    if (n != except && words[n] != n + 1) cr_assert_fail("word %u holds %u", n, words[n]);
  }
}

// Runs until the core has retired a store of this value.
static void await_store(uint32_t value) {
  const RtlRetirement *retired = chip->rtl.retirement;
  const uint8_t store = RETIREMENT_VALID | RETIREMENT_STORE;
  for (unsigned n = 0; retired->flags != store || retired->store_data != value ||
                       retired->address < MAP_OUTSIDE_BASE;
       n++) {
    if (n == PATIENCE_CYCLES) cr_assert_fail("%u is never stored", value);
    chip_run(chip, 1);
  }
}

Test(coherence, a_stop_or_an_abort_loses_no_store_that_had_retired) {
  enum { STORES = STORER_WORDS - 100 };
  uint32_t *words = start_storer();
  ASSERT_OK(trefoil_host_send(&chip->host, STORER_COUNT_FOR_EVER));
  await_store(STORES);
  chip_write(chip, HOST_CONTROL + CONTROL_RUN, 0);
  while (!chip_read(chip, HOST_CONTROL + CONTROL_STOPPED)) continue;
  expect_counted(words, STORES, STORER_WORDS);

  words = start_storer();
  ASSERT_OK(trefoil_host_send(&chip->host, STORER_COUNT_ON_ARRAY));
  while (!(chip->rtl.probe->flags & PROBE_STEP && chip->rtl.probe->lanes &&
           chip->rtl.lanes[__builtin_ctz(chip->rtl.probe->lanes)].data > STORES))
    chip_run(chip, 1);
  chip->rtl.in->abort = 1;
  chip_run(chip, 1);
  chip->rtl.in->abort = 0;
  expect_end(CAUSE_LOOP_ABORTED, 0);
  expect_counted(words, STORES - 100, STORER_WORDS);
}

Test(coherence, a_bus_error_names_its_word_and_spoils_no_other) {
  enum { BROKEN = 333 };
  static const uint32_t causes[][2] = {
      {STORER_COUNT_ON_CORE, CAUSE_STORE_ACCESS},
      {STORER_COUNT_ON_ARRAY, CAUSE_ARRAY_OFFSET + CAUSE_STORE_ACCESS},
      {STORER_SUM_ON_CORE, CAUSE_LOAD_ACCESS},
      {STORER_FIND_ON_ARRAY, CAUSE_ARRAY_OFFSET + CAUSE_LOAD_ACCESS}};
  for (unsigned n = 0; n < sizeof causes / sizeof *causes; n++) {
    const uint32_t *words = start_storer();
    chip->responder.broken_word = words_address + 4 * BROKEN;
    ASSERT_OK(trefoil_host_send(&chip->host, causes[n][0]));
    expect_end(causes[n][1], chip->responder.broken_word);
    if (n < 2) expect_counted(words, BROKEN, BROKEN);
  }
}

// A load in the iteration that exits faults in either case, and one in the next does not.
Test(coherence, a_search_meets_a_bad_word_after_its_end_as_it_would_without_the_cache) {
  unsigned spared = 0;
  for (unsigned mark = 316; mark < 324; mark++) {
    uint32_t ends[2][2];
    for (unsigned uncached = 0; uncached < 2; uncached++) {
      start_storer()[mark] = STORER_MARK;
      chip->responder.broken_word = words_address + 4 * (mark + 1);
      ASSERT_OK(trefoil_host_send(&chip->host, STORER_FIND_ON_ARRAY + uncached * STORER_UNCACHED));
      for (unsigned n = 0; n < 2; n++) ends[uncached][n] = await_mail();
    }
    cr_expect_arr_eq(ends[0], ends[1], sizeof *ends, "word %u: cause %u, not %u", mark, ends[0][0],
                     ends[1][0]);
    spared += ends[0][0] == STORER_NO_TRAP && ends[0][1] == mark;
  }
  cr_expect_gt(spared, 0);
}

Test(coherence, a_write_back_that_fails_traps_before_the_host_hears_of_success) {
  enum { BROKEN = STORER_WORDS - 70 };
  if (!machine_built().cache_bytes) cr_skip_test("this machine has no cache");
  const uint32_t *words = start_storer();
  ASSERT_OK(trefoil_host_send(&chip->host, STORER_COUNT_ON_CORE));
  await_store(BROKEN + 1);
  chip->responder.broken_word = words_address + 4 * BROKEN;
  expect_end(CAUSE_STORE_ACCESS, chip->responder.broken_word);
  expect_counted(words, STORER_WORDS, BROKEN);
  cr_expect_eq(chip_read(chip, HOST_CONTROL + CONTROL_REFUSED_STORE), chip->responder.broken_word);
}

Test(coherence, dma_sees_the_cores_stores_and_the_core_its_own) {
  start_storer();
  ASSERT_OK(trefoil_host_send(&chip->host, STORER_COPY_BY_DMA));
  expect_end(STORER_NO_TRAP, STORER_WORDS * (STORER_WORDS + 1) / 2 + STORER_WORDS - 1);
}
