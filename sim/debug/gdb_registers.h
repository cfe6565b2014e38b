// gdb_registers.h: the core's registers, as GDB numbers and describes them.
#pragma once
#include "sim/debug/debuggee.h"

// x0 to x31, and the pc. The CSRs follow after a gap.
enum { GDB_GENERAL_REGISTERS = 33 };

// The target description, in XML.
const char *gdb_registers_describe(Arena *arena, const Machine *machine);

// False if there is no such register.
bool gdb_registers_read(const Debuggee *debuggee, uint32_t number, uint32_t *value);
bool gdb_registers_write(Debuggee *debuggee, uint32_t number, uint32_t value);
