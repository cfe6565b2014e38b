// address_map.h: where memories and device registers lie. Plain macros, so that the runtime's C and
// assembly can share them with the tools.
#pragma once

#define MAP_CODE_BASE 0x10000000       // instruction memory; the core can only fetch from it
#define MAP_SRAM_BASE 0x20000000       // 8 banks, interleaved by word
#define MAP_DEVICE_BASE 0x30000000     // on-chip registers; whole words, from the core alone
#define MAP_PERIPHERAL_BASE 0x40000000 // through the bus; from the array if it has outside memory
#define MAP_OUTSIDE_BASE 0x50000000    // outside memory, through the bus
#define MAP_REGION_BYTES 0x10000000

#define MAP_BANKS 8
#define MAP_ROW_BYTES 32

// Each device has 256 bytes of registers.
#define MAP_TIMER_BASE 0x30000000
#define MAP_MTIME 0x30000000    // two words; counts cycles
#define MAP_MTIMECMP 0x30000008 // two words
#define MAP_SWITCH_BASE 0x30000100
#define MAP_GENERATOR_BASE 0x30000200
#define MAP_DMA_BASE 0x30000300
#define MAP_MAILBOX_BASE 0x30000400

// The table window shows a replicated table as an array of words, whatever its element size.
#define WINDOW_BASE 0x80000000
#define WINDOW_COPIES_SHIFT 29        // two bits: log2 of the number of copies
#define WINDOW_SIZE_SHIFT 27          // two bits: log2 of the element's bytes; 3 faults
#define WINDOW_PRIVATE 0x04000000     // a store writes the lane's own copy, not all of them
#define WINDOW_SWITCHED 0x02000000    // the lane's sub-switch applies
#define WINDOW_NAMED_LANE 0x01000000  // act as the lane below; otherwise the core is lane 0
#define WINDOW_LANE_SHIFT 21          // three bits; zero unless named, so that a wild index faults
#define WINDOW_OFFSET_MASK 0x001fffff // 4 * the element's position, counted from the SRAM's row 0

// Sub-switch n is the word at MAP_SWITCH_BASE + 4 * n; bit b is its switch for bank b.

// The table generator's registers can only be written. Element i is source[i], or source[index[i]]
// if there is an index, or zero if there is no source; all must lie in the SRAM.
#define GENERATOR_SOURCE 0x30000200
#define GENERATOR_INDEX 0x30000204
#define GENERATOR_TARGET 0x30000208 // a window address: copies, element size and first position
#define GENERATOR_COUNT 0x3000020c  // this store does the work, and faults at the first bad element
#define GENERATOR_TARGET_MASK 0x781ffffc
#define GENERATOR_COUNT_MASK 0x000fffff

// The DMA engine has two channels, each with these registers. The rows cannot be read.
#define DMA_INWARD 0x30000300  // from outside memory to the SRAM
#define DMA_OUTWARD 0x30000320 // and back
#define DMA_OUTSIDE 0x00
#define DMA_OUTSIDE_STRIDE 0x04
#define DMA_SRAM 0x08
#define DMA_SRAM_STRIDE 0x0c
#define DMA_ROW_BYTES 0x10
#define DMA_ROWS 0x14 // this store starts the transfer
#define DMA_STATUS 0x18
#define DMA_STATUS_BUSY 1
#define DMA_STATUS_ERROR 2 // of the last transfer

// The mailbox's registers, from MAP_MAILBOX_BASE. The host has the same three.
#define MAILBOX_STATUS 0x00
#define MAILBOX_RECEIVE 0x04
#define MAILBOX_SEND 0x08
#define MAILBOX_STATUS_HAS_MAIL 1
#define MAILBOX_STATUS_UNREAD 2 // the other side has yet to receive the last word sent

// The peripherals of trefoil_standalone, the boards and the simulator; whole words.
#define UART_SEND 0x48000000    // a store waits for the byte before; reads as 1 while it would
#define UART_RECEIVE 0x48000004 // a load takes the next byte, or gives UART_EMPTY
#define BOARD_HERTZ 0x48000008  // of the clock, which the timer counts
#define GPIO_IN 0x48000100
#define GPIO_OUT 0x48000104
#define GPIO_DRIVE 0x48000108 // bit n: pin n is an output
#define UART_EMPTY 0x100
#define UART_LOST 0x200  // with a byte: one has found the queue full since the last load
#define UART_ENDED 0x400 // with UART_EMPTY: the simulator's input has ended

// With no host, they answer a program's call for its command line with this.
#define UART_IS_CONSOLE 0xfffffffe
