// debug.h: the numbers of the RISC-V Debug Specification 0.13 that Trefoil has.
// rtl/debug/trefoil_debug_pkg.sv has the same.
#pragma once
#include <stdint.h>

enum { JTAG_IR_BITS = 5, JTAG_IDCODE = 0x01, JTAG_DTMCS = 0x10, JTAG_DMI = 0x11 };
enum { DTMCS_DMI_RESET = 1 << 16, DTMCS_HARD_RESET = 1 << 17 };
enum { DMI_BITS = 41, DMI_NOTHING = 0, DMI_READ = 1, DMI_WRITE = 2, DMI_BUSY = 3 };

enum {
  DM_DATA0 = 0x04,
  DM_CONTROL = 0x10,
  DM_STATUS = 0x11,
  DM_ABSTRACT_CS = 0x16,
  DM_COMMAND = 0x17,
  DM_BUS_CS = 0x38,
  DM_BUS_ADDRESS = 0x39,
  DM_BUS_DATA = 0x3c,
};

#define DM_CONTROL_HALT UINT32_C(0x80000000)
enum { DM_CONTROL_ACTIVE = 1, DM_CONTROL_RESET = 2, DM_CONTROL_RESUME = 1 << 30 };
enum { DM_STATUS_HALTED = 1 << 9, DM_STATUS_RUNNING = 1 << 11, DM_STATUS_RESUMED = 1 << 17 };
enum { DM_ABSTRACT_ERROR = 7 << 8, DM_ABSTRACT_BUSY = 1 << 12 };
enum { DM_COMMAND_READ = 0x220000, DM_COMMAND_WRITE = 0x230000 }; // of 32 bits, plus a number:
enum { DM_FIRST_REGISTER = 0x1000 };                              // a CSR's, or from here x0's

enum {
  DM_BUS_ERROR = 7 << 12,
  DM_BUS_READS_ON_DATA = 1 << 15,
  DM_BUS_INCREMENTS = 1 << 16,
  DM_BUS_SIZE_SHIFT = 17,
  DM_BUS_READS_ON_ADDRESS = 1 << 20,
  DM_BUS_BUSY = 1 << 21,
};

// These exist only in debug mode.
enum {
  CSR_TSELECT = 0x7a0,
  CSR_TDATA1 = 0x7a1,
  CSR_TDATA2 = 0x7a2,
  CSR_TINFO = 0x7a4,
  CSR_DCSR = 0x7b0,
  CSR_DPC = 0x7b1,
  CSR_DEBUG_DATA = 0x7b2, // the debug module's own
  CSR_NO_OFFLOAD = 0x7c8, // bit 0: every claim fails
};

enum { DCSR_STEP = 4, DCSR_CAUSE_SHIFT = 6, DCSR_EBREAK = 1 << 15 };
typedef enum { HALT_EBREAK = 1, HALT_TRIGGER, HALT_REQUEST, HALT_STEP } HaltCause;

enum { TRIGGERS = 4 };
enum {
  TRIGGER_LOAD = 1,
  TRIGGER_STORE = 2,
  TRIGGER_EXECUTE = 4,
  TRIGGER_ENABLED = 1 << 6,
  TRIGGER_RANGE = 1 << 7,
};
