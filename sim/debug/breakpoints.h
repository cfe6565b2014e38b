// breakpoints.h: a halted core's breakpoints and watchpoints. Breakpoints are ebreaks in its code,
// unless they ask for a trigger as the watchpoints do.
#pragma once
#include "sim/debug/debug_port.h"

typedef struct {
  uint32_t address, instruction; // that the ebreak replaces
} Breakpoint;

typedef struct {
  unsigned events; // TRIGGER_LOAD and its kin; 0 if it is free
  uint32_t address, bytes;
} Trigger;

enum { MAX_BREAKPOINTS = 1024 };

typedef struct {
  RtlRun *on_rtl;
  Breakpoint planted[MAX_BREAKPOINTS];
  size_t count;
  Trigger triggers[TRIGGERS];
} Breakpoints;

// False if there is no memory at the address, or no room. Adding twice is as adding once.
bool breakpoints_add(Breakpoints *points, uint32_t address);
bool breakpoints_add_trigger(Breakpoints *points, Trigger trigger);
void breakpoints_remove(Breakpoints *points, uint32_t address);
void breakpoints_remove_trigger(Breakpoints *points, Trigger trigger);
void breakpoints_remove_all(Breakpoints *points);

bool breakpoints_has(const Breakpoints *points, uint32_t address);

// The trigger that this access meets, or NULL. The hardware's own ranges are coarser.
const Trigger *breakpoints_trigger_at(const Breakpoints *points, Trigger access);

// Turns the triggers off for a while, and on again.
void breakpoints_arm(Breakpoints *points, bool armed);

// As debug_port_read() and debug_port_write(), as if no breakpoint were planted.
uint32_t breakpoints_read(const Breakpoints *points, uint32_t address, void *bytes, uint32_t count);
uint32_t breakpoints_write(Breakpoints *points, uint32_t address, const void *bytes,
                           uint32_t count);
