// Steers the banks' read data back to the lanes, and assembles each step's vector.
//
// Contract: a load issued in step t shows its value throughout step t + 2 + slack, provided that it
//           was served in an earlier cycle. A lane shows zero if it has no such load, or if that
//           is never served.
// Timing:   row_i must hold a lane's word in the cycle after served_i. A word that is due then goes
//           straight through; an early one waits in its slot.
// Reset:    forgets the loads in flight.
module trefoil_gather_unit
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
(
  input  logic clk_i,
  input  logic rst_i,

  input  logic         step_i,
  input  logic         slack_i,
  input  slot_t        slot_i,               // of the loads that this step issues
  input  lane_set_t    load_i,
  input  load_format_t format_i[NumLanes],

  input  lane_set_t            served_i,
  input  slot_t [NumLanes-1:0] served_slot_i,
  input  bank_index_t          served_bank_i[NumLanes],
  input  word_t                row_i[NumBanks],

  output word_t data_o[NumLanes]
);
  lane_set_t [NumAges-1:0] loading_q;
  lane_set_t               arriving_q;
  slot_t [NumLanes-1:0]    arriving_slot_q;
  lane_set_t               due;
  slot_t                   due_slot;

  always_ff @(posedge clk_i) begin
    if (rst_i) loading_q <= '0;
    else if (step_i) loading_q <= {loading_q[1:0], load_i};
    arriving_q <= served_i;
    arriving_slot_q <= served_slot_i;
  end

  assign due = slack_i ? loading_q[2] : loading_q[1];
  assign due_slot = slot_i - (slack_i ? 2'd3 : 2'd2);

  for (genvar lane = 0; lane < NumLanes; lane++) begin : g_lane
    load_format_t [NumAges-1:0] format_q;
    bank_index_t                arriving_bank_q;
    word_t                      arriving, early[4];
    logic [3:0]                 has_early_q;

    always_ff @(posedge clk_i) begin
      if (step_i) format_q <= {format_q[1:0], format_i[lane]};
      arriving_bank_q <= served_bank_i[lane];
      if (step_i) has_early_q[slot_i] <= 1'b0;
      if (arriving_q[lane]) begin
        early[arriving_slot_q[lane]] <= arriving;
        has_early_q[arriving_slot_q[lane]] <= 1'b1;
      end
    end

    always_comb begin
      arriving = 'x;
      if (arriving_q[lane]) arriving = row_i[arriving_bank_q];
    end

    function automatic logic is_arriving();
      return arriving_q[lane] && arriving_slot_q[lane] == due_slot;
    endfunction

    always_comb begin
      data_o[lane] = '0;
      if (due[lane]) begin
        if (is_arriving() || has_early_q[due_slot]) begin
          data_o[lane] = extract(is_arriving() ? arriving : early[due_slot],
                                 slack_i ? format_q[2] : format_q[1]);
        end
      end
    end
  end
endmodule
