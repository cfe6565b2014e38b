// `make sim` runs the example or the user's program, and says what the array gained.
#include "arch/machine.h"
#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#define KNOT BUILD_DIRECTORY "/sim/knot"

// Gives the script a build directory of this test's own.
static Outcome sim(const char *program, const char *arguments, const char *input) {
  command(WORDS("mkdir", "-p", scratch_path("bin"), scratch_path("sim")), NULL);
  command(WORDS("ln", "-sf", trefoil_path(), scratch_path("bin")), NULL);
  command(WORDS("cp", KNOT ".jpg", scratch_path("sim")), NULL);
  return command(WORDS("env", text_of("PROG=%s", program), text_of("ARGS=%s", arguments),
                       "CFLAGS=", "scripts/sim.sh", scratch_path("")),
                 input);
}

Test(make_sim, the_example_gives_the_hosts_picture_in_fewer_cycles) {
  Outcome outcome = sim("", "", NULL);
  cr_assert_eq(outcome.status, 0, "%s", outcome.err);
  run_native(WORDS("sw/examples/sharpen.c", "-I/usr/include/stb", "-DSTBI_NO_SIMD", "-O0"),
             WORDS(KNOT ".jpg", scratch_path("host.ppm")));
  Outcome comparison =
      command(WORDS("cmp", scratch_path("host.ppm"), scratch_path("sim/sharpened.ppm")), NULL);
  cr_expect_eq(comparison.status, 0, "%s%s", comparison.out, comparison.err);
  const char *figure = strstr(outcome.out, "a speed-up of ");
  cr_assert(figure, "%s", outcome.out);
  cr_expect_gt(strtod(figure + strlen("a speed-up of "), NULL), 1, "%s", outcome.out);

  // The same program, given what it cannot take.
  const char *program = scratch_path("sim/on-array"), *output = scratch_path("none.ppm");
  cr_expect(strstr(run_on(ON_MODEL, program, WORDS(KNOT ".png", output)).err, "not a JPEG"));
  cr_expect(strstr(run_on(ON_MODEL, program, WORDS("absent.jpg", output)).err, "No such file"));
  size_t bytes;
  char *picture = (char *)file_contents(KNOT ".jpg", &bytes);
  char *frame = memmem(picture, bytes, "\xff\xc0", 2);
  memset(frame + 5, 0x28, 4); // the height and width
  Outcome huge =
      run_on(ON_MODEL, program, WORDS(scratch_bytes("huge.jpg", picture, bytes), output));
  const char *refusal = strstr(huge.err, "10280x10280 pixels are too many; there is memory for ");
  cr_assert(refusal, "%s", huge.err);
  Machine machine = machine_built();
  long room = machine.outside_bytes ? machine.outside_bytes : machine_sram_bytes(&machine);
  long needed = 6 * strtol(strrchr(refusal, ' '), NULL, 10);
  cr_expect(needed > room / 2 && needed <= room, "%s", refusal);
}

Test(make_sim, a_users_program_gets_its_arguments_input_and_status) {
  const char *source = scratch_text("my program (1).c",
                                    "#include <stdio.h>\n"
                                    "int main(int argc, char **argv) {\n"
                                    "  for (int i = 1; i < argc; i++) printf(\"[%s]\", argv[i]);\n"
                                    "  return getchar() - '0';\n"
                                    "}\n");
  Outcome outcome = sim(source, "'two words' $(id) *", "3");
  cr_expect_eq(outcome.status, 3, "%s", outcome.err);
  cr_expect(strstr(outcome.out, "[two words][$(id)][*]") == outcome.out, "%s", outcome.out);
  cr_expect(strstr(outcome.out, "a speed-up of "), "%s", outcome.out);
}

Test(make_sim, a_mistake_in_the_users_program_is_shown) {
  Outcome outcome = sim(scratch_text("typo.c", "int main(void) { return absent; }\n"), "", NULL);
  cr_expect_eq(outcome.status, 1);
  cr_expect(strstr(outcome.err, "typo.c:1:25: error"), "%s", outcome.err);
}
