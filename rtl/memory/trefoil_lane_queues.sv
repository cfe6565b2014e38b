// Holds the lanes' requests until the banks have served them, and stalls the array for late ones.
//
// Contract: pending_o[age][bank] is the set of lanes that still want that bank for a request issued
//           age + 1 steps ago. A lane shows its oldest request as its head, and served_i may name
//           heads only. stall_o is high while a request is older than the slack allows. A head may
//           straddle two banks, so with two sides the even and the odd banks each see their part.
// Timing:   a request issued in one cycle is pending in the next. In that cycle its lane counts as
//           waiting even if it wants no bank, which is known too late. All outputs but the heads
//           come from flip-flops.
// Reset:    drops every request.
module trefoil_lane_queues
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
#(
  parameter int unsigned NumSides = 2,  // 1 if no access is packed
  parameter bit          HasCache = 1'b0
) (
  input  logic clk_i,
  input  logic rst_i,

  input  logic         step_i,
  input  logic         slack_i,
  input  logic         hold_i,              // stall in the next cycle, whatever the queues hold
  input  lane_set_t    valid_i,
  input  row_access_t  target_i[NumLanes],
  input  route_t       route_i[NumLanes],
  output slot_t        slot_o,              // of the requests that this step issues
  output logic         stall_o,

  output lane_set_t [NumBanks-1:0] pending_o[NumAges],
  output lane_set_t                waiting_o[NumAges],  // over all banks; see Timing
  output lane_set_t                cached_o[NumAges],   // those that are pending in the cache
  output lane_request_t            head_o[NumSides][NumLanes],
  output head_place_t              place_o[NumLanes],   // of the heads
  output slot_t [NumLanes-1:0]     head_slot_o,         // the newest slot, if none is waiting
  input  lane_set_t [NumBanks-1:0] served_i
);
  typedef lane_set_t [NumBanks-1:0] wishes_t;

  function automatic lane_set_t over_banks(wishes_t wishes);
    logic [31:0] half = wishes[7:4] | wishes[3:0];
    logic [15:0] quarter = half[31:16] | half[15:0];
    return quarter[15:8] | quarter[7:0];
  endfunction

  // Moves bit b to bit 8 * b.
  function automatic wishes_t of_lane_0(bank_set_t banks);
    wishes_t wishes = wishes_t'(banks);
    wishes = (wishes | wishes << 28) & {2{32'h0f}};
    wishes = (wishes | wishes << 14) & {4{16'h03}};
    return (wishes | wishes << 7) & {8{8'h01}};
  endfunction

  function automatic wishes_t issued();
    wishes_t wishes = '0;
    for (int unsigned lane = 0; lane < NumLanes; lane++) begin
      if (valid_i[lane]) wishes |= of_lane_0(target_i[lane].banks) << lane;
    end
    return wishes;
  endfunction

  function automatic lane_set_t issued_to_cache();
    for (int unsigned lane = 0; lane < NumLanes; lane++) begin
      issued_to_cache[lane] = route_i[lane].place.cached;
    end
  endfunction

  always_ff @(posedge clk_i) begin
    automatic wishes_t young = pending_o[0] &
                               ~(served_i & ~{NumBanks{waiting_o[1] | waiting_o[2]}});
    automatic wishes_t middle = pending_o[1] & ~(served_i & ~{NumBanks{waiting_o[2]}});
    automatic wishes_t old = pending_o[2] & ~served_i;
    automatic slot_t slot = slot_o + 2'(step_i);
    automatic lane_set_t young_lanes = step_i ? valid_i : over_banks(young);
    automatic lane_set_t middle_lanes, old_lanes;

    if (step_i) begin
      old = middle;
      middle = young;
      young = issued();
    end
    middle_lanes = over_banks(middle);
    old_lanes = over_banks(old);

    pending_o <= '{young, middle, old};
    waiting_o <= '{young_lanes, middle_lanes, old_lanes};
    cached_o <= '{step_i ? issued_to_cache() : cached_o[0] & young_lanes,
                  (step_i ? cached_o[0] : cached_o[1]) & middle_lanes,
                  (step_i ? cached_o[1] : cached_o[2]) & old_lanes};
    slot_o <= slot;
    stall_o <= hold_i || old_lanes != '0 || (middle_lanes != '0 && !slack_i);
    head_slot_o <= {NumLanes{slot - 2'd1}};
    if ((middle_lanes | old_lanes) != '0) begin
      for (int unsigned lane = 0; lane < NumLanes; lane++) begin
        if (old_lanes[lane]) head_slot_o[lane] <= slot - 2'd3;
        else if (middle_lanes[lane]) head_slot_o[lane] <= slot - 2'd2;
      end
    end

    if (rst_i || !HasCache) cached_o <= '{default: '0};
    if (rst_i) begin
      pending_o <= '{default: '0};
      waiting_o <= '{default: '0};
      slot_o <= '0;
      stall_o <= 1'b0;
    end
  end

  for (genvar lane = 0; lane < NumLanes; lane++) begin : g_lane
    lane_request_t requests[4];
    row_index_t    even_rows[4];
    head_place_t   places[4];

    always_ff @(posedge clk_i) begin
      if (step_i && valid_i[lane]) begin
        requests[slot_o] <= '{split: NumSides > 1 ? route_i[lane].split : '0,
                              bank: route_i[lane].bank, row: target_i[lane].row,
                              bytes: target_i[lane].write ? target_i[lane].bytes : '0,
                              data: target_i[lane].data};
        even_rows[slot_o] <= route_i[lane].even_row;
        places[slot_o] <= route_i[lane].place;
      end
    end

    function automatic lane_request_t head_for(logic is_odd);
      lane_request_t head = requests[head_slot_o[lane]];
      if (NumSides > 1 && !is_odd) head.row = even_rows[head_slot_o[lane]];
      if (head.bytes == '0) begin
        head.data = 'x;
      end else begin
        if (NumSides > 1) head.bytes &= lanes_of_side(is_odd, head.bank[0], head.split);
        head.data = only_bytes(head.data, head.bytes);
      end
      return head;
    endfunction

    always_comb begin
      for (int unsigned side = 0; side < NumSides; side++) head_o[side][lane] = 'x;
      place_o[lane] = '0;
      if (waiting_o[0][lane] || waiting_o[1][lane] || waiting_o[2][lane]) begin
        if (HasCache) place_o[lane] = places[head_slot_o[lane]];
        for (int unsigned side = 0; side < NumSides; side++) head_o[side][lane] = head_for(side[0]);
      end
    end
  end

`ifdef TREFOIL_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    a_only_pending_lanes_are_served: assert (
        (served_i & ~(pending_o[0] | pending_o[1] | pending_o[2])) == '0);
    a_oldest_requests_stall: assert (stall_o || pending_o[2] == '0);
  end
`endif
endmodule
