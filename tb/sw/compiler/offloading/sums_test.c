// Sums of products and differences give the host's bits, however they are blocked and packed.
#include "arch/machine.h"
#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <string.h>

#define SUMS "tb/sw/compiler/offloading/programs/sums.c"

static bool has_run(const Outcome *run, const char *function) {
  size_t index;
  json_t *loop;
  json_array_foreach(json_object_get(run->stats, "loops"), index, loop) {
    const char *name = json_string_value(json_object_get(loop, "function"));
    if (name && strncmp(name, function, strlen(function)) == 0) return true;
  }
  return false;
}

Test(sums, match_the_host_at_any_size_alignment_and_extreme) {
  const char *program = compile(WORDS(SUMS, "--quick-mapping", "-fno-strict-aliasing"));
  Outcome run = run_with(ON_MODEL, WORDS("--check-loops"), program, NULL, NULL);
  cr_assert_eq(run.status, 0, "%s", run.err);
  cr_expect_str_eq(run.out, run_native(WORDS(SUMS, "-fno-strict-aliasing"), NULL).out);
  if (!machine_built().multipliers) return;
  for (const char *line = run.out; *line; line = strchr(line, '\n') + 1) {
    const char *function = text_of("%.*s", (int)strcspn(line, " "), line);
    cr_expect(has_run(&run, function), "%s stayed on the core", function);
  }
}
