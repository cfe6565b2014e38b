// probes.h: runs short pieces of assembly on the core, and checks how each ends.
#pragma once
#include "tb/support/programs.h"
#include <stdbool.h>

// `code` starts with a0 zero, interrupts off, no stack limit, and s0 at 64 zeroed bytes. It may use
// the a and t registers, and sp. A trap ends it; label 1 marks the instruction that should trap.
// The other members are assembler expressions, which may name the code's labels as 1b, 2b...
typedef struct {
  const char *name, *code;
  const char *a0;            // at the end
  const char *cause, *value; // mcause and mtval; NULL if it must not trap
  const char *pc;            // mepc, if that is not label 1
} Probe;

// `prelude` is assembly for the probes to share. The model alone is left out if `timed`.
void probes_check(const Probe *probes, size_t count, const char *prelude, bool timed);

// Code that makes the timer's interrupt pending after so many cycles, and leaves its bit in t2.
#define TIMER_IN(cycles)                                                                           \
  "li t0, MAP_MTIME; sw zero, 0(t0); sw zero, 4(t0); li t1, " cycles "; sw t1, 8(t0)\n"            \
  "sw zero, 12(t0); li t2, 1 << IRQ_TIMER; "

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
