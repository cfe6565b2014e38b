// Puts the cache beside the SRAM's banks. The lanes and the core reach it as they reach those, in the
// cycles that the arbiters give them, but only with accesses that hit.
//
// Contract: sram_o says which of the banks in use are the SRAM's, and data_o shows the words of
//           either in the next cycle. The lanes and the core take turns to ask for rows.
// Reset:    as trefoil_cache.
module trefoil_cache_port
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
  import trefoil_cache_pkg::*;
#(
  parameter int unsigned CacheKib     = 64,
  parameter int unsigned OutsideBytes = 268435456,
  parameter int unsigned NumSides     = 2
) (
  input  logic                     clk_i,
  input  logic                     rst_i,

  // The lanes' queues and the banks' arbiter.
  input  lane_set_t [NumBanks-1:0] pending_i[NumAges],
  input  lane_set_t                waiting_i[NumAges],
  input  lane_set_t                cached_i[NumAges],
  input  lane_request_t            head_i[NumSides][NumLanes],
  input  head_place_t              place_i[NumLanes],
  output lane_set_t                missing_o[NumSides],
  input  lane_set_t [NumBanks-1:0] served_i,
  input  lane_set_t                served_lanes_i[NumSides],
  input  lane_index_t              leader_i[NumBanks],
  output logic                     lanes_wait_o,  // for the cache, and so may yet fault
  output logic                     hold_o,        // the array must stall from the next cycle
  output late_fault_t              fault_o,

  // The core's access, in every cycle until it has been granted its bank.
  input  logic                     core_valid_i,
  input  logic                     core_write_i,
  input  logic [27:2]              core_address_i,
  output logic                     core_hits_o,
  output logic                     core_faults_o,
  input  logic                     core_granted_i,

  // What the arbiters make of the banks.
  input  bank_set_t                in_use_i,
  input  row_index_t               row_i[NumBanks],
  input  logic [3:0]               bytes_i[NumBanks],
  input  word_t                    data_i[NumBanks],
  output bank_set_t                sram_o,
  input  word_t                    sram_data_i[NumBanks],
  output word_t                    data_o[NumBanks],

  input  logic                     stale_i,
  input  logic                     flush_i,
  output logic                     flushed_o,
  output logic                     has_stores_o,
  output logic                     missed_o,      // in the cycle before
  output refusal_t                 refused_o,

  output burst_request_t           bus_o,
  input  burst_answer_t            bus_i,
  output logic                     read_ready_o
);
  localparam int unsigned Core = NumLanes;

  probe_t    lane_probe[NumLanes], probe[NumLanes+1];
  sighting_t lane_sighting[NumLanes], sighting[NumLanes+1];
  demand_t   lane_demand, core_demand, demand;
  verdict_t  verdict;
  lane_set_t heads;
  logic      investigates, core_has_verdict, core_asked_q, core_filled_q;

  for (genvar lane = 0; lane < NumLanes; lane++) begin : g_lane
    assign probe[lane]         = lane_probe[lane];
    assign lane_sighting[lane] = sighting[lane];
  end

  trefoil_cache_lanes #(.NumSides(NumSides)) u_lanes (
    .pending_i, .waiting_i, .cached_i, .head_i, .place_i, .heads_o(heads), .probe_o(lane_probe),
    .sighting_i(lane_sighting), .verdict_i(verdict), .missing_o, .demand_o(lane_demand), .fault_o
  );

  assign lanes_wait_o = (cached_i[0] | cached_i[1] | cached_i[2]) != '0;
  assign hold_o       = investigates && lanes_wait_o;

  logic core_hits, core_misses;

  assign probe[Core]      = '{core_valid_i, core_write_i, core_address_i[27:8]};
  assign core_hits        = sighting[Core].hits[core_address_i[7:5]];
  assign core_misses      = !core_hits && sighting[Core].must_ask;
  assign core_has_verdict = verdict.valid && verdict.asker.is_core;
  assign core_hits_o      = core_hits || core_has_verdict;
  assign core_faults_o    = core_has_verdict && verdict.faults;
  assign core_demand      = '{valid: core_misses || sighting[Core].leads_ahead, misses: core_misses,
                              write: core_write_i, asker: '{is_core: 1'b1, default: '0},
                              line: core_address_i[27:8], row: core_address_i[7:5],
                              bank: core_address_i[4:2]};

  // The turn passes with each fill, but not before the verdict on one that has failed.
  assign demand = !lane_demand.valid || core_demand.valid && core_filled_q == investigates
                  ? core_demand : lane_demand;

  bank_set_t  used, was_used_q;
  cache_row_t rows[NumBanks];
  word_t      words[NumBanks];

  always_comb begin
    used = '0;
    rows = '{default: 'x};
    if (heads != '0 || core_valid_i) begin
      for (int unsigned b = 0; b < NumBanks; b++) begin
        if (served_i[b] != '0) begin
          used[b] = heads[leader_i[b]];
          rows[b] = '{lane_sighting[leader_i[b]].frame, row_i[b][2:0]};
        end else begin
          used[b] = core_valid_i && core_granted_i && core_address_i[4:2] == 3'(b);
          rows[b] = '{sighting[Core].frame, row_i[b][2:0]};
        end
      end
    end
  end

  assign sram_o = in_use_i & ~used;

  always_comb begin
    data_o = sram_data_i;
    if (was_used_q != '0) begin
      for (int unsigned b = 0; b < NumBanks; b++) if (was_used_q[b]) data_o[b] = words[b];
    end
  end

  lane_set_t served;
  logic      clk, missed;

  assign served = (served_lanes_i[0] | served_lanes_i[NumSides-1]) & heads;

  trefoil_clock_gate u_clock_gate (
    .clk_i, .clk_o(clk),
    .wake_i(rst_i || !flushed_o || flush_i || investigates || lanes_wait_o || core_valid_i)
  );

  always_ff @(posedge clk) begin
    was_used_q   <= used;
    missed_o     <= missed;
    core_asked_q <= demand.valid && demand.asker.is_core;
    if (missed) core_filled_q <= core_asked_q;
    if (rst_i) {core_filled_q, missed_o} <= '0;
  end

  trefoil_cache #(.CacheKib(CacheKib), .OutsideBytes(OutsideBytes)) u_cache (
    .clk_i(clk), .rst_i, .probe_i(probe), .sighting_o(sighting), .demand_i(demand),
    .investigates_o(investigates), .verdict_o(verdict),
    .verdict_taken_i(verdict.asker.is_core ? core_granted_i : served != '0), .missed_o(missed),
    .use_i(used), .row_i(rows), .bytes_i, .data_i, .data_o(words), .stale_i, .flush_i,
    .lanes_wait_i(lanes_wait_o && served == '0), .flushed_o, .has_stores_o, .refused_o, .bus_o, .bus_i,
    .read_ready_o
  );
endmodule
