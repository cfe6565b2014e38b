// spill.h: what a program that overflows the SRAM or the instruction memory puts in outside memory.
// The parts with the most uses for their size stay.
//
// Variables move before loops are planned, since images share the SRAM with them. Code moves by a
// script, between two runs of the linker, and so do the data of native objects.
#pragma once
#include "compiler/driver/heat.h"
#include "compiler/driver/spill_parts.h"

typedef struct {
  bool is_on;
  uint64_t variable_bytes; // of the compiled program, before any has moved
  bool knows_native;
  Parts native;
} DataSpill;

typedef struct {
  const char *name;
  double heat;
  bool is_named; // by assembly or a native object, or it may be
} FunctionHeat;

typedef struct {
  bool is_on;
  FunctionHeat *functions; // sorted by name
  size_t function_count;
  Parts parts;
  uint64_t excess;
  bool spares_assembly; // whose jumps do not reach far
} CodeSpill;

typedef struct {
  bool is_barred;     // outside memory is not the compiler's to lay out
  bool talks_to_host; // which may keep data anywhere there, so the program spills only if it must
  DataSpill data;
  CodeSpill code;
} Spill;

Spill spill_open(const Driver *driver);

// In each compilation: the first before anything is inlined, the second once the profile is
// applied.
void spill_note_host(Spill *spill, const Program *program);
void spill_plan(Spill *spill, const Program *program, const OffloadOptions *options);

// A script to go before the others; "" if nothing needs one.
const char *spill_script(Arena *arena, const Spill *spill);

// After a link whose messages are `log`, of a program that `launches` loops or not. Each returns
// whether it has changed the plan: the first for another link, the second for another compilation.
bool spill_asks_to_link(const Driver *driver, Spill *spill, const char *log, bool launches);
bool spill_asks_to_compile(const Driver *driver, Spill *spill, const char *log, bool launches);
