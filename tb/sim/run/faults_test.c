// A program that goes wrong ends with status 125, and a message with the cause and the place.
#include "subject.h"

typedef struct {
  const char *way, *cause, *mark, *function;
} Fault;

static void expect_faults(const char *file, const Fault *faults, size_t count) {
  const char *program = subject_program();
  for (const Fault *fault = faults; fault < faults + count; fault++) {
    for (Engine engine = ON_RTL; engine <= ON_MODEL; engine++) {
      Outcome run = run_on(engine, program, WORDS(fault->way));
      cr_expect_eq(run.status, 125, "%s: status %d\n%s", fault->way, run.status, run.err);
      cr_expect_str_eq(run.out, "so far\n");
      cr_expect(run.stats, "%s left no statistics", fault->way);
      expect_text(run.err, engine == ON_RTL ? "fault in cycle " : "fault in step ");
      expect_text(run.err, fault->cause);
      expect_text(run.err, text_of("%s, in %s", subject_place(file, fault->mark), fault->function));
    }
  }
}

Test(faults, on_the_core_name_cause_line_and_function) {
  static const Fault faults[] = {
      {"null", "load from 0x00000000, a null pointer", "read", "read_word"},
      {"race-early", "called from", "inlined", "race"},
      {"wild", "store to 0x70000000, a wild pointer", "write", "write_word"},
      {"misaligned", "(numbers + 2)", "read", "read_word"},
      {"code", "instruction memory", "read", "read_word"},
      {"call", "jump to 0x00000000, a null pointer", "call", "main"},
      {"illegal", "illegal instruction 0xffffffff", "illegal", "main"},
      {"ebreak", "breakpoint", "ebreak", "main"},
      {"sleep", "no interrupt can wake it", "sleep", "main"},
      {"abort", "aborted", "abort", "main"},
      {"output", "input or output at 0x70000000", "output", "main"},
      {"stack", "stack overflow", "recurse", "recurse"},
  };
  expect_faults(SUBJECT_C, faults, sizeof faults / sizeof *faults);
}

Test(faults, on_the_array_name_the_operation_and_its_cell) {
  static const Fault faults[] = {
      {"array-null", "array: load from 0x00000000, a null pointer", "load",
       "sum (cell C11, context 2)"},
      {"array-wild", "array: store to 0x70000000, a wild pointer", "store", "fill (cell C11"},
      {"array-misaligned", "array: misaligned load", "load", "sum (cell C11"},
      {"array-junk", "undefined value", "junk", "store_junk (cell C11"},
  };
  expect_faults(SUBJECT_LOOPS, faults, sizeof faults / sizeof *faults);
}

Test(faults, a_race_names_both_sides_whichever_comes_first) {
  static const Fault on_core[] = {
      {"race-early", "(numbers + 0): the core reads it", "read", "read_word"},
      {"race-late", "(numbers + 796): the core writes it", "write", "write_word"},
  };
  expect_faults(SUBJECT_C, on_core, 2);
  expect_faults(SUBJECT_LOOPS, &(Fault){"race-late", "a running loop writes it", "fill", "fill"},
                1);
}

Test(faults, the_word_after_a_loops_data_is_no_race) {
  Outcome run = run_on(ON_RTL, subject_program(), WORDS("no-race"));
  cr_expect_eq(run.status, 7);
  cr_expect_str_empty(run.err);
  cr_expect_eq(loop_counter(&run, "fill", "calls"), 1);
  cr_expect_eq(loop_counter(&run, "fill", "iterations"), 200);
  cr_expect_geq(loop_counter(&run, "fill", "kernel_cycles"), 200);
  cr_expect_gt(loop_counter(&run, "fill", "overlap_instructions"), 0);
}

Test(faults, the_cycle_limit_gives_124_and_the_place) {
  const char *program = subject_program();
  for (Engine engine = ON_RTL; engine <= ON_MODEL; engine++) {
    Outcome run = run_with(engine, WORDS("--max-cycles=30001"), program, WORDS("spin"), NULL);
    cr_expect_eq(run.status, 124);
    cr_expect_eq(number_at(run.stats, "cycles"), 30001);
    expect_text(run.err, "the limit of 30001");
    expect_text(run.err, subject_place(SUBJECT_C, "spin"));
  }
}
