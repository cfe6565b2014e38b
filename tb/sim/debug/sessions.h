// sessions.h: a simulator, an OpenOCD and a GDB that talk to one another on the loopback address.
#pragma once
#include "tb/sim/run/subject.h"
#include <sys/types.h>

#define PATIENT "tb/sim/debug/programs/patient.c"

// A server that a test has started. It dies with the test.
typedef struct {
  pid_t process;
  int errors; // a pipe
  const char *out_path, *err;
  unsigned port;
} Background;

// `trefoil run OPTION 0 WORDS`, and OpenOCD on it with the file that we ship. Both are listening.
Background start_simulator(const char *option, Words words);
Background start_openocd(const Background *simulator);

// Reads its stderr until this comes, after all that was awaited before.
void await_text(Background *server, const char *text);

// Sends it the signal, unless that is 0, and waits for its end.
Outcome finish(Background *server, int signal);

// GDB's output for these commands, after it has connected to the server.
const char *gdb(const Background *server, const char *program, const char *commands);

// A connection of the test's own to the server.
int connect_to(const Background *server);

// Each of the parts must come in the text, in this order.
void expect_in_order(const char *text, Words parts);

// "patient.c:LINE", of the line that ends in this mark.
const char *line_of(const char *mark);
