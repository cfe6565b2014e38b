// jtag.h: drives the RTL's JTAG pins. The machine runs meanwhile, under the checker.
#pragma once
#include "sim/run/on_rtl.h"

// Holds the pins for as long as the TAP needs. TDO is then valid.
void jtag_set_pins(RtlRun *on_rtl, bool tck, bool tms, bool tdi);

// From any state to Run-Test/Idle, through Test-Logic-Reset.
void jtag_reset(RtlRun *on_rtl);

// From Run-Test/Idle and back to it. The second returns what was captured; up to 64 bits.
void jtag_select(RtlRun *on_rtl, unsigned instruction);
uint64_t jtag_scan(RtlRun *on_rtl, uint64_t value, unsigned bits);
