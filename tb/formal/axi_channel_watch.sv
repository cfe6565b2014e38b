// The handshake rule of one AXI channel: what is valid stays so, unchanged, until it is ready, and
// nothing is valid in the cycle after a reset.
module axi_channel_watch #(
  parameter int unsigned Width = 1
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             valid_i,
  input  logic             ready_i,
  input  logic [Width-1:0] payload_i,
  output logic             obeys_o,
  output logic             moves_o
);
  logic             waiting_q = 1'b0, was_reset_q = 1'b0;
  logic [Width-1:0] payload_q;

  always_ff @(posedge clk_i) begin
    was_reset_q <= rst_i;
    waiting_q   <= !rst_i && valid_i && !ready_i;
    payload_q   <= payload_i;
  end

  assign obeys_o = was_reset_q ? !valid_i : !waiting_q || (valid_i && payload_i == payload_q);
  assign moves_o = valid_i && ready_i;
endmodule
