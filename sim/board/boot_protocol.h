// boot_protocol.h: the frames that pass between the host and a board's boot loader (docs/fpga.md).
// rtl/boards/trefoil_board_pkg.sv has the same numbers.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { BOOT_END = 0xc0, BOOT_ESCAPE = 0xdb, BOOT_ESCAPED_END = 0xdc, BOOT_ESCAPED_ESCAPE = 0xdd };

// Lower addresses are those of sw/host/host_map.h.
enum {
  BOOT_CALL_STATUS = 0x400000, // bit 0: the core is calling; bits 7:1 number the call
  BOOT_CALL_OPERATION = 0x400004,
  BOOT_CALL_ARGUMENT = 0x400008,
  BOOT_CALL_PC = 0x40000c,
  BOOT_CALL_RESULT = 0x400010,
  BOOT_CALL_ANSWER = 0x400014,   // bit 0: handled; bits 7:1 must be the call's number
  BOOT_WINDOW_OFFSET = 0x400018, // in outside memory; a multiple of BOOT_WINDOW_BYTES
  BOOT_OUTSIDE_BYTES = 0x40001c, // refused by a board that has no window
  BOOT_WINDOW = 0x800000,
  BOOT_WINDOW_BYTES = 0x800000,
};

enum {
  BOOT_MAX_BYTES = 1024, // that this host moves in one request
  BOOT_MAX_ZEROS = 16384,
  BOOT_HEADER_BYTES = 9,
  BOOT_CRC_BYTES = 4,
  BOOT_MAX_FRAME_BYTES = 2 * (BOOT_HEADER_BYTES + BOOT_MAX_BYTES + 2 * BOOT_CRC_BYTES) + 3,
};

typedef enum { BOOT_READ = 'R', BOOT_WRITE = 'W', BOOT_STORE = 'S', BOOT_ZERO = 'Z' } BootCommand;

typedef struct {
  BootCommand command;
  uint8_t tag; // comes back in the reply
  uint32_t address;
  uint32_t value;        // the word to store, or how many bytes to move
  const uint8_t *source; // of a write
  uint8_t *target;       // of a read
} BootRequest;

// The first three are the reply's status byte.
typedef enum { BOOT_DONE, BOOT_REFUSED, BOOT_DAMAGED, BOOT_PENDING, BOOT_TEXT } BootStatus;

// Starts as all zeros.
typedef struct {
  uint8_t bytes[1 + BOOT_MAX_BYTES + 1 + BOOT_CRC_BYTES];
  size_t count;
  bool escaped, overflowed;
} BootReader;

// Returns the frame's length.
size_t boot_protocol_encode(const BootRequest *request, uint8_t frame[BOOT_MAX_FRAME_BYTES]);

// Takes one byte from the board. BOOT_PENDING unless that ends an intact reply which answers this
// request or asks for it again; only BOOT_DONE writes to the request's target. With
// BOOT_TEXT, the reader's first byte is one that the program has sent to its UART.
BootStatus boot_protocol_receive(BootReader *reader, const BootRequest *request, uint8_t byte);
