#include "sim/debug/jtag.h"
#include "sim/debug/server.h"

// Between looks at the socket: while the program runs, and before the simulator sleeps, in which
// time the debug module gets on with its last request.
enum { RUNNING_CYCLES = 1024, SETTLING_CYCLES = 64 };

typedef struct {
  char bits[sizeof((Listener){0}).received];
  size_t count;
} Answers;

// Returns why the connection ends, or NULL. There are no reset lines, and no lamp to blink.
static const char *obey(RtlRun *on_rtl, int letter, Answers *answers) {
  if (letter == LISTENER_CLOSED) return "OpenOCD's connection broke off; waiting for another";
  if (letter == 'Q') return "OpenOCD has left; waiting for another";
  if (letter >= '0' && letter <= '7')
    jtag_set_pins(on_rtl, letter & 4, letter & 2, letter & 1);
  else if (letter == 'R')
    answers->bits[answers->count++] = on_rtl->rtl.out->tdo ? '1' : '0';
  else if (letter != 'B' && letter != 'b' && (letter < 'r' || letter > 'u'))
    return "a client did not speak OpenOCD's remote_bitbang, and was dropped; GDB needs --gdb";
  return NULL;
}

// Of one piece that has arrived. False if none has.
static bool serve_requests(const Server *server, bool waits) {
  Listener *listener = server->listener;
  if (listener->connection < 0) return listener_accept(listener, waits);
  int letter = listener_read(listener, waits);
  if (letter == LISTENER_NOTHING) return false;

  Answers answers = {.count = 0};
  const char *ending = obey(server->on_rtl, letter, &answers);
  while (!ending && listener->next < listener->count)
    ending = obey(server->on_rtl, listener_read(listener, false), &answers);
  if (answers.count > 0) listener_write(listener, answers.bits, answers.count);
  if (ending) {
    server->tell(ending);
    listener_hang_up(listener);
  }
  return true;
}

void server_for_openocd(const Server *server) {
  RtlRun *on_rtl = server->on_rtl;
  Run *run = on_rtl->run;
  // The debugger may load another program, whose loops are not known.
  run->model->accelerator.races.all_are_compiled = true;
  while (run->state == RUN_GOING && !server_must_stop(server)) {
    bool was_served = serve_requests(server, !rtl_run_is_executing(on_rtl));
    run_on_rtl(on_rtl, run->counters.cycles + (was_served ? SETTLING_CYCLES : RUNNING_CYCLES));
  }
}
