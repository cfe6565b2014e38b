// Chooses the lanes that each bank serves: strictly by age, then lane, idling if it must.
//
// Contract: a bank's leader is the lowest lane among its oldest requests. It is served once it is
//           its lane's head, and not missing from the cache. With it go the later lanes of that
//           step that want the same word, as far as their order cannot matter: reads with reads,
//           and writes to different bytes.
// Timing:   combinational.
module trefoil_bank_arbiter
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
#(
  parameter int unsigned NumSides = 2  // bank b sees the heads of side b mod NumSides
) (
  input  lane_set_t [NumBanks-1:0] pending_i[NumAges],
  input  lane_set_t                waiting_i[NumAges],
  input  lane_request_t            head_i[NumSides][NumLanes],
  input  head_place_t              place_i[NumLanes],
  input  lane_set_t                missing_i[NumSides],
  input  bank_set_t                reserved_i,           // for another port
  output bank_set_t                claimed_o,            // the lanes have these banks this cycle
  output lane_set_t [NumBanks-1:0] served_o,
  output lane_set_t                served_lanes_o[NumSides],  // by any bank of that side
  output lane_index_t              leader_o[NumBanks],   // of a claimed bank
  output row_index_t               row_o[NumBanks]       // likewise
);
  typedef logic [0:0] side_t;

  row_index_t rows[NumSides][NumLanes];
  lane_set_t  other_row[NumSides][NumLanes];    // later heads with another row than this one
  lane_set_t  must_follow[NumSides][NumLanes];  // later heads that cannot share a cycle with this one

  function automatic logic commute(logic [3:0] bytes, logic [3:0] other_bytes);
    return (bytes & other_bytes) == '0 && (bytes == '0) == (other_bytes == '0);
  endfunction

  function automatic logic in_one_page(logic side, lane_index_t one, lane_index_t other);
    return place_i[one].cached == place_i[other].cached &&
           place_i[one].page[side] == place_i[other].page[side];
  endfunction

  // Lanes in `behind` have a still older request at their head, so nothing is known of them.
  function automatic void serve(input side_t side, input lane_set_t oldest, input lane_set_t behind,
                                output lane_set_t served, output lane_index_t first,
                                output row_index_t row);
    lane_set_t leader = only_lowest(oldest);
    lane_set_t barred = from_lowest(oldest & behind) | from_lowest(oldest & missing_i[side]);

    for (int unsigned j = 0; j < NumLanes; j++) begin
      if (leader[j]) barred |= other_row[side][j];
      if (oldest[j]) barred |= must_follow[side][j];
    end
    served = oldest & ~barred;
    first = {(leader & 8'hf0) != '0, (leader & 8'hcc) != '0, (leader & 8'haa) != '0};
    row = rows[side][first];
  endfunction

  always_comb begin
    for (int unsigned side = 0; side < NumSides; side++) begin
      rows[side] = '{default: 'x};
      other_row[side] = '{default: 'x};
      must_follow[side] = '{default: 'x};
    end
    claimed_o = '0;
    served_o = '0;
    served_lanes_o = '{default: '0};
    leader_o = '{default: 'x};
    row_o = '{default: 'x};

    if ((waiting_i[0] | waiting_i[1] | waiting_i[2]) != '0) begin
      for (int unsigned side = 0; side < NumSides; side++) begin
        for (int unsigned j = 0; j < NumLanes; j++) begin
          rows[side][j] = head_i[side][j].row;
          other_row[side][j] = '0;
          must_follow[side][j] = '0;
          for (int unsigned k = j + 1; k < NumLanes; k++) begin
            if (head_i[side][j].row != head_i[side][k].row ||
                !in_one_page(side[0], 3'(j), 3'(k))) other_row[side][j][k] = 1'b1;
            else must_follow[side][j][k] = !commute(head_i[side][j].bytes, head_i[side][k].bytes);
          end
        end
      end

      for (int unsigned b = 0; b < NumBanks; b++) begin
        claimed_o[b] = (pending_i[0][b] | pending_i[1][b] | pending_i[2][b]) != '0 &&
                       !reserved_i[b];
        if (claimed_o[b]) begin
          serve(side_t'(b % NumSides),
                pending_i[2][b] != '0 ? pending_i[2][b] :
                pending_i[1][b] != '0 ? pending_i[1][b] : pending_i[0][b],
                pending_i[2][b] != '0 ? '0 :
                pending_i[1][b] != '0 ? waiting_i[2] : waiting_i[2] | waiting_i[1],
                served_o[b], leader_o[b], row_o[b]);
          served_lanes_o[b%NumSides] |= served_o[b];
        end
      end
    end
  end
endmodule
