// A bank whose switch is off is never read or written through that sub-switch, by lanes or core.
//
// The proof watches the pins of any one bank. They may stir only after an access that could reach
// the bank: one that is not switched, or whose sub-switch had the bank on, or a table generation.
//
// Uses: tb/formal/watched_memory.sv
// Assertions: 35
// Engine: induction 1
// Bug: trefoil_switch_unit.sv s/banks &= switches_q\[copy\]/banks \&= switches_q[lane]/
// Bug: trefoil_switch_unit.sv s/window.switched/& \&\& !access.write/
module switches_proof
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
(
  input logic                   clk_i,
  input logic                   rst_i,
  input logic                   step_i,
  input logic                   slack_i,
  input lane_set_t              lane_valid_i,
  input access_t [NumLanes-1:0] lane_access_i,
  input logic                   core_valid_i,
  input access_t                core_access_i
);
  bank_set_t enable;

  watched_memory u (
    .*, .row_valid_i(1'b0), .stall_o(), .lanes_idle_o(), .enable_o(enable), .row_o(), .bytes_o(),
    .data_o(), .wanted_o(), .request_o()
  );

  bank_index_t bank_q;  // starts at any value and keeps it
  logic        lanes_may, core_may, lanes_may_q, core_may_q, lanes_ask, core_asks;

  function automatic logic may_reach(window_t window, lane_index_t own_lane);
    logic [5:0] lane = 6'(window.names_lane ? window.lane : own_lane);
    lane_index_t sub_switch = 3'(lane << window.copies >> 3);

    if (!window.is_window) return window[31:28] == RegionSram;
    return !window.switched || u.u_memory.u_switch_unit.switches_q[sub_switch][bank_q];
  endfunction

  always_comb begin
    lanes_may = 1'b0;
    for (int unsigned lane = 0; lane < NumLanes; lane++) begin
      lanes_may |= step_i && lane_valid_i[lane] && may_reach(lane_access_i[lane].address, 3'(lane));
    end
  end
  assign core_may = core_valid_i && may_reach(core_access_i.address, '0);

  assign lanes_ask = (u.u_memory.pending[0][bank_q] | u.u_memory.pending[1][bank_q] |
                      u.u_memory.pending[2][bank_q]) != '0;
  assign core_asks = u.u_memory.core_row_valid && u.u_memory.u_core_port.row_access_o.banks[bank_q];

  // A right to the bank lasts only as long as requests for it remain.
  always_ff @(posedge clk_i) begin
    bank_q <= bank_q;
    lanes_may_q <= lanes_may || (lanes_may_q && lanes_ask && !rst_i);
    core_may_q <= core_may || (core_may_q && core_asks && !core_valid_i && !rst_i);
  end

  always_comb if (u.started_q) begin
    a_lanes_ask_by_right: assert (!lanes_ask || lanes_may_q);
    a_core_asks_by_right: assert (!core_asks || core_may_q);
    a_bank_stirs_by_right: assert (!enable[bank_q] || lanes_may_q || core_may_q || core_may ||
                                   u.u_memory.generator_row_valid);
  end
endmodule
