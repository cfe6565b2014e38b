// C++ programs run as on the host, or are told which part of the language is missing.
#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <string.h>

#define PROGRAMS "tb/sw/cxx/programs/"

Test(cxx, the_library_gives_the_hosts_results) {
  Outcome host = run_native(WORDS(PROGRAMS "library.cpp", "-std=c++20", "-O0", "-lstdc++"), NULL);
  Outcome run = run_on(ON_MODEL, compile(WORDS(PROGRAMS "library.cpp", "--no-offload")), NULL);
  cr_expect_eq(run.status, 0, "%s", run.err);
  cr_expect_str_eq(run.out, host.out);
}

Test(cxx, eigens_products_are_right) {
  const char *program =
      compile(WORDS(PROGRAMS "eigen.cpp", "-I/usr/include/eigen3", "-DNDEBUG", "--quick-mapping"));
  cr_expect_str_eq(run_on(ON_MODEL, program, NULL).out, "0 of 16\n0 of 441\n");
}

Test(cxx, a_programs_own_new_serves_every_form) {
  cr_expect_eq(run_on(ON_MODEL, compile(WORDS(PROGRAMS "own_new.cpp")), NULL).status, 0);
}

Test(cxx, the_library_aborts_with_a_message_where_it_would_throw) {
  const char *program = compile_text(
      "greedy.cpp", "char *volatile kept;\nint main() { kept = new char[1 << 30]; }\n", NULL);
  Outcome run = run_on(ON_MODEL, program, NULL);
  cr_expect_neq(run.status, 0);
  cr_expect(strstr(run.err, "bad_alloc: there is no memory left"), "%s", run.err);
}

static void expect_gaps(const char *source, Words gaps) {
  Outcome outcome = trefoil(WORDS("c++", "-fexceptions", "-frtti", scratch_text("gap.c", source),
                                  "-o", scratch_path("gap")));
  cr_expect_eq(outcome.status, 1);
  const char *rest = outcome.err;
  for (; *gaps && rest; gaps++) {
    rest = strstr(rest, text_of("note: C++ on Trefoil has no %s", *gaps));
    cr_expect(rest, "no note on %s in:\n%s", *gaps, outcome.err);
  }
  cr_expect(!rest || !strstr(rest + 1, "note: C++"), "a note too many in:\n%s", outcome.err);
}

Test(cxx, what_is_missing_is_named) {
  expect_gaps("#include <typeinfo>\n"
              "int main() { std::mutex lock; typeid(int); throw 1; }\n",
              WORDS("exceptions", "run-time type information", "threads"));
  expect_gaps("#include <iostream>\nint main() { std::cout << std::to_wstring(1).size(); }\n",
              WORDS("streams", "std::wstring"));
}

Test(cxx, cmake_builds_and_tests_with_the_toolchain_file) {
  const char *script = "unset MAKEFLAGS MAKELEVEL CXXFLAGS;"
                       "cmake -S " PROGRAMS "project -B \"$0\" --toolchain "
                       "\"$(realpath " BUILD_DIRECTORY "/lib/trefoil/toolchain.cmake)\";"
                       "cmake --build \"$0\"; ctest --test-dir \"$0\"";
  Outcome outcome = command(WORDS("sh", "-ec", script, scratch_path("my build")), NULL);
  cr_expect(strstr(outcome.out, "100% tests passed"), "%s%s", outcome.out, outcome.err);
}
