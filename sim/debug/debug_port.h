// debug_port.h: what a debugger does with the RTL's debug module, through its JTAG pins.
#pragma once
#include "arch/debug.h"
#include "sim/debug/jtag.h"

// Makes the module active. A core that has not been started then halts at its first instruction.
void debug_port_open(RtlRun *on_rtl);

// The module's own registers.
uint32_t debug_port_get(RtlRun *on_rtl, unsigned address);
void debug_port_set(RtlRun *on_rtl, unsigned address, uint32_t value);

// Until dmstatus has all these bits. Like every wait here, it ends early if a signal has come.
void debug_port_await(RtlRun *on_rtl, uint32_t status);

// The first returns once the core has halted, and the second at once.
void debug_port_halt(RtlRun *on_rtl);
void debug_port_resume(RtlRun *on_rtl);
bool debug_port_has_halted_again(RtlRun *on_rtl);

// Of a halted core, as DM_COMMAND_READ numbers them. False if there is no such register.
bool debug_port_read_register(RtlRun *on_rtl, unsigned number, uint32_t *value);
bool debug_port_write_register(RtlRun *on_rtl, unsigned number, uint32_t value);

// In the widest accesses that fit. They return how many bytes were moved before one failed.
uint32_t debug_port_read(RtlRun *on_rtl, uint32_t address, void *bytes, uint32_t count);
uint32_t debug_port_write(RtlRun *on_rtl, uint32_t address, const void *bytes, uint32_t count);
