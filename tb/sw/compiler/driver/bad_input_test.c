// A mistake gets a message with its cause, a non-zero status, and leaves the old output as it was.
#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <string.h>

static void expect_refusal(const char *first, const char *second, Words phrases) {
  const char *output = scratch_text("program", "the old program");
  Outcome outcome = trefoil(WORDS("cc", "-o", output, first, second));
  cr_expect(outcome.status == 1 || outcome.status == 2, "%s: status %d", first, outcome.status);
  for (; *phrases; phrases++)
    cr_expect(strstr(outcome.err, *phrases), "no '%s' in: %s", *phrases, outcome.err);
  cr_expect_str_eq(file_contents(output, NULL), "the old program");
}

static const char *good_source(void) { return scratch_text("good.c", "int main(void) {}\n"); }

Test(cc_bad_input, a_mistake_in_c_gets_clangs_diagnostic) {
  expect_refusal(scratch_text("typo.c", "int main(void) {\n  return absent;\n}\n"), NULL,
                 WORDS("typo.c:2:10: error:", "absent"));
}

Test(cc_bad_input, a_missing_function_is_named_with_its_caller) {
  expect_refusal(scratch_text("lone.c", "int absent(void);\nint main(void) { return absent(); }\n"),
                 NULL, WORDS("undefined symbol: absent", "lone.c:2"));
  expect_refusal(scratch_text("empty.c", ""), NULL, WORDS("undefined symbol: main"));
}

Test(cc_bad_input, a_second_definition_is_named) {
  expect_refusal(good_source(), scratch_text("again.c", "int main(void) { return 1; }\n"),
                 WORDS("duplicate symbol: main", "again.c"));
}

Test(cc_bad_input, a_mistake_in_inline_assembly_is_an_error) {
  expect_refusal(scratch_text("asm.c", "int main(void) {\n  __asm__(\"frob a0\");\n}\n"), NULL,
                 WORDS("frob"));
}

Test(cc_bad_input, too_much_data_names_the_largest_part_and_the_limit) {
  expect_refusal(scratch_text("data.c", "volatile char huge[3 << 20];\n"
                                        "int main(int n, char **v) { return huge[n]; }\n"),
                 "--images-in-sram",
                 WORDS("too large", "KiB of SRAM", "'huge', with 3145728 bytes"));
}

Test(cc_bad_input, many_small_parts_can_be_too_much_as_well) {
  const char *text = "volatile char most[20000];\n", *sum = "most[n]";
  for (int n = 0; n < 32; n++) {
    text = text_of("%svolatile char part%d[16384];\n", text, n);
    sum = text_of("%s + part%d[n]", sum, n);
  }
  text = text_of("%sint main(int n, char **v) { return %s; }\n", text, sum);
  expect_refusal(scratch_text("parts.c", text), "--images-in-sram",
                 WORDS("too large", "KiB of SRAM", "'most', with 20000 bytes"));
}

Test(cc_bad_input, too_much_code_names_the_limit) {
  expect_refusal(scratch_text("code.s", ".globl main\nmain: .fill 300000, 4, 0x13\n"),
                 "--images-in-sram", WORDS("too large", "KiB of instruction memory"));
}

Test(cc_bad_input, files_that_cannot_be_used_are_named) {
  expect_refusal(scratch_path("absent.c"), NULL, WORDS("absent.c: No such file"));
  expect_refusal("tb", NULL, WORDS("tb: Is a directory"));
  expect_refusal(good_source(), "-labsent", WORDS("-labsent"));
  expect_refusal(good_source(), scratch_text("cut.o", "BC\xc0\xde!"), WORDS("cut.o"));
  expect_refusal(good_source(), BUILD_DIRECTORY "/obj/sw/cli/cc.o", WORDS("cc.o", "incompatible"));
  expect_refusal(NULL, NULL, WORDS("no input files"));
}

Test(cc_bad_input, bad_options_are_explained) {
  expect_refusal("--no-ofload", good_source(), WORDS("--no-offload"));
  expect_refusal("--table-copies=3", good_source(), WORDS("1, 2, 4 or 8"));
  expect_refusal("-Ofoo", good_source(), WORDS("-Ofoo"));
  expect_refusal("-shared", good_source(), WORDS("static library"));
  expect_refusal(good_source(), "-I", WORDS("'-I' needs a value"));
  expect_refusal(good_source(), "--remarks=tb/absent/remarks.json", WORDS("cannot write"));
}

Test(cc_bad_input, code_for_hardware_that_the_core_lacks_is_refused) {
  expect_refusal("-march=rv32imafc", good_source(), WORDS("-march=rv32imafc", "RV32IM"));
}

Test(cc_bad_input, the_output_never_replaces_a_source) {
  const char *source = good_source();
  Outcome outcome = trefoil(WORDS("cc", source, "-o", source));
  cr_expect_eq(outcome.status, 1);
  cr_expect(strstr(outcome.err, "would overwrite"), "%s", outcome.err);
  cr_expect_str_eq(file_contents(source, NULL), "int main(void) {}\n");
}
