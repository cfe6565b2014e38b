// A write-back sends each word to its own address, with just its stored bytes. When it is over, each
// stored word has been in a burst that succeeded, or has been named as refused.
//
// The proof watches any one word of the line, and checks the lowest bit of its data and of its marks.
//
// Assertions: 14
// Engine: induction 2
// Bug: trefoil_cache_write_back.sv s/singly_q || error_i ? Seek/singly_q ? Seek/
// Bug: trefoil_cache_write_back.sv s/4'(b) < 4'(bank_q)/4'(b) <= 4'(bank_q)/
// Bug: trefoil_cache_write_back.sv s/stored: transfer_q.rows\[row_q\[2:0\]\]/stored: 1'b1/
module cache_write_back_proof
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
  import trefoil_cache_pkg::*;
(
  input logic         clk_i,
  input logic         rst_i,
  input logic         start_i,
  input transfer_t    transfer_i,
  input logic         word_ready_i,
  input logic         done_i,
  input logic         error_i,
  input bank_set_t    free_i,
  input cached_word_t any_word_i,
  input logic [5:0]   watched_i
);
  logic         idle, write_valid, word_valid;
  burst_t       burst;
  cached_word_t word, words[NumBanks];
  refusal_t     refused;
  bank_set_t    reads;
  cache_row_t   row[NumBanks];

  trefoil_cache_write_back u_write_back (
    .clk_i, .rst_i, .start_i, .transfer_i, .idle_o(idle), .frame_o(), .refused_o(refused),
    .write_valid_o(write_valid), .write_o(burst), .word_valid_o(word_valid), .word_ready_i,
    .word_o(word), .done_i, .error_i, .read_o(reads), .row_o(row), .granted_i(reads & free_i),
    .word_i(words), .late_o()
  );

  logic       started_q = 1'b0, is_owed_q = 1'b0, is_sent_q, is_held_q, is_stored_q, bit_q;
  logic       all_sent_q, begins_q, is_watched;
  logic [5:0] watched_q, next_q, sending;

  assign sending    = begins_q ? burst.address[7:2] : next_q;
  assign is_watched = sending == watched_q;

  for (genvar b = 0; b < NumBanks; b++) begin : g_bank
    always_ff @(posedge clk_i) begin
      words[b] <= any_word_i;
      if (reads[b] && free_i[b] && {row[b].row, 3'(b)} == watched_q) begin
        {words[b].stored[0], words[b].data[0]} <= {is_stored_q, bit_q};
      end
    end
  end

  always_comb begin
    assume (started_q || rst_i);
    assume (!start_i || idle && transfer_i.rows != '0);
    assume (!done_i || all_sent_q);
  end

  always_ff @(posedge clk_i) begin
    started_q <= 1'b1;
    if (word_valid && word_ready_i) begin
      {begins_q, next_q} <= {1'b0, sending + 6'd1};
      all_sent_q         <= sending == burst.address[7:2] + burst.words_minus_1;
      if (is_watched) is_sent_q <= 1'b1;
    end
    if (done_i && is_sent_q && !error_i || refused.valid && refused.address[7:2] == watched_q) begin
      is_owed_q <= 1'b0;
    end
    if (start_i) begin
      {watched_q, is_stored_q, bit_q} <= {watched_i, any_word_i.stored[0], any_word_i.data[0]};
      is_held_q                       <= transfer_i.rows[watched_i[5:3]];
      is_owed_q                       <= transfer_i.rows[watched_i[5:3]] && any_word_i.stored[0];
    end
    if (rst_i || done_i) {begins_q, all_sent_q, is_sent_q} <= 3'b100;
    if (rst_i) is_owed_q <= 1'b0;
  end

  always_comb if (started_q) begin
    a_words_fit_their_burst: assert (!word_valid || write_valid && !all_sent_q);
    a_word_is_its_own: assert (!(word_valid && is_watched) ||
        {word.stored[0], word.data[0]} == (is_held_q ? {is_stored_q, bit_q} : 2'b00));
    a_no_store_is_left: assert (!(idle && is_owed_q));
  end

  // What induction needs to know of the state.
  logic [6:0] place, first, end_place;
  logic [2:0] bank;
  logic       sends, awaits, singly, is_next_in_bank;

  assign place           = {u_write_back.row_q, u_write_back.bank_q};
  assign first           = {1'b0, first_row(u_write_back.transfer_q.rows), 3'd0};
  assign end_place       = {4'(u_write_back.last_row_q) + 4'd1, 3'd0};
  assign {sends, awaits} = {u_write_back.state_q == 2'd2, u_write_back.state_q == 2'd3};
  assign singly          = u_write_back.singly_q;
  assign bank            = watched_q[2:0];
  assign is_next_in_bank = 7'(watched_q) - place < 7'd8;

  function automatic bank_set_t banks_with_words_left();
    for (int b = 0; b < NumBanks; b++) begin
      banks_with_words_left[b] = place + 7'(3'(3'(b) - place[2:0])) < end_place;
    end
  endfunction

  always_comb if (started_q) begin
    a_follows_the_bus: assert (all_sent_q == awaits && (write_valid || begins_q && !is_sent_q));
    a_keeps_its_transfer: assert (idle || u_write_back.transfer_q.rows != '0 &&
        u_write_back.last_row_q == last_row(u_write_back.transfer_q.rows) &&
        is_held_q == u_write_back.transfer_q.rows[watched_q[5:3]] &&
        (!is_owed_q || is_held_q && is_stored_q) && place >= first && place <= end_place);
    a_whole_burst: assert (idle || singly || write_valid && 7'(burst.address[7:2]) == first &&
        first + 7'(burst.words_minus_1) + 7'd1 == end_place && awaits == (place == end_place) &&
        (awaits || 7'(sending) == place) &&
        is_sent_q == (7'(watched_q) >= first && 7'(watched_q) < place));
    a_single_burst: assert (!(singly && write_valid) || burst.words_minus_1 == '0 &&
        7'(burst.address[7:2]) + 7'(awaits) == place && begins_q == sends && !(sends && place == end_place) &&
        is_sent_q == (awaits && burst.address[7:2] == watched_q));
    a_passed_words_are_settled: assert (!(singly && is_owed_q) || 7'(watched_q) >= place || is_sent_q);
    a_buffers_hold_words_to_come: assert (
        (u_write_back.full_q & u_write_back.arriving_q) == '0 &&
        (idle || ((u_write_back.full_q | u_write_back.arriving_q) & ~banks_with_words_left()) == '0));
    a_buffer_holds_the_watched_word: assert (idle || !is_next_in_bank ||
        (!u_write_back.arriving_q[bank] || {words[bank].stored[0], words[bank].data[0]} == {is_stored_q, bit_q}) &&
        (!u_write_back.full_q[bank] ||
         {u_write_back.buffer_q[bank].stored[0], u_write_back.buffer_q[bank].data[0]} == {is_stored_q, bit_q}));
  end
endmodule
