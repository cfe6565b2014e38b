// server.h: serves a debugger on a run that has not begun. The RTL was opened with its core
// stopped.
#pragma once
#include "sim/debug/listener.h"
#include "sim/run/on_rtl.h"

typedef struct {
  RtlRun *on_rtl;
  Listener *listener;
  uint64_t max_cycles;
  void (*tell)(const char *message); // the user
} Server;

// Whether a signal or the limit on cycles has cut the run short.
static inline bool server_must_stop(const Server *server) {
  const Run *run = server->on_rtl->run;
  return (run->interruption && *run->interruption) || run->counters.cycles >= server->max_cycles;
}

// OpenOCD's remote_bitbang protocol, on the JTAG pins. Returns when the run is over.
void server_for_openocd(const Server *server);

// GDB's remote protocol. Returns when the run is over, or when GDB has detached and the program
// runs by itself.
void server_for_gdb(const Server *server);
