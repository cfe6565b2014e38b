#include "sim/debug/debuggee.h"
#include "arch/isa.h"
#include "arch/riscv.h"
#include "sim/model/trap.h"
#include "sim/session/faults.h"

// A halt is seen within so many cycles.
enum { POLL_CYCLES = 64 };

enum { CSR_MSTATUS = 0x300, CSR_MEPC = 0x341, CSR_MCAUSE = 0x342 };
enum { MSTATUS_MIE = 1 << 3, MSTATUS_MPIE = 1 << 7 };

static uint32_t read_csr(const Debuggee *debuggee, unsigned number) {
  uint32_t value = 0;
  debug_port_read_register(debuggee->on_rtl, number, &value);
  return value;
}

static void resume_with(const Debuggee *debuggee, uint32_t dcsr) {
  debug_port_write_register(debuggee->on_rtl, CSR_DCSR, dcsr);
  debug_port_resume(debuggee->on_rtl);
}

static void halt(Debuggee *debuggee) {
  debug_port_halt(debuggee->on_rtl);
  debuggee->pc = read_csr(debuggee, CSR_DPC);
}

void debuggee_open(Debuggee *debuggee, RtlRun *on_rtl) {
  *debuggee = (Debuggee){.on_rtl = on_rtl, .points.on_rtl = on_rtl, .stop.signal = SIGNAL_TRAP};
  debug_port_open(on_rtl);
  halt(debuggee);
}

void debuggee_clear(Debuggee *debuggee) {
  breakpoints_remove_all(&debuggee->points);
  debuggee->stop = (Stop){.signal = debuggee->stop.signal, .fault = debuggee->stop.fault};
}

void debuggee_set_pc(Debuggee *debuggee, uint32_t pc) {
  debug_port_write_register(debuggee->on_rtl, CSR_DPC, pc);
  debuggee->pc = pc & ~3U;
}

static void go_on(const Debuggee *debuggee) {
  resume_with(debuggee, DCSR_EBREAK | (debuggee->is_stepping ? DCSR_STEP : 0));
}

// GDB may first have had it run elsewhere, to call a function.
static void pass_own_ebreak(Debuggee *debuggee) {
  if (!debuggee->trap || debuggee->pc != debuggee->trap) return;
  debuggee_set_pc(debuggee, debuggee->pc + 4);
  debuggee->trap = 0;
}

void debuggee_resume(Debuggee *debuggee, bool steps) {
  uint32_t handler = debuggee->on_rtl->run->default_handler;
  if (handler) breakpoints_add(&debuggee->points, handler);
  pass_own_ebreak(debuggee);
  debug_port_write_register(debuggee->on_rtl, CSR_NO_OFFLOAD, !debuggee->offloads);
  debuggee->is_stepping = steps;
  go_on(debuggee);
}

// One instruction that is no wait, past the triggers, and with an ebreak left to the host.
static void step_unseen(Debuggee *debuggee) {
  breakpoints_arm(&debuggee->points, false);
  resume_with(debuggee, DCSR_STEP);
  debug_port_await(debuggee->on_rtl, DM_STATUS_RESUMED | DM_STATUS_HALTED);
  breakpoints_arm(&debuggee->points, true);
  debuggee->pc = read_csr(debuggee, CSR_DPC);
}

// False if the ebreak is no host call. The host must see the instructions that mark it as one.
static bool make_host_call(Debuggee *debuggee) {
  Breakpoints *points = &debuggee->points;
  const uint32_t before = debuggee->pc - 4, after = debuggee->pc + 4;
  uint32_t words[3];
  if (breakpoints_read(points, before, words, sizeof words) < sizeof words ||
      !semihosting_is_marked(words[0], words[2]))
    return false;
  bool stops_before = breakpoints_has(points, before), stops_after = breakpoints_has(points, after);
  breakpoints_remove(points, before);
  breakpoints_remove(points, after);
  step_unseen(debuggee);
  if (stops_before) breakpoints_add(points, before);
  if (stops_after) breakpoints_add(points, after);
  return true;
}

static const Trigger *find_fired_trigger(const Debuggee *debuggee) {
  const Breakpoints *points = &debuggee->points;
  const Trigger *on_code =
      breakpoints_trigger_at(points, (Trigger){TRIGGER_EXECUTE, debuggee->pc, 4});
  uint32_t word;
  if (on_code || breakpoints_read(points, debuggee->pc, &word, 4) < 4) return on_code;
  bool stores = opcode_of(word) == OPCODE_STORE;
  uint32_t base = rs1_of(word) ? debuggee->on_rtl->rtl.crf[rs1_of(word)] : 0;
  return breakpoints_trigger_at(points,
                                (Trigger){stores ? TRIGGER_STORE : TRIGGER_LOAD,
                                          base + (stores ? immediate_s(word) : immediate_i(word)),
                                          access_bytes_of(word)});
}

static Signal signal_of(uint32_t cause) {
  switch (cause) {
  case CAUSE_FETCH_MISALIGNED:
  case CAUSE_LOAD_MISALIGNED:
  case CAUSE_STORE_MISALIGNED:
  case CAUSE_ARRAY_OFFSET + CAUSE_LOAD_MISALIGNED:
  case CAUSE_ARRAY_OFFSET + CAUSE_STORE_MISALIGNED: return SIGNAL_BUS;
  case CAUSE_ILLEGAL_INSTRUCTION:
  case CAUSE_LOOP_BUSY:
  case CAUSE_LOOP_IMAGE: return SIGNAL_ILLEGAL;
  case CAUSE_ECALL: return SIGNAL_SYSTEM_CALL;
  default: return cause & CAUSE_INTERRUPT ? SIGNAL_ABORT : SIGNAL_SEGMENT;
  }
}

// The runtime's handler has not begun, so undoing the trap leaves the core before the instruction.
static Stop undo_trap(Debuggee *debuggee) {
  Stop stop = {.signal = signal_of(read_csr(debuggee, CSR_MCAUSE)),
               .fault = fault_of_trap(debuggee->on_rtl->run)};
  debuggee_set_pc(debuggee, read_csr(debuggee, CSR_MEPC));
  uint32_t status = read_csr(debuggee, CSR_MSTATUS);
  debug_port_write_register(debuggee->on_rtl, CSR_MSTATUS,
                            status | (status & MSTATUS_MPIE ? MSTATUS_MIE : 0));
  return stop;
}

// Why it has halted; no signal if that is none of the debugger's business.
static Stop examine(Debuggee *debuggee, HaltCause cause) {
  Run *run = debuggee->on_rtl->run;
  if (run->state != RUN_GOING) return (Stop){.signal = SIGNAL_ABORT, .fault = run->message};
  if (run->default_handler && debuggee->pc == run->default_handler) return undo_trap(debuggee);
  if (cause == HALT_REQUEST) return (Stop){.signal = SIGNAL_INTERRUPT};
  if (cause == HALT_STEP)
    return (Stop){.signal = debuggee->is_stepping ? SIGNAL_TRAP : SIGNAL_NONE};

  if (cause == HALT_TRIGGER) {
    const Trigger *trigger = find_fired_trigger(debuggee);
    if (trigger) return (Stop){.signal = SIGNAL_TRAP, .trigger = *trigger};
    step_unseen(debuggee);
  } else if (breakpoints_has(&debuggee->points, debuggee->pc)) {
    return (Stop){.signal = SIGNAL_TRAP, .is_at_breakpoint = true};
  } else if (!make_host_call(debuggee)) {
    debuggee->trap = debuggee->pc;
    return (Stop){.signal = SIGNAL_TRAP};
  }
  return (Stop){.signal = SIGNAL_NONE};
}

static void find_stop(Debuggee *debuggee) {
  debuggee->stop = examine(debuggee, read_csr(debuggee, CSR_DCSR) >> DCSR_CAUSE_SHIFT & 7);
  if (!debuggee->stop.signal) debuggee->stop = examine(debuggee, HALT_STEP);
}

bool debuggee_advance(Debuggee *debuggee, uint64_t until) {
  RtlRun *on_rtl = debuggee->on_rtl;
  Run *run = on_rtl->run;
  while (run->counters.cycles < until) {
    run_on_rtl(on_rtl, run->counters.cycles + POLL_CYCLES);
    if (run->state != RUN_GOING)
      halt(debuggee);
    else if (on_rtl->rtl.probe->flags & PROBE_HALTED && debug_port_has_halted_again(on_rtl))
      debuggee->pc = read_csr(debuggee, CSR_DPC);
    else
      continue;
    find_stop(debuggee);
    if (debuggee->stop.signal) return true;
    go_on(debuggee);
  }
  return false;
}

void debuggee_interrupt(Debuggee *debuggee) {
  // A halt that comes before the core has resumed would find the old cause.
  debug_port_await(debuggee->on_rtl, DM_STATUS_RESUMED);
  halt(debuggee);
  find_stop(debuggee);
  if (!debuggee->stop.signal) debuggee->stop.signal = SIGNAL_INTERRUPT;
}

void debuggee_release(Debuggee *debuggee) {
  debuggee_clear(debuggee);
  pass_own_ebreak(debuggee);
  debug_port_write_register(debuggee->on_rtl, CSR_NO_OFFLOAD, 0);
  debuggee->on_rtl->run->debugger = DEBUGGER_NONE;
  resume_with(debuggee, 0);
}
