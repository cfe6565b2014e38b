#include "sim/debug/jtag.h"
#include "arch/debug.h"

enum { LEVEL_CYCLES = 4, RESET_CLOCKS = 5 };

void jtag_set_pins(RtlRun *on_rtl, bool tck, bool tms, bool tdi) {
  on_rtl->rtl.in->jtag = (JtagPins){tck, tms, tdi};
  rtl_run_cycles(on_rtl, LEVEL_CYCLES);
}

static bool pulse(RtlRun *on_rtl, bool tms, bool tdi) {
  jtag_set_pins(on_rtl, false, tms, tdi);
  bool tdo = on_rtl->rtl.out->tdo;
  jtag_set_pins(on_rtl, true, tms, tdi);
  return tdo;
}

void jtag_reset(RtlRun *on_rtl) {
  for (unsigned n = 0; n < RESET_CLOCKS; n++) pulse(on_rtl, true, false);
  pulse(on_rtl, false, false);
}

// From Select-DR-Scan or Select-IR-Scan.
static uint64_t shift(RtlRun *on_rtl, uint64_t value, unsigned bits) {
  uint64_t captured = 0;
  pulse(on_rtl, false, false);
  pulse(on_rtl, false, false);
  for (unsigned n = 0; n < bits; n++)
    captured |= (uint64_t)pulse(on_rtl, n + 1 == bits, value >> n & 1) << n;
  pulse(on_rtl, true, false);
  pulse(on_rtl, false, false);
  return captured;
}

void jtag_select(RtlRun *on_rtl, unsigned instruction) {
  pulse(on_rtl, true, false);
  pulse(on_rtl, true, false);
  shift(on_rtl, instruction, JTAG_IR_BITS);
}

uint64_t jtag_scan(RtlRun *on_rtl, uint64_t value, unsigned bits) {
  pulse(on_rtl, true, false);
  return shift(on_rtl, value, bits);
}
