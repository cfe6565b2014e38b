// The example network, with the weights that `make` has trained.
#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#define SOURCES "sw/examples/digits"
#define BUILT BUILD_DIRECTORY "/digits"

Test(digits, nineteen_of_twenty_unseen_pictures_are_read_correctly) {
  Outcome outcome = command(WORDS(BUILT "/accuracy"), NULL);
  cr_assert_not_null(strstr(outcome.out, " of 1000 "), "%s", outcome.out);
  cr_expect_geq(strtol(outcome.out, NULL, 10), 950, "%s", outcome.out);
}

Test(digits, the_rtl_shows_the_hosts_picture_and_gives_its_answer) {
  Words sources = WORDS("-I" SOURCES, SOURCES "/main.c", SOURCES "/network.c", SOURCES "/drawing.c",
                        BUILT "/weights.c");
  Outcome host = run_native(sources, WORDS("7", "42"));
  const char *cycles = strstr(host.out, "The network reads 7.\n");
  cr_assert_not_null(cycles, "%s", host.out);
  size_t length = (size_t)(strchr(cycles, '\n') - host.out);

  const char *program = compile(sources);
  Outcome rtl = run_with(ON_RTL, WORDS("--check-loops"), program, WORDS("7", "42"), NULL);
  cr_assert_eq(rtl.status, 0, "%s", rtl.err);
  cr_expect_eq(strncmp(rtl.out, host.out, length), 0, "%s\nwant\n%s", rtl.out, host.out);
  cr_expect_eq(run_on(ON_MODEL, program, WORDS("10")).status, 2);
}
