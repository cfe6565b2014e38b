// checker.h: keeps the golden model in step with the RTL, and ends the run at the first difference.
//
// The RTL leads. The model executes an instruction when the RTL retires one, and a context when the
// RTL's array does. What depends on timing (counters, status reads, the moments of interrupts and
// aborts) is taken from the RTL.
#pragma once
#include "sim/checker/memories.h"

typedef struct {
  Run *run;
  const Rtl *rtl;
  Memories *memories;
  bool is_ahead;     // the model has executed an instruction that the RTL has yet to retire
  CoreStatus ahead;  // and this came of it
  bool abort_is_due; // the program has asked for one
  bool was_aborted;
} Checker;

// After each tick in which the RTL retired or trapped, or its probe shows one of these.
enum { CHECKER_EVENTS = PROBE_STEP | PROBE_ABORT | PROBE_RESUMES | PROBE_RESTARTS };
void checker_compare(Checker *checker);

// When the RTL's core asks for the host. Returns false if the ebreak is a mere breakpoint.
bool checker_serve_host_call(Checker *checker, uint32_t *result);
