// The shapes of signal processing run as one pipeline where their assumptions hold, and give the
// host's bits whether they do or not.
#include "arch/machine.h"
#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <string.h>

#define SIGNALS "tb/sw/compiler/offloading/programs/signals.c"

enum { CALLS = 2 }; // of each function

// The loop that did a function's work. No loop of it may be started more than once a call.
static json_t *main_loop(const Outcome *run, const char *function) {
  size_t index;
  json_t *loop, *found = NULL;
  json_array_foreach(json_object_get(run->stats, "loops"), index, loop) {
    const char *name = json_string_value(json_object_get(loop, "function"));
    if (!name || strncmp(name, function, strlen(function)) != 0) continue;
    cr_expect_eq(number_at(loop, "calls"), CALLS, "%s", text_of_json(loop));
    if (!found || number_at(loop, "iterations") > number_at(found, "iterations")) found = loop;
  }
  cr_assert(found, "%s", function);
  return found;
}

Test(signals, start_the_array_once_a_call_and_match_the_host) {
  if (!machine_built().float_dividers) cr_skip_test("the machine lacks float cells or dividers");
  const char *program = compile(WORDS(SIGNALS, "--quick-mapping"));
  Outcome run = {0};
  for (int is_suitable = 0; is_suitable < 2; is_suitable++) {
    Words arguments = is_suitable ? NULL : WORDS("false");
    run = run_with(ON_MODEL, WORDS("--check-loops"), program, arguments, NULL);
    cr_assert_eq(run.status, 0, "%s", run.err);
    cr_expect_str_eq(run.out, run_native(WORDS(SIGNALS, "-ffp-contract=off"), arguments).out);
  }
  // A call's trips, and the steps that each would take if it waited for memory or ran alone.
  static const struct {
    const char *function;
    unsigned trips, steps;
  } hindered[] = {{"cascade", 480, 3},      {"butterflies", 32, 14}, {"spread", 120, 14},
                  {"pick_pixels", 120, 14}, {"pad", 120, 5},         {"swap_pairs", 120, 7},
                  {"fold", 120, 4}};
  for (size_t i = 0; i < sizeof hindered / sizeof *hindered; i++) {
    json_t *loop = main_loop(&run, hindered[i].function);
    cr_expect_lt(number_at(loop, "kernel_cycles"), CALLS * hindered[i].trips * hindered[i].steps,
                 "%s", text_of_json(loop));
  }
}
