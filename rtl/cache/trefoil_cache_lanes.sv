// Looks the heads of the lanes' queues up in the cache, and chooses which of them asks it for a row.
//
// Contract: a head that is not a hit is missing, and must not be served. One that straddles two lines
//           has its word in an odd bank looked up first. The oldest miss asks first.
// Timing:   combinational.
module trefoil_cache_lanes
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
  import trefoil_cache_pkg::*;
#(
  parameter int unsigned NumSides = 2
) (
  input  lane_set_t [NumBanks-1:0] pending_i[NumAges],
  input  lane_set_t                waiting_i[NumAges],
  input  lane_set_t                cached_i[NumAges],  // the requests that are for the cache
  input  lane_request_t            head_i[NumSides][NumLanes],
  input  head_place_t              place_i[NumLanes],

  output lane_set_t                heads_o,            // that are for the cache
  output probe_t                   probe_o[NumLanes],
  input  sighting_t                sighting_i[NumLanes],
  input  verdict_t                 verdict_i,
  output lane_set_t                missing_o[NumSides],
  output demand_t                  demand_o,
  output late_fault_t              fault_o
);
  localparam int unsigned Odd = NumSides - 1;

  lane_set_t is_head[NumAges];
  lane_set_t wants[NumSides];  // the heads that a bank of this side has yet to serve

  assign is_head[2] = waiting_i[2];
  assign is_head[1] = waiting_i[1] & ~waiting_i[2];
  assign is_head[0] = ~(waiting_i[1] | waiting_i[2]);

  always_comb begin
    wants = '{default: '0};
    if ((cached_i[0] | cached_i[1] | cached_i[2]) != '0) begin
      for (int unsigned age = 0; age < NumAges; age++) begin
        for (int unsigned b = 0; b < NumBanks; b++) begin
          wants[b%NumSides] |= pending_i[age][b] & is_head[age] & cached_i[age];
        end
      end
    end
  end

  assign heads_o = wants[0] | wants[Odd];

  function automatic logic [22:0] row_of(logic side, lane_index_t lane);
    return {place_i[lane].page[side], head_i[Odd == 0 ? 1'b0 : side][lane].row};
  endfunction

  function automatic logic has_verdict(logic side, lane_index_t lane);
    return verdict_i.valid && verdict_i.asker == {1'b0, side, lane};
  endfunction

  // Whether the lane's look-up is for this side's line.
  function automatic logic is_seen(logic side, lane_index_t lane);
    return side == 1'(Odd) || !wants[Odd][lane] || head_i[0][lane].row[3] == head_i[Odd][lane].row[3];
  endfunction

  function automatic logic hits(logic side, lane_index_t lane);
    return is_seen(side, lane) && sighting_i[lane].hits[3'(row_of(side, lane))];
  endfunction

  lane_set_t asks[NumSides], leads_ahead;

  for (genvar lane = 0; lane < NumLanes; lane++) begin : g_lane
    always_comb begin
      probe_o[lane] = '{valid: 1'b0, default: 'x};
      if (heads_o[lane]) begin
        probe_o[lane] = '{valid: 1'b1, write: (head_i[0][lane].bytes | head_i[Odd][lane].bytes) != '0,
                          line: line_t'(row_of(Odd != 0 && wants[Odd][lane], 3'(lane)) >> 3)};
      end
    end
  end

  always_comb begin
    missing_o   = '{default: '0};
    asks        = '{default: '0};
    leads_ahead = '0;
    if (heads_o != '0) begin
      for (int unsigned lane = 0; lane < NumLanes; lane++) begin
        leads_ahead[lane] = sighting_i[lane].leads_ahead;
        for (int unsigned side = 0; side < NumSides; side++) begin
          if (wants[side][lane] && !hits(side[0], 3'(lane))) begin
            missing_o[side][lane] = !has_verdict(side[0], 3'(lane));
            asks[side][lane]      = is_seen(side[0], 3'(lane)) && sighting_i[lane].must_ask;
          end
        end
      end
    end
  end

  function automatic demand_t demand_of(lane_set_t lanes, logic misses);
    lane_index_t lane = first_row(lanes);
    logic        side = Odd != 0 && (misses ? asks[Odd][lane] : wants[Odd][lane]);
    bank_index_t first_bank = head_i[0][lane].bank;
    logic [22:0] row = row_of(side, lane);

    return '{valid: 1'b1, misses: misses, write: probe_o[lane].write, asker: '{1'b0, side, lane},
             line: row[22:3], row: row[2:0], bank: first_bank + 3'(Odd != 0 && first_bank[0] != side)};
  endfunction

  always_comb begin
    automatic lane_set_t asking = asks[0] | asks[Odd];
    automatic lane_set_t oldest = (asking & is_head[2]) != '0 ? asking & is_head[2] :
                                  (asking & is_head[1]) != '0 ? asking & is_head[1] : asking;
    demand_o = '{valid: 1'b0, misses: 1'b0, default: 'x};
    if ((asking | leads_ahead) != '0) begin
      demand_o = demand_of(asking != '0 ? oldest : leads_ahead, asking != '0);
    end
  end

  always_comb begin
    automatic lane_index_t lane = verdict_i.asker.lane;
    fault_o = '{valid: 1'b0, default: 'x};
    if (verdict_i.valid && verdict_i.faults && !verdict_i.asker.is_core) begin
      fault_o = '{valid: 1'b1, lane: lane, write: probe_o[lane].write,
                  age: is_head[2][lane] ? 2'd2 : 2'(is_head[1][lane]),
                  address: {RegionOutside, row_of(Odd != 0, lane), head_i[0][lane].bank,
                            place_i[lane].offset}};
    end
  end
endmodule
