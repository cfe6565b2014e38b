// The data memory's modules keep the contracts that they assert, whatever the lanes, the core, a row
// port and the bus do within theirs.
//
// Uses: tb/formal/watched_memory_pkg.sv tb/formal/watched_memory.sv
// Assertions: 70
// Engine: induction 2
// Slow
// Bug: trefoil_outside_port.sv s/: only_lowest(waiting_q);/: waiting_q;/
// Bug: trefoil_bus_port.sv s/= !bus_valid_o && memory_asks_i/= memory_asks_i/
// Bug: trefoil_core_port.sv s/refused || direct/refused || direct_valid_o/
module memory_contracts_proof
  import trefoil_memory_pkg::*;
  import watched_memory_pkg::*;
(
  input logic           clk_i,
  input logic           rst_i,
  input memory_inputs_t in_i
);
  watched_memory u (.*);

  always_comb begin
    assume (!in_i.core_valid || !u.u_memory.u_core_port.open_q || u.u_memory.core_done_o);
  end

  // What induction needs to know of the state: whose access is on the bus.
  always_comb if (u.started_q && u.u_memory.bus_valid_o && !u.u_memory.u_bus_port.for_peripheral_q) begin
    a_asker_still_asks: assert (u.u_memory.u_outside_port.for_core_q ?
        u.u_memory.core_outside_valid && u.u_memory.u_outside_port.lane_q == '0 :
        u.u_memory.queues_empty && !u.u_memory.outside_idle &&
        u.u_memory.u_outside_port.lane_q == only_lowest(u.u_memory.u_outside_port.waiting_q));
  end
endmodule
