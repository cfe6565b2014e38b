// Trefoil behind a serial line, for a board that gives it no other pins: a host loads programs and
// serves their input and output.
//
// Reset: synchronous. The core is then stopped until the host starts it.
module trefoil_board
  import trefoil_pkg::*;
#(
  parameter int unsigned Rows          = 4,
  parameter int unsigned Columns       = 4,
  parameter int unsigned Reach         = 3,
  parameter logic [35:0] Multipliers   = '1,
  parameter int unsigned Contexts      = 512,
  parameter int unsigned BankKib       = 32,
  parameter int unsigned CodeKib       = 64,
  parameter int unsigned ClocksPerBit  = 40,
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
  input  logic clk_i,
  input  logic rst_i,
  input  logic abort_i,
  input  logic receive_i,   // asynchronous
  output logic transmit_o,
  output logic calling_o    // the core waits for the host
);
  word_t                          unused_gpio, unused_gpio_drive;
  logic                           unused_tdo, unused_scan_bit;
  logic [2:0]                     unused_flash;
  trefoil_sdram_pkg::sdram_pins_t unused_sdram;

  trefoil_standalone #(
    .ClockHz(ClocksPerBit * 1_000_000), .ClocksPerBit(ClocksPerBit), .Debug(1'b0),
    .Rows(Rows), .Columns(Columns), .Reach(Reach), .Multipliers(Multipliers), .Contexts(Contexts),
    .BankKib(BankKib), .CodeKib(CodeKib), .OutsideMib(0), .Omitted(Omitted),
    .Zfinx(Zfinx), .Floats(Floats), .FloatDividers(FloatDividers),
    .DotCells(DotCells), .SaturateCells(SaturateCells), .SadCells(SadCells),
    .PackedCells(PackedCells), .ShuffleCells(ShuffleCells), .UnalignedCells(UnalignedCells)
  ) u_standalone (
    .clk_i, .rst_i, .power_up_i(rst_i), .boot_i(1'b0), .abort_i, .calling_o,
    .receive_i, .transmit_o,
    .tck_i(1'b0), .tms_i(1'b0), .tdi_i(1'b0), .tdo_o(unused_tdo),
    .scan_i('0), .scan_bit_o(unused_scan_bit),
    .gpio_i('0), .gpio_o(unused_gpio), .gpio_drive_o(unused_gpio_drive),
    .flash_select_no(unused_flash[0]), .flash_clock_o(unused_flash[1]),
    .flash_data_o(unused_flash[2]), .flash_data_i(1'b1),
    .sdram_o(unused_sdram), .sdram_data_i('0)
  );
endmodule
