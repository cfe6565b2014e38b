// Scenarios P1 to P5, on the model and on the RTL. programs/phases.c checks the answers.
#include "arch/machine.h"
#include "tb/support/programs.h"
#include <criterion/criterion.h>

enum { TRIPS = 600, PIPELINE_CYCLES = 12, OVERHEAD_CYCLES = 12 };

static const char *program;

static Outcome run(const char *scenario) {
  Machine machine = machine_built();
  if (machine.rows < 3 || machine.columns != 4)
    cr_skip_test("the loops need three rows of four cells");
  if (!program)
    program = compile(WORDS("tb/system/programs/phases.c", "tb/system/programs/phases.loop"));
  return run_on_both(program, WORDS(scenario));
}

static void expect_between(const Outcome *outcome, const char *loop, const char *counter,
                           json_int_t least, json_int_t most) {
  json_int_t count = loop_counter(outcome, loop, counter);
  cr_expect(count >= least && count <= most, "%s of %s is %lld, not %lld to %lld", counter, loop,
            count, least, most);
}

// The program overwrites the live-ins as soon as the start is over, and C13, C23, C12 and C11 all
// lie on the kernel's own path.
Test(phases, P1_cells_that_carry_live_values_compute_in_the_kernel) {
  Outcome outcome = run("phased");
  expect_between(&outcome, "phased", "iterations", TRIPS, TRIPS);
  expect_between(&outcome, "phased", "kernel_cycles", TRIPS, TRIPS + PIPELINE_CYCLES);
  cr_expect_leq(loop_counter(&outcome, "phased", "init_cycles") +
                    loop_counter(&outcome, "phased", "final_cycles"),
                OVERHEAD_CYCLES);
}

Test(phases, P2_one_configuration_takes_twice_as_long_and_holds_the_core) {
  Outcome outcome = run("conventional");
  expect_between(&outcome, "conventional", "kernel_cycles", 2 * TRIPS, 2 * TRIPS + PIPELINE_CYCLES);
  expect_between(&outcome, "conventional", "overlap_instructions", 0, 0);
}

Test(phases, P3_the_core_works_during_the_kernel) {
  Outcome alone = run("phased"), both = run("overlap");
  expect_between(&both, "phased", "overlap_instructions", TRIPS * 9 / 10, TRIPS + PIPELINE_CYCLES);
  cr_expect_lt(number_at(both.stats, "cycles"), number_at(alone.stats, "cycles") + TRIPS / 10);
}

Test(phases, P4_a_loop_ends_on_its_data) {
  enum { CALLS = 11, WORDS_COPIED = CALLS * (CALLS + 1) / 2 };
  Outcome outcome = run("exit");
  expect_between(&outcome, "copy_words", "iterations", WORDS_COPIED, WORDS_COPIED);
  expect_between(&outcome, "copy_words", "final_cycles", CALLS, 4 * CALLS);
}

Test(phases, P5_loops_are_preloaded_fetched_once_and_nested) {
  Outcome preload = run("preload"), once = run("once"), twice = run("twice");
  json_int_t preloading = loop_counter(&preload, "copy_words", "load_cycles");
  json_int_t fetching = loop_counter(&once, "phased", "load_cycles");
  cr_expect(preloading > 0 && fetching > 0);
  expect_between(&twice, "copy_words", "load_cycles", preloading, preloading);
  expect_between(&twice, "phased", "load_cycles", fetching, fetching);
  expect_between(&twice, "phased", "calls", 2, 2);
  expect_between(&twice, "checked_rows", "iterations", 2 * 3 * 4, 2 * 3 * 4);
}

Test(phases, loops_of_no_trips_one_and_fewer_than_their_stages_are_right) {
  Outcome outcome = run("short");
  expect_between(&outcome, "phased", "iterations", 28, 28);
  expect_between(&outcome, "conventional", "iterations", 28, 28);
}
