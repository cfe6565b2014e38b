// `trefoil run --port`, over a pseudo-terminal, against the board's RTL.
#include "arch/machine.h"
#include "sim/board/boot_protocol.h"
#include "tb/rtl/boards/board.h"
#include "tb/stored/stored.h"
#include "tb/support/dice.h"
#include "tb/support/transcript.h"
#include <criterion/criterion.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { STATUS_FAULT = 125, CONSOLE_STATUS = 42 };

static void power_up(void) { board_power_up(NULL, false); }

TestSuite(board, .init = power_up, .fini = board_power_down);

static const char *console(void) {
  return compile(WORDS("tb/rtl/boards/programs/console.c", "-Os", "--no-offload"));
}

// The input has the bytes that frames must escape.
static void expect_console_works(const char *program) {
  const char *input = "plain \xc0\xdb\xdc\xdd\xdb\xdc and \r\n\x11\x13\x03 control";
  Outcome run = board_rig_run(&board.rig, program, WORDS("two words"), input);
  cr_assert_eq(run.status, CONSOLE_STATUS, "status %d: %s", run.status, run.err);
  cr_assert_str_eq(run.out, input);
  cr_assert_str_eq(run.err, "two words");
}

static void expect_failure(Outcome run, const char *words) {
  cr_assert_eq(run.status, STATUS_FAULT, "status %d: %s", run.status, run.err);
  cr_assert(strstr(run.err, words), "'%s' is missing from: %s", words, run.err);
}

Test(board, runs_a_phased_loop_in_the_cycles_that_the_simulator_counts) {
  Machine machine = machine_built();
  if (machine.rows != 4 || machine.columns != 4) cr_skip_test("the loop is mapped for 4x4");
  const char *program =
      compile(WORDS("tb/rtl/boards/programs/lookup.c", "tb/rtl/boards/programs/lookup.loop"));
  Outcome run = board_rig_run(&board.rig, program, NULL, NULL);
  cr_assert_eq(run.status, 0, "%s%s", run.out, run.err);
  cr_assert_str_eq(run.out, run_on(ON_RTL, program, NULL).out);
}

static bool replies_as_stored(const Transaction *stored) {
  uint8_t reply[BOOT_MAX_FRAME_BYTES];
  size_t earlier = board.rig.from_board.bytes;
  board_rig_send(&board.rig, stored->request.bytes, stored->request.count);
  board_rig_idle(&board.rig, 2 * stored->reply.count);
  size_t count = board.rig.from_board.bytes - earlier;
  cr_assert_leq(count, sizeof reply);
  // A terminal hands its bytes on in its own time.
  for (size_t got = 0; got < count; got++) cr_assert_eq(read(board.rig.slave, reply + got, 1), 1);
  return count == stored->reply.count && memcmp(reply, stored->reply.bytes, count) == 0;
}

static bool polls_for_a_call(const Transaction *stored) {
  const uint8_t *header = transcript_unescape(stored->request).bytes;
  return header[0] == BOOT_READ &&
         (header[2] | header[3] << 8 | header[4] << 16) == BOOT_CALL_STATUS;
}

Test(board, answers_a_stored_transcript_byte_for_byte) {
  stored_need_their_machine();
  enum { MAX_POLLS = 10 };
  Transcript transcript = transcript_read(STORED "boot_transcript.txt");
  for (size_t n = 0; n < transcript.count; n++) {
    // When the core makes a call depends on the host's pace, which the transcript does not hold.
    bool is_poll = polls_for_a_call(&transcript.items[n]);
    if (is_poll && !(transcript_unescape(transcript.items[n].reply).bytes[1] & 1)) continue;
    unsigned polls = is_poll ? MAX_POLLS : 1;
    while (polls > 0 && !replies_as_stored(&transcript.items[n])) polls--;
    cr_assert_gt(polls, 0, "request %zu gets another reply", n + 1);
  }
}

static unsigned long long date_in_microseconds(void) {
  struct timeval now;
  gettimeofday(&now, NULL);
  return now.tv_sec * 1000000ULL + now.tv_usec;
}

// The simulated board's clock is far from a real one's, so its cycles would not give these.
Test(board, keeps_the_hosts_time) {
  const char *program = compile(WORDS("tb/rtl/boards/programs/time.c", "-Os", "--no-offload"));
  unsigned long long before = date_in_microseconds();
  Outcome run = board_rig_run(&board.rig, program, NULL, NULL);
  unsigned long long after = date_in_microseconds();
  char *rest;
  unsigned long long date = strtoull(run.out, &rest, 16), elapsed = strtoull(rest, NULL, 16);
  cr_expect(before < date && date < after, "%llu is not from %llu to %llu", date, before, after);
  cr_expect(elapsed > 0 && elapsed < after - before, "%llu of %llu", elapsed, after - before);
}

Test(board, loads_the_sdram_and_serves_calls_there, .init = board_needs_sdram) {
  const char *program = compile(WORDS("tb/rtl/boards/programs/outside.c", "-Os"));
  Outcome run = board_rig_run(&board.rig, program, NULL, "across two windows");
  expect_failure(run, "fault on the board");
  const char *wanted = "across two windows\xc0\xdb, loaded\nunhandled trap: mcause 0x00000005";
  cr_expect(strncmp(run.out, wanted, strlen(wanted)) == 0 && strstr(run.out, "mtval 0x52000000"),
            "%s", run.out);
}

// Four edges lead from Test-Logic-Reset to Shift-DR, and only the second has TMS high.
Test(board, shows_its_jtag_identity) {
  uint32_t identity = 0;
  for (unsigned edge = 0; edge < 4 + 32; edge++) {
    *board.tms = edge == 1;
    for (*board.tck = 0; *board.tck < 2; ++*board.tck) {
      board_rig_idle(&board.rig, 1);
      if (!*board.tck) identity = identity >> 1 | (uint32_t)*board.tdo << 31;
    }
  }
  cr_expect_eq(identity, 0x17f01001, "%#x", identity);
}

Test(board, repeats_what_the_line_corrupts_or_loses) {
  board.rig.to_board = (LineFaults){.flip_every = 2903, .drop_every = 4801};
  board.rig.from_board = (LineFaults){.flip_every = 397};
  expect_console_works(console());
  cr_assert_gt(board.rig.to_board.bytes, board.rig.to_board.drop_every);
  cr_assert_gt(board.rig.from_board.bytes, board.rig.from_board.flip_every);
}

Test(board, takes_a_new_upload_after_an_interrupted_one_and_after_noise) {
  const char *program = console();
  board.rig.signal = SIGKILL;
  board.rig.signal_at = 700;
  cr_assert_eq(board_rig_run(&board.rig, program, WORDS("never"), NULL).status, 128 + SIGKILL);

  Dice dice = {test_setting("SEED", 1)};
  uint8_t noise[300];
  for (size_t n = 0; n < sizeof noise; n++) noise[n] = (uint8_t)dice_word(&dice);
  board_rig_send(&board.rig, noise, sizeof noise);
  expect_console_works(program);
}

Test(board, gives_up_on_a_line_that_damages_every_block) {
  board.rig.to_board.flip_every = 7;
  expect_failure(board_rig_run(&board.rig, console(), NULL, NULL),
                 "the line damages every request");
}

Test(board, says_when_nothing_answers) {
  board.rig.to_board.drop_every = 1;
  expect_failure(board_rig_run(&board.rig, console(), NULL, NULL), "is the bitstream loaded?");
}

static void expect_trap(const char *program, const char *argument, const char *words) {
  Outcome run = board_rig_run(&board.rig, program, WORDS(argument), NULL);
  expect_failure(run, "fault on the board");
  cr_assert(strstr(run.out, words), "'%s' is missing from: %s", words, run.out);
}

Test(board, reports_traps) {
  const char *program = console();
  expect_trap(program, "break", "mcause 0x00000003");
  expect_trap(program, "peripheral", "mtval 0x40000000");
}

// The first run measures how long the upload is, so that the others are cut off once they spin.
Test(board, ends_a_run_on_a_signal_or_a_reset) {
  const char *program = console();
  expect_console_works(program);
  const uint64_t run_bytes = board.rig.to_board.bytes;

  board.rig.signal = SIGINT;
  board.rig.signal_at = board.rig.to_board.bytes + run_bytes + 2000;
  cr_assert_eq(board_rig_run(&board.rig, program, WORDS("spin"), NULL).status, 128 + SIGINT);
  board.rig.reset_at = board.rig.to_board.bytes + run_bytes + 2000;
  expect_failure(board_rig_run(&board.rig, program, WORDS("spin"), NULL), "the board was reset");
}

Test(board, refuses_what_is_no_port_and_options_of_the_simulator) {
  const char *program = console(), *file = scratch_text("not a port", "kept");
  expect_failure(trefoil(WORDS("run", "--port", file, program)), "it is not a serial port");
  cr_assert_str_eq(file_contents(file, NULL), "kept");
  expect_failure(trefoil(WORDS("run", "--port", scratch_path("absent"), program)), "No such file");

  Outcome mixed = trefoil(WORDS("run", "--port", board.rig.device, "--summary", program));
  cr_assert(mixed.status != 0 && strstr(mixed.err, "takes no other option"), "%s", mixed.err);
}
