// Writes the stored bytes of a line to outside memory, in one burst. The line stays in use.
//
// Contract: a transfer is taken while idle_o. If the burst fails, the stored words are written again
//           one by one. So an error costs only its own word, and refused_o names the first byte of it
//           that was stored.
// Timing:   each bank has a word's buffer, which is refilled in any cycle in which the bank is free.
// Reset:    drops everything, so the bus must be reset with it.
module trefoil_cache_write_back
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
  import trefoil_cache_pkg::*;
(
  input  logic         clk_i,
  input  logic         rst_i,

  input  logic         start_i,
  input  transfer_t    transfer_i,  // of one row or more
  output logic         idle_o,
  output frame_t       frame_o,     // unless idle_o
  output refusal_t     refused_o,   // for one cycle

  output logic         write_valid_o,
  output burst_t       write_o,
  output logic         word_valid_o,
  input  logic         word_ready_i,
  output cached_word_t word_o,
  input  logic         done_i,
  input  logic         error_i,

  output bank_set_t    read_o,
  output cache_row_t   row_o[NumBanks],
  input  bank_set_t    granted_i,
  input  cached_word_t word_i[NumBanks],
  output logic         late_o       // the bus waits for the buffers
);
  typedef enum logic [1:0] {Idle, Seek, Send, Await} state_e;

  state_e       state_q;
  transfer_t    transfer_q;
  logic         singly_q;
  logic [3:0]   row_q;  // of the next word; past the last row at the end
  bank_index_t  bank_q;
  line_row_t    last_row_q;
  logic [1:0]   first_byte_q;
  cached_word_t buffer_q[NumBanks];
  bank_set_t    arriving_q, full_q;
  logic         finished, takes, skips;

  assign idle_o        = state_q == Idle;
  assign frame_o       = transfer_q.frame;
  assign finished      = row_q > 4'(last_row_q);
  assign write_valid_o = state_q inside {Send, Await};
  assign word_valid_o  = state_q == Send && full_q[bank_q];
  assign word_o        = '{stored: transfer_q.rows[row_q[2:0]] ? buffer_q[bank_q].stored : '0,
                           data:   transfer_q.rows[row_q[2:0]] ? buffer_q[bank_q].data : '0};
  assign skips         = state_q == Seek && !finished && full_q[bank_q] && word_o.stored == '0;
  assign takes         = word_valid_o && word_ready_i || skips;
  assign late_o        = state_q inside {Seek, Send} && !full_q[bank_q] && !arriving_q[bank_q];
  assign refused_o     = '{valid: done_i && error_i && singly_q,
                           address: {write_o.address[31:2], first_byte_q}};

  for (genvar b = 0; b < NumBanks; b++) begin : g_bank
    logic [3:0] row;

    assign row       = row_q + 4'(4'(b) < 4'(bank_q));
    assign row_o[b]  = '{transfer_q.frame, row[2:0]};
    assign read_o[b] = !idle_o && !full_q[b] && !arriving_q[b] && row <= 4'(last_row_q);

    always_ff @(posedge clk_i) if (arriving_q[b]) buffer_q[b] <= word_i[b];
  end

  always_ff @(posedge clk_i) begin
    arriving_q <= granted_i;
    full_q     <= (full_q | arriving_q) & ~(bank_set_t'(takes) << bank_q);
    if (takes) {row_q, bank_q} <= {row_q, bank_q} + 1'b1;

    unique case (state_q)
      Idle: if (start_i) begin
        {state_q, singly_q, transfer_q} <= {Send, 1'b0, transfer_i};
        {row_q, bank_q}                 <= {4'(first_row(transfer_i.rows)), 3'd0};
        last_row_q                      <= last_row(transfer_i.rows);
        write_o                         <= burst_of(transfer_i.line, transfer_i.rows);
      end
      Seek: if (finished) begin
        state_q <= Idle;
      end else if (full_q[bank_q] && !skips) begin
        state_q      <= Send;
        write_o      <= '{'0, {RegionOutside, transfer_q.line, row_q[2:0], bank_q, 2'd0}};
        first_byte_q <= 2'(first_row(8'(word_o.stored)));
      end
      Send: if (takes && (singly_q || {row_q[2:0], bank_q} == {last_row_q, 3'd7})) state_q <= Await;
      Await: if (done_i) begin
        state_q  <= singly_q || error_i ? Seek : Idle;
        singly_q <= 1'b1;
        if (!singly_q) row_q <= 4'(first_row(transfer_q.rows));
      end
    endcase

    if (rst_i) {state_q, arriving_q, full_q} <= {Idle, 16'b0};
  end

`ifdef TREFOIL_ASSERT
  trefoil_hold_check #(.Width($bits(write_o))) u_burst_is_held (
    .clk_i, .rst_i, .valid_i(write_valid_o), .done_i(done_i), .payload_i(write_o)
  );
  trefoil_hold_check #(.Width($bits(word_o))) u_word_is_held (
    .clk_i, .rst_i, .valid_i(word_valid_o), .done_i(word_ready_i), .payload_i(word_o)
  );

  always_ff @(posedge clk_i) if (!rst_i) begin
    a_starts_only_when_idle: assert (!start_i || idle_o && transfer_i.rows != '0);
    a_every_word_is_sent: assert (!idle_o || (full_q | arriving_q) == '0);
  end
`endif
endmodule
