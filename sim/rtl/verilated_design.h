// verilated_design.h: a C face on any design that Verilator has compiled. Signals are reached by
// name, so one adapter serves every top level.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Simulation Simulation;

typedef struct {
  // Registers and memories start at zero, or at random values if the seed is not zero.
  Simulation *(*open)(unsigned seed);
  void (*close)(Simulation *simulation);

  // Settles the logic after inputs have changed, the clock among them.
  void (*evaluate)(Simulation *simulation);

  // They are checked unless this says otherwise; before a reset they may well fail.
  void (*check_assertions)(Simulation *simulation, bool checked);

  // The storage of a signal that a .vlt file makes public, or NULL. Ports are in the scope "TOP".
  // A value fills 1, 2, 4 or 8 bytes, or else 32-bit words, lowest first.
  void *(*signal)(Simulation *simulation, const char *scope, const char *name, size_t *bytes);

  // Only in designs that were compiled with --trace-fst. False if the file cannot be written.
  bool (*begin_wave)(Simulation *simulation, const char *path);
  void (*dump_wave)(Simulation *simulation, uint64_t time);
} VerilatedDesign;
