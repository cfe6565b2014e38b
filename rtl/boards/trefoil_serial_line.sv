// Shares one serial line between the boot protocol's replies and text.
//
// Text goes out as it is, or with framed_i as a frame for each byte: the byte and its complement.
// Neither cuts into the other.
//
// Contract: a byte of text is held until text_sent_o.
module trefoil_serial_line
  import trefoil_board_pkg::*;
#(
  parameter int unsigned ClocksPerBit = 40
) (
  input  logic       clk_i,
  input  logic       rst_i,

  input  logic       mid_reply_i,
  input  logic       reply_valid_i,
  input  symbol_t    reply_i,
  output logic       reply_ready_o,

  input  logic       framed_i,
  input  logic       text_valid_i,
  input  logic [7:0] text_i,
  output logic       text_sent_o,

  output logic       line_o
);
  typedef enum logic [2:0] {Replies, Open, Text, Complement, Close, Plain} state_e;

  state_e  state_q;
  logic    ready, is_free;
  symbol_t text;

  assign text = '{
    is_end: state_q inside {Open, Close},
    data:   state_q == Complement ? ~text_i : text_i
  };
  assign is_free       = ready && !mid_reply_i && !reply_valid_i;
  assign reply_ready_o = ready && state_q == Replies;
  assign text_sent_o   = ready && state_q inside {Close, Plain};

  trefoil_serial_transmitter #(.ClocksPerBit(ClocksPerBit)) u_transmitter (
    .clk_i,
    .rst_i,
    .valid_i (state_q != Replies || reply_valid_i),
    .symbol_i(state_q == Replies ? reply_i : text),
    .plain_i (state_q == Plain),
    .ready_o (ready),
    .line_o
  );

  always_ff @(posedge clk_i) begin
    if (rst_i || text_sent_o) state_q <= Replies;
    else if (state_q != Replies) state_q <= state_e'(state_q + 3'(ready));
    else if (text_valid_i && is_free) state_q <= framed_i ? Open : Plain;
  end
endmodule
