// Outside memory as one slow bank, which the lanes share with the core.
//
// Contract: the array stands still from the step after an outside access until all of that step's
//           are done. They go out one at a time, in lane order, taking turns with the core's.
//           A packed access goes out as each aligned word of which it takes a byte, until an error.
// Timing:   a lane's word is in data_o in the cycle after served_o; zero after a bus error. The
//           lanes begin only once their queues are empty, so that no bank answers them meanwhile.
//           access_o is the access last taken, from the cycle after taken_i until done_i.
// Reset:    drops the lanes' accesses.
module trefoil_outside_port
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
#(
  parameter bit HasOutside   = 1'b1,
  parameter bit HasUnaligned = 1'b1
) (
  input  logic      clk_i,
  input  logic      rst_i,

  input  lane_set_t issue_i,
  input  access_t   lane_access_i[NumLanes],  // from the cycle after issue_i
  input  logic      queues_empty_i,
  output logic      hold_o,                   // accesses will remain in the next cycle
  output logic      idle_o,
  output lane_set_t served_o,
  output word_t     data_o,
  output logic      data_valid_o,

  input  logic      core_valid_i,
  input  access_t   core_access_i,
  output logic      core_done_o,

  output logic      asks_o,
  output logic      for_core_o,
  input  logic      lanes_first_i,            // the core had the bus last
  input  logic      taken_i,
  output access_t   access_o,
  input  logic      done_i,
  input  logic      error_i,
  input  word_t     data_i
);
  lane_set_t waiting_q, waiting_d;
  lane_set_t lane_q;  // whose access was last taken
  logic      for_core_q, lanes_ask;
  logic      second_q;    // the lowest waiting lane has had the first of two words
  logic      has_second;  // access_o is such a first word
  logic      goes_on;

  assign lanes_ask   = waiting_q != '0 && queues_empty_i;
  assign asks_o      = lanes_ask || HasOutside && core_valid_i;
  assign for_core_o  = core_valid_i && !(lanes_ask && lanes_first_i);
  assign core_done_o = done_i && for_core_q;
  assign goes_on     = done_i && has_second && !error_i;
  assign served_o    = done_i && !goes_on ? lane_q : '0;
  assign waiting_d   = HasOutside ? (waiting_q & ~served_o) | issue_i : '0;
  assign hold_o      = waiting_d != '0;
  assign idle_o      = waiting_q == '0;

  function automatic access_t selected();
    access_t access = core_access_i & {$bits(access_t){for_core_q}};
    for (int unsigned lane = 0; lane < NumLanes; lane++) begin
      access |= lane_access_i[lane] & {$bits(access_t){lane_q[lane]}};
    end
    return access;
  endfunction

  function automatic void next_word(input access_t whole, output access_t part,
                                    output logic is_first_of_two);
    logic [1:0][3:0] bytes = bytes_of_words(whole.address[1:0], whole.skipped);
    logic            is_second = second_q || bytes[0] == '0;

    is_first_of_two = !is_second && bytes[1] != '0;
    part            = whole;
    part.skipped    = ~bytes[is_second];
    part.data       = rotated_to(whole.data, whole.address[1:0]);
    part.address    = {whole.address[31:2] + 30'(is_second), 2'b0};
  endfunction

  always_comb begin
    automatic access_t whole = 'x;
    if (asks_o) whole = selected();
    access_o   = whole;
    has_second = 1'b0;
    if (HasUnaligned && asks_o && whole.is_packed && !for_core_q) begin
      next_word(whole, access_o, has_second);
    end
  end

  always_ff @(posedge clk_i) begin
    waiting_q    <= rst_i ? '0 : waiting_d;
    data_valid_o <= served_o != '0;
    if (done_i && !for_core_q) begin
      second_q <= goes_on;
      data_o   <= error_i ? '0 : with_bytes(data_i, HasUnaligned ? access_o.skipped : '0, data_o);
    end
    if (rst_i) second_q <= 1'b0;
    if (taken_i) begin
      for_core_q <= for_core_o;
      lane_q     <= for_core_o ? '0 : only_lowest(waiting_q);
    end
  end

`ifdef TREFOIL_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    a_no_step_while_lanes_wait: assert (issue_i == '0 || idle_o);
    a_one_asker_is_answered: assert (!done_i || $countones({core_done_o, served_o, goes_on}) == 1);
    a_lanes_go_in_order: assert (served_o == '0 || served_o == only_lowest(waiting_q));
    a_second_word_is_waited_for: assert (!second_q || !idle_o);
  end
`endif
endmodule
