// run.h: what a run on the model and a run on the RTL share: the program, the model, the host, the
// counters, and how the run ended.
#pragma once
#include "sim/model/core.h"
#include "sim/program/program.h"
#include "sim/semihosting/semihosting.h"
#include "sim/session/counters.h"
#include <signal.h>

typedef enum { RUN_GOING, RUN_EXITED, RUN_FAULT, RUN_MISMATCH, RUN_INTERRUPTED } RunState;

// GDB is shown a trap that reaches the runtime's handler. To OpenOCD the simulator is a chip, on
// which no trap and no sleep ends the run.
typedef enum { DEBUGGER_NONE, DEBUGGER_GDB, DEBUGGER_OPENOCD } Debugger;

typedef struct LoopCheck LoopCheck;
typedef struct Profiler Profiler;

typedef struct {
  Arena arena;
  const Program *program;
  Model *model;
  Host host;
  Counters counters;
  LoopCheck *loop_check;                     // optional
  Profiler *profiler;                        // optional
  uint32_t default_handler;                  // the runtime's, which stands for having none
  bool sleeping;                             // the model alone is at a wfi
  const volatile sig_atomic_t *interruption; // optional; once it is set, no host call is served
  Debugger debugger; // set before the RTL is opened, which then waits for it
  RunState state;
  int status;          // after an exit
  const char *message; // after a fault or mismatch: the cause, then a line for each place
} Run;

// Loads the model with a program that fits the machine. `arguments` are as for semihosting_open().
Run *run_create(const Program *program, const Machine *machine, const char *const *arguments);
void run_destroy(Run *run);

// Ends the run, unless it has ended already.
void run_end(Run *run, RunState state, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// The model's data memory, as the host's TargetMemory.
bool run_read(void *run, uint32_t address, void *bytes, uint32_t count);
bool run_write(void *run, uint32_t address, const void *bytes, uint32_t count);

// Whether the ebreak at which the model stands is a semihosting call.
bool run_at_host_call(const Run *run);

// Serves that call, which may end the run, and returns its result.
uint32_t run_host_call(Run *run);

// These end the run if the program has gone wrong: after a trap, at a wfi, and while a loop is in
// flight.
void run_check_trap(Run *run);
void run_check_sleep(Run *run);
void run_check_loop(Run *run);

// Counts the table accesses of the step that the model's array has just taken.
void run_count_step(Run *run);

// Counts the loop last started, when it has ended or the run has.
void run_count_call(Run *run);
