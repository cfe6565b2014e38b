// Makes a loader's accesses on an AXI4-Lite port. Tie that port's bready and rready high.
//
// Contract: an access is held until done_o, and its payload goes to the port as it is.
module trefoil_lite_manager (
  input  logic clk_i,
  input  logic rst_i,

  input  logic valid_i,
  input  logic write_i,
  output logic done_o,

  output logic awvalid_o,
  input  logic awready_i,
  output logic wvalid_o,
  input  logic wready_i,
  input  logic bvalid_i,
  output logic arvalid_o,
  input  logic arready_i,
  input  logic rvalid_i
);
  logic address_sent_q, data_sent_q;

  assign awvalid_o = valid_i && write_i && !address_sent_q;
  assign wvalid_o  = valid_i && write_i && !data_sent_q;
  assign arvalid_o = valid_i && !write_i && !address_sent_q;
  assign done_o    = bvalid_i || rvalid_i;

  always_ff @(posedge clk_i) begin
    if (awvalid_o && awready_i || arvalid_o && arready_i) address_sent_q <= 1'b1;
    if (wvalid_o && wready_i) data_sent_q <= 1'b1;
    if (rst_i || done_o) {address_sent_q, data_sent_q} <= '0;
  end
endmodule
