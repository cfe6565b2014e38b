// Each word of a fill reaches its own place once, before its row lands, however the bus dawdles and
// the banks are taken. No other row is written, and the landing tells of the word's bus error.
//
// The proof follows any one word, and checks the lowest bit of its data.
//
// Assertions: 12
// Engine: induction 2
// Bug: trefoil_cache_fill.sv s/= rows_q\[row_q\]/= 1'b1/
// Bug: trefoil_cache_fill.sv s/) landing_o.valid = 1'b0/) landing_o.valid = 1'b1/
// Bug: trefoil_cache_fill.sv s/= !full_o\[bank_q\] && /= /
module cache_fill_proof
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
  import trefoil_cache_pkg::*;
(
  input logic      clk_i,
  input logic      rst_i,
  input logic      start_i,
  input transfer_t transfer_i,
  input logic      word_valid_i,
  input word_t     word_i,
  input logic      word_error_i,
  input bank_set_t free_i,
  input logic      follow_i
);
  logic       has_room, read_valid, word_ready, word_last, arrives;
  burst_t     burst;
  landing_t   landing;
  bank_set_t  full;
  cache_row_t row[NumBanks];
  word_t      data[NumBanks];

  trefoil_cache_fill u_fill (
    .clk_i, .rst_i, .start_i, .transfer_i, .has_room_o(has_room), .idle_o(), .landing_o(landing),
    .read_valid_o(read_valid), .read_o(burst), .word_valid_i, .word_ready_o(word_ready), .word_i,
    .word_error_i, .word_last_i(word_last), .full_o(full), .row_o(row), .data_o(data),
    .written_i(full & free_i), .late_o()
  );

  logic       started_q = 1'b0, following_q = 1'b0, written_q, bit_q, error_q, is_wanted, lands;
  logic [5:0] word_q, followed_q;  // within the line
  logic [5:0] word;
  logic       lands_early_q;       // the next landing is an earlier row's, perhaps of another line
  logic       begins_q, was_unwanted_q = 1'b0;
  bank_set_t  was_full_q;

  assign word      = begins_q ? burst.address[7:2] : word_q;
  assign word_last = word == burst.address[7:2] + burst.words_minus_1;
  assign arrives   = word_valid_i && word_ready;
  assign is_wanted = u_fill.rows_q[word[5:3]];
  assign lands     = landing.valid && landing.place.row == followed_q[5:3] && !lands_early_q;

  always_comb begin
    assume (started_q || rst_i);
    assume (!start_i || has_room && transfer_i.rows != '0);
    assume (!word_valid_i || read_valid);
  end

  always_ff @(posedge clk_i) begin
    started_q <= 1'b1;
    if (arrives) {begins_q, word_q} <= {word_last, word + 6'd1};
    {was_unwanted_q, was_full_q} <= {arrives && !is_wanted && !rst_i, full};

    if (free_i[followed_q[2:0]]) written_q <= 1'b1;
    if (landing.valid) lands_early_q <= 1'b0;
    if (lands) following_q <= 1'b0;
    if (arrives && is_wanted && follow_i && !following_q) begin
      {following_q, written_q, followed_q} <= {2'b10, word};
      {bit_q, error_q}                     <= {word_i[0] && !word_error_i, word_error_i};
      lands_early_q                        <= u_fill.closing_q.valid && !landing.valid;
    end
    if (rst_i) {following_q, begins_q} <= 2'b01;
  end

  always_comb if (started_q) begin
    a_other_rows_are_left: assert (!was_unwanted_q || (full & ~was_full_q) == '0);
    a_waits_in_its_bank: assert (!following_q || written_q ||
        full[followed_q[2:0]] && row[followed_q[2:0]].row == followed_q[5:3]);
    a_keeps_its_data: assert (!following_q || written_q || data[followed_q[2:0]][0] == bit_q);
    a_lands_once_written: assert (!(following_q && lands) || written_q);
    a_landing_tells_of_its_error: assert (
        !(following_q && lands) || landing.refused[followed_q[2:0]] == error_q);
  end

  // What induction needs to know of the state.
  always_comb if (started_q) begin
    a_transfers_have_rows: assert (has_room || u_fill.next_q.rows != '0);
    a_follows_the_bus: assert (!read_valid ? begins_q : u_fill.rows_q != '0 &&
        word == {u_fill.row_q, u_fill.bank_q} && u_fill.row_q <= last_row(u_fill.rows_q) &&
        6'(burst.address[7:2] + burst.words_minus_1) == {last_row(u_fill.rows_q), 3'd7});
    a_no_error_comes_early: assert (u_fill.bank_q == '0 || u_fill.refused_q >> u_fill.bank_q == '0);
    a_row_is_coming_or_closing: assert (!following_q ||
        (u_fill.closing_q.valid && !lands_early_q ?
         u_fill.closing_q.place.row == followed_q[5:3] && u_fill.closing_q.refused[followed_q[2:0]] == error_q :
         read_valid && is_wanted && word[5:3] == followed_q[5:3] && word[2:0] > followed_q[2:0] &&
         u_fill.refused_q[followed_q[2:0]] == error_q && lands_early_q == u_fill.closing_q.valid));
  end
endmodule
