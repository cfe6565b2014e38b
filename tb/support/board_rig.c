#include "tb/support/board_rig.h"
#include <criterion/criterion.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

enum { FRAME_BITS = 10, MAX_WORDS = 16, STATUS_SIGNAL = 128 };

// On a busy host, repeated blocks can push the program's start past the first reset.
enum { RESET_INTERVAL_BYTES = 5000 };

BoardRig board_rig_open(void *board, BoardCycle *cycle, unsigned clocks_per_bit) {
  BoardRig rig = {.board = board, .cycle = cycle, .clocks_per_bit = clocks_per_bit};
  rig.master = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
  cr_assert(rig.master >= 0 && grantpt(rig.master) == 0 && unlockpt(rig.master) == 0);
  rig.device = text_of("%s", ptsname(rig.master));

  // Held open, and without echo, so that the line outlasts each command.
  struct termios settings;
  rig.slave = open(rig.device, O_RDWR | O_NOCTTY | O_CLOEXEC);
  cr_assert(rig.slave >= 0 && tcgetattr(rig.slave, &settings) == 0);
  cfmakeraw(&settings);
  tcsetattr(rig.slave, TCSANOW, &settings);

  for (unsigned n = 0; n < 8; n++) cycle(board, true, true);
  return rig;
}

void board_rig_close(BoardRig *rig) {
  close(rig->slave);
  close(rig->master);
}

// Returns false if the byte is lost.
static bool pass(LineFaults *line, uint8_t *byte) {
  line->bytes++;
  if (line->flip_every && line->bytes % line->flip_every == 0) {
    *byte ^= 1 << line->bytes / line->flip_every % 8;
  }
  return !line->drop_every || line->bytes % line->drop_every != 0;
}

// Samples each bit in its middle.
static void listen(BoardRig *rig, bool level) {
  if (rig->bit == 0 && level) return;
  if (rig->bit == 0) {
    rig->bit = 1;
    rig->timer = rig->clocks_per_bit / 2;
  }
  if (--rig->timer > 0) return;
  rig->timer = rig->clocks_per_bit;
  rig->received = rig->received >> 1 | (unsigned)level << (FRAME_BITS - 1);
  if (rig->bit++ < FRAME_BITS) return;

  rig->bit = 0;
  uint8_t byte = (uint8_t)(rig->received >> 1);
  // A full terminal loses the byte, as a real one would.
  if (level && pass(&rig->from_board, &byte)) (void)!write(rig->master, &byte, 1);
}

// One byte's time on the line. `frame` is its bits, lowest first.
static void run_frame(BoardRig *rig, unsigned frame, bool reset) {
  for (unsigned n = 0; n < FRAME_BITS * rig->clocks_per_bit; n++, rig->cycles++) {
    listen(rig, rig->cycle(rig->board, frame >> n / rig->clocks_per_bit & 1, reset));
  }
}

static unsigned framed(uint8_t byte) { return (0x100U | byte) << 1; }

void board_rig_send(BoardRig *rig, const uint8_t *bytes, size_t count) {
  for (size_t n = 0; n < count; n++) run_frame(rig, framed(bytes[n]), false);
}

void board_rig_idle(BoardRig *rig, size_t count) {
  for (size_t n = 0; n < count; n++) run_frame(rig, ~0U, false);
}

static void serve_line(BoardRig *rig, pid_t command) {
  uint8_t byte;
  if (read(rig->master, &byte, 1) != 1 || !pass(&rig->to_board, &byte)) {
    run_frame(rig, ~0U, false);
    return;
  }
  const bool resets = rig->to_board.bytes == rig->reset_at;
  if (resets) rig->reset_at += RESET_INTERVAL_BYTES;
  run_frame(rig, framed(byte), resets);
  if (rig->to_board.bytes == rig->signal_at) kill(command, rig->signal);
}

static pid_t spawn_run(const BoardRig *rig, const char *program, Words arguments,
                       const char *input) {
  const char *words[MAX_WORDS] = {trefoil_path(), "run", "--port", rig->device, program};
  for (unsigned n = 0; arguments && arguments[n]; n++) words[5 + n] = arguments[n];

  const int create = O_WRONLY | O_CREAT | O_TRUNC;
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, 0, scratch_text("in", input ? input : ""), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, 1, scratch_path("out"), create, 0600);
  posix_spawn_file_actions_addopen(&files, 2, scratch_path("err"), create, 0600);
  pid_t command;
  cr_assert_eq(posix_spawn(&command, words[0], &files, NULL, (char *const *)words, environ), 0);
  posix_spawn_file_actions_destroy(&files);
  return command;
}

Outcome board_rig_run(BoardRig *rig, const char *program, Words arguments, const char *input) {
  pid_t command = spawn_run(rig, program, arguments, input);
  int status;
  while (waitpid(command, &status, WNOHANG) == 0) serve_line(rig, command);
  tcflush(rig->master, TCIFLUSH); // the rest of a killed command's frame never arrives

  Outcome outcome = {
      .status = WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_SIGNAL + WTERMSIG(status),
      .err = file_contents(scratch_path("err"), NULL),
  };
  outcome.out = file_contents(scratch_path("out"), &outcome.out_bytes);
  return outcome;
}
