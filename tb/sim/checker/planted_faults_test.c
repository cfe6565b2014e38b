// Flips one bit of the RTL's state in mid-run. The checker must end the run and say where.
#include "sim/run/on_rtl.h"
#include "tb/sim/run/subject.h"

enum { CYCLE_LIMIT = 100000, REGISTER_A0 = 10 };

static const char source[] =
    "#include <unistd.h>\n"
    "void fill(int *words, unsigned count);\n"
    "int sum(const int *words, unsigned count);\n"
    "int numbers[100], idle[4] = {1};\n"
    "__attribute__((noinline)) int last(volatile int *words) {\n"
    "  return words[99];\n"
    "}\n"
    "__attribute__((noinline)) void show(const int *words) { write(1, words, 4); }\n"
    "int main(int argc, char **argv) {\n"
    "  fill(numbers, 100);\n"
    "  if (argc > 1) show(idle);\n"
    "  return sum(numbers, 100) - 100 * last(numbers);\n"
    "}\n";

static Program program;
static Run *run;
static RtlRun on_rtl;

static void begin_with(Words arguments) {
  cr_assert_null(program_open(&program, compile_text("planted.c", source, WORDS(SUBJECT_LOOPS))));
  run = run_create(&program, &program.machine, arguments);
  rtl_run_open(&on_rtl, run, 1);
}

static void end(void) {
  rtl_run_close(&on_rtl);
  run_destroy(run);
  program_close(&program);
}

TestSuite(planted_fault, .fini = end);

static uint32_t address_of(const char *name) {
  const Symbol *symbol = program_symbol_named(&program, name);
  cr_assert(symbol, "no symbol %s", name);
  return symbol->address;
}

static void tick(void) {
  run_on_rtl(&on_rtl, run->counters.cycles + 1);
  if (run->state != RUN_GOING || run->counters.cycles > CYCLE_LIMIT)
    cr_assert_fail("%s", run->message);
}

static void run_to(const char *function) {
  for (uint32_t pc = address_of(function); run->model->pc != pc;) tick();
}

static void run_into_kernel(const char *loop, unsigned steps) {
  run_to(loop);
  for (const RtlProbe *probe = on_rtl.rtl.probe; steps > 0; tick())
    steps -= probe->activity == ACTIVITY_KERNEL && probe->flags & PROBE_STEP;
}

static uint32_t *rtl_word(uint32_t address) {
  uint32_t word = (address - MAP_SRAM_BASE) / 4;
  return &on_rtl.rtl.banks[word % MAP_BANKS][word / MAP_BANKS];
}

static void expect_mismatch(Words parts) {
  run_on_rtl(&on_rtl, CYCLE_LIMIT);
  cr_assert_eq(run->state, RUN_MISMATCH, "%s", run->message);
  for (; *parts; parts++) expect_text(run->message, *parts);
}

Test(planted_fault, without_one_the_run_passes) {
  begin_with(WORDS("planted"));
  run_on_rtl(&on_rtl, CYCLE_LIMIT);
  cr_assert_eq(run->state, RUN_EXITED, "%s", run->message);
  cr_expect_eq(run->status, 0);
}

Test(planted_fault, in_a_bank_is_found_at_the_cores_load) {
  begin_with(WORDS("planted"));
  run_into_kernel("sum", 103);
  *rtl_word(address_of("numbers") + 4 * 99) ^= 1;
  expect_mismatch(WORDS("on the core, the RTL loads 0x00000005", "the model loads 0x00000004",
                        "(numbers + 396)", "planted.c:6, in last"));
}

Test(planted_fault, in_an_instruction_is_found_where_it_retires) {
  begin_with(WORDS("planted"));
  on_rtl.rtl.code[(address_of("last") - MAP_CODE_BASE) / 4] ^= 1 << 22;
  expect_mismatch(WORDS("on the core, the RTL executes", "planted.c:6, in last"));
}

Test(planted_fault, in_a_live_in_is_found_at_the_cells_first_access) {
  begin_with(WORDS("planted"));
  run_to("fill");
  on_rtl.rtl.crf[REGISTER_A0] += 8;
  expect_mismatch(WORDS("(numbers + 8), but the model stores 0x00000004", "(numbers + 0)",
                        subject_place(SUBJECT_LOOPS, "store"), "cell C11, context 2"));
}

Test(planted_fault, in_a_loops_data_is_found_at_its_live_out) {
  begin_with(WORDS("planted"));
  run_into_kernel("sum", 10);
  *rtl_word(address_of("numbers") + 4 * 50) ^= 1;
  expect_mismatch(WORDS("the RTL writes 0x00000191 to x10, but the model writes 0x00000190",
                        subject_place(SUBJECT_LOOPS, "put"), "cell C12"));
}

Test(planted_fault, that_loses_a_store_is_found_when_the_loop_ends) {
  begin_with(WORDS("planted"));
  run_into_kernel("fill", 50);
  *rtl_word(address_of("numbers") + 4) = 0;
  expect_mismatch(WORDS("after a loop's store, the RTL has 0x00000000",
                        "(numbers + 4), but the model 0x00000004",
                        subject_place(SUBJECT_LOOPS, "store"), "cell C11"));
}

// The image's third word describes the kernel, and bit 22 is the low bit of its step.
Test(planted_fault, in_the_sequence_is_found_at_the_first_step_that_is_missing) {
  begin_with(WORDS("planted"));
  *rtl_word(address_of("fill_image") + 8) ^= 1 << 22;
  expect_mismatch(WORDS("the RTL has finished, but the model runs context 2",
                        subject_place(SUBJECT_LOOPS, "fill")));
}

Test(planted_fault, in_output_is_found_before_the_host_sees_it) {
  begin_with(WORDS("planted", "show"));
  *rtl_word(address_of("idle")) ^= 2;
  expect_mismatch(WORDS("in what the host is to read", "(idle + 0)", "planted.c:11, in main"));
}

Test(planted_fault, in_data_that_is_never_read_is_found_at_the_end) {
  begin_with(WORDS("planted"));
  *rtl_word(address_of("idle")) ^= 2;
  expect_mismatch(WORDS("at the end of the run, the RTL has 0x00000003", "(idle + 0)"));
}
