// Gathers from tables of 8 copies never stall, at any indices, sizes, switches and slack, while the
// lanes have the banks to themselves.
//
// Uses: tb/formal/watched_memory.sv
// Assertions: 42
// Engine: induction 1
// Bug: trefoil_switch_unit.sv s/access_i\[p\], 3'(p)/access_i[p], 3'(p \& 6)/
module eight_copies_proof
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
  logic      stall;
  bank_set_t wanted[NumAges][NumLanes];

  watched_memory u (
    .*, .row_valid_i(1'b0), .stall_o(stall), .lanes_idle_o(), .enable_o(), .row_o(), .bytes_o(),
    .data_o(), .wanted_o(wanted), .request_o()
  );

  always_comb assume (u.u_memory.reserved == '0);

  for (genvar lane = 0; lane < NumLanes; lane++) begin : g_lane
    window_t window;
    assign window = lane_access_i[lane].address;

    always_comb begin
      assume (window.is_window && window.copies == 2'd3 && !lane_access_i[lane].write &&
              (!window.names_lane || window.lane == 3'(lane)));
      if (u.started_q) begin
        a_only_its_own_bank_and_at_once: assert (
            {wanted[2][lane], wanted[1][lane], wanted[0][lane] & ~(8'b1 << lane)} == '0);
      end
    end
  end

  always_comb if (u.started_q) begin
    a_nothing_goes_outside: assert (u.u_memory.outside_idle);
    a_no_stall: assert (!stall);
  end
endmodule
