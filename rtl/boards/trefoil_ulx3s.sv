// The ULX3S with an ECP5-85F: 1,000,000 baud through the USB serial port, and a clock of
// 600 MHz / CLOCK_DIVIDER.
module trefoil_ulx3s
  import trefoil_pkg::*;
#(
  parameter int unsigned Rows          = 4,
  parameter int unsigned Columns       = 4,
  parameter int unsigned Reach         = 3,
  parameter logic [35:0] Multipliers   = '1,
  parameter int unsigned Contexts      = 512,
  parameter int unsigned BankKib       = 32,
  parameter int unsigned CodeKib       = 64,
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
  input  logic clk_25mhz_i,
  input  logic reset_button_i,
  input  logic abort_button_i,
  input  logic receive_i,
  output logic transmit_o,
  output logic ready_led_o,
  output logic calling_led_o,
  output logic wifi_gpio0_o
);
  localparam int unsigned ClocksPerBit = (600 + `CLOCK_DIVIDER / 2) / `CLOCK_DIVIDER;

  logic       clk, locked;
  logic [1:0] ready_q, abort_q;  // synchronisers; the FPGA starts them at zero

  trefoil_ulx3s_clock u_clock (.clk_25mhz_i, .clk_o(clk), .locked_o(locked));

  always_ff @(posedge clk) begin
    ready_q <= {ready_q[0], locked && !reset_button_i};
    abort_q <= {abort_q[0], abort_button_i};
  end

  assign ready_led_o = ready_q[1];

  // Otherwise the ESP32's stock firmware loads a bitstream of its own after a few seconds.
  assign wifi_gpio0_o = 1'b1;

  trefoil_board #(
    .Rows(Rows), .Columns(Columns), .Reach(Reach), .Multipliers(Multipliers), .Contexts(Contexts),
    .BankKib(BankKib), .CodeKib(CodeKib), .ClocksPerBit(ClocksPerBit), .Omitted(Omitted),
    .Zfinx(Zfinx), .Floats(Floats), .FloatDividers(FloatDividers),
    .DotCells(DotCells), .SaturateCells(SaturateCells), .SadCells(SadCells),
    .PackedCells(PackedCells), .ShuffleCells(ShuffleCells), .UnalignedCells(UnalignedCells)
  ) u_board (
    .clk_i    (clk),
    .rst_i    (!ready_q[1]),
    .abort_i  (abort_q[1]),
    .receive_i,
    .transmit_o,
    .calling_o(calling_led_o)
  );
endmodule
