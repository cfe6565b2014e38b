// Random C loops give the host's results.
//   make test ONLY=tb/sw/compiler/random_loops SEED=1234 LOOPS=1     tries one loop again
#include "tb/support/dice.h"
#include "tb/support/programs.h"
#include "tb/sw/compiler/random_loops/generator.h"
#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum { LOOPS_IN_A_PROGRAM = 40, PROGRAMS_ALL_ON_THE_RTL = 5 };
#define DRIVER "-Itb/sw/compiler/random_loops/programs"

static bool ran_on_array(const Outcome *run, uint32_t seed) {
  size_t index;
  json_t *loop;
  json_array_foreach(json_object_get(run->stats, "loops"), index, loop) {
    const char *name = json_string_value(json_object_get(loop, "function"));
    if (name && strcmp(name, text_of("loop_%u", seed)) == 0) return true;
  }
  return false;
}

// The checker holds the model to the RTL, and the verifier each mapping to its graph. So most
// programs of a long run can do with the model and quick mappings, and try other levels instead.
static bool is_thorough(uint32_t number) {
  return number < PROGRAMS_ALL_ON_THE_RTL || number % 10 == 0;
}

static uint32_t program_of(uint32_t seed) { return (seed - 1) / LOOPS_IN_A_PROGRAM; }

// Returns how many of the loops ran on the array.
static unsigned try_program(uint32_t first, uint32_t count) {
  uint32_t number = program_of(first);
  const char *level = text_of("-O%c", is_thorough(number) ? '2' : "222321232s"[number % 10]);
  Arena arena = {0};
  const char *source =
      scratch_text(text_of("seed-%u.c", first), random_loops_program(&arena, first, count));
  arena_free(&arena);
  const char *program = scratch_path("program");
  Outcome built = trefoil(WORDS("cc", "-w", DRIVER, level, source, "-o", program,
                                is_thorough(number) ? NULL : "--quick-mapping"));
  cr_expect_eq(built.status, 0, "SEED=%u LOOPS=%u does not compile: %s", first, count, built.err);
  if (built.status) return 0;
  Outcome run = run_on(is_thorough(number) ? ON_RTL : ON_MODEL, program, NULL);
  // The sanitizer would show a mistake in the generator.
  Outcome host = run_native(
      WORDS("-w", "-O0", "-fsanitize=undefined", "-fsanitize-trap=all", DRIVER, source), NULL);
  cr_assert_eq(host.status, 0, "SEED=%u LOOPS=%u is not valid C", first, count);
  cr_expect_eq(run.status, 0, "SEED=%u LOOPS=%u: %s", first, count, run.err);

  unsigned offloaded = 0;
  const char *line = host.out;
  for (uint32_t seed = first; run.status == 0 && seed < first + count; seed++) {
    const char *wanted = text_of("%.*s", (int)strcspn(line, "\n") + 1, line);
    cr_expect(strstr(run.out, wanted), "SEED=%u LOOPS=1 differs from the host, in %s", seed,
              source);
    line += strlen(wanted);
    offloaded += ran_on_array(&run, seed);
  }
  if (run.stats) json_object_clear(run.stats); // a soak would keep a thousand of these
  return offloaded;
}

Test(random_c, loops_match_the_host_and_half_of_them_run_on_the_array) {
  uint32_t first = test_setting("SEED", 1), count = test_setting("LOOPS", 200);
  unsigned offloaded = 0;
  for (uint32_t seed = first, next; seed < first + count; seed = next) {
    next = MIN(1 + (program_of(seed) + 1) * LOOPS_IN_A_PROGRAM, first + count);
    offloaded += try_program(seed, next - seed);
  }
  fprintf(stderr, "Random C loops from seed %u: %u of %u ran on the array\n", first, offloaded,
          count);
  if (count >= 200) cr_expect_geq(2 * offloaded, count);
}
