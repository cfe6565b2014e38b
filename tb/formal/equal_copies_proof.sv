// Copies that were equal are equal again whenever the lanes are idle, after any synchronised
// scatters, colliding indices included, while other ports take the banks at any moment.
//
// The proof watches the lowest bit of any one byte, in banks 1 and 5, which hold the same entries
// with 2, 4 or 8 copies. To stay within the solver's reach, the lanes use only four rows, and make
// no packed access, which cannot reach a table's copies.
//
// Uses: tb/formal/watched_memory_pkg.sv tb/formal/watched_memory.sv
// Contracts: memory_contracts_proof.sv has them
// Assertions: 59
// Engine: stepwise
// Slow
// Bug: trefoil_bank_arbiter.sv s/= !commute(.*/= 1'b0;/
// Bug: trefoil_switch_unit.sv s/? place.every_copy :/? place.every_copy \& 8'hdf :/
module equal_copies_proof
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
  import watched_memory_pkg::*;
(
  input logic           clk_i,
  input logic           rst_i,
  input memory_inputs_t in_i
);
  watched_memory u (.*);

  // These start at any value and keep it.
  logic [1:0] copies_q, row_q, byte_q;
  always_ff @(posedge clk_i) {copies_q, row_q, byte_q} <= {copies_q, row_q, byte_q};
  always_comb assume (copies_q != '0);

  localparam bank_index_t [1:0] Banks = {3'd5, 3'd1};

  // Only synchronised stores with that many copies write the row.
  always_comb assume (!(u.u_memory.granted.write && u.u_memory.granted.row[9:0] == 10'(row_q)));
  for (genvar lane = 0; lane < NumLanes; lane++) begin : g_lane
    window_t window;
    assign window = in_i.lane_access[lane].address;
    always_comb assume (u.u_memory.lane_target[lane].row < 4 && !in_i.lane_access[lane].is_packed);
    always_comb if (in_i.lane_access[lane].write && u.u_memory.lane_target[lane].row == 14'(row_q)) begin
      assume (window.is_window && window.copies == copies_q && !window.is_private &&
              !window.switched);
    end
  end

  // The latest store in issue order, and what the two banks hold.
  logic        last_bit_q;
  logic [1:0]  last_age_q;  // stops at NumAges
  lane_index_t last_lane_q;
  logic [1:0]  held_q;

  always_ff @(posedge clk_i) begin
    if (in_i.step && last_age_q != 2'(NumAges)) last_age_q <= last_age_q + 2'd1;
    for (int unsigned lane = 0; lane < NumLanes; lane++) begin
      automatic row_access_t store = u.u_memory.lane_target[lane];
      if (in_i.step && in_i.lane_valid[lane] && store.write && store.banks[Banks[0]] &&
          store.row == 14'(row_q) && store.bytes[byte_q]) begin
        {last_bit_q, last_age_q, last_lane_q} <= {store.data[8*byte_q], 2'd0, 3'(lane)};
      end
    end
    for (int unsigned n = 0; n < 2; n++) begin
      if (u.enable[Banks[n]] && u.row[Banks[n]] == 14'(row_q) && u.bytes[Banks[n]][byte_q]) begin
        held_q[n] <= u.data[Banks[n]][8*byte_q];
      end
    end
    if (rst_i) {last_bit_q, last_age_q, held_q} <= {1'b0, 2'(NumAges), 2'b00};
  end

  for (genvar n = 0; n < NumAges * NumLanes; n++) begin : g_request
    always_comb if (u.started_q && u.wanted[n/NumLanes][n%NumLanes] != '0) begin
      a_one_of_four_rows: assert (u.queued[n/NumLanes][n%NumLanes].row < 4 &&
                                  u.queued[n/NumLanes][n%NumLanes].split == '0);
    end
  end

  for (genvar n = 0; n < 2; n++) begin : g_copy
    logic any_waits, last_waits, later_waits;

    always_comb begin
      {any_waits, last_waits, later_waits} = '0;
      for (int unsigned age = 0; age < NumAges; age++) begin
        for (int unsigned lane = 0; lane < NumLanes; lane++) begin
          if (u.wanted[age][lane][Banks[n]] && u.queued[age][lane].row == 14'(row_q) &&
              u.queued[age][lane].bytes[byte_q]) begin
            any_waits = 1'b1;
            later_waits |= {2'(age), ~3'(lane)} < {last_age_q, ~last_lane_q};
            last_waits |= {2'(age), 3'(lane)} == {last_age_q, last_lane_q} &&
                          u.queued[age][lane].data[8*byte_q] == last_bit_q;
          end
        end
      end
    end

    always_comb if (u.started_q) begin
      a_holds_or_awaits_the_last_store: assert (any_waits ? last_waits && !later_waits
                                                          : held_q[n] == last_bit_q);
    end
  end

  always_comb if (u.started_q) a_copies_are_equal: assert (!u.lanes_idle || held_q[0] == held_q[1]);
endmodule
