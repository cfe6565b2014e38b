// Shares the bus between outside memory and the core's accesses to peripherals.
//
// Contract: one access at a time, held until bus_done_i. The core and the lanes take turns, whether
//           the core wants a peripheral or memory. Each side's request is held until it is done.
// Reset:    drops the access, so the bus must be reset with it.
module trefoil_bus_port
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_i,

  input  logic        memory_asks_i,
  input  logic        memory_for_core_i,
  output logic        lanes_first_o,
  output logic        memory_taken_o,
  input  access_t     memory_access_i,      // from the cycle after memory_taken_o
  output logic        memory_done_o,

  input  logic        peripheral_valid_i,
  input  access_t     peripheral_access_i,
  output logic        peripheral_done_o,

  output logic        bus_valid_o,
  output bus_access_t bus_access_o,
  input  logic        bus_done_i
);
  logic for_peripheral, for_peripheral_q;

  assign for_peripheral    = peripheral_valid_i && !(memory_asks_i && lanes_first_o);
  assign memory_taken_o    = !bus_valid_o && memory_asks_i && !for_peripheral;
  assign memory_done_o     = bus_valid_o && bus_done_i && !for_peripheral_q;
  assign peripheral_done_o = bus_valid_o && bus_done_i && for_peripheral_q;

  access_t access;
  logic    unused;

  assign unused = access.is_signed ^ access.is_packed;

  always_comb begin
    access       = 'x;
    bus_access_o = 'x;
    if (bus_valid_o) begin
      access       = for_peripheral_q ? peripheral_access_i : memory_access_i;
      bus_access_o = '{write: access.write, size: access.size, address: access.address,
                       bytes: bytes_at(access.address[1:0], access.size) & ~access.skipped,
                       data: spread(access.data, access.size)};
    end
  end

  always_ff @(posedge clk_i) begin
    if (bus_valid_o) begin
      bus_valid_o <= !bus_done_i;
    end else if (memory_asks_i || peripheral_valid_i) begin
      bus_valid_o      <= 1'b1;
      for_peripheral_q <= for_peripheral;
      lanes_first_o    <= for_peripheral || memory_for_core_i;
    end
    if (rst_i) {bus_valid_o, lanes_first_o} <= '0;
  end

`ifdef TREFOIL_ASSERT
  trefoil_hold_check #(.Width($bits(bus_access_o))) u_access_is_held (
    .clk_i, .rst_i, .valid_i(bus_valid_o), .done_i(bus_done_i), .payload_i(bus_access_o)
  );

  always_ff @(posedge clk_i) if (!rst_i && bus_valid_o) begin
    a_access_is_asked_for: assert (for_peripheral_q ? peripheral_valid_i : memory_asks_i);
  end
`endif
endmodule
