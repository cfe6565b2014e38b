// Steers the lanes' store data to the banks.
//
// Contract: each bank gets the bytes of all the lanes that it serves, which must not overlap. A lane
//           that several banks serve reaches them all: that is how copies stay equal.
// Timing:   combinational.
module trefoil_scatter_unit
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
(
  input  lane_request_t            head_i[NumLanes],
  input  lane_set_t [NumBanks-1:0] served_i,
  output logic [3:0]               bytes_o[NumBanks],
  output word_t                    data_o[NumBanks]
);
  function automatic word_t merged(lane_set_t lanes);
    word_t word = '0;
    for (int unsigned lane = 0; lane < NumLanes; lane++) word |= head_i[lane].data & {32{lanes[lane]}};
    return word;
  endfunction

  // Bit 8 * n + lane: that lane writes byte n.
  function automatic lane_set_t [3:0] writers();
    word_t sets = '0;
    for (int unsigned lane = 0; lane < NumLanes; lane++) begin
      word_t bytes = word_t'(head_i[lane].bytes);
      sets |= ((bytes | bytes << 7 | bytes << 14 | bytes << 21) & 32'h0101_0101) << lane;
    end
    return sets;
  endfunction

  lane_set_t [3:0] writers_of;

  always_comb begin
    writers_of = 'x;
    if (served_i != '0) writers_of = writers();
  end

  for (genvar b = 0; b < NumBanks; b++) begin : g_bank
    always_comb begin
      bytes_o[b] = '0;
      data_o[b]  = 'x;
      if (served_i[b] != '0) begin
        for (int unsigned n = 0; n < 4; n++) bytes_o[b][n] = (writers_of[n] & served_i[b]) != '0;
        if (bytes_o[b] != '0) data_o[b] = merged(served_i[b]);
      end
    end
  end
endmodule
