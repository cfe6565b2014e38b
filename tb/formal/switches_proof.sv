// A bank whose switch is off is never read or written through that sub-switch, by lanes or core.
//
// The proof watches the pins of any one bank. They may stir only after an access that could reach
// the bank: one that is not switched, or whose sub-switch had the bank on, or a table generation.
//
// Uses: tb/formal/watched_memory_pkg.sv tb/formal/watched_memory.sv
// Contracts: memory_contracts_proof.sv has them
// Assertions: 35
// Engine: induction 1
// Bug: trefoil_switch_unit.sv s/banks &= switches_q\[copy\]/banks \&= switches_q[lane]/
// Bug: trefoil_switch_unit.sv s/window.switched/& \&\& !access.write/
module switches_proof
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
  import watched_memory_pkg::*;
(
  input logic           clk_i,
  input logic           rst_i,
  input memory_inputs_t in_i
);
  watched_memory u (.*);

  always_comb assume (!in_i.row_valid);

  bank_index_t bank_q;  // starts at any value and keeps it
  logic        lanes_may, core_may, lanes_may_q, core_may_q, lanes_ask, core_asks;

  function automatic logic may_reach(window_t window, logic is_packed, lane_index_t own_lane);
    logic [5:0] lane = 6'(window.names_lane ? window.lane : own_lane);
    lane_index_t sub_switch = 3'(lane << window.copies >> 3);

    if (!window.is_window) return is_packed || window[31:28] == RegionSram;
    return !window.switched || u.u_memory.u_switch_unit.switches_q[sub_switch][bank_q];
  endfunction

  always_comb begin
    lanes_may = 1'b0;
    for (int unsigned lane = 0; lane < NumLanes; lane++) begin
      lanes_may |= in_i.step && in_i.lane_valid[lane] &&
                   may_reach(in_i.lane_access[lane].address, in_i.lane_access[lane].is_packed, 3'(lane));
    end
  end
  assign core_may = in_i.core_valid && may_reach(in_i.core_access.address, 1'b0, '0);

  assign lanes_ask = (u.u_memory.pending[0][bank_q] | u.u_memory.pending[1][bank_q] |
                      u.u_memory.pending[2][bank_q]) != '0;
  assign core_asks = u.u_memory.core_row_valid && u.u_memory.u_core_port.row_access_o.banks[bank_q];

  // A right to the bank lasts only as long as requests for it remain.
  always_ff @(posedge clk_i) begin
    bank_q <= bank_q;
    lanes_may_q <= lanes_may || (lanes_may_q && lanes_ask && !rst_i);
    core_may_q <= core_may || (core_may_q && core_asks && !in_i.core_valid && !rst_i);
  end

  always_comb if (u.started_q) begin
    a_lanes_ask_by_right: assert (!lanes_ask || lanes_may_q);
    a_core_asks_by_right: assert (!core_asks || core_may_q);
    a_bank_stirs_by_right: assert (!u.enable[bank_q] || lanes_may_q || core_may_q || core_may ||
                                   u.u_memory.generator_row_valid);
  end
endmodule
