// A program that overflows a memory runs all the same, and keeps what is hot where it is fast.
#include "arch/address_map.h"
#include "sim/program/program.h"
#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <string.h>

#define LARGE_DATA "tb/sw/compiler/driver/programs/large_data.c"
#define LARGE_CODE "tb/sw/compiler/driver/programs/large_code.c"

static Machine machine;
static const char *sram_size, *code_size;

static void need_outside_memory(void) {
  machine = machine_built();
  if (machine.outside_bytes < 16 << 20) cr_skip_test("the machine has too little outside memory");
  sram_size = text_of("-DSRAM=%u", machine_sram_bytes(&machine));
  code_size = text_of("-DCODE=%u", machine.code_bytes);
}

TestSuite(spill, .init = need_outside_memory);

// With a space after each name.
static const char *those_outside(const char *path, Words names) {
  Program program;
  cr_assert_null(program_open(&program, path));
  const char *found = "";
  for (; *names; names++) {
    const Symbol *symbol = program_symbol_named(&program, *names);
    cr_assert(symbol, "no symbol %s", *names);
    if (symbol->address >= MAP_OUTSIDE_BASE) found = text_of("%s%s ", found, *names);
  }
  program_close(&program);
  return found;
}

static void expect_text(const char *got, const char *want) {
  cr_expect_str_eq(got, want, "'%s', not '%s'", got, want);
}

static void expect_output(const char *program, const char *want) {
  Outcome run = run_on(ON_MODEL, program, NULL);
  cr_expect_eq(run.status, 0, "status %d: %s", run.status, run.err);
  expect_text(run.out, want);
}

static void expect_refusal(const char *source, const char *option, const char *want) {
  Outcome outcome = trefoil(WORDS("cc", source, "-o", scratch_path("refused"), sram_size, option));
  cr_expect(outcome.status == 1 && strstr(outcome.err, want), "%s", outcome.err);
}

static const char *profile_of(const char *program) {
  Outcome run = run_on(ON_MODEL, program, NULL);
  cr_assert_eq(run.status, 0, "%s", run.err);
  return scratch_text("profile.json", text_of_json(run.stats));
}

Test(spill, the_coldest_variables_go_outside_and_zeros_take_no_room_in_the_file) {
  const char *program = compile(WORDS(LARGE_DATA, sram_size));
  expect_text(those_outside(program, WORDS("constants", "zeros", "variables", "busy", "weights")),
              "constants zeros variables ");
  expect_text(run_on_both(program, NULL).out, run_native(WORDS(LARGE_DATA, sram_size), NULL).out);
  size_t bytes;
  file_contents(program, &bytes);
  cr_expect_lt(bytes, 2 * machine_sram_bytes(&machine) + (256 << 10));
}

Test(spill, a_program_that_only_just_fits_stays_in_the_sram) {
  const char *program = compile_text(
      "full.c", "volatile char most[SRAM - 8192]; int main(int n, char **v) { return most[n]; }",
      WORDS(sram_size));
  expect_text(those_outside(program, WORDS("most")), "");
}

Test(spill, one_that_only_just_does_not_leaves_room_for_a_stack) {
  const char *program = compile_text("over.c",
                                     "volatile char most[SRAM - 512];\n"
                                     "int main(int n, char **v) {\n"
                                     "  volatile char local[SRAM / 8];\n"
                                     "  return local[n] = most[n];\n}",
                                     WORDS(sram_size));
  expect_output(program, "");
}

Test(spill, a_profile_overrules_the_guess_at_which_variable_is_hot) {
  const char *source = scratch_text(
      "two.c",
      "volatile int guessed[SRAM / 7], real[SRAM / 7];\n"
      "int main(int n, char **v) {\n"
      "  for (int i = 1; i < n; i++) for (int k = 0; k < n; k++) guessed[k] = guessed[i];\n"
      "  for (int i = 0; i < 500 * n; i++) real[i] = i;\n}");
  const char *plain = compile(WORDS(source, sram_size));
  expect_text(those_outside(plain, WORDS("guessed", "real")), "real ");
  const char *profiled = compile(WORDS(source, sram_size, "--profile", profile_of(plain)));
  expect_text(those_outside(profiled, WORDS("guessed", "real")), "guessed ");
}

Test(spill, the_data_of_native_objects_move_too) {
  const char *object = scratch_path("a (member).o"), *archive = scratch_path("lib*.a");
  const char *member = scratch_text("member.S", ".section .rodata\n.globl table\ntable: .word 7\n"
                                                ".fill SRAM / 4, 4, 8\n"
                                                ".data\n.globl small\nsmall: .word 9\n");
  cr_assert_eq(trefoil(WORDS("cc", "-c", sram_size, member, "-o", object)).status, 0);
  cr_assert_eq(trefoil(WORDS("ar", "rcs", archive, object)).status, 0);
  const char *loose = scratch_text("loose.S", ".bss\n.globl room\nroom: .zero 2 * SRAM\n"
                                              ".comm common, 2 * SRAM, 4\n");
  const char *program = compile_text(
      "main.c",
      "#include <stdio.h>\nextern int table[], small, room[], common[];\n"
      "int main(void) {\n"
      "  printf(\"%d %d %d %d\", table[0], table[SRAM / 4], small, room[9] + common[9]);\n}",
      WORDS(sram_size, loose, archive));
  expect_text(those_outside(program, WORDS("table", "small", "room", "common")),
              "table room common ");
  expect_output(program, "7 8 9 0");
}

Test(spill, nothing_moves_where_outside_memory_is_not_the_compilers) {
  expect_refusal(LARGE_DATA, "--images-in-sram", "KiB of SRAM");
  expect_refusal(scratch_text("own.c",
                              "volatile char huge[2 * SRAM];\n"
                              "int main(void) { *(volatile char *)0x50000000 = huge[1]; }"),
                 NULL, "KiB of SRAM");
}

Test(spill, past_the_end_of_outside_memory_the_link_names_the_excess_and_malloc_fails) {
  const char *source = scratch_text(
      "huge.c", "#include <stdlib.h>\nvolatile char huge[BYTES];\n"
                "int main(void) {\n"
                "  void *volatile fits = malloc(2 * SRAM), *volatile not = malloc(2 * SRAM);\n"
                "  return huge[BYTES - 1] || !fits || not;\n}");
  expect_refusal(
      source, text_of("-DBYTES=%u", machine.outside_bytes + 1000),
      text_of("1000 bytes more than the %u KiB of outside", machine.outside_bytes >> 10));
  const char *most = text_of("-DBYTES=(%u - 3 * SRAM)", machine.outside_bytes);
  expect_output(compile(WORDS(source, sram_size, most)), "");
}

#define WHERE                                                                                      \
  "#include <stdio.h>\n#include <stdlib.h>\n"                                                      \
  "static void where(void *volatile p) { putchar(p < (void *)0x40000000 ? 's' : 'o'); }\n"

Test(spill, once_the_heap_has_spilled_a_large_block_leaves_the_sram_to_small_ones) {
  const char *program = compile_text("heap.c",
                                     WHERE "int main(void) {\n"
                                           "  void *volatile most = malloc(SRAM / 2);\n"
                                           "  where(most), free(most);\n"
                                           "  void *volatile huge = malloc(SRAM);\n"
                                           "  where(most = malloc(SRAM / 2)), free(most);\n"
                                           "  where(malloc(SRAM / 16)), free(huge);\n"
                                           "  where(malloc(SRAM / 2));\n}",
                                     WORDS(sram_size));
  expect_output(program, "soss");
}

Test(spill, a_profile_gives_the_sram_to_the_hot_block) {
  if (!machine.cache_bytes) cr_skip_test("the machine has no cache");
  const char *source = scratch_text(
      "blocks.c", WHERE "int main(int n, char **v) {\n"
                        "  void *volatile spilt = malloc(SRAM);\n"
                        "  volatile int *cold = malloc(SRAM * 2 / 5), *hot = malloc(SRAM / 2);\n"
                        "  cold[n] = 1;\n"
                        "  for (int i = 0; i < 2000 * n; i++) hot[i] = i;\n"
                        "  where((void *)hot);\n}");
  const char *plain = compile(WORDS(source, sram_size));
  expect_output(plain, "o");
  expect_output(compile(WORDS(source, sram_size, "--profile", profile_of(plain))), "s");
}

static json_int_t calls_in_profile(const Outcome *run, const char *name) {
  json_t *function, *functions = json_object_get(json_object_get(run->stats, "flow"), "functions");
  size_t index;
  json_array_foreach(functions, index, function) {
    if (strcmp(json_string_value(json_object_get(function, "name")), name) == 0)
      return number_at(function, "calls");
  }
  return -1;
}

Test(spill, the_coldest_functions_go_outside_with_their_loops_and_the_tools_follow_them) {
  const char *path = compile(WORDS(LARGE_CODE, code_size));
  expect_text(those_outside(path, WORDS("main", "hot", "fourth")), "fourth ");
  for (Engine engine = ON_RTL; engine <= ON_MODEL; engine++) {
    Outcome run = run_with(engine, WORDS("--check-loops", "--summary"), path, NULL, NULL);
    cr_assert_eq(run.status, 0, "%s", run.err);
    expect_text(run.out, "672827\n"); // 15 * 44850, and 77 for the names
    cr_expect_eq(loop_counter(&run, "fourth", "checked_calls"), 1);
    cr_expect_eq(calls_in_profile(&run, "fourth"), 1);
    json_t *profile = json_object_get(run.stats, "profile");
    cr_expect_geq(number_at(json_array_get(profile, json_array_size(profile) - 1), "pc"),
                  MAP_OUTSIDE_BASE);
  }
  Outcome fault = run_on(ON_MODEL, path, WORDS("fault"));
  cr_expect(strstr(fault.err, "null pointer") && strstr(fault.err, "large_code.c:20, in fourth"),
            "%s", fault.err);

  Program program;
  cr_assert_null(program_open(&program, path));
  machine.outside_code = false;
  const char *refusal = program_check_fit(&program, &machine);
  cr_expect(refusal && strstr(refusal, "'outside.code'"), "%s", refusal);
  program_close(&program);
}

Test(spill, cold_native_code_moves_unless_a_short_jump_ties_it_to_the_rest) {
  const char *source = scratch_text(
      "main.c",
      text_of("int native(void);\n__attribute__((noinline)) int back(void) { return 0; }\n"
              "static __attribute__((noinline)) void large(void) {\n"
              "  __asm__ volatile(\"j 1f; .fill %u, 4, 0x13; 1:\");\n}\n"
              "int main(void) { for (int i = 0; i < 99; i++) large();\n"
              "  for (int i = 0; i < CALLS; i++) if (native()) return 1;\n}",
              machine.code_bytes / 8));
  const char *const jumps[][3] = {{"tail", "-DCALLS=1", "native "},
                                  {"tail", "-DCALLS=99", "large "},
                                  {"j", "-DCALLS=1", "large "}};
  for (size_t i = 0; i < sizeof jumps / sizeof *jumps; i++) {
    const char *native =
        scratch_text("native.s", text_of(".globl native\nnative: %s back\n.fill %u, 4, 0x13\n",
                                         jumps[i][0], machine.code_bytes / 8));
    const char *program = compile(WORDS(source, native, jumps[i][1]));
    expect_text(those_outside(program, WORDS("native", "large")), jumps[i][2]);
    expect_output(program, "");
  }
}
