// `trefoil run --gdb`, with GDB itself wherever GDB can be made to do the thing.
#include "tb/sim/debug/sessions.h"
#include <signal.h>
#include <stdint.h>
#include <unistd.h>

static const char *program;

static void begin(void) { program = compile(WORDS("-g", PATIENT)); }

TestSuite(gdb, .init = begin);

Test(gdb, breaks_steps_and_watches_inside_an_offloaded_loop) {
  Background simulator = start_simulator("--gdb", WORDS(program));
  const char *commands = text_of("break main\ncontinue\nnext\ntbreak %s\ncontinue\nbacktrace\n"
                                 "watch squares[150]\ncontinue\ndelete\ntbreak %s\ncontinue\n"
                                 "finish\nstep\nwatch record.name\ncontinue\ndelete\n"
                                 "hbreak fill\ncontinue\nprint calls\nset var calls = 40\n"
                                 "delete\ncontinue",
                                 line_of("store"), line_of("after"));
  expect_in_order(gdb(&simulator, program, commands),
                  WORDS("_start", "Breakpoint 1, main", "breakpoint 2, fill", line_of("store"),
                        "#1", "main", line_of("first"), "Old value = 0", "New value = 22501",
                        "breakpoint 4, fill", "// after", "// second", "mark_record (",
                        "New value = \"\\000\\000\\000\\000x\"", "Breakpoint 6, fill", "for (int i",
                        "$1 = 1", "exited with code 051"));
  Outcome run = finish(&simulator, 0);
  cr_expect_eq(run.status, 41, "%s", run.err);
  cr_expect_str_eq(run.out, "right\n");
}

Test(gdb, calls_a_function_and_goes_on_from_the_programs_own_ebreak) {
  Background simulator = start_simulator("--gdb", WORDS(program, "trap"));
  expect_in_order(gdb(&simulator, program, "continue\nprint twice(21)\ncontinue"),
                  WORDS("SIGTRAP", "// trap", "$1 = 42", "exited with code 02"));
  cr_expect_str_eq(finish(&simulator, 0).out, "right\n");
}

static void expect_fault(const char *wish, const char *commands, Words parts, const char *cause) {
  Background simulator = start_simulator("--gdb", WORDS(program, wish));
  expect_in_order(gdb(&simulator, program, text_of("%scontinue\nbacktrace\ncontinue", commands)),
                  parts);
  Outcome run = finish(&simulator, 0);
  cr_expect_eq(run.status, 125);
  expect_text(run.err, cause);
}

Test(gdb, a_fault_stops_at_its_line_and_then_ends_the_run) {
  expect_fault("null", "",
               WORDS("a null pointer", "SIGSEGV", "#0", "read_at (pointer=0x0)", line_of("load"),
                     "#1", "main", "terminated with signal SIGSEGV"),
               "load from 0x00000000");
  expect_fault("wild", "", WORDS("SIGSEGV", "#0", "fill", line_of("store"), "#1", "main"),
               "store to 0x70000000");
  expect_fault("wild", "monitor offload on\n",
               WORDS("on the array", line_of("store"), "SIGSEGV", "#0", "fill", "#1", "main"),
               "on the array: store to 0x7000");
  expect_fault("abort", "", WORDS("SIGABRT", "main", line_of("abort"), "terminated"), "aborted");
}

static void send_text(int connection, const char *text) {
  cr_assert_eq(write(connection, text, strlen(text)), (ssize_t)strlen(text));
}

static void send_packet(int connection, const char *text) {
  uint8_t sum = 0;
  for (const char *letter = text; *letter; letter++) sum += *letter;
  send_text(connection, text_of("$%s#%02x", text, sum));
}

static void expect_answer(int connection, const char *wanted) {
  char answer[64] = "";
  for (size_t n = 0; n < strlen(wanted); n++) cr_assert_eq(read(connection, &answer[n], 1), 1);
  cr_assert_str_eq(answer, wanted);
}

Test(gdb, bad_packets_and_lost_connections_leave_a_program_that_works) {
  Background simulator = start_simulator("--gdb", WORDS("--summary", program, "spin"));
  int connection = connect_to(&simulator);
  send_text(connection, "$g#00");
  expect_answer(connection, "-");
  for (Words bad = WORDS("m0,4", "m20000000", "M20000000,4:12", "M20000000,ffffffff:", "p9999",
                         "P5=xyz", "Z9,0,4", "Z0,70000000,4", "G00", "qXfer:features:read:x");
       *bad; bad++) {
    send_packet(connection, *bad);
    expect_answer(connection, "+$E01#a6");
  }
  send_packet(connection, text_of("M20000000,1000:%08192d", 0));
  expect_answer(connection, "+$#00");
  send_packet(connection, "Z0,10000010,4");
  expect_answer(connection, "+$OK#9a");
  send_text(connection, "$M20000000,4:00");
  close(connection);
  await_text(&simulator, "GDB disconnected in mid-command");

  connection = connect_to(&simulator);
  send_packet(connection, "qRcmd,6f66666c6f6164206f6e"); // offload on
  expect_answer(connection, "+$OK#9a");
  send_packet(connection, "c");
  send_text(connection, "\003");
  expect_answer(connection, "+$T02#b6");
  send_packet(connection, "c");
  close(connection);
  await_text(&simulator, "GDB disconnected in mid-command");

  expect_in_order(gdb(&simulator, program,
                      "break mark_record\nbreak fill\ncontinue\nset var goes_on = 0\ndetach"),
                  WORDS("Breakpoint", "detached"));
  Outcome run = finish(&simulator, 0);
  cr_expect_str_eq(run.out, "right\n", "%s", run.err);
  expect_text(run.err, " fill ");
}

Test(gdb, a_port_in_use_and_a_wrong_option_are_named) {
  Background simulator = start_simulator("--gdb", WORDS(program));
  const char *port = text_of("%u", simulator.port);
  for (Words option = WORDS("--gdb", "--jtag"); *option; option++) {
    Outcome second = trefoil(WORDS("run", *option, port, program));
    cr_expect_eq(second.status, 125);
    expect_text(second.err, text_of("cannot listen on port %s: Address already in use", port));
  }
  expect_text(trefoil(WORDS("run", "--gdb", "65536", program)).err, "needs a port");
  expect_text(trefoil(WORDS("run", "--gdb", "0", "--model", program)).err, "leave out --model");
  cr_expect_eq(finish(&simulator, SIGINT).status, 128 + SIGINT);
}
