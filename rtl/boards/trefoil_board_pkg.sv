// The boot protocol (docs/fpga.md), which sw/arch/boot_protocol.h gives to the host.
package trefoil_board_pkg;
  // Frames are marked as in SLIP.
  localparam logic [7:0] FrameEnd = 8'hc0;
  localparam logic [7:0] FrameEscape = 8'hdb;
  localparam logic [7:0] EscapedEnd = 8'hdc;
  localparam logic [7:0] EscapedEscape = 8'hdd;

  // A byte of a frame, or the mark between two frames.
  typedef struct packed {
    logic       is_end;
    logic [7:0] data;
  } symbol_t;

  localparam logic [7:0] CommandRead = 8'h52;   // `value` bytes
  localparam logic [7:0] CommandWrite = 8'h57;  // `value` bytes, which follow the header
  localparam logic [7:0] CommandStore = 8'h53;  // the word `value`

  localparam logic [7:0] StatusDone = 0;
  localparam logic [7:0] StatusRefused = 1;
  localparam logic [7:0] StatusDamaged = 2;

  // The first byte on the line is the lowest.
  typedef struct packed {
    logic [31:0] value;
    logic [23:0] address;
    logic [7:0]  tag;
    logic [7:0]  command;
  } header_t;

  // Words from address 0x400000. Lower addresses are the system's host port.
  typedef enum logic [2:0] {
    CallStatus,     // bit 0: the core is calling; bits 7:1 number the call
    CallOperation,
    CallArgument,
    CallPc,
    CallResult,
    CallAnswer      // bit 0: handled; bits 7:1 must be the call's number
  } call_register_e;

  // CRC-32, as in Ethernet and zlib.
  localparam logic [31:0] CrcStart = '1;
  localparam logic [31:0] CrcIntact = 32'hdebb_20e3;  // after any bytes and then their CRC

  function automatic logic [31:0] crc_after(logic [31:0] crc, logic [7:0] data);
    logic [31:0] next = crc ^ 32'(data);
    for (int n = 0; n < 8; n++) next = next >> 1 ^ (next[0] ? 32'hedb8_8320 : '0);
    return next;
  endfunction
endpackage
