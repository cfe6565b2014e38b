// Outside memory as one slow bank, which the lanes share with the core's path to the peripherals.
//
// Contract: the array stands still from the step after an outside access until all of that step's
//           are done. They go out one at a time, in lane order, taking turns with the core's.
// Timing:   a lane's word is in data_o in the cycle after served_o; zero after a bus error. The
//           lanes begin only once their queues are empty, so that no bank answers them meanwhile.
// Reset:    drops the access, so the bus must be reset with it.
module trefoil_bus_port
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
#(
  parameter bit HasOutside = 1'b1
) (
  input  logic clk_i,
  input  logic rst_i,

  input  lane_set_t issue_i,
  input  access_t   lane_access_i[NumLanes],  // from the cycle after issue_i
  input  logic      queues_empty_i,
  output logic      hold_o,                   // accesses will remain in the next cycle
  output logic      idle_o,
  output lane_set_t served_o,
  output word_t     data_o,
  output logic      data_valid_o,

  input  logic    core_valid_i,
  input  access_t core_access_i,
  output logic    core_done_o,

  output logic        bus_valid_o,
  output bus_access_t bus_access_o,
  input  logic        bus_done_i,
  input  logic        bus_error_i,
  input  word_t       bus_data_i
);
  lane_set_t waiting_q, waiting_d;
  lane_set_t lane_q;      // whose access is on the bus; none for the core's
  logic      for_core_q;  // the access on the bus, or the last one

  assign core_done_o = bus_valid_o && bus_done_i && for_core_q;
  assign served_o = bus_valid_o && bus_done_i ? lane_q : '0;
  assign waiting_d = HasOutside ? (waiting_q & ~served_o) | issue_i : '0;
  assign hold_o = waiting_d != '0;
  assign idle_o = waiting_q == '0;

  function automatic bus_access_t selected();
    access_t access = core_access_i & {$bits(access_t){for_core_q}};
    for (int unsigned lane = 0; lane < NumLanes; lane++) begin
      access |= lane_access_i[lane] & {$bits(access_t){lane_q[lane]}};
    end
    return '{write: access.write, size: access.size, address: access.address,
             bytes: bytes_at(access.address[1:0], access.size),
             data: spread(access.data, access.size)};
  endfunction

  always_comb begin
    bus_access_o = 'x;
    if (bus_valid_o) bus_access_o = selected();
  end

  always_ff @(posedge clk_i) begin
    automatic logic lanes_ask = waiting_q != '0 && queues_empty_i;
    automatic logic for_core = core_valid_i && !(lanes_ask && for_core_q);

    waiting_q <= waiting_d;
    data_valid_o <= served_o != '0;
    if (bus_valid_o) begin
      bus_valid_o <= !bus_done_i;
      data_o <= bus_error_i ? '0 : bus_data_i;
    end else if (lanes_ask || core_valid_i) begin
      bus_valid_o <= 1'b1;
      for_core_q <= for_core;
      lane_q <= for_core ? '0 : only_lowest(waiting_q);
    end
    if (rst_i) {waiting_q, bus_valid_o, for_core_q} <= '0;
  end
endmodule
