// The instruction memory. Its one port is the core's while that runs, and otherwise the host's or
// the debugger's.
//
// Contract: an address past the end reads some other word; its user must refuse it.
// Timing:   data_o shows a word from the cycle after its read until the next read.
module trefoil_code_memory
  import trefoil_pkg::*;
  import trefoil_debug_pkg::code_access_t;
#(
  parameter int unsigned CodeKib = 256
) (
  input  logic         clk_i,
  input  logic         fetches_i,
  input  logic         fetch_i,
  input  logic [19:2]  fetch_address_i,
  input  code_access_t other_i,
  output word_t        data_o
);
  localparam int unsigned Words = CodeKib * 256;

  trefoil_ram #(.Words(Words)) u_ram (
    .clk_i,
    .enable_i (fetches_i ? fetch_i : other_i.valid),
    .write_i  (fetches_i ? '0 : other_i.write),
    .address_i($clog2(Words)'(fetches_i ? fetch_address_i : other_i.address)),
    .data_i   (other_i.data),
    .data_o
  );
endmodule
