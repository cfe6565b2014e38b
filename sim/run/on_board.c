#include "sim/run/on_board.h"
#include "arch/riscv.h"
#include "host/host_map.h"
#include "sim/board/board_machine.h"
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { STOP_POLLS = 100, NS_PER_SECOND = 1000000000 };

// The registers from BOOT_CALL_STATUS.
typedef struct {
  uint32_t status, operation, argument, pc;
} Call;

static int64_t now_ns(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (int64_t)now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

static const char *check_machine(BoardRun *board, Program *program) {
  Machine machine;
  const char *refusal = board_machine_read(&board->link, &program->machine, &machine);
  if (refusal) return refusal;
  board->memory = board_memory_of(&board->link, &machine);
  return program_check_fit(program, &machine);
}

static bool control_is_set(BoardRun *board, uint32_t control_register) {
  uint8_t value = 0;
  return boot_link_read(&board->link, HOST_CONTROL + control_register, &value, 1) && value;
}

static bool stop(BoardRun *board) {
  boot_link_store(&board->link, HOST_CONTROL + CONTROL_RUN, 0);
  for (unsigned n = 0; n < STOP_POLLS; n++) {
    if (control_is_set(board, CONTROL_STOPPED)) return true;
  }
  return false;
}

static void show_text(void *host, uint8_t byte) { semihosting_show(host, STDOUT_FILENO, &byte, 1); }

static bool load_segment(BoardRun *board, const Segment *segment) {
  if (segment->address >= MAP_OUTSIDE_BASE) {
    return board_memory_write(&board->memory, segment->address, segment->contents,
                              segment->content_bytes) &&
           board_memory_zero_outside(&board->memory, segment->address + segment->content_bytes,
                                     segment->bytes - segment->content_bytes);
  }
  uint8_t *bytes = arena_alloc(&board->run->arena, segment->bytes);
  memcpy(bytes, segment->contents, segment->content_bytes);
  if (segment->address >= MAP_SRAM_BASE)
    return board_memory_write(&board->memory, segment->address, bytes, segment->bytes);
  return boot_link_write(&board->link, segment->address - MAP_CODE_BASE + HOST_CODE, bytes,
                         segment->bytes);
}

static const char *boot(BoardRun *board, Program *program) {
  const char *refusal = check_machine(board, program);
  if (refusal) return refusal;
  if (!stop(board)) return "its core does not stop";
  for (size_t n = 0; n < program->segment_count; n++) {
    if (!load_segment(board, &program->segments[n])) return "it refuses part of the program";
  }
  board->link.show_text = show_text;
  board->link.text_context = &board->run->host;
  // A start that had to be repeated is refused the second time, so only the outcome counts.
  boot_link_store(&board->link, HOST_CONTROL + CONTROL_RUN, 1);
  board->started_ns = now_ns(CLOCK_MONOTONIC);
  board->run->host.start_date_us = (uint64_t)now_ns(CLOCK_REALTIME) / 1000;
  return control_is_set(board, CONTROL_RUN) ? NULL : "its core does not start";
}

const char *board_run_open(BoardRun *board, Run *run, Program *program, const char *device) {
  *board = (BoardRun){.run = run};
  run->host.memory = (TargetMemory){&board->memory, board_memory_read, board_memory_write};
  boot_link_open(&board->link, device);
  const char *refusal = boot(board, program);
  return board->link.failure ? board->link.failure : refusal;
}

const char *board_run_poll(BoardRun *board) {
  Run *run = board->run;
  BootLink *link = &board->link;
  Call call = {0};
  if (!boot_link_read(link, BOOT_CALL_STATUS, &call, sizeof call)) return link->failure;
  if (!(call.status & 1)) {
    // A reset stops the core without a word.
    bool running = control_is_set(board, CONTROL_RUN);
    return running || link->failure ? link->failure : "the board was reset";
  }

  run->model->pc = call.pc;
  run->model->x[REGISTER_A0] = call.operation;
  run->model->x[REGISTER_A1] = call.argument;
  run->counters.cycles = (uint64_t)(now_ns(CLOCK_MONOTONIC) - board->started_ns) /
                         (NS_PER_SECOND / HOST_TICKS_PER_SECOND);
  bool handled = run_at_host_call(run);
  uint32_t result = handled ? run_host_call(run) : 0;
  if (run->state == RUN_GOING) {
    boot_link_store(link, BOOT_CALL_RESULT, result);
    boot_link_store(link, BOOT_CALL_ANSWER, (call.status & ~1U) | handled);
  }
  return link->failure;
}

void board_run_close(BoardRun *board) {
  if (board->started_ns) boot_link_store(&board->link, HOST_CONTROL + CONTROL_RUN, 0);
  boot_link_close(&board->link);
}
