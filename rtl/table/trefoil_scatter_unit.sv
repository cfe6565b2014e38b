// Steers the lanes' store data to the banks.
//
// Contract: each bank gets the bytes of all the lanes that it serves, which must not overlap. A lane
//           that several banks serve reaches them all: that is how copies stay equal.
// Timing:   combinational.
module trefoil_scatter_unit
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
#(
  parameter int unsigned NumSides = 2  // bank b sees the heads of side b mod NumSides
) (
  input  lane_request_t            head_i[NumSides][NumLanes],
  input  lane_set_t [NumBanks-1:0] served_i,
  output logic [3:0]               bytes_o[NumBanks],
  output word_t                    data_o[NumBanks]
);
  function automatic word_t merged(logic side, lane_set_t lanes);
    word_t word = '0;
    for (int unsigned lane = 0; lane < NumLanes; lane++) begin
      word |= head_i[side][lane].data & {32{lanes[lane]}};
    end
    return word;
  endfunction

  // Bit 8 * n + lane: that lane writes byte n.
  function automatic lane_set_t [3:0] writers(logic side);
    word_t sets = '0;
    for (int unsigned lane = 0; lane < NumLanes; lane++) begin
      word_t bytes = word_t'(head_i[side][lane].bytes);
      sets |= ((bytes | bytes << 7 | bytes << 14 | bytes << 21) & 32'h0101_0101) << lane;
    end
    return sets;
  endfunction

  lane_set_t [3:0] writers_of[NumSides];

  always_comb begin
    for (int unsigned side = 0; side < NumSides; side++) begin
      writers_of[side] = 'x;
      if (served_i != '0) writers_of[side] = writers(side[0]);
    end
  end

  for (genvar b = 0; b < NumBanks; b++) begin : g_bank
    localparam bit Side = 1'(b % NumSides);

    always_comb begin
      bytes_o[b] = '0;
      data_o[b]  = 'x;
      if (served_i[b] != '0) begin
        for (int unsigned n = 0; n < 4; n++) bytes_o[b][n] = (writers_of[Side][n] & served_i[b]) != '0;
        if (bytes_o[b] != '0) data_o[b] = merged(Side, served_i[b]);
      end
    end
  end
endmodule
