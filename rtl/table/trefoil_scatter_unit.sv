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
  function automatic logic [35:0] merged(lane_set_t lanes);
    logic [35:0] store = '0;
    for (int unsigned lane = 0; lane < NumLanes; lane++) begin
      store |= {head_i[lane].bytes, head_i[lane].data} & {36{lanes[lane]}};
    end
    return store;
  endfunction

  for (genvar b = 0; b < NumBanks; b++) begin : g_bank
    always_comb begin
      {bytes_o[b], data_o[b]} = {4'b0, 32'bx};
      if (served_i[b] != '0) {bytes_o[b], data_o[b]} = merged(served_i[b]);
    end
  end
endmodule
