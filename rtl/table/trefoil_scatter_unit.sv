// Steers the lanes' store data to the banks.
//
// Contract: each bank in writing_i gets the bytes of all the lanes that it serves. Where several
//           write one byte, the highest lane wins. Any other bank gets no byte.
// Timing:   combinational.
module trefoil_scatter_unit
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
(
  input  lane_request_t            head_i[NumLanes],
  input  lane_set_t [NumBanks-1:0] served_i,
  input  bank_set_t                writing_i,
  output logic [3:0]               bytes_o[NumBanks],
  output word_t                    data_o[NumBanks]
);
  lane_set_t covering[4];  // the lanes that write each byte of a word

  function automatic lane_index_t highest_lane(lane_set_t lanes);
    if (lanes[7:4] != '0) return lanes[7:6] != '0 ? {2'b11, lanes[7]} : {2'b10, lanes[5]};
    if (lanes[3:2] != '0) return {2'b01, lanes[3]};
    return lanes[1:0] != '0 ? {2'b00, lanes[1]} : 'x;
  endfunction

  always_comb begin
    covering = '{default: 'x};
    bytes_o = '{default: '0};
    data_o = '{default: 'x};
    if (writing_i != '0) begin
      for (int unsigned lane = 0; lane < NumLanes; lane++) begin
        for (int unsigned i = 0; i < 4; i++) covering[i][lane] = head_i[lane].bytes[i];
      end
      for (int unsigned b = 0; b < NumBanks; b++) begin
        if (writing_i[b]) begin
          for (int unsigned i = 0; i < 4; i++) begin
            bytes_o[b][i] = (served_i[b] & covering[i]) != '0;
            data_o[b][8*i+:8] = head_i[highest_lane(served_i[b] & covering[i])].data[8*i+:8];
          end
        end
      end
    end
  end
endmodule
