// Steers the banks' read data back to the lanes, and assembles each step's vector.
//
// Contract: a load issued in step t shows its value throughout step t + 2 + slack, provided that it
//           was served in an earlier cycle. A lane shows zero if it has no such load, or if that
//           is never served. The two banks of a packed load may serve it in different cycles.
// Timing:   row_i must hold a lane's word in the cycle after served_i. A word that is due then goes
//           straight through; an early one waits in its slot.
// Reset:    forgets the loads in flight.
module trefoil_gather_unit
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
#(
  parameter int unsigned NumSides = 2  // the even and the odd banks; 1 if no access is packed
) (
  input  logic clk_i,
  input  logic rst_i,

  input  logic         step_i,
  input  logic         slack_i,
  input  slot_t        slot_i,               // of the loads that this step issues
  input  lane_set_t    load_i,
  input  load_format_t format_i[NumLanes],
  input  logic [3:0]   skipped_i[NumLanes],

  input  lane_set_t            served_i[NumSides],
  input  slot_t [NumLanes-1:0] served_slot_i,
  input  bank_index_t          served_bank_i[NumLanes],
  input  logic [1:0]           served_split_i[NumLanes],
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
    arriving_q <= served_i[0] | served_i[NumSides-1];
    arriving_slot_q <= served_slot_i;
  end

  assign due = slack_i ? loading_q[2] : loading_q[1];
  assign due_slot = slot_i - (slack_i ? 2'd3 : 2'd2);

  for (genvar lane = 0; lane < NumLanes; lane++) begin : g_lane
    load_format_t [NumAges-1:0] format_q;
    logic [NumAges-1:0][3:0]    skipped_q;
    bank_index_t                arriving_bank_q;
    logic [1:0]                 arriving_split_q;
    logic [NumSides-1:0]        arriving_sides_q;
    word_t                      arriving, early[4];
    logic [3:0]                 arriving_bytes, has_early_q;

    always_ff @(posedge clk_i) begin
      if (step_i) begin
        format_q <= {format_q[1:0], format_i[lane]};
        skipped_q <= {skipped_q[1:0], skipped_i[lane]};
        has_early_q[slot_i] <= 1'b0;
      end
      arriving_bank_q <= served_bank_i[lane];
      arriving_split_q <= served_split_i[lane];
      for (int side = 0; side < NumSides; side++) arriving_sides_q[side] <= served_i[side][lane];
      if (arriving_q[lane]) begin
        for (int n = 0; n < 4; n++) begin
          if (arriving_bytes[n]) early[arriving_slot_q[lane]][8*n+:8] <= arriving[8*n+:8];
        end
        has_early_q[arriving_slot_q[lane]] <= 1'b1;
      end
    end

    // Bank 2n + 1 is followed by bank 2n + 2, so each side has a word to offer.
    function automatic void straddle(output word_t word, output logic [3:0] bytes);
      logic [3:0] of_odd = {4{arriving_bank_q[0]}} ^ ~(4'b1111 << arriving_split_q);
      logic [1:0] pair = arriving_bank_q[2:1];

      word  = with_bytes(row_i[{pair + 2'(arriving_bank_q[0]), 1'b0}], of_odd, row_i[{pair, 1'b1}]);
      bytes = of_odd & {4{arriving_sides_q[NumSides-1]}} | ~of_odd & {4{arriving_sides_q[0]}};
    endfunction

    always_comb begin
      arriving = 'x;
      arriving_bytes = NumSides > 1 ? 'x : '1;
      if (arriving_q[lane]) begin
        if (NumSides > 1) straddle(arriving, arriving_bytes);
        else arriving = row_i[arriving_bank_q];
      end
    end

    function automatic logic is_arriving();
      return arriving_q[lane] && arriving_slot_q[lane] == due_slot;
    endfunction

    function automatic word_t due_value();
      load_format_t format = slack_i ? format_q[2] : format_q[1];
      if (NumSides == 1) return extract(is_arriving() ? arriving : early[due_slot], format);
      return extract_packed(is_arriving() ? arriving_bytes : '0, arriving, early[due_slot], format,
                            slack_i ? skipped_q[2] : skipped_q[1]);
    endfunction

    always_comb begin
      data_o[lane] = '0;
      if (due[lane]) begin
        if (is_arriving() || has_early_q[due_slot]) data_o[lane] = due_value();
      end
    end
  end
endmodule
