// debuggee.h: the program as GDB wants it: a process that steps, runs, stops for a reason, and dies
// of signals. Its host calls are served on the way, as without a debugger.
#pragma once
#include "sim/debug/breakpoints.h"

// GDB's own numbers, which are not the host's.
typedef enum {
  SIGNAL_NONE = 0,
  SIGNAL_INTERRUPT = 2,
  SIGNAL_ILLEGAL = 4,
  SIGNAL_TRAP = 5,
  SIGNAL_ABORT = 6,
  SIGNAL_BUS = 10,
  SIGNAL_SEGMENT = 11,
  SIGNAL_SYSTEM_CALL = 12,
} Signal;

typedef struct {
  Signal signal;
  bool is_at_breakpoint;
  Trigger trigger;   // no events unless one has fired
  const char *fault; // or NULL
} Stop;

typedef struct {
  RtlRun *on_rtl;
  Breakpoints points;
  bool offloads; // otherwise every claim fails, and compiled loops run on the core
  bool is_stepping;
  uint32_t pc;   // while it is stopped
  Stop stop;     // the latest
  uint32_t trap; // the address of the program's own ebreak, if it has stopped at one; or 0
} Debuggee;

// Stops it at its first instruction.
void debuggee_open(Debuggee *debuggee, RtlRun *on_rtl);

// Forgets the debugger's breakpoints and watchpoints.
void debuggee_clear(Debuggee *debuggee);

void debuggee_set_pc(Debuggee *debuggee, uint32_t pc);
void debuggee_resume(Debuggee *debuggee, bool steps);

// Lets it run for a while, up to the cycle `until`. True if it has stopped or exited.
bool debuggee_advance(Debuggee *debuggee, uint64_t until);
void debuggee_interrupt(Debuggee *debuggee);

// Lets it run on with no debugger.
void debuggee_release(Debuggee *debuggee);
