// Chooses the lanes that each bank serves: strictly by age, then lane, idling if it must.
//
// Contract: a bank's leader is the lowest lane among its oldest requests. It is served once it is
//           its lane's head. With it go the later lanes of that step that do the same to the same
//           word, unless that would pass a lane that does the opposite or is not yet a head.
// Timing:   combinational.
module trefoil_bank_arbiter
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
(
  input  lane_set_t [NumBanks-1:0] pending_i[NumAges],
  input  lane_set_t                waiting_i[NumAges],
  input  lane_request_t            head_i[NumLanes],
  input  bank_set_t                reserved_i,           // for another port
  output bank_set_t                claimed_o,            // the lanes have these banks this cycle
  output lane_set_t [NumBanks-1:0] served_o,
  output lane_set_t                served_lanes_o,       // by any bank
  output bank_set_t                writing_o,
  output row_index_t               row_o[NumBanks]       // of a claimed bank
);
  lane_set_t writers;
  lane_set_t same_row[NumLanes];  // for each head, itself and the later heads with its row

  // Lanes in `behind` have a still older request at their head.
  function automatic void serve(input lane_set_t oldest, input lane_set_t behind,
                                output lane_set_t served, output logic writing,
                                output row_index_t row);
    lane_index_t leader = lowest_lane(oldest);
    lane_set_t barred = from_lowest(oldest & behind);

    for (int unsigned j = 0; j < NumLanes - 1; j++) begin
      if (oldest[j]) barred |= same_row[j] & (writers[j] ? ~writers : writers);
    end
    served = oldest & same_row[leader] & ~barred;
    writing = writers[leader];
    row = head_i[leader].row;
  endfunction

  always_comb begin
    writers = 'x;
    same_row = '{default: 'x};
    claimed_o = '0;
    served_o = '0;
    served_lanes_o = '0;
    writing_o = '0;
    row_o = '{default: 'x};

    if ((waiting_i[0] | waiting_i[1] | waiting_i[2]) != '0) begin
      for (int unsigned j = 0; j < NumLanes; j++) begin
        writers[j] = head_i[j].write;
        same_row[j] = 8'b1 << j;
        for (int unsigned k = j + 1; k < NumLanes; k++) begin
          same_row[j][k] = head_i[j].row == head_i[k].row;
        end
      end

      for (int unsigned b = 0; b < NumBanks; b++) begin
        claimed_o[b] = (pending_i[0][b] | pending_i[1][b] | pending_i[2][b]) != '0 &&
                       !reserved_i[b];
        if (claimed_o[b]) begin
          serve(pending_i[2][b] != '0 ? pending_i[2][b] :
                pending_i[1][b] != '0 ? pending_i[1][b] : pending_i[0][b],
                pending_i[2][b] != '0 ? '0 :
                pending_i[1][b] != '0 ? waiting_i[2] : waiting_i[2] | waiting_i[1],
                served_o[b], writing_o[b], row_o[b]);
          served_lanes_o |= served_o[b];
        end
      end
    end
  end
endmodule
