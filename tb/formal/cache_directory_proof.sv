// The cache loses no store and serves no stale line, whatever is demanded and however the bus behaves:
// a line that a store has hit stays until its write-back has begun, a frame changes hands only when no
// fill or write-back is using it, and nothing hits in a line that was fetched before a flush.
//
// The proof watches any one line, in a cache of two sets. It leaves out stores under a verdict.
//
// Contracts: cache_fill_proof.sv and cache_write_back_proof.sv have those of the bus's side
// Assertions: 36
// Engine: induction 1
// Memories: 32
// Slow
// Bug: trefoil_cache_control.sv s/= none_dirty && write_back_idle_i/= write_back_idle_i/
// Bug: trefoil_cache_tags.sv s/= tags\[way\].dirty || !write/= 1'b1/
// Bug: trefoil_cache.sv s/stale_i && !empty || //
module cache_directory_proof
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
  import trefoil_cache_pkg::*;
(
  input logic          clk_i,
  input logic          rst_i,
  input logic          write_i,
  input demand_t       demand_i,
  input logic          verdict_taken_i,
  input bank_set_t     use_i,
  input logic          stale_i,
  input logic          flush_i,
  input logic          lanes_wait_i,
  input burst_answer_t bus_i
);
  localparam int unsigned Frames = 2 * NumWays;

  line_t          line_q;
  line_row_t      row_q;
  probe_t         probe[1];
  sighting_t      sighting[1];
  burst_request_t bus;
  logic           flushed;

  assign probe[0] = '{1'b1, write_i, line_q};

  trefoil_cache #(.CacheKib(2), .NumProbes(1)) u (
    .clk_i, .rst_i, .probe_i(probe), .sighting_o(sighting), .demand_i, .investigates_o(),
    .verdict_o(), .verdict_taken_i, .missed_o(), .use_i, .row_i('{default: '0}),
    .bytes_i('{default: '0}), .data_i('{default: '0}), .data_o(), .stale_i, .flush_i, .lanes_wait_i,
    .flushed_o(flushed), .has_stores_o(), .refused_o(), .bus_o(bus), .bus_i, .read_ready_o()
  );

  tag_t              tags[Frames];
  logic [Frames-1:0] holds_line, is_dirty, is_filling, has_row;
  logic              started_q = 1'b0, is_owed_q, is_fresh_q, hits, writes_line_back;

  for (genvar f = 0; f < Frames; f++) begin : g_frame
    assign tags[f] = u.u_tags.used_q[f/NumWays] ? u.u_tags.sets[f/NumWays].tags[f%NumWays] : '0;
    assign holds_line[f] = tags[f].present && line_of(tags[f].line, 8'(f / NumWays), 1) == line_q;
    assign {is_dirty[f], is_filling[f], has_row[f]} = {tags[f].dirty, tags[f].filling, tags[f].rows[row_q]};
  end

  assign hits             = sighting[0].hits[row_q];
  assign writes_line_back = u.writes_back && u.transfer.line == line_q && u.transfer.rows[row_q];

  always_comb begin
    assume (started_q || rst_i);
    assume (!bus_i.read_word_valid || bus.read_valid);
    assume (!bus_i.read_last || u.u_fill.is_wanted && u.u_fill.bank_q == '1);
  end

  // A write-back reads its words later than a store in the cycle in which it begins.
  always_ff @(posedge clk_i) begin
    {started_q, line_q, row_q} <= {1'b1, line_q, row_q};
    is_owed_q  <= !rst_i && (is_owed_q || hits && write_i) && !writes_line_back;
    is_fresh_q <= is_fresh_q && !stale_i || u.fills && u.transfer.line == line_q && holds_line == '0;
  end

  function automatic logic is_in(frame_t frame, logic [Frames-1:0] frames);
    return 32'(frame) < Frames && frames[3'(frame)];
  endfunction

  always_comb if (started_q) begin
    a_hit_is_in_the_lines_frame: assert (!hits || is_in(sighting[0].frame, holds_line & has_row));
    a_store_is_kept: assert (!is_owed_q || (holds_line & is_dirty & has_row) != '0);
    a_hit_is_fresh: assert (!hits || is_fresh_q);
    a_flush_is_whole: assert (!flushed || !is_owed_q && u.write_back_idle && u.fill_idle);
    a_frame_waits_for_its_write_back: assert (u.write_back_idle || is_in(u.written_frame, '1) &&
        tags[3'(u.written_frame)].present &&
        (u.u_write_back.transfer_q.line == line_q) == holds_line[3'(u.written_frame)]);
    a_frame_waits_for_its_fill: assert (
        (!u.u_fill.has_next_q || is_in(u.u_fill.next_q.frame, is_filling)) &&
        (!bus.read_valid || is_in(u.u_fill.frame_q, is_filling)) &&
        (!u.u_fill.closing_q.valid || is_in(u.u_fill.closing_q.place.frame, is_filling)));
  end

  // What induction needs to know of the state.
  logic [2:0] first;
  logic [3:0] count;

  assign {first, count} = {u.u_control.u_dirty.first_q, u.u_control.u_dirty.count_q};

  for (genvar f = 0; f < Frames; f++) begin : g_queued
    logic [Frames-1:0] places;

    for (genvar n = 0; n < Frames; n++) begin : g_place
      assign places[n] = 4'(3'(3'(n) - first)) < count && u.u_control.u_dirty.frames[n] == 3'(f);
    end

    always_comb if (started_q) begin
      a_queued_while_dirty: assert ((places != '0) == is_dirty[f]);
      a_queued_once: assert ((places & (places - 1'b1)) == '0);
      a_tag_is_tidy: assert (tags[f].present ? !tags[f].line[0] : tags[f] == '0);
    end
  end

  always_comb if (started_q) begin
    a_queue_adds_up: assert (32'(count) <= Frames && u.u_control.u_dirty.next_q == 3'(first + count[2:0]));
    a_line_has_one_frame: assert ((holds_line & (holds_line - 1'b1)) == '0);
    a_open_cache_is_fresh: assert (holds_line == '0 || is_fresh_q || u.stale_q);
    a_empty_is_unused: assert (u.empty == (u.u_tags.used_q == '0));
    a_fills_are_apart: assert (!u.u_fill.has_next_q ||
        (!bus.read_valid || u.u_fill.next_q.frame != u.u_fill.frame_q) &&
        (!u.u_fill.closing_q.valid || u.u_fill.next_q.frame != u.u_fill.closing_q.place.frame));
    a_last_row_ends_its_fill: assert (!u.u_fill.closing_q.valid || u.u_fill.closing_q.is_last !=
        (bus.read_valid && u.u_fill.frame_q == u.u_fill.closing_q.place.frame));
  end
endmodule
