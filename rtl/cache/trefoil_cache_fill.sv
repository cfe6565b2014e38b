// Fetches rows of lines into their frames, a burst for each line, with the next burst ready.
//
// Contract: a transfer is taken while has_room_o. Only its rows are written, though the burst may
//           span others. Each of them lands once, in order, and the landing must be heard at once.
//           A word with a bus error is written as zero.
// Timing:   each bank has a word's buffer, so a word has eight cycles to find its bank free.
// Reset:    drops everything, so the bus must be reset with it.
module trefoil_cache_fill
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
  import trefoil_cache_pkg::*;
(
  input  logic       clk_i,
  input  logic       rst_i,

  input  logic       start_i,
  input  transfer_t  transfer_i,  // of one row or more
  output logic       has_room_o,
  output logic       idle_o,
  output landing_t   landing_o,

  output logic       read_valid_o,
  output burst_t     read_o,
  input  logic       word_valid_i,
  output logic       word_ready_o,
  input  word_t      word_i,
  input  logic       word_error_i,
  input  logic       word_last_i,

  output bank_set_t  full_o,
  output cache_row_t row_o[NumBanks],
  output word_t      data_o[NumBanks],
  input  bank_set_t  written_i,
  output logic       late_o       // something waits for the buffers
);
  transfer_t   next_q;
  logic        has_next_q;
  frame_t      frame_q;
  row_set_t    rows_q;
  line_row_t   row_q;
  bank_index_t bank_q;
  bank_set_t   refused_q, refused;
  landing_t    closing_q;  // the row that has all come, and is on its way to the banks
  logic        arrives, is_wanted, ends;

  assign has_room_o   = !has_next_q;
  assign idle_o       = !has_next_q && !read_valid_o && !closing_q.valid;
  assign word_ready_o = !full_o[bank_q] && !(bank_q == '1 && closing_q.valid);
  assign arrives      = word_valid_i && word_ready_o;
  assign is_wanted    = rows_q[row_q];
  assign ends         = arrives && word_last_i;
  assign refused      = (bank_q == '0 ? '0 : refused_q) | bank_set_t'(word_error_i) << bank_q;
  assign late_o       = read_valid_o && !word_ready_o || closing_q.valid && closing_q.is_last;

  always_comb begin
    landing_o = closing_q;
    if (closing_q.valid) begin
      for (int unsigned b = 0; b < NumBanks; b++) begin
        if (full_o[b] && row_o[b].row == closing_q.place.row) landing_o.valid = 1'b0;
      end
    end
  end

  always_ff @(posedge clk_i) begin
    full_o <= full_o & ~written_i;
    if (landing_o.valid) closing_q.valid <= 1'b0;

    if (arrives) begin
      {row_q, bank_q} <= {row_q, bank_q} + 1'b1;
      refused_q       <= refused;
      if (is_wanted) begin
        full_o         <= full_o & ~written_i | bank_set_t'(1) << bank_q;
        row_o[bank_q]  <= '{frame_q, row_q};
        data_o[bank_q] <= word_error_i ? '0 : word_i;
        if (bank_q == '1) closing_q <= '{1'b1, word_last_i, '{frame_q, row_q}, refused};
      end
    end

    if (start_i) {has_next_q, next_q} <= {1'b1, transfer_i};
    if (ends) read_valid_o <= 1'b0;
    if (has_next_q && (ends || !read_valid_o)) begin
      {has_next_q, read_valid_o} <= 2'b01;
      read_o                     <= burst_of(next_q.line, next_q.rows);
      {frame_q, rows_q}          <= {next_q.frame, next_q.rows};
      {row_q, bank_q}            <= {first_row(next_q.rows), 3'd0};
    end

    if (rst_i) {has_next_q, read_valid_o, closing_q.valid, full_o, bank_q} <= '0;
  end

`ifdef TREFOIL_ASSERT
  trefoil_hold_check #(.Width($bits(read_o))) u_burst_is_held (
    .clk_i, .rst_i, .valid_i(read_valid_o), .done_i(ends), .payload_i(read_o)
  );

  always_ff @(posedge clk_i) if (!rst_i) begin
    a_starts_only_with_room: assert (!start_i || has_room_o && transfer_i.rows != '0);
    a_last_word_closes_a_row: assert (!ends || is_wanted && bank_q == '1);
  end
`endif
endmodule
