// Starts a phase's iterations, follows them through their stages, and kills them after an exit.
//
// Timing: the outputs describe the step that the cells are decoding. open_i makes the next cycle's
//         the first of a phase; otherwise advance_i moves on by a step. killed_i and recall_i act
//         on flags_o in the same cycle, but on more_o and live_o only after the next advance.
module trefoil_iterations
  import trefoil_pkg::*;
  import trefoil_array_pkg::*;
(
  input  logic         clk_i,

  input  logic         open_i,
  input  repeat_e      repeat_i,        // these five are read with open_i
  input  logic [3:0]   step_minus_1_i,
  input  stage_t       last_stage_i,
  input  word_t        trips_i,
  input  word_t        rows_i,

  input  logic         advance_i,
  input  logic         ends_pass_i,
  input  stage_set_t   killed_i,
  input  logic         stopped_i,       // no more iterations may start
  input  logic         recall_i,        // nor may the one that this step starts

  output stage_flags_t flags_o,
  output step_t        step_o,
  output stage_set_t   stages_o,        // those that the phase has
  output stage_set_t   live_o,
  output logic         more_o           // iterations are left to start
);
  stage_set_t started_q, first_q, row_first_q, row_last_q;
  repeat_e    repeat_q;
  word_t      row_trips_q, trips_left_q, rows_left_q;

  stage_set_t kept;

  assign kept    = ~stage_set_t'(recall_i);
  assign flags_o = '{
      started: started_q & kept,
      live: live_o & kept & ~killed_i,
      first: first_q,
      row_first: row_first_q & kept,
      row_last: row_last_q & kept
  };

  // The iteration that starts next, be it a phase's first or a later one.
  repeat_e    mode;
  word_t      trips, rows;
  logic [4:0] step;
  logic       exists, ends_row, ends_phase;

  always_comb begin
    mode       = open_i ? repeat_i : repeat_q;
    step       = open_i ? 5'(step_minus_1_i) + 1'b1 : step_o.trips;
    trips      = open_i ? trips_i : trips_left_q;
    rows       = open_i ? rows_i : rows_left_q;
    exists     = more_o && !stopped_i;
    ends_row   = trips[31:5] == '0 && trips[4:0] <= step;
    ends_phase = ends_row;
    case (mode)
      RepeatOnce:    {ends_row, ends_phase} = '1;
      RepeatEndless: {ends_row, ends_phase} = '0;
      RepeatRows:    ends_phase = ends_row && rows == 1;
      default: ;
    endcase
    if (open_i) begin
      exists = mode == RepeatOnce || mode == RepeatEndless ||
               trips_i != '0 && (mode == RepeatCounted || rows_i != '0);
    end
  end

  function automatic stage_set_t moved_on(stage_set_t stages, logic entering);
    return (stages << 1 | stage_set_t'(entering)) & stages_o;
  endfunction

  always_ff @(posedge clk_i) begin
    if (open_i) begin
      repeat_q      <= repeat_i;
      row_trips_q   <= trips_i;
      stages_o      <= stages_through(last_stage_i);
      step_o.trips  <= step;
      step_o.passes <= '0;
      started_q     <= stage_set_t'(exists);
      live_o        <= stage_set_t'(exists);
      first_q       <= stage_set_t'(exists);
      row_first_q   <= stage_set_t'(exists);
      row_last_q    <= stage_set_t'(exists && ends_row);
    end else if (advance_i && ends_pass_i) begin
      step_o.passes <= step_o.passes + 1'b1;
      started_q     <= moved_on(flags_o.started, exists);
      live_o        <= moved_on(flags_o.live, exists);
      first_q       <= moved_on(flags_o.first, 1'b0);
      row_first_q   <= moved_on(flags_o.row_first, exists && row_last_q[0]);
      row_last_q    <= moved_on(flags_o.row_last, exists && ends_row);
    end else if (advance_i) begin
      started_q   <= flags_o.started;
      live_o      <= flags_o.live;
      row_first_q <= flags_o.row_first;
      row_last_q  <= flags_o.row_last;
      more_o      <= exists;
    end

    if (open_i || advance_i && ends_pass_i) begin
      more_o       <= exists && !ends_phase;
      trips_left_q <= !ends_row ? trips - word_t'(step) : open_i ? trips_i : row_trips_q;
      rows_left_q  <= rows - word_t'(ends_row);
      if (exists && ends_row) step_o.last_trips <= mode == RepeatOnce ? step : trips[4:0];
    end
  end
endmodule
