#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <string.h>

#define ASSUMPTIONS "tb/sw/compiler/offloading/programs/assumptions.c"

Test(assumptions, loops_that_defy_the_analyses_give_the_results_of_c) {
  Outcome run = run_on(ON_MODEL, compile(WORDS(ASSUMPTIONS, "--quick-mapping")), NULL);
  cr_assert_eq(run.status, 0, "%s%s", run.out, run.err);
  cr_expect_str_eq(run.out, run_native(WORDS(ASSUMPTIONS), NULL).out);
}

Test(assumptions, a_body_that_lifting_makes_huge_stays_on_the_core) {
  const char *program =
      compile_text("huge.c",
                   "#define TEN(x) x x x x x x x x x x\nunsigned long long a[50];\n"
                   "int main(int argc, char **argv) {\n  for (int i = 0; i < 49 + argc; i++) {\n"
                   "    unsigned long long v = a[i];\n"
                   "    TEN(TEN(v += __builtin_clzll(v | 1); v ^= __builtin_clzll(v | 2);))\n"
                   "    a[i] = v;\n  }\n  return a[argc] != a[0];\n}\n",
                   NULL);
  cr_expect(strstr(text_of_json(remarks_of(program)), "its body is too large"));
}

Test(assumptions, products_with_wide_constants_are_those_of_c) {
  const char *source = "tb/sw/compiler/offloading/programs/wide_constants.c";
  const char *expected = run_native(WORDS(source), NULL).out;
  for (Words level = WORDS("-O1", "-O2", "-Os"); *level; level++)
    cr_expect_str_eq(run_on(ON_MODEL, compile(WORDS(source, *level)), NULL).out, expected);
}
