// OpenOCD and GDB on the RTL's JTAG pins, with the configuration in sw/openocd. The checker
// watches.
#include "tb/sim/debug/sessions.h"
#include <signal.h>
#include <unistd.h>

static const char *empty_program(void) {
  return compile_text("empty.c", "int main(void) {}", NULL);
}

static void expect_no_complaint(Background *simulator, const Outcome *openocd) {
  expect_text(openocd->err, "Examined RISC-V core");
  for (Words word = WORDS("Error executing event", "unsupported", "unable to", "unavailable");
       *word; word++)
    cr_expect(!strstr(openocd->err, *word), "%s", openocd->err);
  Outcome run = finish(simulator, SIGINT);
  cr_expect_eq(run.status, 128 + SIGINT, "%s", run.err);
  cr_expect(!strstr(run.err, "mismatch"), "%s", run.err);
}

Test(openocd, loads_breaks_steps_watches_and_prints) {
  const char *program = compile(WORDS("-g", PATIENT));
  Background simulator = start_simulator("--jtag", WORDS(empty_program()));
  Background openocd = start_openocd(&simulator);
  const char *commands =
      text_of("load\nmonitor reset halt\ntbreak %s\ncontinue\nbacktrace\n"
              "watch squares[150]\ncontinue\ndelete\nfinish\nstepi\n"
              "hbreak fill\ncontinue\nprint calls\nmonitor gdb_breakpoint_override hard\nprint "
              "twice(21)\nset var calls = 40\ndelete\n"
              "continue\nprint $csr_no_offload\nprint/x $csr_loop_image",
              line_of("store"));
  expect_in_order(gdb(&openocd, program, commands),
                  WORDS("Transfer rate", "breakpoint 1", "fill", line_of("store"), "#1", "main",
                        line_of("first"), "Old value = 0", "New value = 22501", "// second",
                        "Breakpoint 3", "$1 = 1", "$2 = 42", "$3 = 0", "$4 = 0x200"));
  Outcome served = finish(&openocd, SIGTERM);
  cr_expect_str_eq(served.out, "right\n");
  expect_text(served.err, "application exited with 41");
  expect_no_complaint(&simulator, &served);
}

// The command line is longer than start-up's first guess.
Test(openocd, serves_the_runtime_after_a_lost_connection) {
  const char *program = compile(WORDS("-Os", "tb/sim/debug/programs/guest.c"));
  Background simulator = start_simulator("--jtag", WORDS(program));
  int connection = connect_to(&simulator);
  const char half_a_scan[] = "0426040415R04R15";
  cr_assert_gt(write(connection, half_a_scan, strlen(half_a_scan)), 0);
  close(connection);
  await_text(&simulator, "OpenOCD's connection broke off");

  Background openocd = start_openocd(&simulator);
  const char *file = scratch_path("made");
  gdb(&openocd, program,
      text_of("set {int}&zeroed = -1\nset {int}_start = {int}_start\n"
              "monitor arm semihosting_cmdline guest %0150d %s\ncontinue",
              0, file));
  Outcome served = finish(&openocd, SIGTERM);
  cr_assert_str_eq(served.out, "all is well\n", "%s%s", served.out, served.err);
  cr_expect_str_eq(file_contents(file, NULL), "abc");
  expect_no_complaint(&simulator, &served);
}
