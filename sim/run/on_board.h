// on_board.h: runs a program on a board, and serves its host calls over the serial line. Nothing is
// checked or counted; the run's model only lends its code and its messages.
#pragma once
#include "sim/board/board_memory.h"
#include "sim/session/run.h"

typedef struct {
  Run *run;
  BootLink link;
  BoardMemory memory;
  int64_t started_ns;
} BoardRun;

// Stops the board, loads the program and starts it. Returns NULL, or why not; close it in either
// case. `program` is the run's own.
const char *board_run_open(BoardRun *board, Run *run, Program *program, const char *device);

// Serves the core's host call if it is making one, which may end the run. Returns NULL, or how the
// link has failed.
const char *board_run_poll(BoardRun *board);

// Stops the board's core.
void board_run_close(BoardRun *board);
