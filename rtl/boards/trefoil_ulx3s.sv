// The ULX3S with an ECP5-85F: 1,000,000 baud through the USB serial port, and a clock of
// 600 MHz / CLOCK_DIVIDER.
module trefoil_ulx3s
  import trefoil_pkg::*;
  import trefoil_sdram_pkg::*;
#(
  parameter string Contents = "",

  parameter int unsigned Rows          = 4,
  parameter int unsigned Columns       = 4,
  parameter int unsigned Reach         = 3,
  parameter logic [35:0] Multipliers   = '1,
  parameter int unsigned Contexts      = 512,
  parameter int unsigned BankKib       = 32,
  parameter int unsigned CodeKib       = 64,
  parameter int unsigned OutsideMib    = 32,
  parameter int unsigned CacheKib      = 16,
  parameter omitted_t    Omitted       = '0,
  parameter int unsigned Zfinx         = 0,
  parameter logic [35:0] Floats        = default_floats(Rows, Columns, Zfinx),
  parameter logic [35:0] FloatDividers = default_dividers(Rows * Columns, Floats),

  parameter logic [35:0] DotCells       = '0,
  parameter logic [35:0] SaturateCells  = '0,
  parameter logic [35:0] SadCells       = '0,
  parameter logic [35:0] PackedCells    = '0,
  parameter logic [35:0] ShuffleCells   = '0,
  parameter logic [35:0] UnalignedCells = '0
) (
  input  logic        clk_25mhz_i,
  input  logic        reset_button_i,
  input  logic        abort_button_i,
  input  logic        receive_i,
  output logic        transmit_o,
  output logic        ready_led_o,
  output logic        calling_led_o,
  output logic        wifi_gpio0_o,

  output logic [5:0]  leds_o,     // GPIO 0 to 5
  input  logic [3:0]  buttons_i,  // GPIO 8 to 11
  inout  wire  [7:0]  header_io,  // GPIO 16 to 23

  output logic        flash_select_no,
  output logic        flash_data_o,
  input  logic        flash_data_i,
  output logic        flash_hold_no,
  output logic        flash_protect_no,

  output logic        sdram_clock_o,
  output logic        sdram_clock_enable_o,
  output logic        sdram_select_no,
  output logic [2:0]  sdram_command_o,
  output logic [1:0]  sdram_bank_o,
  output logic [12:0] sdram_address_o,
  output logic [1:0]  sdram_mask_o,
  inout  wire  [15:0] sdram_data_io
);
  // The SDRAM's data has half a cycle to come back, and the PLL divides by 128 at most.
  if (`CLOCK_DIVIDER < 14 || `CLOCK_DIVIDER > 128) begin : g_bad_divider
    $fatal(1, "CLOCK_DIVIDER must be 14 to 128");
  end

  localparam int unsigned ClockHz = 600_000_000 / `CLOCK_DIVIDER;
  localparam int unsigned ClocksPerBit = (600 + `CLOCK_DIVIDER / 2) / `CLOCK_DIVIDER;

  logic        clk, locked, flash_clock;
  logic [1:0]  locked_q, ready_q, abort_q;  // synchronisers; the FPGA starts them at zero
  word_t       gpio, gpio_drive;
  logic [7:0]  header;
  sdram_pins_t sdram;
  logic [15:0] sdram_data;

  trefoil_ulx3s_clock u_clock (.clk_25mhz_i, .clk_o(clk), .locked_o(locked));

  trefoil_ulx3s_pads u_pads (
    .clk_i(clk), .flash_clock_i(flash_clock), .sdram_clock_o,
    .sdram_drive_i(sdram.drive), .sdram_data_i(sdram.data), .sdram_data_o(sdram_data),
    .sdram_data_io,
    .header_drive_i(gpio_drive[23:16]), .header_i(gpio[23:16]), .header_o(header), .header_io
  );

  // The memories have their initial values only once, so a later loss of lock is a plain reset.
  // Reset outlasts power-up, so that the abort button has been seen by then.
  always_ff @(posedge clk) begin
    locked_q <= {locked_q[0], locked || locked_q[0]};
    ready_q  <= {ready_q[0], locked && locked_q[1] && !reset_button_i};
    abort_q  <= {abort_q[0], abort_button_i};
  end

  assign ready_led_o = ready_q[1];
  assign leds_o      = gpio[5:0] & gpio_drive[5:0];

  // Otherwise the ESP32's stock firmware loads a bitstream of its own after a few seconds.
  assign wifi_gpio0_o = 1'b1;

  assign {flash_hold_no, flash_protect_no, sdram_select_no} = 3'b110;

  assign {sdram_clock_enable_o, sdram_command_o}       = {sdram.clock_enable, sdram.command};
  assign {sdram_bank_o, sdram_address_o, sdram_mask_o} = {sdram.bank, sdram.address, sdram.mask};

  logic unused_gpio;
  assign unused_gpio = ^{gpio[31:24], gpio[15:6], gpio_drive[31:24], gpio_drive[15:6]};

  logic                     jtck, jtdi, jshift, jupdate, jrstn, jce1, jce2, jtdo;
  trefoil_debug_pkg::scan_t scan;
  logic                     scan_bit, unused_tdo;

  trefoil_ulx3s_jtag u_jtag (
    .jtck_o(jtck), .jtdi_o(jtdi), .jshift_o(jshift), .jupdate_o(jupdate), .jrstn_o(jrstn),
    .jce1_o(jce1), .jce2_o(jce2), .jtdo_i(jtdo)
  );

  trefoil_ecp5_tap u_tap (
    .clk_i(clk), .rst_i(!ready_q[1]),
    .jtck_i(jtck), .jtdi_i(jtdi), .jshift_i(jshift), .jupdate_i(jupdate), .jrstn_i(jrstn),
    .jce1_i(jce1), .jce2_i(jce2), .jtdo_o(jtdo), .scan_o(scan), .scan_bit_i(scan_bit)
  );

  trefoil_standalone #(
    .ClockHz(ClockHz), .ClocksPerBit(ClocksPerBit), .Contents(Contents), .OwnTap(1'b0),
    .Rows(Rows), .Columns(Columns), .Reach(Reach), .Multipliers(Multipliers), .Contexts(Contexts),
    .BankKib(BankKib), .CodeKib(CodeKib), .OutsideMib(OutsideMib), .CacheKib(CacheKib),
    .Omitted(Omitted), .Zfinx(Zfinx), .Floats(Floats), .FloatDividers(FloatDividers),
    .DotCells(DotCells), .SaturateCells(SaturateCells), .SadCells(SadCells),
    .PackedCells(PackedCells), .ShuffleCells(ShuffleCells), .UnalignedCells(UnalignedCells)
  ) u_standalone (
    .clk_i        (clk),
    .rst_i        (!ready_q[1]),
    .power_up_i   (!locked_q[1]),
    .boot_i       (!abort_q[1]),
    .abort_i      (abort_q[1]),
    .calling_o    (calling_led_o),
    .tck_i        (1'b0),
    .tms_i        (1'b0),
    .tdi_i        (1'b0),
    .tdo_o        (unused_tdo),
    .scan_i       (scan),
    .scan_bit_o   (scan_bit),
    .receive_i,
    .transmit_o,
    .gpio_i       ({8'd0, header, 4'd0, buttons_i, 2'd0, leds_o}),
    .gpio_o       (gpio),
    .gpio_drive_o (gpio_drive),
    .flash_select_no,
    .flash_clock_o(flash_clock),
    .flash_data_o,
    .flash_data_i,
    .sdram_o      (sdram),
    .sdram_data_i (sdram_data)
  );
endmodule
