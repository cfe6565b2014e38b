// The boot loader behind its serial line, with its accesses, and the symbols that it hears, on pins.
module boot_bench
  import trefoil_pkg::*;
  import trefoil_board_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        receive_i,
  output logic        transmit_o,
  output logic        heard_o,
  output symbol_t     symbol_o,

  output logic        valid_o,
  output logic        write_o,
  output logic [3:0]  bytes_o,
  output logic [23:2] address_o,
  output word_t       data_o,
  input  logic        done_i,
  input  logic        error_i,
  input  word_t       data_i
);
  localparam int unsigned ClocksPerBit = 4;

  logic       send, send_ready, unused_mid_reply;
  logic [8:0] unused_byte;
  symbol_t    sent;

  trefoil_serial_receiver #(.ClocksPerBit(ClocksPerBit)) u_receiver (
    .clk_i, .rst_i, .line_i(receive_i), .valid_o(heard_o), .symbol_o,
    .byte_valid_o(unused_byte[8]), .byte_o(unused_byte[7:0])
  );

  trefoil_serial_transmitter #(.ClocksPerBit(ClocksPerBit)) u_transmitter (
    .clk_i, .rst_i, .valid_i(send), .symbol_i(sent), .plain_i(1'b0), .ready_o(send_ready),
    .line_o(transmit_o)
  );

  trefoil_boot_loader u_loader (
    .received_i(heard_o), .symbol_i(symbol_o), .send_o(send), .symbol_o(sent),
    .send_ready_i(send_ready), .quiet_i(1'b0), .mid_reply_o(unused_mid_reply), .*
  );
endmodule
