// isa.h: what the core adds to RV32IM_Zicsr. Plain macros, shared with the runtime.
#pragma once

// S-type in custom-0. rs1 + offset is the loop's image, and rs2 its trip count.
#define ISA_OPCODE_LOOP 0x0b
#define ISA_FUNCT3_START 0
#define ISA_FUNCT3_PRELOAD 1 // rs2 is zero
#define ISA_FUNCT3_WAIT 2    // every other field is zero, or the offset is ISA_WAIT_RELEASES
#define ISA_FUNCT3_CLAIM 3 // I-type: rd becomes 1 if the array is taken, and 0 if it is now claimed
#define ISA_FUNCT3_RELEASE 4 // every other field is zero

#define ISA_WAIT_RELEASES 1 // the wait gives the claim up when it ends

#define CSR_LOOP_STATUS 0xfc0
#define CSR_LOOP_FAULT 0xfc1 // of the last array fault: cell << 16 | context within the image
#define CSR_LOOP_IMAGE 0xfc2 // address of the image last started
#define CSR_MACHINE_ID 0xfc3 // machine_id()
#define CSR_LOOP_ABORT 0x7c0 // takes LOOP_ABORT and LOOP_FLUSH; reads as DEBUGGER_LOADED or zero
#define CSR_STACK_LIMIT 0x7c1
#define CSR_CACHE 0x7c2         // takes CACHE_ON; its other bits read as the cache's size in bytes
#define CSR_ORDERED_START 0x7c3 // the code from here makes only ordered accesses,
#define CSR_ORDERED_END 0x7c4   // up to here

#define CACHE_ON 1 // stays 0 without a cache

// The hint ntl.all, or `add x0, x0, x5`: the next instruction's access is ordered.
#define ISA_ORDERED_HINT 0x00500033

#define LOOP_ABORT 1 // ends the loop in flight
#define LOOP_FLUSH 2 // forgets the resident images

#define DEBUGGER_LOADED 4 // a debugger wrote the first instruction, so nobody has zeroed .bss

#define LOOP_STATUS_IN_FLIGHT 1 // started, and neither waited for nor aborted
#define LOOP_STATUS_READY 2     // only the wait is missing
#define LOOP_STATUS_CLAIMED 4

#define IRQ_TIMER 7
#define IRQ_EXTERNAL 11
#define IRQ_LOOP_READY 16

// An array access faults at the wait, with the standard cause plus this and its address in mtval.
#define CAUSE_ARRAY_OFFSET 20 // 24 to 27: load misaligned, load access, store misaligned and access
#define CAUSE_LOOP_BUSY 28    // start or preload while a loop is in flight; mtval is the image
#define CAUSE_LOOP_IMAGE 29   // the image is misplaced, malformed or too large; mtval is the image
#define CAUSE_LOOP_ABORTED 30 // the abort input ended a start or a wait; mtval is zero
#define CAUSE_STACK_OVERFLOW 31 // mtval is the refused stack pointer
