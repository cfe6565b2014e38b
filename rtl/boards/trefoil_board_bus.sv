// What lies on a board's AXI4 port: the peripherals, and the SDRAM, which the loaders reach too. It
// serves one burst at a time, word by word, and answers any other address with DECERR.
//
// Contract: bursts increment, and only a single transfer is narrower than a word. A loader goes
//           first, and holds its access until done; reads and writes take turns.
// Reset:    synchronous. No access may begin in the next five cycles, while words are still on
//           their way from the SDRAM.
module trefoil_board_bus
  import trefoil_pkg::*;
  import trefoil_board_pkg::*;
#(
  parameter int unsigned OutsideMib = 32
) (
  input  logic          clk_i,
  input  logic          rst_i,

  input  axi_request_t  axi_i,
  output axi_response_t axi_o,

  input  logic          loader_valid_i,
  input  board_access_t loader_i,
  output board_reply_t  loader_o,

  output board_access_t access_o,
  output logic          memory_valid_o,      // see trefoil_sdram_controller
  input  logic          memory_ready_i,
  input  logic          memory_read_i,
  input  word_t         memory_data_i,
  output logic          peripheral_valid_o,  // held until done, which may be at once
  input  board_reply_t  peripheral_i
);
  // Words read wait in a queue, which covers the SDRAM's latency.
  localparam int unsigned QueueWords = 4;
  localparam logic [1:0] DecodeError = 2'b11;

  typedef enum logic [1:0] {Idle, Reading, Writing, Responding} state_e;

  state_e      state_q;
  logic        for_loader_q, wrote_last_q, whole_words_q, failed_q;
  logic [31:2] address_q;
  logic [8:0]  words_left_q;   // to ask for
  logic [2:0]  words_owed_q;   // asked for, and not yet handed on
  logic [32:0] queue_q[QueueWords];
  logic [2:0]  head_q, tail_q;
  logic        in_memory, asks, taken, fails, arrives, offers, leaves;

  assign access_o = '{
    write:   state_q == Writing,
    bytes:   for_loader_q ? loader_i.bytes : axi_i.wstrb,
    address: address_q,
    data:    for_loader_q ? loader_i.data : axi_i.wdata
  };

  assign in_memory = address_q[31:28] == RegionSdram && 9'(address_q[27:20]) + 1 <= 9'(OutsideMib);
  assign asks = state_q == Writing ? for_loader_q || axi_i.wvalid
                                   : state_q == Reading && words_left_q != '0 &&
                                     words_owed_q != 3'(QueueWords);

  assign memory_valid_o     = asks && in_memory;
  assign peripheral_valid_o = asks && !in_memory && whole_words_q;

  assign taken   = asks && (in_memory ? memory_ready_i : !whole_words_q || peripheral_i.done);
  assign fails   = !in_memory && (!whole_words_q || peripheral_i.error);
  assign arrives = state_q == Reading && (in_memory ? memory_read_i : taken);
  assign offers  = head_q != tail_q;
  assign leaves  = offers && (for_loader_q || axi_i.rready);

  logic  is_free, read_fails, is_last;
  word_t read_word;

  assign is_free                 = state_q == Idle && !loader_valid_i;
  assign is_last                 = words_left_q == '0 && words_owed_q == 1;
  assign {read_fails, read_word} = queue_q[head_q[1:0]];

  assign axi_o = '{
    awready: is_free && axi_i.awvalid && !(axi_i.arvalid && wrote_last_q),
    arready: is_free && axi_i.arvalid && !(axi_i.awvalid && !wrote_last_q),
    wready:  state_q == Writing && !for_loader_q && taken,
    bvalid:  state_q == Responding && !for_loader_q,
    bresp:   failed_q ? DecodeError : '0,
    rvalid:  offers && !for_loader_q,
    rdata:   read_word,
    rresp:   read_fails ? DecodeError : '0,
    rlast:   is_last
  };
  assign loader_o = '{
    done:  for_loader_q && (offers || state_q == Responding),
    error: offers ? read_fails : failed_q,
    data:  read_word
  };

  // The lowest bits of an address say no more than the strobes and the size.
  logic unused_bits;
  assign unused_bits = ^{axi_i.awaddr[1:0], axi_i.araddr[1:0]};

  always_ff @(posedge clk_i) begin
    if (taken) begin
      words_left_q <= words_left_q - 1'b1;
      failed_q     <= failed_q || fails;
      address_q[11:2] <= address_q[11:2] + 1'b1;  // no burst crosses 4 KiB
    end
    if (arrives) begin
      queue_q[tail_q[1:0]] <= {fails, in_memory ? memory_data_i : peripheral_i.data};
      tail_q               <= tail_q + 1'b1;
    end
    if (leaves) head_q <= head_q + 1'b1;
    words_owed_q <= words_owed_q + 3'(taken && state_q == Reading) - 3'(leaves);

    case (state_q)
      Idle: begin
        for_loader_q <= loader_valid_i;
        failed_q     <= 1'b0;
        if (loader_valid_i) begin
          state_q <= loader_i.write ? Writing : Reading;
          {address_q, words_left_q, whole_words_q} <= {loader_i.address, 9'd1, 1'b0};
        end else if (axi_o.awready) begin
          {state_q, wrote_last_q, address_q} <= {Writing, 1'b1, axi_i.awaddr[31:2]};
          {words_left_q, whole_words_q}      <= {9'(axi_i.awlen) + 1'b1, axi_i.awsize == 2};
        end else if (axi_o.arready) begin
          {state_q, wrote_last_q, address_q} <= {Reading, 1'b0, axi_i.araddr[31:2]};
          {words_left_q, whole_words_q}      <= {9'(axi_i.arlen) + 1'b1, axi_i.arsize == 2};
        end
      end
      Reading: if (leaves && is_last) state_q <= Idle;
      Writing: if (taken && words_left_q == 1) state_q <= Responding;
      default: if (for_loader_q || axi_i.bready) state_q <= Idle;
    endcase

    if (rst_i) {state_q, wrote_last_q, words_owed_q, head_q, tail_q} <= {Idle, 10'd0};
  end

`ifdef TREFOIL_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    a_queue_holds_what_was_asked_for: assert (tail_q - head_q <= words_owed_q);
    a_done_only_when_asked: assert (!loader_o.done || loader_valid_i);
  end
`endif
endmodule
