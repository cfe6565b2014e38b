// Valid programs that an optimiser is tempted to get wrong give the host's results, with their
// loops on the array; and whatever builds for the core alone builds with offloading.
#include "arch/address_map.h"
#include "arch/machine.h"
#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <string.h>

#define PROGRAMS "tb/sw/compiler/offloading/programs/safety/"

static bool ran_on_array(const Outcome *run, const char *function) {
  size_t index;
  json_t *loop;
  json_array_foreach(json_object_get(run->stats, "loops"), index, loop) {
    const char *name = json_string_value(json_object_get(loop, "function"));
    if (name && strcmp(name, function) == 0) return true;
  }
  return false;
}

// `option` is for the core's build alone.
static const char *expect_right(const char *source, const char *option, Words functions) {
  const char *program = compile(WORDS(source, "--quick-mapping", option));
  Outcome run = run_with(ON_MODEL, WORDS("--check-loops"), program, NULL, NULL);
  cr_assert_eq(run.status, 0, "%s", run.err);
  cr_expect_str_eq(run.out, run_native(WORDS(source, "-fno-strict-aliasing"), NULL).out, "%s",
                   option);
  for (; functions && *functions; functions++)
    cr_expect(ran_on_array(&run, *functions), "%s %s", *functions, option);
  return program;
}

Test(safety, a_wait_moves_past_nothing_that_needs_it) {
  for (Words level = WORDS("-O2", "-Os"); *level; level++)
    expect_right(PROGRAMS "overlap.c", *level,
                 WORDS("into_a_cycle", "triangle", "past_a_call", "past_a_long_division"));
}

Test(safety, inputs_keep_out_of_reserved_registers) {
  const char *fixed = "";
  for (int number = 18; number < 32; number++) fixed = text_of("%s -ffixed-x%d", fixed, number);
  for (Words option =
           WORDS("-fno-omit-frame-pointer", text_of("@%s", scratch_text("fixed", fixed)));
       *option; option++)
    expect_right(PROGRAMS "registers.c", *option, WORDS("with_base_pointer", "with_frame_pointer"));
}

Test(safety, alias_facts_are_not_stretched) {
  expect_right(PROGRAMS "aliases.c", "-O2", WORDS("retype"));
  expect_right(PROGRAMS "aliases.c", "--no-offload", NULL);
}

Test(safety, copies_of_tables_stay_out_of_the_heap) {
  const char *program = expect_right(PROGRAMS "own_heap.c", "-O2", WORDS("tally"));
  cr_expect(strstr(command(WORDS("llvm-nm-19", program), NULL).out, "__trefoil_scratch"));
}

Test(safety, a_copy_reads_only_the_table) {
  if (machine_built().outside_bytes == 0) cr_skip_test("the machine has no outside memory");
  expect_right(PROGRAMS "short_table.c",
               text_of("-DOUTSIDE_BYTES=%u", machine_built().outside_bytes), WORDS("decode"));
}

// The simulator has no peripheral there, so the fault shows who made the access.
Test(safety, a_search_among_the_peripherals_is_not_given_to_the_array) {
  const char *source = scratch_text(
      "search.c", "#include <trefoil.h>\nchar text[64] = \"some text\", *volatile where = text;\n"
                  "int main(void) {\n  const char *at = where;\n  TREFOIL_OFFLOAD\n  while (*at) "
                  "at++;\n  return at - where;\n}\n");
  Outcome listing =
      trefoil(WORDS("cc", "--print-after=reach", source, "-o", scratch_path("search")));
  cr_expect(strstr(listing.err, "guard value"), "%s", listing.err);
  cr_expect_eq(run_on(ON_MODEL, scratch_path("search"), NULL).status, 9);

  const char *program = compile_text("fixed.c",
                                     text_of("int main(void) {\n  const char *at = (char *)%#x;\n  "
                                             "while (*at) at++;\n  return (int)at;\n}\n",
                                             MAP_PERIPHERAL_BASE),
                                     NULL);
  cr_expect(strstr(text_of_json(remarks_of(program)), "peripherals"));
}

static const char *with_padding(size_t bytes) {
  const char *text = text_of(
                 "__asm__(\".section .text.padding,\\\"axR\\\"\\n.space %zu\\n.previous\");\n"
                 "int data[64]; volatile int count = 60;\n",
                 bytes),
             *calls = "";
  for (int n = 0; n < 8; n++) {
    text = text_of("%s__attribute__((noinline)) void f%d(int *a, int *b, int n) { while (n--) *a++ "
                   "+= *b++ + %d; }\n",
                   text, n, n);
    calls = text_of("%s f%d(data + count %% 2, data + count %% 3, count);", calls, n);
  }
  return scratch_text("padded.c", text_of("%sint main(void) {%s return data[9]; }\n", text, calls));
}

Test(safety, a_program_that_fills_the_code_memory_loses_only_some_loops) {
  const char *bare = compile(WORDS(with_padding(4), "--no-offload"));
  const char *sizes = command(WORDS("llvm-size-19", "-A", bare), NULL).out;
  size_t room =
      machine_built().code_bytes - strtoul(strstr(sizes, ".text") + strlen(".text"), NULL, 10);
  int wanted = run_on(ON_MODEL, bare, NULL).status;
  for (size_t spare = 0; spare <= 200; spare += 200) {
    const char *program = compile(WORDS(with_padding(room - spare), "--quick-mapping"));
    Outcome run = run_on(ON_MODEL, program, NULL);
    cr_expect_eq(run.status, wanted);
    cr_expect(
        strstr(text_of_json(remarks_of(program)), "would not have fitted the instruction memory"));
    cr_expect_eq(json_array_size(json_object_get(run.stats, "loops")) > 0, spare > 0);
  }
}

Test(safety, a_program_may_bring_its_own_malloc_and_calloc) {
  const char *program = compile_text(
      "allocator.c",
      "#include <stdlib.h>\n#include <string.h>\nstatic char pool[512], *next = pool, *volatile "
      "kept;\n"
      "__attribute__((noinline)) void *malloc(size_t n) { return (next += n) - n; }\n"
      "void *calloc(size_t n, size_t size) { return memset(malloc(n * size), 0, n * size); }\n"
      "int main(int argc, char **argv) {\n  kept = memset(malloc(40 * argc), 0, 40 * argc);\n"
      "  kept = calloc(argc, 8);\n  return kept - pool;\n}\n",
      NULL);
  cr_expect_eq(run_on(ON_MODEL, program, NULL).status, 40);
}

// A loop that stays on the core is not touched, whatever was tried with it.
Test(safety, refused_loops_are_compiled_as_without_offloading) {
  const char *source = scratch_text(
      "refused.c",
      "#include <trefoil.h>\nint grid[4][40]; volatile int port = 3;\n"
      "__attribute__((noinline)) int scale(int d) {\n  int sum = 0;\n"
      "  for (int x = 0; x < 40; x++) for (int y = 0; y < 4; y++) sum += grid[y][x] / d++;\n"
      "  while (grid[1][sum & 31] != port) sum++;\n  return sum;\n}\n"
      "int main(void) {\n  TREFOIL_OFFLOAD for (int i = 0; i < 40; i++) grid[1][i] = i;\n  return "
      "scale(port);\n}\n");
  const char *code[2];
  for (int n = 0; n < 2; n++) {
    const char *program = compile(WORDS(source, n ? "--no-offload" : "-O2"));
    code[n] = command(WORDS("sh", "-c",
                            "llvm-objdump-19 -d --no-leading-addr --no-show-raw-insn "
                            "--disassemble-symbols=scale \"$0\" | sed -n '/<scale>:/,$p' | sed "
                            "'s/0x[0-9a-f]*//'",
                            program),
                      NULL)
                  .out;
  }
  cr_assert(strstr(code[0], "div"));
  cr_expect_str_eq(code[0], code[1]);
}

// The host's Clang gets these wrong.
Test(safety, a_longjmp_loses_no_store_before_it) {
  cr_expect_str_eq(run_on(ON_MODEL, compile(WORDS(PROGRAMS "jumps.c")), NULL).out, "1 6 3 4\n");
}

Test(safety, words_whose_guards_need_each_other_are_not_packed_so) {
  expect_right(PROGRAMS "crossed_guards.c", "-O2", NULL);
}

Test(safety, a_choice_between_zeros_keeps_its_sign) {
  expect_right(PROGRAMS "signed_zeros.c", "-O2", NULL);
}
