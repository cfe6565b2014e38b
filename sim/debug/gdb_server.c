#include "sim/debug/gdb_link.h"
#include "sim/debug/gdb_registers.h"
#include "sim/debug/server.h"
#include <ctype.h>
#include <stdlib.h>

// The socket is looked at this often while the program runs.
enum { BATCH_CYCLES = 1 << 12 };

typedef struct {
  const Server *server;
  Run *run;
  Debuggee debuggee;
  GdbLink link;
  const char *description;
  enum { SESSION_STOPPED, SESSION_RUNNING, SESSION_OVER } state;
} Session;

static bool skip(const char **text, const char *word) {
  if (strncmp(*text, word, strlen(word)) != 0) return false;
  *text += strlen(word);
  return true;
}

static bool take_number(const char **text, uint32_t *number) {
  if (!isxdigit((unsigned char)**text)) return false;
  char *end;
  unsigned long long value = strtoull(*text, &end, 16);
  *text = end;
  *number = (uint32_t)value;
  return value <= UINT32_MAX;
}

static bool take_range(const char **text, uint32_t *address, uint32_t *count) {
  return take_number(text, address) && skip(text, ",") && take_number(text, count);
}

static void confirm(Session *session, bool done) {
  gdb_link_send(&session->link, done ? "OK" : "E01");
}

static void send_stop(Session *session) {
  static const char *const watches[] = {[TRIGGER_STORE] = "watch",
                                        [TRIGGER_LOAD] = "rwatch",
                                        [TRIGGER_LOAD | TRIGGER_STORE] = "awatch"};
  const Stop *stop = &session->debuggee.stop;
  unsigned events = stop->trigger.events;
  if (events & (TRIGGER_LOAD | TRIGGER_STORE)) {
    gdb_link_send(&session->link, "T%02x%s:%x;", stop->signal, watches[events],
                  stop->trigger.address);
  } else {
    gdb_link_send(&session->link, "T%02x%s", stop->signal,
                  events                   ? "hwbreak:;"
                  : stop->is_at_breakpoint ? "swbreak:;"
                                           : "");
  }
}

static void report_stop(Session *session) {
  if (session->run->state == RUN_EXITED) {
    gdb_link_send(&session->link, "W%02x", session->run->status);
    session->state = SESSION_OVER;
    return;
  }
  if (session->debuggee.stop.fault) gdb_link_print(&session->link, session->debuggee.stop.fault);
  send_stop(session);
  session->state = SESSION_STOPPED;
}

static void die_of_fault(Session *session) {
  run_end(session->run, RUN_FAULT, "%s", session->debuggee.stop.fault);
  session->state = SESSION_OVER;
}

// Passing a fault's signal on ends the program. Withholding it tries the instruction again.
static void resume(Session *session, const char *text, bool steps, bool has_signal) {
  Debuggee *debuggee = &session->debuggee;
  uint32_t signal = 0, pc;
  if (has_signal && take_number(&text, &signal)) skip(&text, ";");
  if (debuggee->stop.fault && (signal || session->run->state != RUN_GOING)) {
    gdb_link_send(&session->link, "X%02x", debuggee->stop.signal);
    die_of_fault(session);
    return;
  }
  if (take_number(&text, &pc)) debuggee_set_pc(debuggee, pc);
  debuggee_resume(debuggee, steps);
  session->state = SESSION_RUNNING;
}

static void leave(Session *session, bool kills) {
  if (session->debuggee.stop.fault) {
    die_of_fault(session);
    return;
  }
  if (kills)
    run_end(session->run, RUN_INTERRUPTED, "GDB has killed the program");
  else
    debuggee_release(&session->debuggee);
  session->state = SESSION_OVER;
}

static void read_registers(Session *session) {
  uint32_t values[GDB_GENERAL_REGISTERS];
  for (uint32_t n = 0; n < GDB_GENERAL_REGISTERS; n++)
    gdb_registers_read(&session->debuggee, n, &values[n]);
  gdb_link_send_bytes(&session->link, "", values, sizeof values);
}

static bool write_registers(Session *session, const char *text) {
  uint32_t values[GDB_GENERAL_REGISTERS];
  if (!gdb_link_decode(text, values, sizeof values)) return false;
  for (uint32_t n = 0; n < GDB_GENERAL_REGISTERS; n++)
    gdb_registers_write(&session->debuggee, n, values[n]);
  return true;
}

static void read_register(Session *session, const char *text) {
  uint32_t number, value;
  if (take_number(&text, &number) && gdb_registers_read(&session->debuggee, number, &value))
    gdb_link_send_bytes(&session->link, "", &value, sizeof value);
  else
    confirm(session, false);
}

static bool write_register(Session *session, const char *text) {
  uint32_t number, value;
  return take_number(&text, &number) && skip(&text, "=") &&
         gdb_link_decode(text, &value, sizeof value) &&
         gdb_registers_write(&session->debuggee, number, value);
}

static void read_memory(Session *session, const char *text) {
  uint8_t bytes[GDB_PACKET_BYTES / 2];
  uint32_t address, count;
  if (!take_range(&text, &address, &count)) address = count = 0;
  if (count > sizeof bytes) count = sizeof bytes;
  count = breakpoints_read(&session->debuggee.points, address, bytes, count);
  if (count > 0)
    gdb_link_send_bytes(&session->link, "", bytes, count);
  else
    confirm(session, false);
}

static bool write_memory(Session *session, const char *text) {
  uint8_t bytes[GDB_PACKET_BYTES / 2];
  uint32_t address, count;
  return take_range(&text, &address, &count) && skip(&text, ":") && count <= sizeof bytes &&
         gdb_link_decode(text, bytes, count) &&
         breakpoints_write(&session->debuggee.points, address, bytes, count) == count;
}

static bool change_breakpoint(Session *session, const char *text, bool adds) {
  static const unsigned events[] = {0, TRIGGER_EXECUTE, TRIGGER_STORE, TRIGGER_LOAD,
                                    TRIGGER_LOAD | TRIGGER_STORE};
  Breakpoints *points = &session->debuggee.points;
  uint32_t kind, address, bytes;
  if (!take_number(&text, &kind) || kind >= sizeof events / sizeof *events || !skip(&text, ",") ||
      !take_range(&text, &address, &bytes))
    return false;
  // A function that GDB calls returns to a breakpoint on the stack, from which the core cannot
  // fetch.
  if (kind == 0 && address - MAP_SRAM_BASE < MAP_REGION_BYTES) kind = 1;
  Trigger trigger = {events[kind], address, bytes};
  if (adds)
    return kind ? breakpoints_add_trigger(points, trigger) : breakpoints_add(points, address);
  if (kind)
    breakpoints_remove_trigger(points, trigger);
  else
    breakpoints_remove(points, address);
  return true;
}

static void monitor(Session *session, const char *text) {
  char command[sizeof "offload off"] = "";
  if (strlen(text) < 2 * sizeof command) gdb_link_decode(text, command, strlen(text) / 2);
  bool is_on = strcmp(command, "offload on") == 0;
  bool is_known = is_on || strcmp(command, "offload off") == 0;
  if (is_known)
    session->debuggee.offloads = is_on;
  else
    gdb_link_print(&session->link,
                   "The commands are 'monitor offload on' and 'monitor offload off'.");
  confirm(session, is_known);
}

static void describe_target(Session *session, const char *text) {
  uint32_t offset, count;
  size_t bytes = strlen(session->description);
  if (!skip(&text, "target.xml:") || !take_range(&text, &offset, &count) || offset > bytes) {
    confirm(session, false);
    return;
  }
  if (count >= GDB_PACKET_BYTES) count = GDB_PACKET_BYTES - 1;
  gdb_link_send(&session->link, "%c%.*s", count < bytes - offset ? 'm' : 'l', (int)count,
                session->description + offset);
}

// An empty answer says that a request is not known.
static void answer_by_name(Session *session, const char *text) {
  GdbLink *link = &session->link;
  if (skip(&text, "qSupported")) {
    gdb_link_send(link, "PacketSize=%x;QStartNoAckMode+;qXfer:features:read+;swbreak+;hwbreak+",
                  GDB_PACKET_BYTES);
  } else if (skip(&text, "QStartNoAckMode")) {
    confirm(session, link->skips_acknowledgements = true);
  } else if (skip(&text, "qXfer:features:read:")) {
    describe_target(session, text);
  } else if (skip(&text, "qRcmd,")) {
    monitor(session, text);
  } else {
    gdb_link_send(link, "%s", "");
  }
}

static void answer(Session *session) {
  const char *packet = session->link.packet, *rest = packet + 1;
  switch (*packet) {
  case '?': send_stop(session); break;
  case 'g': read_registers(session); break;
  case 'G': confirm(session, write_registers(session, rest)); break;
  case 'p': read_register(session, rest); break;
  case 'P': confirm(session, write_register(session, rest)); break;
  case 'm': read_memory(session, rest); break;
  case 'M': confirm(session, write_memory(session, rest)); break;
  case 'z':
  case 'Z': confirm(session, change_breakpoint(session, rest, *packet == 'Z')); break;
  case 'c':
  case 'C': resume(session, rest, false, *packet == 'C'); break;
  case 's':
  case 'S': resume(session, rest, true, *packet == 'S'); break;
  case 'H':
  case 'T': confirm(session, true); break; // there is one thread
  case 'D': confirm(session, true), leave(session, false); break;
  case 'k': leave(session, true); break;
  default: answer_by_name(session, packet);
  }
}

static void lose_connection(Session *session) {
  bool was_busy = session->state == SESSION_RUNNING || session->link.place != GDB_BETWEEN;
  if (session->state == SESSION_RUNNING) debuggee_interrupt(&session->debuggee);
  listener_hang_up(session->server->listener);
  if (session->run->state == RUN_EXITED) {
    session->state = SESSION_OVER;
    return;
  }
  debuggee_clear(&session->debuggee);
  session->state = SESSION_STOPPED;
  session->server->tell(was_busy ? "GDB disconnected in mid-command; the program waits for another"
                                 : "GDB disconnected; the program waits for another");
}

static void serve_a_while(Session *session) {
  Listener *listener = session->server->listener;
  if (listener->connection < 0) {
    if (listener_accept(listener, true)) session->link = (GdbLink){.listener = listener};
    return;
  }
  GdbEvent event = gdb_link_receive(&session->link, session->state == SESSION_STOPPED);
  if (event == GDB_CLOSED) {
    lose_connection(session);
  } else if (session->state == SESSION_STOPPED) {
    if (event == GDB_PACKET) answer(session);
  } else if (event == GDB_INTERRUPT) {
    debuggee_interrupt(&session->debuggee);
    report_stop(session);
  } else if (debuggee_advance(&session->debuggee, session->run->counters.cycles + BATCH_CYCLES)) {
    report_stop(session);
  }
}

void server_for_gdb(const Server *server) {
  Run *run = server->on_rtl->run;
  Session *session = ARENA_NEW(&run->arena, Session, 1);
  session->server = server;
  session->run = run;
  session->description = gdb_registers_describe(&run->arena, &run->model->machine);
  debuggee_open(&session->debuggee, server->on_rtl);
  while (session->state != SESSION_OVER && !server_must_stop(server)) serve_a_while(session);
  listener_hang_up(server->listener);
}
