// Random C loops, in random surroundings, give the host's results. Settings of `make test`:
//   SEED=1234 LOOPS=1          tries these seeds; without LOOPS, a few seeds of many programs
//   PART=2 PARTS=4             takes only every fourth program, from the second
//   FLOAT_PERIOD=1             gives every function floats
//   NARROW_PERIOD=1            gives every function a loop over 8- and 16-bit data
//   TOOL=/opt/bin/trefoil      tests another build; CHECK_LOOPS=0 if it has no --check-loops
//   RTL_TOOL=build/bin/trefoil runs on that one's RTL, if TOOL is for a machine with fewer features
#include "tb/support/dice.h"
#include "tb/support/programs.h"
#include "tb/sw/compiler/random_loops/settings.h"
#include "tb/sw/compiler/random_loops/trial.h"
#include <criterion/criterion.h>
#include <stdio.h>
#include <sys/param.h>

enum { SAMPLED_PROGRAMS = 11, SAMPLED_SEEDS = 20, SEEDS_BETWEEN_REPORTS = 1000 };

// The checker holds the model to the RTL, so one seed of each program is enough there.
enum { SEEDS_ON_RTL = 1 };

static void print_progress(const Trials *trials, uint32_t seed) {
  const char *features = "";
  for (unsigned k = 0; k < PACKED_FEATURES; k++)
    features = text_of("%s%s%s %u", features, k ? ", " : "", packed_features[k], trials->with[k]);
  fprintf(stderr,
          "Random C loops below seed %u: %u tried, %u on the array, %u packed (%s), %u on the RTL, "
          "%u failed\n",
          seed, trials->tried, trials->on_array, trials->packed, features, trials->on_rtl,
          trials->failed);
}

Test(random_c, loops_match_the_host_and_half_of_them_run_on_the_array) {
  uint32_t first = test_setting("SEED", 1), count = test_setting("LOOPS", 0);
  uint32_t part = test_setting("PART", 1), parts = test_setting("PARTS", 1);
  uint32_t end = first + (count ? count : SAMPLED_PROGRAMS * SEEDS_IN_A_PROGRAM);
  const char *tool = getenv("TOOL") ? getenv("TOOL") : trefoil_path(),
             *rtl_tool = getenv("RTL_TOOL");
  Trials trials = {tool, rtl_tool ? rtl_tool : tool,
                   .checks_loops = test_setting("CHECK_LOOPS", 1)};

  for (uint32_t seed = first, next; seed < end; seed = next) {
    uint32_t program = settings_program_of(seed), before = trials.tried;
    next = MIN((program + 1) * SEEDS_IN_A_PROGRAM, end);
    if (program % parts + 1 != part) continue;
    trials_run(&trials, seed, count ? next : MIN(seed + SAMPLED_SEEDS, next), SEEDS_ON_RTL);
    if (trials.tried / SEEDS_BETWEEN_REPORTS > before / SEEDS_BETWEEN_REPORTS)
      print_progress(&trials, next);
  }
  print_progress(&trials, end);
  cr_expect_eq(trials.failed, 0, "%u seeds failed; they are listed above", trials.failed);
  if (trials.tried >= 200) cr_expect_geq(2 * trials.on_array, trials.tried);
}
