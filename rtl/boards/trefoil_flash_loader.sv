// Starts a program with no host: the one that the memories came up with, or else the image in the
// flash (docs/booting.md).
//
// It reads the image twice. The first pass only checks, so a damaged image touches nothing. The
// second carries out the records, and must pass the CRC as well before the core starts. The text
// for an unmet need comes from the image, so this module need not know the features.
//
// Contract: an access is held until it is done, and a byte of text until it is sent. With stop_i it
//           finishes those, and then does nothing until the next reset.
// Reset:    synchronous. boot_i and preloaded_i are sampled in it.
module trefoil_flash_loader
  import trefoil_pkg::*;
  import trefoil_board_pkg::*;
#(
  parameter logic [23:0] Offset = '0
) (
  input  logic          clk_i,
  input  logic          rst_i,
  input  logic          boot_i,
  input  logic          preloaded_i,  // the memories hold their initial values
  input  logic          stop_i,
  output logic          busy_o,

  output logic          valid_o,
  output board_access_t access_o,
  input  board_reply_t  reply_i,

  output logic          text_valid_o,
  output logic [7:0]    text_o,
  input  logic          text_sent_i,

  output logic          flash_select_no,
  output logic          flash_clock_o,
  output logic          flash_data_o,
  input  logic          flash_data_i
);
  // verilog_format: off
  typedef enum logic [4:0] {
    Idle, Probe, Rewind, Start, Say,
    Magic, Version, Length, HeaderCrc, Skim, ImageCrc,
    Kind, Address, Operand, Count, Check, Fill, Payload, Store, Quote
  } state_e;
  // verilog_format: on

  state_e      state_q;
  logic        loading_q;  // in the second pass
  logic        foreign_q;  // the header is not one of this format
  logic        unmet_q;    // the record is a need that this machine does not meet
  record_e     kind_q;
  logic [31:2] address_q;
  word_t       operand_q, word;
  logic [21:0] words_left_q, payload_left_q;
  logic        has_word, intact, in_records, takes, is_met, in_memory, at_rest;
  logic        says, said;
  message_e    message_q;
  logic [7:0]  message_byte;

  trefoil_flash_reader #(.Offset(Offset)) u_reader (
    .clk_i,
    .active_i(!rst_i && state_q >= Magic),
    .valid_o (has_word),
    .word_o  (word),
    .intact_o(intact),
    .take_i  (takes),
    .flash_select_no,
    .flash_clock_o,
    .flash_data_o,
    .flash_data_i
  );

  trefoil_boot_messages u_messages (
    .clk_i,
    .active_i (says),
    .message_i(message_q),
    .byte_o   (message_byte),
    .sent_i   (text_sent_i),
    .done_o   (said)
  );

  assign busy_o = state_q != Idle;
  assign says   = state_q == Say;

  assign in_records = state_q inside {Skim, Kind, Address, Operand, Count} ||
                      state_q == Payload && payload_left_q != '0;
  assign takes = has_word && (in_records ? words_left_q != '0
                                         : state_q inside {[Magic:HeaderCrc], ImageCrc});

  // A record can fill a memory, but cannot write a register.
  assign in_memory = address_q[31:21] == '0 || address_q[31:28] == RegionSdram;
  assign valid_o   = state_q inside {Probe, Start, Check} ||
                     in_memory && (state_q == Store || state_q == Fill && operand_q != '0);
  assign access_o  = '{
    write:   !(state_q inside {Probe, Check}),
    bytes:   '1,
    address: state_q == Probe ? '0 : state_q == Start ? RunRegister[31:2] : address_q,
    data:    state_q == Store ? operand_q : 32'(state_q == Start)
  };

  assign text_valid_o = says || state_q == Quote && operand_q[7:0] != '0;
  assign text_o       = says ? message_byte : operand_q[7:0];
  assign at_rest      = (!valid_o || reply_i.done) && (!text_valid_o || text_sent_i);

  always_comb begin
    case (kind_q)
      RecordNeedShape: is_met = reply_i.data[15:0] == operand_q[15:0];
      RecordNeedBits:  is_met = (operand_q & ~reply_i.data) == '0;
      default:         is_met = reply_i.data >= operand_q;
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (takes && in_records) words_left_q <= words_left_q - 1'b1;

    if (in_records && words_left_q == '0) begin
      {state_q, message_q} <= {state_q inside {Skim, Kind} ? ImageCrc : Say, MessageMalformed};
    end else case (state_q)
      // No program begins with zero, which is an illegal instruction.
      Probe:  if (reply_i.done) state_q <= reply_i.data != '0 ? Start : Magic;
      Rewind: {state_q, loading_q} <= {Magic, 1'b1};
      Start: if (reply_i.done) begin
        {state_q, message_q} <= {reply_i.error ? Say : Idle, MessageRefused};
      end
      Say:    if (said) state_q <= Idle;

      Magic: if (has_word) begin
        foreign_q            <= word != ImageMagic;
        {state_q, message_q} <= {word == '1 ? Say : Version, MessageBlank};
      end
      Version: if (has_word) {state_q, foreign_q} <= {Length, foreign_q || word != ImageVersion};
      Length: if (has_word) begin
        {state_q, words_left_q} <= {HeaderCrc, word[21:0]};
        if (word[31:22] != '0) foreign_q <= 1'b1;
      end
      HeaderCrc: if (has_word) begin
        message_q <= intact ? MessageForeign : MessageDamaged;
        state_q   <= !intact || foreign_q ? Say : loading_q ? Kind : Skim;
      end
      ImageCrc: if (has_word) begin
        {state_q, message_q} <= {!intact ? Say : loading_q ? Start : Rewind, MessageDamaged};
      end

      Kind: if (has_word) begin
        kind_q               <= record_e'(word[2:0]);
        {state_q, message_q} <= {word > 32'(RecordZero) ? Say : Address, MessageMalformed};
      end
      Address: if (has_word) {state_q, address_q} <= {Operand, word[31:2]};
      Operand: if (has_word) {state_q, operand_q} <= {Count, word};
      Count: if (has_word) begin
        {payload_left_q, unmet_q} <= {word[21:0], 1'b0};
        state_q <= word[31:22] != '0 ? Say :
                   kind_q == RecordLoad ? Payload : kind_q == RecordZero ? Fill : Check;
      end
      Check: if (reply_i.done) {state_q, unmet_q} <= {Payload, reply_i.error || !is_met};
      Fill, Store: begin
        message_q <= in_memory ? MessageRefused : MessageMalformed;
        if (state_q == Fill && operand_q == '0) state_q <= Payload;
        else if (!in_memory || reply_i.done && reply_i.error) state_q <= Say;
        else if (reply_i.done) begin
          {address_q, operand_q} <= {address_q + 1'b1, operand_q - 1'b1};
          if (state_q == Store) state_q <= Payload;
        end
      end
      Payload: begin
        if (payload_left_q == '0) begin
          {state_q, message_q} <= {unmet_q ? Say : Kind, MessageEndOfLine};
        end else if (has_word) begin
          {payload_left_q, operand_q} <= {payload_left_q - 1'b1, word};
          state_q <= kind_q == RecordLoad ? Store : unmet_q ? Quote : Payload;
        end
      end
      Quote: begin
        if (!text_valid_o) state_q <= Payload;
        else if (text_sent_i) operand_q <= operand_q >> 8;
      end
      default: ;
    endcase

    if (stop_i && at_rest) state_q <= Idle;
    if (rst_i) {state_q, loading_q} <= {!boot_i ? Idle : preloaded_i ? Probe : Magic, 1'b0};
  end

`ifdef TREFOIL_ASSERT
  trefoil_hold_check #(.Width($bits(access_o))) u_access_is_held (
    .clk_i, .rst_i, .valid_i(valid_o), .done_i(reply_i.done), .payload_i(access_o)
  );
  trefoil_hold_check #(.Width(8)) u_text_is_held (
    .clk_i, .rst_i, .valid_i(text_valid_o), .done_i(text_sent_i), .payload_i(text_o)
  );
`endif
endmodule
