// Shows the core's host calls in registers, and takes their answers. With no host it fails every
// call itself, and points the program to the UART.
//
// Contract: an access is held until done_o. An answer names its call, so one that the host sends
//           twice cannot answer the next call as well.
module trefoil_call_port
  import trefoil_pkg::*;
  import trefoil_board_pkg::*;
#(
  parameter int unsigned OutsideMib = 0
) (
  input  logic         clk_i,
  input  logic         rst_i,
  input  logic         hosted_i,
  output logic [27:23] window_o,

  input  logic         valid_i,
  input  logic         write_i,
  input  logic         whole_word_i,
  input  logic [19:0]  index_i,
  input  word_t        data_i,
  output logic         done_o,
  output logic         error_o,
  output word_t        data_o,

  input  host_call_t   call_i,
  output host_reply_t  reply_o
);
  logic [6:0]     number_q;
  call_register_e named;
  logic           known, stores;

  assign named    = call_register_e'(index_i[2:0]);
  assign known    = index_i[19:3] == '0 &&
                    (write_i ? whole_word_i && named inside {[CallResult:CallWindow]}
                             : named <= CallPc || named == CallOutsideBytes);
  assign stores   = valid_i && !done_o && write_i && known;

  always_ff @(posedge clk_i) begin
    done_o  <= valid_i && !done_o;
    error_o <= !known;
    case (named)
      CallStatus:    data_o <= 32'({number_q, call_i.valid});
      CallOperation: data_o <= call_i.operation;
      CallArgument:  data_o <= call_i.argument;
      CallPc:        data_o <= call_i.pc;
      default:       data_o <= OutsideMib << 20;
    endcase

    reply_o.valid <= 1'b0;
    if (stores && named == CallResult) reply_o.result <= data_i;
    if (stores && named == CallAnswer && call_i.valid && data_i[7:1] == number_q) begin
      {reply_o.valid, reply_o.handled} <= {1'b1, data_i[0]};
      number_q <= number_q + 1'b1;
    end
    if (stores && named == CallWindow) window_o <= data_i[27:23];

    if (!hosted_i && call_i.valid && !reply_o.valid) begin
      reply_o <= '{1'b1, 1'b1, call_i.operation == CallCommandLine ? AnswerUseUart : '1};
    end

    if (rst_i) {done_o, reply_o.valid, number_q, window_o} <= '0;
  end

`ifdef TREFOIL_ASSERT
  logic was_hosted_q;

  always_ff @(posedge clk_i) was_hosted_q <= hosted_i;
  always_ff @(posedge clk_i) if (!rst_i) begin
    a_done_only_when_asked: assert (!done_o || valid_i);
    a_answer_comes_with_its_store: assert (!reply_o.valid || !was_hosted_q || done_o && !error_o);
  end
`endif
endmodule
