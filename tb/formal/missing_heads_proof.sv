// A bank serves no lane whose word is missing from the cache, and lets no later request pass it.
// Lanes share a cycle only for one word, of the SRAM or of the cache. bank_order_proof.sv has the rest.
//
// Assertions: 3
// Engine: induction 1
// Slow
// Bug: trefoil_bank_arbiter.sv s/from_lowest(oldest & missing_i\[side\])/oldest \& missing_i[side]/
// Bug: trefoil_bank_arbiter.sv s/return place_i\[one\].cached == place_i\[other\].cached &&/return/
module missing_heads_proof
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
(
  input logic                                  clk_i,
  input lane_set_t [NumAges-1:0][NumBanks-1:0] pending_i,
  input lane_set_t [NumAges-1:0]               waiting_i,
  input lane_request_t [1:0][NumLanes-1:0]     head_i,
  input head_place_t [NumLanes-1:0]            place_i,
  input lane_set_t [1:0]                       missing_i,
  input bank_index_t                           bank_i,
  input lane_index_t                           lane_i
);
  lane_set_t [NumBanks-1:0] pending[NumAges], served;
  lane_set_t                waiting[NumAges], missing[2], oldest;
  lane_request_t            head[2][NumLanes];
  head_place_t              place[NumLanes];
  lane_index_t              leaders[NumBanks], leader;
  logic                     side, holds_q = 1'b1, in_order_q = 1'b1, one_word_q = 1'b1;

  always_comb begin
    for (int age = 0; age < NumAges; age++) {pending[age], waiting[age]} = {pending_i[age], waiting_i[age]};
    for (int lane = 0; lane < NumLanes; lane++) begin
      {head[0][lane], head[1][lane], place[lane]} = {head_i[0][lane], head_i[1][lane], place_i[lane]};
    end
    {missing[1], missing[0]} = missing_i;
  end

  trefoil_bank_arbiter u_arbiter (
    .pending_i(pending), .waiting_i(waiting), .head_i(head), .place_i(place), .missing_i(missing),
    .reserved_i('0), .claimed_o(), .served_o(served), .served_lanes_o(), .leader_o(leaders), .row_o()
  );

  assign side   = bank_i[0];
  assign leader = leaders[bank_i];
  assign oldest = pending[2][bank_i] != '0 ? pending[2][bank_i] :
                  pending[1][bank_i] != '0 ? pending[1][bank_i] : pending[0][bank_i];

  always_ff @(posedge clk_i) if (served[bank_i][lane_i]) begin
    holds_q    <= !missing[side][lane_i];
    in_order_q <= oldest[lane_i] && (oldest & missing[side] & ~(8'hff << lane_i)) == '0;
    one_word_q <= {place[lane_i].cached, place[lane_i].page[side], head[side][lane_i].row} ==
                  {place[leader].cached, place[leader].page[side], head[side][leader].row};
  end

  always_comb begin
    a_missing_head_waits: assert (holds_q);
    a_nothing_passes_it: assert (in_order_q);
    a_one_word_in_a_cycle: assert (one_word_q);
  end
endmodule
