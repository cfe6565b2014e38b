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
  Machine machine = machine_built();
  Outcome outcome = command(WORDS(BUILD_DIRECTORY "/lesser/uncached", "cc", "--quick-mapping", "-w",
                                  "-fno-strict-aliasing",
                                  text_of("-DSRAM_BYTES=%u", machine_sram_bytes(&machine)), source,
                                  option, "-o", program),
                            NULL);
  cr_assert_eq(outcome.status, 0, "%s", outcome.err);
  return program;
}

// Over all versions of the function's loops.
static json_int_t total(const Outcome *run, const char *function, const char *key) {
  json_int_t sum = 0;
  size_t index;
  json_t *loop;
  json_array_foreach(json_object_get(run->stats, "loops"), index, loop) {
    if (!strcmp(json_string_value(json_object_get(loop, "function")), function))
      sum += number_at(loop, key);
  }
  return sum;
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
    if (engine == ON_MODEL) continue;
    for (Words name = WORDS("multiply", "saturate", "reverse", "update", "echo", "interleave",
                            "look_up", "reduce", "fixed_length", "stencil", "flip", "add_row_above",
                            "brightest", "filter", "fixed_rows", "layer", "hash");
         *name; name++)
      cr_expect_gt(total(&run, *name, "staged_bytes"), 0, "%s, seed %s", *name, seed);
    cr_expect_eq(total(&run, "keep_large", "staged_bytes"), 0, "its stores depend on data");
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
    if (engine == ON_RTL)
      cr_expect_gt(total(&run, "brighten", "staged_bytes"), 3 * 2 * 40 * 201, "all four calls");
  }
}

enum { LITTLE_ROOM_BYTES = 2 * 2 * 3000 * 4 }; // two calls load and store

Test(staging, little_room_makes_short_strips_and_none_leaves_the_loop_as_it_is) {
  Outcome run =
      run_checked(ON_RTL, compile_uncached(PROGRAMS "little_room.c", "-DFREE_BYTES=12000"), NULL);
  cr_expect_str_eq(run.out, "0 2 2\n");
  cr_expect_eq(total(&run, "step", "staged_bytes"), LITTLE_ROOM_BYTES);
  json_int_t other_words = total(&run, "step", "bus_words") - LITTLE_ROOM_BYTES / 4;
  cr_expect(other_words >= 0 && other_words < 500,
            "%lld words beside the data: more than its image", other_words);
  cr_expect_eq(total(&run, "step", "checked_calls"), 2);
  cr_expect_gt(total(&run, "step", "calls"), 20);

  run =
      run_checked(ON_MODEL, compile_uncached(PROGRAMS "little_room.c", "-DFREE_BYTES=5000"), NULL);
  cr_expect_str_eq(run.out, "0 2 2\n");
  cr_expect_eq(total(&run, "step", "calls"), 2);
}

// Its results would arrive with the start, and not with the wait.
Test(staging, a_loop_in_a_single_phase_is_not_staged) {
  Outcome run =
      run_checked(ON_MODEL, compile_uncached(PROGRAMS "little_room.c", "--single-phase"), NULL);
  cr_expect_eq(total(&run, "step", "calls"), 2);
}

Test(staging, checking_loops_finds_a_false_restrict_in_staged_data) {
  const char *program = compile_uncached(PROGRAMS "little_room.c", "-O2");
  Outcome run = run_with(ON_MODEL, WORDS("--check-loops"), program, WORDS("overlap"), NULL);
  cr_expect(strstr(run.err, "disagree on a loop") && strstr(run.err, "(out + "), "%s", run.err);

  const char *stripped = compile_uncached(PROGRAMS "little_room.c", "-s");
  cr_expect_str_eq(run_checked(ON_MODEL, stripped, NULL).out, "0 2 2\n");
}

// So no store waits in a buffer, where a stop or an abort would lose it.
Test(staging, beside_a_cache_only_loads_that_a_nest_repeats_are_staged) {
  Machine machine = machine_built();
  if (machine.cache_bytes != 64 << 10 || machine_sram_bytes(&machine) < 512 << 10)
    cr_skip_test("the program's data are sized for the default machine");
  const char *source = PROGRAMS "large_data.c",
             *program = compile(WORDS(source, "--quick-mapping"));
  cr_expect(strstr(text_of_json(remarks_of(program)), "in strips"));
  Outcome slow =
      run_with(ON_RTL, WORDS("--summary", "--outside-latency", "100"), program, NULL, NULL);
  cr_assert_eq(slow.status, 0, "%s", slow.err);
  cr_expect_str_eq(slow.out, run_native(WORDS(source), NULL).out);
  cr_expect_str_eq(run_checked(ON_MODEL, program, NULL).out, slow.out);

  enum { MATRIX_BYTES = 72000 };
  cr_expect_eq(total(&slow, "long_stream", "staged_bytes"), 0);
  cr_expect_gt(total(&slow, "long_stream", "misses"), 0);
  cr_expect_eq(total(&slow, "reuse", "staged_bytes"), MATRIX_BYTES, "but not its sums");
  json_t *on_core = loop_in(json_object_get(slow.stats, "core_loops"), "main");
  cr_expect(number_at(on_core, "misses") > 0 && number_at(on_core, "bus_words") > 0);

  cr_expect(strstr(slow.err, "bus words") && strstr(slow.err, "72,000\n"), "%s", slow.err);
  const char *stats = scratch_text("stats.json", text_of_json(slow.stats)),
             *page = scratch_path("report.html");
  cr_assert_eq(trefoil(WORDS("report", program, "--stats", stats, "-o", page)).status, 0);
  cr_expect(strstr(file_contents(page, NULL), "72,000 bytes were staged"));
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
