// Loops run on the array although they hold assertions, modes and rare paths.
#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <string.h>

#define SOURCE "tb/sw/compiler/offloading/programs/paths.c"

enum { CALLS = 4, TRIPS = 256 }; // of each subject in the program

static Outcome checked_run(const char *program, const char *period) {
  Outcome run = run_with(ON_MODEL, WORDS("--check-loops"), program, WORDS(period), NULL);
  cr_assert_eq(run.status, 0, "%s", run.err);
  cr_expect_str_eq(run.out, run_native(WORDS(SOURCE), WORDS(period)).out);
  return run;
}

// Over all versions.
static json_int_t starts_in(const Outcome *run, const char *function) {
  json_int_t starts = 0;
  size_t index;
  json_t *loop;
  json_array_foreach(json_object_get(run->stats, "loops"), index, loop) {
    if (strcmp(json_string_value(json_object_get(loop, "function")), function) == 0)
      starts += number_at(loop, "calls");
  }
  return starts;
}

Test(paths, give_the_hosts_results_and_start_again_only_while_rare) {
  const char *program = compile(WORDS(SOURCE, "--quick-mapping"));
  Outcome never = checked_run(program, "0"), seldom = checked_run(program, "64");
  Outcome always = checked_run(program, "1");
  checked_run(program, "5");

  cr_expect_eq(starts_in(&never, "asserting"), CALLS - 1);
  cr_expect_eq(starts_in(&never, "asserting_in_nest"), CALLS - 1);
  cr_expect_geq(starts_in(&never, "switching"), 2);
  cr_expect_eq(starts_in(&never, "stepping"), CALLS);
  for (Words name = WORDS("calling", "looping", "filtering"); *name; name++) {
    cr_expect_eq(starts_in(&never, *name), CALLS, "%s", *name);
    cr_expect_geq(starts_in(&seldom, *name), (json_int_t)CALLS * TRIPS / 64, "%s", *name);
    cr_expect_lt(starts_in(&always, *name), TRIPS / 4, "%s", *name);
  }
}

Test(paths, the_common_path_passes_no_checkpoint_of_a_rare_one) {
  Words source = WORDS("tb/sw/compiler/offloading/programs/rare_arithmetic.c");
  Outcome run = run_with(ON_MODEL, WORDS("--check-loops"), compile(source), NULL, NULL);
  cr_assert_eq(run.status, 0, "%s", run.err);
  cr_expect_str_eq(run.out, run_native(source, NULL).out);
  cr_expect_eq(starts_in(&run, "scan"), 2);
}
