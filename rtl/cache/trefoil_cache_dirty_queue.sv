// The dirty frames, in the order in which they became so. It has room for all of them.
//
// Timing: oldest_o is combinational, and a push shows from the next cycle.
// Reset:  synchronous; it is then empty.
module trefoil_cache_dirty_queue
  import trefoil_cache_pkg::*;
#(
  parameter int unsigned Frames = 256
) (
  input  logic   clk_i,
  input  logic   rst_i,
  input  logic   push_i,
  input  frame_t frame_i,
  input  logic   pop_i,    // never with push_i
  output frame_t oldest_o,
  output logic   empty_o,
  output logic   long_o    // the lines that are being stored to are unlikely to include the oldest
);
  localparam int unsigned Bits = $clog2(Frames);

  logic [Bits-1:0] frames[Frames];
  logic [Bits-1:0] first_q, next_q;
  logic [Bits:0]   count_q;
  logic            unused;

  assign unused   = ^frame_i;
  assign oldest_o = frame_t'(frames[first_q]);
  assign empty_o  = count_q == '0;
  assign long_o   = 32'(count_q) >= Frames / 8;

  always_ff @(posedge clk_i) begin
    if (push_i) begin
      frames[next_q] <= Bits'(frame_i);
      next_q         <= next_q + 1'b1;
      count_q        <= count_q + 1'b1;
    end else if (pop_i) begin
      first_q <= first_q + 1'b1;
      count_q <= count_q - 1'b1;
    end
    if (rst_i) {first_q, next_q, count_q} <= '0;
  end

`ifdef TREFOIL_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    a_has_room: assert (!push_i || !pop_i && 32'(count_q) < Frames);
    a_has_a_frame: assert (!pop_i || !empty_o);
  end
`endif
endmodule
