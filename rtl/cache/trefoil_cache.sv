// The cache in front of outside memory: write-back, four ways, and eight banks.
//
// Accesses: one that is sighted as a hit may use its bank in that cycle, and a load's word follows in
//           the next. Any other waits, and its owner repeats a demand while it must ask.
// Flushing: stale_i closes the cache until it has been written back and emptied. flush_i does the
//           same, and keeps it so; flushed_o then stays high for as long as flush_i does. Lanes that
//           have waited through one flush_i are served before the next begins.
// Bus:      as the DMA engine's.
// Reset:    synchronous. The cache is then empty, and stores that it held are lost.
module trefoil_cache
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
  import trefoil_cache_pkg::*;
#(
  parameter int unsigned CacheKib     = 64,
  parameter int unsigned OutsideBytes = 268435456,
  parameter int unsigned NumProbes    = NumLanes + 1
) (
  input  logic           clk_i,
  input  logic           rst_i,

  input  probe_t         probe_i[NumProbes],
  output sighting_t      sighting_o[NumProbes],
  input  demand_t        demand_i,
  output logic           investigates_o,   // a bus error; for some cycles before its verdict
  output verdict_t       verdict_o,
  input  logic           verdict_taken_i,
  output logic           missed_o,

  input  bank_set_t      use_i,
  input  cache_row_t     row_i[NumBanks],
  input  logic [3:0]     bytes_i[NumBanks],
  input  word_t          data_i[NumBanks],
  output word_t          data_o[NumBanks],

  input  logic           stale_i,
  input  logic           flush_i,
  input  logic           lanes_wait_i,     // and are not served in this cycle
  output logic           flushed_o,
  output logic           has_stores_o,     // written back or not
  output refusal_t       refused_o,        // a store; for one cycle

  output burst_request_t bus_o,
  input  burst_answer_t  bus_i,
  output logic           read_ready_o
);
  logic stale_q, flushing_q, lanes_are_owed_q, paused_q;
  logic closed, empty, at_rest, clears, dirties;

  assign closed    = stale_q || flush_i && !lanes_are_owed_q;
  assign clears    = closed && at_rest;
  assign flushed_o = empty && !lanes_are_owed_q;

  // A verdict closes it too, and leaves a row that must not be read.
  always_ff @(posedge clk_i) begin
    stale_q          <= stale_i && !empty || verdict_o.valid || stale_q && !clears;
    flushing_q       <= flush_i;
    lanes_are_owed_q <= lanes_wait_i && (lanes_are_owed_q || flushing_q && !flush_i);
    has_stores_o     <= dirties || has_stores_o && !clears;
    if (rst_i) {stale_q, flushing_q, lanes_are_owed_q, has_stores_o} <= '0;
  end

  set_index_t index;
  tag_set_t   old_set, new_set;
  logic       writes_set;

  trefoil_cache_tags #(
    .Sets(CacheKib), .LineBits($clog2(OutsideBytes / 256)), .NumProbes(NumProbes)
  ) u_tags (
    .clk_i, .clear_i(rst_i || clears), .open_i(!closed && !paused_q && !verdict_o.valid),
    .empty_o(empty), .probe_i, .sighting_o, .index_i(index), .set_o(old_set), .write_i(writes_set),
    .set_i(new_set)
  );

  transfer_t transfer;
  landing_t  landing;
  frame_t    written_frame;
  logic      fills, fill_has_room, fill_idle, writes_back, write_back_idle;

  trefoil_cache_control #(.Sets(CacheKib), .OutsideBytes(OutsideBytes)) u_control (
    .clk_i, .rst_i, .demand_i, .closed_i(closed), .dirties_o(dirties), .at_rest_o(at_rest),
    .investigates_o, .verdict_o, .verdict_taken_i, .missed_o,
    .index_o(index), .set_i(old_set), .write_o(writes_set), .set_o(new_set),
    .transfer_o(transfer), .fills_o(fills), .fill_has_room_i(fill_has_room), .fill_idle_i(fill_idle),
    .landing_i(landing), .writes_back_o(writes_back), .write_back_idle_i(write_back_idle),
    .write_back_frame_i(written_frame)
  );

  bank_set_t    to_fill, filled, to_read, read;
  cache_row_t   fill_row[NumBanks], read_row[NumBanks];
  word_t        fill_data[NumBanks];
  cached_word_t words[NumBanks], written_word;
  logic         read_valid, write_valid, word_valid, fill_is_late, write_back_is_late;
  burst_t       read_burst, write_burst;

  trefoil_cache_fill u_fill (
    .clk_i, .rst_i, .start_i(fills), .transfer_i(transfer), .has_room_o(fill_has_room),
    .idle_o(fill_idle), .landing_o(landing), .read_valid_o(read_valid), .read_o(read_burst),
    .word_valid_i(bus_i.read_word_valid), .word_ready_o(read_ready_o), .word_i(bus_i.read_word),
    .word_error_i(bus_i.read_error), .word_last_i(bus_i.read_last), .full_o(to_fill),
    .row_o(fill_row), .data_o(fill_data), .written_i(filled), .late_o(fill_is_late)
  );

  trefoil_cache_write_back u_write_back (
    .clk_i, .rst_i, .start_i(writes_back), .transfer_i(transfer), .idle_o(write_back_idle),
    .frame_o(written_frame), .refused_o, .write_valid_o(write_valid), .write_o(write_burst),
    .word_valid_o(word_valid), .word_ready_i(bus_i.write_word_ready), .word_o(written_word),
    .done_i(bus_i.write_done), .error_i(bus_i.write_error), .read_o(to_read), .row_o(read_row),
    .granted_i(read), .word_i(words), .late_o(write_back_is_late)
  );

  assign bus_o = '{read_valid: read_valid, read: read_burst, write_valid: write_valid,
                   write: write_burst, write_word_valid: word_valid,
                   write_bytes: written_word.stored, write_word: written_word.data};

  trefoil_cache_banks #(.Sets(CacheKib)) u_banks (
    .clk_i, .use_i, .use_row_i(row_i), .use_bytes_i(bytes_i), .use_data_i(data_i),
    .fill_i(to_fill), .fill_row_i(fill_row), .fill_data_i(fill_data), .filled_o(filled),
    .read_i(to_read), .read_row_i(read_row), .read_o(read), .word_o(words)
  );

  for (genvar b = 0; b < NumBanks; b++) begin : g_data
    assign data_o[b] = words[b].data;
  end

  // When accesses have kept the bus waiting for some cycles, they all pause for one.
  logic [1:0] hindered_q;

  always_ff @(posedge clk_i) begin
    automatic logic hinders = fill_is_late && (to_fill & use_i) != '0 ||
                              write_back_is_late && (to_read & use_i) != '0;
    hindered_q <= hinders && !rst_i ? hindered_q + 1'b1 : '0;
    paused_q   <= hinders && !rst_i && hindered_q == '1;
  end

`ifdef TREFOIL_ASSERT
  logic was_flushed_q;

  always_ff @(posedge clk_i) begin
    was_flushed_q <= !rst_i && flush_i && flushed_o;
    if (!rst_i) begin
      a_stays_flushed: assert (!(was_flushed_q && flush_i) || flushed_o);
      a_flushed_is_quiet: assert (!empty || !bus_o.read_valid && !bus_o.write_valid && use_i == '0);
    end
  end
`endif
endmodule
