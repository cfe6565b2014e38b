// host_map.h: the 4 MiB that a host sees on the AXI4-Lite port, as offsets from its base.
#pragma once

#define HOST_CODE 0x000000 // the instruction memory, while the core is stopped
#define HOST_SRAM 0x100000
#define HOST_CONTROL 0x200000
#define HOST_MAILBOX 0x300000 // the MAILBOX_ registers of address_map.h
#define HOST_REGION_BYTES 0x100000

// From HOST_CONTROL. Only CONTROL_RUN can be written.
#define CONTROL_SIGNATURE 0x00
#define CONTROL_MACHINE_ID 0x04
#define CONTROL_CODE_BYTES 0x08
#define CONTROL_SRAM_BYTES 0x0c
#define CONTROL_RUN 0x10     // 0 stops the core; 1 starts it afresh, and is refused unless stopped
#define CONTROL_STOPPED 0x14 // 1 once the core is stopped and its last accesses are over
#define CONTROL_REFUSED_STORE 0x18 // the address of a store whose write-back failed, or 0

// Bit 1 of CONTROL_RUN keeps what was written if the block has feature registers, and is zero if
// not. So a host can find out without an error response.
#define CONTROL_RUN_PROBE 2
// Two words for each number of arch/feature_format.h: the mask of the cells that have that feature.
#define CONTROL_FEATURES 0x800

#define HOST_SIGNATURE 0x4c465254 // "TRFL"
