// Bounds checks in nests become guards, and the array computes small functions that are not
// inlined.
#include "support/json.h"
#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <string.h>

#define SOURCE "tb/sw/compiler/offloading/programs/checked_layers.c"

static json_int_t line_with(const char *words) {
  const char *text = file_contents(SOURCE, NULL), *found = strstr(text, words);
  cr_assert(found, "%s", words);
  json_int_t line = 1;
  for (; text < found; text++) line += *text == '\n';
  return line;
}

// How many different configurations have run whose outermost loop is on that line.
static unsigned versions_run(const Outcome *run, json_t *remarks, json_int_t line) {
  unsigned count = 0;
  size_t index, n;
  json_t *loop, *remark;
  json_array_foreach(json_object_get(run->stats, "loops"), index, loop) {
    json_array_foreach(remarks, n, remark) {
      const char *outermost = json_object_get(remark, "nest_line") ? "nest_line" : "line";
      count += json_equal(json_object_get(loop, "symbol"), json_object_get(remark, "symbol")) &&
               number_at(loop, "calls") && number_at(remark, outermost) == line;
    }
  }
  return count;
}

Test(checks, nests_run_on_the_array_unless_one_would_fail) {
  const char *program = compile(WORDS(SOURCE, "--quick-mapping"));
  Outcome run = run_with(ON_MODEL, WORDS("--check-loops"), program, WORDS("150"), NULL);
  cr_assert_eq(run.status, 0, "%s", run.err);
  cr_expect_str_eq(run.out, run_native(WORDS(SOURCE), WORDS("150")).out);
  for (Words check = WORDS("row < tensor", "column < tensor", "level < tensor", "shift < 20");
       *check; check++)
    cr_expect(strstr(run.out, text_of("\n%lld ", line_with(*check))), "%s never failed", *check);

  json_t *remarks = remarks_of(program);
  json_int_t channels = line_with("output < is.outputs");
  cr_expect_eq(versions_run(&run, remarks, channels), 3, "a version for each usual window");
  cr_expect_eq(versions_run(&run, remarks, channels - 1), 1);
  cr_expect_eq(versions_run(&run, remarks, line_with("level < is.outputs") - 1), 1);
  cr_expect_eq(versions_run(&run, remarks, line_with("i < width * is.outputs")), 1);
}

Test(checks, the_core_still_calls_a_function_that_the_array_computes) {
  const char *program = compile_text("third.c",
                                     "__attribute__((noinline)) int third(const int *p) {\n"
                                     "  return *p / 3;\n"
                                     "}\n"
                                     "int *volatile nowhere, out[64];\n"
                                     "int main(int argc, char **argv) {\n"
                                     "  int *in = nowhere;\n"
                                     "  for (int i = 0; i < argc; i++) out[i] = third(in + i);\n"
                                     "  return third(out + argc / 2);\n"
                                     "}\n",
                                     NULL);
  cr_expect(json_is_true(json_object_get(loop_in(remarks_of(program), "main"), "offloaded")));
  Outcome run = run_on(ON_MODEL, program, NULL);
  cr_expect(strstr(run.err, "third.c:2, in third"), "%s", run.err);
  const char *code = command(WORDS("llvm-objdump-19", "-d", program), NULL).out;
  cr_expect(strstr(code, " <third>\n"), "nothing calls it");
}
