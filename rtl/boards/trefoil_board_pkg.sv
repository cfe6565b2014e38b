// What a board adds to the IP block: the boot protocol (sim/board/boot_protocol.h), the flash image
// (sim/image/flash_image.h), the peripherals (sw/arch/address_map.h), and the buses between them.
package trefoil_board_pkg;
  import trefoil_pkg::word_t;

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
  localparam logic [7:0] CommandZero = 8'h5a;   // `value` bytes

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

  // Words from address 0x400000. Lower addresses are the system's host port, and those from
  // 0x800000 a window on outside memory.
  typedef enum logic [2:0] {
    CallStatus,     // bit 0: the core is calling; bits 7:1 number the call
    CallOperation,
    CallArgument,
    CallPc,
    CallResult,
    CallAnswer,     // bit 0: handled; bits 7:1 must be the call's number
    CallWindow,     // the offset in outside memory at which the window begins
    CallOutsideBytes
  } call_register_e;

  localparam word_t RunRegister = 32'h20_0010;
  localparam logic [3:0] RegionSdram = 4'h5;

  // With no host, a program's first call gets this answer.
  localparam word_t CallCommandLine = 32'h15;
  localparam word_t AnswerUseUart = -2;

  localparam word_t UartSend = 32'h4800_0000;
  localparam word_t UartReceive = 32'h4800_0004;
  localparam word_t BoardHertz = 32'h4800_0008;
  localparam word_t GpioIn = 32'h4800_0100;
  localparam word_t GpioOut = 32'h4800_0104;
  localparam word_t GpioDrive = 32'h4800_0108;
  localparam word_t UartEmpty = 32'h100;
  localparam word_t UartLost = 32'h200;

  localparam word_t ImageMagic = 32'h4946_5254;  // "TRFI"
  localparam word_t ImageVersion = 1;

  typedef enum logic [2:0] {
    RecordNeedShape,
    RecordNeedBits,
    RecordNeedAtLeast,
    RecordLoad,
    RecordZero
  } record_e;

  typedef enum logic [2:0] {
    MessageBlank,
    MessageDamaged,
    MessageForeign,
    MessageMalformed,
    MessageRefused,
    MessageEndOfLine
  } message_e;

  // A loader's addresses are those of the boot protocol, but outside memory lies at its own.
  typedef struct packed {
    logic        write;
    logic [3:0]  bytes;
    logic [31:2] address;
    word_t       data;
  } board_access_t;

  typedef struct packed {
    logic  done;
    logic  error;
    word_t data;
  } board_reply_t;

  // The signals of the block's AXI4 port that a board needs.
  typedef struct packed {
    logic       awvalid, wvalid, bready, arvalid, rready;
    logic [2:0] awsize, arsize;
    logic [3:0] wstrb;
    logic [7:0] awlen, arlen;
    word_t      awaddr, araddr, wdata;
  } axi_request_t;

  typedef struct packed {
    logic       awready, wready, bvalid, arready, rvalid, rlast;
    logic [1:0] bresp, rresp;
    word_t      rdata;
  } axi_response_t;

  // CRC-32, as in Ethernet and zlib.
  localparam logic [31:0] CrcStart = '1;
  localparam logic [31:0] CrcIntact = 32'hdebb_20e3;  // after any bytes and then their CRC

  function automatic logic [31:0] crc_after(logic [31:0] crc, logic [7:0] data);
    logic [31:0] next = crc ^ 32'(data);
    for (int n = 0; n < 8; n++) next = next >> 1 ^ (next[0] ? 32'hedb8_8320 : '0);
    return next;
  endfunction
endpackage
