// The instruction memory. Its one port is the core's while that runs, and otherwise the host's.
//
// Contract: an address past the end reads some other word; its user must refuse it.
// Timing:   data_o shows a word from the cycle after its read until the next read.
module trefoil_code_memory
  import trefoil_pkg::*;
#(
  parameter int unsigned CodeKib = 256
) (
  input  logic        clk_i,
  input  logic        running_i,
  input  logic        fetch_i,
  input  logic [19:2] fetch_address_i,
  input  logic        host_valid_i,
  input  logic [3:0]  host_write_i,     // by byte
  input  logic [19:2] host_address_i,
  input  word_t       host_data_i,
  output word_t       data_o
);
  localparam int unsigned Words = CodeKib * 256;

  trefoil_ram #(.Words(Words)) u_ram (
    .clk_i,
    .enable_i (running_i ? fetch_i : host_valid_i),
    .write_i  (running_i ? '0 : host_write_i),
    .address_i($clog2(Words)'(running_i ? fetch_address_i : host_address_i)),
    .data_i   (host_data_i),
    .data_o
  );
endmodule
