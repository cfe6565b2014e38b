// Loops in C++ offload as those in C do, and are known by the user's lines and names.
#include "support/json.h"
#include "support/readable_name.h"
#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#define TWINS "tb/sw/cxx/programs/twins"

Test(cxx_loops, offload_as_their_twins_in_c) {
  const char *program = compile(WORDS(TWINS ".cpp", TWINS ".c"));
  Outcome run = run_on(ON_RTL, program, NULL);
  cr_assert_eq(run.status, 0, "%s", run.err);
  unsigned pairs = 0, result, cycles, c_result, c_cycles;
  char name[16];
  for (const char *line = run.out;
       // NOLINTNEXTLINE(cert-err34-c): the program prints only small numbers
       sscanf(line, "%15s %u %u %u %u", name, &result, &cycles, &c_result, &c_cycles) == 5;
       line = strchr(line, '\n') + 1, pairs++) {
    cr_expect_eq(result, c_result, "%s", name);
    cr_expect_leq(cycles, 1.1 * c_cycles, "%s takes %u cycles, in C %u", name, cycles, c_cycles);
  }
  cr_expect_eq(pairs, 11);

  json_t *loop, *remarks = remarks_of(program);
  size_t index;
  json_array_foreach(remarks, index, loop) {
    cr_expect(strstr(json_text_at(loop, "file"), TWINS), "%s", text_of_json(loop));
  }
  cr_expect_str_eq(json_text_at(loop_in(remarks, "twins::scale"), "library"), "std::transform");
  cr_expect_str_eq(json_text_at(loop_in(remarks, "twins::find"), "library"), "std::ranges::find");
  cr_expect_eq(loop_counter(&run, "twins::scale", "calls"), 1);
  cr_expect_eq(loop_counter(&run, "twins::saxpy::lambda", "calls"), 1);
}

Test(cxx_loops, a_fault_inside_the_library_is_at_the_users_line) {
  const char *source = "#include <utility>\n"
                       "namespace image { struct Row {\n"
                       "  [[gnu::noinline]] void flip(int *a, int *b) {\n"
                       "    std::swap(*a, *b);\n"
                       "  }\n"
                       "}; }\n"
                       "int *volatile nowhere;\n"
                       "int main() { image::Row().flip(nowhere, nowhere + 1); }\n";
  for (Words level = WORDS("-g0", "-g"); *level; level++) {
    Outcome run = run_on(ON_MODEL, compile_text("row.cpp", source, WORDS(*level)), NULL);
    cr_expect(strstr(run.err, "row.cpp:4, in image::Row::flip\n"), "%s: %s", *level, run.err);
    cr_expect(!strstr(run.err, "swap"), "%s: %s", *level, run.err);
  }
}

Test(cxx_loops, names_lose_their_parameters_and_template_arguments) {
  static const char *const names[][2] = {
      {"plain.2", "plain.2"},
      {"_Znot a symbol", "_Znot a symbol"},
      {"_ZN5ImageIfE4blurEi.cold", "Image::blur"},
      {"_ZN12_GLOBAL__N_15tableE", "table"},
      {"_ZZ4mainENK3$_0clEi", "main::lambda"},
      {"_ZZ5scaleIiEPT_S1_ENKUliE_clEi", "scale::lambda"},
      {"_ZNKSt3__16vectorIiNS_9allocatorIiEEEixB8ne190107Ej", "std::vector::operator[]"},
      {"_ZlsIiEvR3BoxT_", "operator<<"},
      {"_ZN3BoxD2Ev", "Box::~Box"},
      {"_Znwj", "operator new"},
      {"_ZTV3BoxIiE", "vtable for Box"},
  };
  Arena arena = {0};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    cr_expect_str_eq(readable_name(&arena, names[i][0]), names[i][1]);
  arena_free(&arena);
}
