// The ULX3S's pins that need a cell of the ECP5's own.
module trefoil_ulx3s_pads (
  input         clk_i,
  input         flash_clock_i,
  output        sdram_clock_o,

  input         sdram_drive_i,
  input  [15:0] sdram_data_i,
  output [15:0] sdram_data_o,
  inout  [15:0] sdram_data_io,

  input  [7:0]  header_drive_i,
  input  [7:0]  header_i,
  output [7:0]  header_o,
  inout  [7:0]  header_io
);
  // The flash's clock pin belongs to the configuration logic. Our placer moves only the fabric.
  (* keep, BEL = "X0/Y95/USRMCLK" *)
  USRMCLK u_flash_clock (.USRMCLKI(flash_clock_i), .USRMCLKTS(1'b0));

  // The inverted clock leaves through the same kind of register as the commands do.
  ODDRX1F u_sdram_clock (.SCLK(clk_i), .RST(1'b0), .D0(1'b0), .D1(1'b1), .Q(sdram_clock_o));

  BB u_sdram_data[15:0] (.T(!sdram_drive_i), .I(sdram_data_i), .O(sdram_data_o), .B(sdram_data_io));
  BB u_header[7:0] (.T(~header_drive_i), .I(header_i), .O(header_o), .B(header_io));
endmodule
