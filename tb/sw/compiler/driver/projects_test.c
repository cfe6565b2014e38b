// An existing project builds with CC="trefoil cc", in a directory with a space in its name.
#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static const char *project;

static void copy_project(void) {
  project = scratch_path("my project");
  command(WORDS("cp", "-r", "tb/sw/compiler/driver/programs/project", project), NULL);
  const char *tool = trefoil_path();
  const char *prefix = text_of("%.*s", (int)(strlen(tool) - strlen("/bin/trefoil")), tool);
  setenv("PREFIX", prefix, 1);
  setenv("PATH", text_of("%s/bin:%s", prefix, getenv("PATH")), 1);
  // What `make test` tells its own children.
  for (const char *const *name = WORDS("MAKEFLAGS", "MAKELEVEL", "CFLAGS"); *name; name++)
    unsetenv(*name);
}

static const char *shell(const char *script) {
  Outcome outcome = command(WORDS("sh", "-ec", text_of("cd \"$0\"; %s", script), project), NULL);
  cr_assert_eq(outcome.status, 0, "%s:\n%s%s", script, outcome.out, outcome.err);
  return outcome.out;
}

static void expect_library_loop_on_array(const char *program) {
  Outcome run = run_on(ON_RTL, text_of("%s/%s", project, program), NULL);
  cr_expect_str_eq(run.out, "54.74\n");
  cr_expect_eq(loop_counter(&run, "scale", "calls"), 1);
}

TestSuite(projects, .init = copy_project);

Test(projects, make_builds_and_follows_dependency_files) {
  shell("make CC='trefoil cc' AR='trefoil ar'");
  expect_library_loop_on_array("main");
  cr_expect(strstr(shell("make -n -W scale.h CC='trefoil cc'"), "-o scale.o scale.c"));
}

Test(projects, make_works_with_the_hosts_archiver) {
  shell("make CC='trefoil cc'");
  expect_library_loop_on_array("main");
}

Test(projects, cmake_builds_and_tests_with_the_toolchain_file) {
  const char *said = shell("cmake -B out --toolchain \"$PREFIX/lib/trefoil/toolchain.cmake\" "
                           "-DCMAKE_BUILD_TYPE=Release; cmake --build out; ctest --test-dir out");
  cr_expect(strstr(said, "long has 4 bytes"), "%s", said);
  cr_expect(strstr(said, "100% tests passed"), "%s", said);
  expect_library_loop_on_array("out/main");
}

Test(projects, autoconf_finds_what_the_target_has_and_lacks) {
  const char *said = shell("autoconf; ./configure CC='trefoil cc' --host=riscv32-unknown-elf;"
                           "make -f configured.mk");
  for (const char *const *answer = WORDS("strtol... yes", "fork... no", "sys/epoll.h... no",
                                         "size of long... 4", "bigendian... no");
       *answer; answer++)
    cr_expect(strstr(said, *answer), "no '%s' in:\n%s", *answer, said);
  expect_library_loop_on_array("main");
}
