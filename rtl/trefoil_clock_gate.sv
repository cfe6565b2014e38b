// Stops the clock of a part that has nothing to do, if TREFOIL_GATE_CLOCKS is defined. That saves a
// simulator most of its work, and an ASIC power. An FPGA is better off with its one clock.
//
// Contract: the part behaves the same either way. So once wake_i has been low for Linger cycles, no
//           edge may change anything in it that matters.
// Timing:   wake_i lets through the edge that ends its cycle.
module trefoil_clock_gate (
  input  logic clk_i,
  input  logic wake_i,
  output logic clk_o
);
`ifdef TREFOIL_GATE_CLOCKS
  localparam int unsigned Linger = 3;

  logic [Linger-1:0] woken_q;
  logic              open_q;

  always_ff @(posedge clk_i) woken_q <= {woken_q[Linger-2:0], wake_i};
  always_latch if (!clk_i) open_q = wake_i || woken_q != '0;

  assign clk_o = clk_i && open_q;
`else
  logic unused;
  assign unused = wake_i;
  assign clk_o  = clk_i;
`endif
endmodule
