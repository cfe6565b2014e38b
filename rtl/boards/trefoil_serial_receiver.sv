// Turns a serial line (8 data bits, no parity, one stop bit) into bytes, and into the symbols of
// frames.
//
// Timing: each valid is high for one cycle, in the middle of the stop bit. line_i is asynchronous.
// Errors: a byte without its stop bit is dropped, which the frame's CRC then shows.
module trefoil_serial_receiver
  import trefoil_board_pkg::*;
#(
  parameter int unsigned ClocksPerBit = 40  // 4 or more
) (
  input  logic       clk_i,
  input  logic       rst_i,
  input  logic       line_i,
  output logic       byte_valid_o,
  output logic [7:0] byte_o,
  output logic       valid_o,
  output symbol_t    symbol_o
);
  localparam int unsigned TimerBits = $clog2(ClocksPerBit);
  localparam logic [3:0] FrameBits = 10;

  logic                 unsettled_q, line_q, escaped_q, samples, complete;
  logic [TimerBits-1:0] timer_q;
  logic [3:0]           bits_left_q;
  logic [7:0]           byte_q;

  assign samples  = bits_left_q != '0 && timer_q == '0;
  assign complete = samples && bits_left_q == 1 && line_q;

  assign {byte_valid_o, byte_o} = {complete, byte_q};

  always_ff @(posedge clk_i) begin
    {line_q, unsettled_q} <= {unsettled_q, line_i};

    timer_q <= timer_q - 1'b1;
    if (bits_left_q == '0) begin
      timer_q <= TimerBits'(ClocksPerBit / 2 - 1);
      if (!line_q) bits_left_q <= FrameBits;
    end else if (samples) begin
      timer_q     <= TimerBits'(ClocksPerBit - 1);
      byte_q      <= {line_q, byte_q[7:1]};
      bits_left_q <= bits_left_q == FrameBits && line_q ? '0 : bits_left_q - 1'b1;  // a glitch
    end

    valid_o <= complete && byte_q != FrameEscape;
    if (complete) begin
      escaped_q <= byte_q == FrameEscape;
      symbol_o  <= '{
          is_end: byte_q == FrameEnd,
          data: !escaped_q ? byte_q : byte_q == EscapedEnd ? FrameEnd : FrameEscape
      };
    end

    if (rst_i) {bits_left_q, valid_o, escaped_q} <= '0;
  end

`ifdef TREFOIL_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) a_valid_for_one_cycle: assert (!(valid_o && complete));
`endif
endmodule
