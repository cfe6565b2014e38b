// Sends the symbols of frames down a serial line (8 data bits, no parity, one stop bit).
//
// Contract: a symbol is taken in a cycle in which valid_i and ready_o are both high.
module trefoil_serial_transmitter
  import trefoil_board_pkg::*;
#(
  parameter int unsigned ClocksPerBit = 40
) (
  input  logic    clk_i,
  input  logic    rst_i,
  input  logic    valid_i,
  input  symbol_t symbol_i,
  input  logic    plain_i,   // the byte is part of no frame, and needs no escape
  output logic    ready_o,
  output logic    line_o
);
  localparam int unsigned TimerBits = $clog2(ClocksPerBit);

  logic [TimerBits-1:0] timer_q;
  logic [4:0]           bits_left_q;
  logic [19:0]          bits_q;  // room for an escape and its byte

  function automatic logic [9:0] framed(logic [7:0] data);
    return {1'b1, data, 1'b0};
  endfunction

  assign ready_o = bits_left_q == '0;
  assign line_o  = bits_q[0];

  always_ff @(posedge clk_i) begin
    timer_q <= timer_q == '0 || ready_o ? TimerBits'(ClocksPerBit - 1) : timer_q - 1'b1;

    if (ready_o && valid_i) begin
      if (!plain_i && !symbol_i.is_end && symbol_i.data inside {FrameEnd, FrameEscape}) begin
        bits_q <= {framed(symbol_i.data == FrameEnd ? EscapedEnd : EscapedEscape),
                   framed(FrameEscape)};
        bits_left_q <= 20;
      end else begin
        bits_q      <= {10'h3ff, framed(symbol_i.is_end ? FrameEnd : symbol_i.data)};
        bits_left_q <= 10;
      end
    end else if (!ready_o && timer_q == '0) begin
      bits_q      <= {1'b1, bits_q[19:1]};
      bits_left_q <= bits_left_q - 1'b1;
    end

    if (rst_i) {bits_q[0], bits_left_q} <= {1'b1, 5'd0};
  end

`ifdef TREFOIL_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) a_idle_line_is_high: assert (!ready_o || line_o);
`endif
endmodule
