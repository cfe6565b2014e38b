// Decides what the cache fetches, evicts and writes back. It changes one set of tags in a cycle.
//
// Fetching: a miss fetches its row alone, so that scattered accesses waste little. A second miss in
//           the line fetches the rest. If that one is near the first, there is a stream, and first
//           misses fetch whole lines for a while. A stream's line leads to the next when it is touched
//           (tagged prefetching; Gindele).
// Writing:  the oldest dirty line is written back when there are many, or to free a frame.
// Errors:   a row with a bus error stays absent. The next row to be demanded is then fetched with
//           all else at rest. If that fails too, its asker gets a verdict, and the cache is emptied.
// Contract: while closed_i, nothing is fetched, and the cache is written back and emptied.
// Reset:    synchronous.
module trefoil_cache_control
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
  import trefoil_cache_pkg::*;
#(
  parameter int unsigned Sets         = 64,
  parameter int unsigned OutsideBytes = 268435456
) (
  input  logic       clk_i,
  input  logic       rst_i,

  input  demand_t    demand_i,
  input  logic       closed_i,
  output logic       dirties_o,
  output logic       at_rest_o,     // nothing is dirty or on its way, so the tags may be cleared
  output logic       investigates_o,
  output verdict_t   verdict_o,
  input  logic       verdict_taken_i,
  output logic       missed_o,      // a demand has begun a fill

  output set_index_t index_o,
  input  tag_set_t   set_i,
  output logic       write_o,
  output tag_set_t   set_o,

  output transfer_t  transfer_o,
  output logic       fills_o,
  input  logic       fill_has_room_i,
  input  logic       fill_idle_i,
  input  landing_t   landing_i,
  output logic       writes_back_o,
  input  logic       write_back_idle_i,
  input  frame_t     write_back_frame_i
);
  localparam int unsigned SetBits = $clog2(Sets);
  localparam logic [3:0] StreamCredit = 4'd7;  // whole lines that a stream earns

  typedef enum logic [2:0] {JobNone, JobLand, JobClean, JobVerdict, JobDemand, JobAhead} job_e;
  typedef enum logic [2:0] {Serving, Wary, Fetching, Judging, Granting} mode_e;

  demand_t   demand_q;
  mode_e     mode_q;
  logic      has_ahead_q, needs_frame_q;
  line_t     ahead_line_q;
  ahead_t    ahead_q;
  logic [3:0] credit_q, patience_q;
  line_t     suspect_line_q;
  line_row_t suspect_row_q;
  bank_set_t refused_q;
  frame_t    oldest, frame;
  logic      none_dirty, many_dirty;
  job_e      job;

  trefoil_cache_dirty_queue #(.Frames(Sets * NumWays)) u_dirty (
    .clk_i, .rst_i, .push_i(dirties_o), .frame_i(frame), .pop_i(job == JobClean), .oldest_o(oldest),
    .empty_o(none_dirty), .long_o(many_dirty)
  );

  assign at_rest_o      = none_dirty && write_back_idle_i && fill_idle_i && mode_q != Granting;
  assign investigates_o = mode_q inside {Fetching, Judging, Granting};

  logic serves;
  assign serves = !closed_i && !investigates_o;

  always_comb begin
    if (landing_i.valid) job = JobLand;
    else if (!none_dirty && write_back_idle_i && mode_q != Granting &&
             (closed_i || many_dirty || needs_frame_q)) job = JobClean;
    else if (mode_q == Judging && !closed_i && demand_q.valid && demand_q.misses &&
             {demand_q.line, demand_q.row} == {suspect_line_q, suspect_row_q}) job = JobVerdict;
    else if (serves && demand_q.valid && (demand_q.misses || !has_ahead_q)) job = JobDemand;
    else if (serves && has_ahead_q) job = JobAhead;
    else job = JobNone;
  end

  line_t line;
  assign line    = job == JobAhead ? ahead_line_q : demand_q.line;
  assign index_o = job == JobLand ? landing_i.place.frame.set_index :
                   job == JobClean ? oldest.set_index : set_of(line, SetBits);

  // The frame that the job is about: the line's own, or else the one that it would take.
  logic found;
  tag_t tag;

  always_comb begin
    found = 1'b0;
    frame = '{index_o, set_i.victim};
    for (int unsigned way = 0; way < NumWays; way++) begin
      if (set_i.tags[way].present && set_i.tags[way].line == tag_of(line, SetBits)) begin
        {found, frame.way} = {1'b1, way_t'(way)};
      end
    end
    if (job == JobLand) frame.way = landing_i.place.frame.way;
    if (job == JobClean) frame.way = oldest.way;
    tag = set_i.tags[frame.way];
  end

  // What a miss fetches, and whether it is a stream's.
  row_set_t own_row, held_rows, wanted_rows;
  ahead_t   direction;
  logic     is_first_miss, spends_credit;

  assign own_row       = row_set_t'(1) << demand_q.row;
  assign held_rows     = found ? tag.rows : '0;
  assign is_first_miss = held_rows == '0;
  assign spends_credit = is_first_miss && credit_q != '0;

  always_comb begin
    wanted_rows = ~held_rows;
    direction   = '{up:   (held_rows & (own_row >> 1 | own_row >> 2)) != '0,
                    down: (held_rows & (own_row << 1 | own_row << 2)) != '0};
    if (job == JobAhead) direction = ahead_q;
    else if (mode_q == Wary || is_first_miss && !spends_credit) {wanted_rows, direction} = {own_row, 2'b0};
    else if (is_first_miss) direction = '{up: own_row[0], down: own_row[7]};
  end

  logic lacks, frame_is_free, follows;

  assign lacks = job == JobAhead ? held_rows != '1 && mode_q == Serving
                                 : job == JobDemand && demand_q.misses && (held_rows & own_row) == '0;
  assign frame_is_free = !tag.filling &&
                         (found || !tag.dirty && (write_back_idle_i || write_back_frame_i != frame));
  assign fills_o = lacks && frame_is_free && (mode_q == Wary ? fill_idle_i : fill_has_room_i);
  assign missed_o = fills_o && job == JobDemand;
  assign follows = job == JobDemand && found && tag.ahead != '0 && !has_ahead_q && !fills_o;

  logic faults;
  assign faults    = refused_q[demand_q.bank];
  assign dirties_o = demand_q.write && (found ? !tag.dirty : fills_o) &&
                     (job == JobDemand && demand_q.misses || job == JobVerdict && found && !faults);

  assign writes_back_o = job == JobClean && tag.rows != '0;
  assign transfer_o    = job == JobClean ? '{line_of(tag.line, index_o, SetBits), frame, tag.rows}
                                         : '{line, frame, wanted_rows};

  tag_t changed;

  always_comb begin
    changed = tag;
    set_o   = set_i;
    if (fills_o && !found) begin
      changed      = '{line: tag_of(line, SetBits), present: 1'b1, default: '0};
      set_o.victim = set_i.victim + 1'b1;
    end
    if (fills_o) {changed.filling, changed.ahead} = {1'b1, direction};
    if (follows) changed.ahead = '0;
    if (dirties_o) changed.dirty = 1'b1;
    if (job == JobClean) changed.dirty = 1'b0;
    if (job == JobLand) begin
      if (landing_i.refused == '0) changed.rows |= row_set_t'(1) << landing_i.place.row;
      if (landing_i.is_last) changed.filling = 1'b0;
    end
    // So that a store to a sound word is written back. The row's other words are never read.
    if (job == JobVerdict && found && !faults) changed.rows |= own_row;
    set_o.tags[frame.way] = changed;
  end

  assign write_o = fills_o || follows || dirties_o || job inside {JobLand, JobClean} ||
                   job == JobVerdict && found;

  line_t neighbour;
  assign neighbour = line + (tag.ahead.up ? 20'd1 : '1);

  always_ff @(posedge clk_i) begin
    demand_q <= demand_i;

    if (job inside {JobDemand, JobAhead}) needs_frame_q <= lacks && !found && tag.dirty;
    if (job == JobClean) needs_frame_q <= 1'b0;

    if (follows) begin
      has_ahead_q  <= 32'(neighbour) < OutsideBytes / 256 && (tag.ahead.up ? line != '1 : line != '0);
      ahead_line_q <= neighbour;
      ahead_q      <= '{up: tag.ahead.up, down: !tag.ahead.up};
    end
    if (closed_i || job == JobAhead && (fills_o || !lacks || found && tag.filling)) has_ahead_q <= 1'b0;

    if (missed_o && mode_q == Serving) begin
      if (spends_credit) credit_q <= credit_q - 1'b1;
      else if (direction != '0) credit_q <= credit_q > ~StreamCredit ? '1 : credit_q + StreamCredit;
    end

    // An asker may have gone, or be behind another that needs the cache. It will ask again.
    patience_q <= mode_q inside {Judging, Granting} ? patience_q + 1'b1 : '0;
    unique case (mode_q)
      Serving: if (landing_i.valid && landing_i.refused != '0) mode_q <= Wary;
      Wary: if (missed_o) {mode_q, suspect_line_q, suspect_row_q} <= {Fetching, line, demand_q.row};
      Fetching: if (landing_i.valid) begin
        mode_q    <= landing_i.refused == '0 ? Serving : Judging;
        refused_q <= landing_i.refused;
      end
      Judging: if (job == JobVerdict && found) begin
        {mode_q, patience_q}               <= {Granting, 4'd0};
        {verdict_o.faults, verdict_o.asker} <= {faults, demand_q.asker};
      end else if (patience_q == '1) begin
        mode_q <= Wary;
      end
      default: if (verdict_taken_i || patience_q == '1) mode_q <= Wary;
    endcase
    verdict_o.valid <= job == JobVerdict && found ||
                       verdict_o.valid && !verdict_taken_i && patience_q != '1;

    if (rst_i) begin
      mode_q <= Serving;
      {demand_q.valid, has_ahead_q, needs_frame_q, credit_q, verdict_o.valid} <= '0;
    end
  end

`ifdef TREFOIL_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    a_only_a_filling_line_lands: assert (job != JobLand || tag.present && tag.filling);
    a_queue_holds_dirty_lines: assert (job != JobClean || tag.present && tag.dirty);
    a_no_dirty_line_is_evicted: assert (!fills_o || found || !tag.dirty);
    a_nothing_is_fetched_while_closed: assert (!closed_i || !fills_o && !dirties_o);
    a_verdict_follows_the_mode: assert (verdict_o.valid == (mode_q == Granting));
  end
`endif
endmodule
