// Staging outside data through the SRAM. Most programs are compiled for a machine without a cache,
// which stages every loop that it can; this build's RTL then leaves its cache off.
#include "arch/address_map.h"
#include "arch/machine.h"
#include "tb/rtl/soc/chip.h"
#include "tb/support/dice.h"
#include "tb/support/programs.h"
#include "tb/sw/compiler/staging/programs/broken_bus.h"
#include <criterion/criterion.h>
#include <string.h>

#define PROGRAMS "tb/sw/compiler/staging/programs/"

static void needs_outside_memory(void) {
  if (!machine_built().outside_bytes) cr_skip_test("this machine has no outside memory");
}

TestSuite(staging, .init = needs_outside_memory);

static const char *compile_uncached(const char *source, const char *option) {
  const char *program = scratch_path(text_of("program%s", option));
  Outcome outcome = command(WORDS(BUILD_DIRECTORY "/lesser/uncached", "cc", "--quick-mapping", "-w",
                                  "-fno-strict-aliasing", source, option, "-o", program),
                            NULL);
  cr_assert_eq(outcome.status, 0, "%s", outcome.err);
  return program;
}

static Outcome run_checked(Engine engine, const char *program, Words arguments) {
  Outcome run = run_with(engine, WORDS("--check-loops"), program, arguments, NULL);
  cr_assert_eq(run.status, 0, "%s", run.err);
  return run;
}

Test(staging, random_calls_match_the_host) {
  const char *source = PROGRAMS "random_strips.c", *program = compile_uncached(source, "-O2");
  const char *seed = text_of("%u", (unsigned)test_setting("SEED", 1));
  for (Engine engine = ON_RTL; engine <= ON_MODEL; engine++) {
    Words arguments = WORDS(seed, engine == ON_RTL ? "1" : "12");
    Outcome run = run_checked(engine, program, arguments);
    cr_expect_str_eq(run.out,
                     run_native(WORDS("-w", "-fno-strict-aliasing", source), arguments).out,
                     "seed %s", seed);
  }
}

Test(staging, the_program_keeps_its_channels_and_the_gaps_between_rows) {
  const char *program = compile_uncached(PROGRAMS "shared_channels.c", "-O2");
  for (Engine engine = ON_RTL; engine <= ON_MODEL; engine++) {
    Outcome run = run_checked(engine, program, NULL);
    cr_expect_str_eq(run.out, "status 2 0, settings kept\nstatus 0 2, settings kept\n"
                              "across: status 0, last word 2000\nhandler: ran, right word\n"
                              "0 wrong bytes\n");
    cr_expect_lt(atoi(run.err), 1000, "%s", run.err);
  }
}

enum { UNTOUCHED = 0xee, MAX_CYCLES = 1000000 };

static uint32_t run_with_broken_word(Chip *chip, uint32_t offset) {
  uint8_t *memory = chip->responder.outside;
  memset(memory, UNTOUCHED, END);
  for (unsigned i = 0; i < COUNT; i++) memory[INPUT + i] = (uint8_t)(i * 7 + i / 256);
  chip->responder.broken_word = MAP_OUTSIDE_BASE + offset;
  ASSERT_OK(trefoil_host_send(&chip->host, MAP_OUTSIDE_BASE));
  for (unsigned n = 0; n < MAX_CYCLES && !chip->rtl.out->irq; n++) chip_run(chip, 1);
  return chip_await_mail(chip);
}

// The trips before `faulting` have stored. As in any loop on the array, later ones may have.
static void expect_output(const Chip *chip, uint32_t start, uint8_t (*of)(uint8_t), int faulting) {
  const uint8_t *memory = chip->responder.outside;
  for (int i = -4; i < COUNT + 4; i++) {
    if (i >= faulting && i < COUNT) continue;
    uint8_t wanted = i < 0 || i >= COUNT ? UNTOUCHED : of(memory[INPUT + i]);
    cr_assert_eq(memory[start + i], wanted, "byte %d from %u is %#x", i, start, memory[start + i]);
  }
}

Test(staging, a_bus_error_traps_with_its_address_and_loses_no_earlier_store) {
  size_t bytes;
  const char *program = file_contents(compile_uncached(PROGRAMS "broken_bus.c", "-O2"), &bytes);
  Chip *chip = chip_open();
  ASSERT_OK(trefoil_host_load(&chip->host, program, bytes));
  ASSERT_OK(trefoil_host_start(&chip->host));
  // Whole words of either output, a ragged last word, the input, and a word that nothing uses.
  const struct {
    uint32_t start;
    int trip;
  } faults[] = {{LOW, 1503}, {HIGH, 2}, {LOW, COUNT - 1}, {INPUT, 2800}, {INPUT, COUNT}};
  for (size_t n = 0; n < sizeof faults / sizeof *faults; n++) {
    uint32_t offset = faults[n].start + faults[n].trip;
    uint32_t address = run_with_broken_word(chip, offset);
    cr_assert_eq(address, faults[n].trip < COUNT ? MAP_OUTSIDE_BASE + offset : 0,
                 "fault %zu is at %#x", n, address);
    expect_output(chip, LOW, low_of, faults[n].trip);
    expect_output(chip, HIGH, high_of, faults[n].trip);
  }
  chip_close(chip);
}
