// Narrow data, roundings and saturation give the host's bits, and use the operations made for them.
#include "arch/address_map.h"
#include "arch/machine.h"
#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define PROGRAMS "tb/sw/compiler/offloading/programs/"

static bool every_cell_can(Op op) {
  Machine machine = machine_built();
  return machine_cells(&machine) >= 16 &&
         machine_cells_that_do(&machine, op) == machine_all_cells(&machine);
}

static const char *checked(const char *source, Outcome *run) {
  const char *program = compile(WORDS(source, "--quick-mapping", "-fno-strict-aliasing"));
  *run = run_with(ON_MODEL, WORDS("--check-loops"), program, NULL, NULL);
  cr_assert_eq(run->status, 0, "%s", run->err);
  cr_expect_str_eq(run->out, run_native(WORDS(source, "-fno-strict-aliasing"), NULL).out);
  return program;
}

static double figure_of(const char *output, const char *name) {
  const char *line = strstr(output, text_of("%s ", name));
  cr_assert(line, "%s", name);
  return strtod(line + strlen(name), NULL);
}

Test(packed, loops_match_the_host_and_take_fewer_steps_than_an_operation_for_each_element) {
  Outcome run;
  const char *steps = run_on(ON_MODEL, checked(PROGRAMS "packed.c", &run), WORDS("steps")).out;
  if (!every_cell_can(OP_PADD8) || !every_cell_can(OP_DOT4) || !every_cell_can(OP_PERM)) return;

  // The steps that eight lanes would need for one access to each element.
  for (Words name = WORDS("saturating", "subtracting", "averaging", "keying"); *name; name++)
    cr_expect_lt(figure_of(steps, *name), 515 * 3 / 8.0, "%s", *name);
  // Starting the innermost loop from the core would take longer than this.
  enum { START_STEPS = 16 };
  cr_expect_lt(figure_of(steps, "pooling"), 4 * 32 * START_STEPS / 2.0);
  cr_expect_lt(figure_of(steps, "depthwise"), 4 * 32 * START_STEPS / 2.0);
  cr_expect_lt(figure_of(steps, "padded"), 49 * 8 * START_STEPS);
  cr_expect_lt(figure_of(steps, "gathering"), 32 * 16 * START_STEPS / 2.0);
  // The recurrences as they are written: a product and a shift; a load between two operations.
  cr_expect_lt(figure_of(steps, "cascade"), 4 * 384 * 3);
  cr_expect_lt(figure_of(steps, "checksum"), 640 * 5);
}

// NULL if the loop shares the configuration of an earlier one, which is equal.
static const char *assembly_of(const char *listing, const char *function) {
  const char *start = strstr(listing, text_of("\nloop loop_%s_", function));
  if (!start) return NULL;
  const char *end = strstr(start + 1, "\nloop ");
  return end ? text_of("%.*s", (int)(end - start), start) : start;
}

Test(packed, roundings_are_found_in_any_spelling_and_near_misses_are_not) {
  static const struct {
    const char *prefix, *mnemonic;
  } kinds[] = {{"mulq_", "mulq "},       {"mulqsat_", "mulq.sat "}, {"away_by", "sra.away "},
               {"round_", "sra.round "}, {"addsat_", "add.sat "},   {"subsat_", "sub.sat "}};
  Outcome run;
  const char *listing = trefoil(WORDS("disasm", checked(PROGRAMS "fixed_point.c", &run))).out;
  if (!every_cell_can(OP_MULQ)) return;
  for (const char *line = run.out; *line; line = strchr(line, '\n') + 1) {
    const char *function = text_of("%.*s", (int)strcspn(line, " "), line);
    const char *assembly = assembly_of(listing, function);
    const char *digest = text_of("%.9s", line + strlen(function));
    cr_expect(assembly || strstr(run.out, digest) < line, "%s has no loop", function);
    for (size_t n = 0; assembly && n < sizeof kinds / sizeof *kinds; n++) {
      bool has_it = strstr(assembly, kinds[n].mnemonic);
      if (strstr(function, kinds[n].prefix) == function) cr_expect(has_it, "%s", function);
      if (strstr(function, "miss_") == function) cr_expect_not(has_it, "%s", function);
    }
  }
}

Test(packed, rows_that_end_at_the_end_of_memory_do_not_fault) {
  Machine machine = machine_built();
  if (!machine.outside_bytes) cr_skip_test("the machine has no outside memory");
  const char *program = compile_text(
      "end.c",
      "#include <trefoil.h>\n"
      "__attribute__((noinline)) int bump(unsigned char *row, int n) {\n  int sum = 0;\n"
      "  TREFOIL_OFFLOAD for (int i = 0; i < n; i++) sum += row[i] += 3;\n  return sum;\n}\n"
      "int main(void) {\n  unsigned char *volatile end = (unsigned char *)END;\n"
      "  for (volatile int i = 1; i <= 48; i++) end[-i] = 0;\n  int sum = 0;\n"
      "  for (volatile int n = 48; n > 40; n--) sum = bump(end - n, n);\n"
      "  return sum != 41 * 24;\n}\n",
      WORDS("--quick-mapping", text_of("-DEND=%uU", MAP_OUTSIDE_BASE + machine.outside_bytes)));
  Outcome run = run_on_both(program, NULL);
  cr_expect_eq(loop_counter(&run, "bump", "calls"), 8);
}

Test(packed, the_first_stages_of_a_transform_have_a_version_of_their_own) {
  if (!every_cell_can(OP_ADD)) cr_skip_test("a small array unrolls too little");
  const char *source = scratch_text(
      "stages.c", "#include <stdio.h>\nint data[256];\n"
                  "__attribute__((noinline)) void transform(int *x, int n) {\n"
                  "  for (int half = 1; half < n; half *= 2)\n"
                  "    for (int start = 0; start < n; start += 2 * half)\n"
                  "      for (int k = start; k < start + half; k++) {\n"
                  "        int a = x[k], b = x[k + half] * 181 >> 8;\n"
                  "        x[k] = a + b, x[k + half] = a - b;\n      }\n}\n"
                  "int main(int argc, char **argv) {\n"
                  "  for (volatile int i = 0; i < 256; i++) data[i] = i * i % 97;\n"
                  "  transform(data, 256 * argc);\n"
                  "  for (volatile int i = 0; i < 256; i += 15) printf(\"%d\\n\", data[i]);\n}\n");
  Outcome run = run_with(ON_MODEL, WORDS("--check-loops"), compile(WORDS(source)), NULL, NULL);
  cr_expect_str_eq(run.out, run_native(WORDS(source), NULL).out);
  json_int_t least = INT32_MAX, most = 0;
  size_t index;
  json_t *loop;
  json_array_foreach(json_object_get(run.stats, "loops"), index, loop) {
    if (number_at(loop, "line") != 6) continue;
    least = MIN(least, number_at(loop, "unroll"));
    most = MAX(most, number_at(loop, "unroll"));
  }
  cr_expect_lt(least, most);
}
