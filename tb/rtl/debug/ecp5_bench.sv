// The ECP5's TAP and the transport, before a debug module of one register.
module ecp5_bench
  import trefoil_debug_pkg::*;
(
  input  logic clk_i,
  input  logic rst_i,
  input  logic jtck_i,
  input  logic jtdi_i,
  input  logic jshift_i,
  input  logic jupdate_i,
  input  logic jrstn_i,
  input  logic jce1_i,
  input  logic jce2_i,
  output logic jtdo_o
);
  scan_t        scan;
  logic         scan_bit;
  dmi_request_t request;
  logic [31:0]  sum_q;  // of all that was written, with the addresses

  trefoil_ecp5_tap u_tap (.scan_o(scan), .scan_bit_i(scan_bit), .*);

  trefoil_debug_transport u_transport (
    .clk_i, .rst_i, .scan_i(scan), .scan_bit_o(scan_bit), .request_o(request), .done_i(1'b1),
    .data_i(sum_q)
  );

  always_ff @(posedge clk_i) begin
    if (request.valid && request.write) sum_q <= sum_q + request.data + 32'(request.address);
    if (rst_i) sum_q <= '0;
  end
endmodule
