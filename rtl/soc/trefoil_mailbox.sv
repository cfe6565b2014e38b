// One word of mail each way between two sides, the core and the host, which see the same registers.
//
// Contract: sending while the last word is unread, or receiving when there is none, is an error
//           and changes nothing. So no word is lost or heard twice.
// Reset:    synchronous; both ways are empty.
module trefoil_mailbox
  import trefoil_pkg::*;
  import trefoil_soc_pkg::*;
(
  input  logic             clk_i,
  input  logic             rst_i,
  input  register_access_t access_i[2],
  output register_reply_t  reply_o [2],
  output logic [1:0]       has_mail_o   // by side
);
  word_t      mail_q[2];  // by the side that is to receive it
  logic [1:0] sends, receives;

  for (genvar side = 0; side < 2; side++) begin : g_side
    localparam int unsigned Other = 1 - side;
    logic may_send, may_receive, asks_status;

    assign may_send    = access_i[side].write && access_i[side].index == MailboxSend &&
                         !has_mail_o[Other];
    assign may_receive = !access_i[side].write && access_i[side].index == MailboxReceive &&
                         has_mail_o[side];
    assign asks_status = !access_i[side].write && access_i[side].index == MailboxStatus;

    assign sends[side]    = access_i[side].valid && may_send;
    assign receives[side] = access_i[side].valid && may_receive;
    assign reply_o[side]  = '{
      error: !(may_send || may_receive || asks_status),
      data:  asks_status ? 32'({has_mail_o[Other], has_mail_o[side]}) : mail_q[side]
    };

    always_ff @(posedge clk_i) begin
      if (sends[side]) mail_q[Other] <= access_i[side].data;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) has_mail_o <= '0;
    else       has_mail_o <= has_mail_o & ~receives | {sends[0], sends[1]};
  end
endmodule
