// Turns each load or store into the set of banks that it wants, masked by its sub-switch.
//
// Contract: port k acts as lane k mod 8 unless its address names another. A load or private store
//           wants one bank, a synchronised store one in every copy. An access that faults or
//           leaves the SRAM wants none. So does a port that is not valid, and it has no fault.
// Timing:   the outputs follow the accesses in the same cycle. Switches change at the next edge.
// Reset:    turns every switch on.
module trefoil_switch_unit
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
#(
  parameter int unsigned NumPorts     = NumLanes + 1,
  parameter int unsigned BankBytes    = 65536,
  parameter int unsigned OutsideBytes = 268435456
) (
  input  logic clk_i,
  input  logic rst_i,

  input  logic [2:0] sub_switch_i,  // which one to read and write
  input  logic       set_i,
  input  bank_set_t  switches_i,
  output bank_set_t  switches_o,

  input  logic [NumPorts-1:0] valid_i,
  input  access_t             access_i[NumPorts],
  output row_access_t         target_o[NumPorts],
  output route_t              route_o[NumPorts]
);
  localparam int unsigned OutsideMib = OutsideBytes >> 20;

  bank_set_t [NumLanes-1:0] switches_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) switches_q <= '1;
    else if (set_i) switches_q[sub_switch_i] <= switches_i;
  end

  assign switches_o = switches_q[sub_switch_i];

  function automatic void decode(input access_t access, input lane_index_t own_lane,
                                 output row_access_t target, output route_t route);
    window_t window = access.address;
    lane_index_t lane = window.names_lane ? window.lane : own_lane;

    // Plain memory is laid out like one copy of a table of words.
    logic [1:0] copies = window.is_window ? window.copies : 2'd0;
    logic [1:0] element_size = window.is_window ? window.size : 2'd2;
    place_t place = place_of(copies, element_size, window.position, BankBytes / 4);
    logic [2:0] in_copy = 3'b111 >> copies;
    lane_index_t copy = lane >> ~window.copies;
    bank_index_t bank = (lane & ~in_copy) | (window.position[2:0] & in_copy);

    logic narrowed = !element_size[1] && (access.size[1] || (access.size[0] && !element_size[0]));
    logic [1:0] size = narrowed ? element_size : access.size;
    logic [1:0] offset = window.is_window ? place.offset : window.low_bits;

    logic misaligned = is_misaligned(window.low_bits, window.is_window ? 2'd2 : access.size);
    logic in_sram = window.is_window
        ? !place.beyond && window.size != 2'd3 && (window.names_lane || window.lane == '0)
        : lies_in(access.address, RegionSram, NumBanks * BankBytes);
    logic outside = OutsideMib != 0 && access.address[31:28] == RegionOutside &&
                    9'(access.address[27:20]) + 9'd1 <= 9'(OutsideMib);
    bank_set_t banks = access.write && !window.is_private ? place.every_copy : 8'b1 << bank;

    if (window.is_window && window.switched) banks &= switches_q[copy];
    if (misaligned || !in_sram) banks = '0;
    target = '{write: access.write, banks: banks, row: place.row, bytes: bytes_at(offset, size),
               data: spread(access.data, size)};
    route = '{outside: outside && !misaligned, fault: misaligned || !(in_sram || outside),
              misaligned: misaligned, bank: bank,
              format: '{offset: offset, size: size, is_signed: access.is_signed && !narrowed}};
  endfunction

  for (genvar p = 0; p < NumPorts; p++) begin : g_port
    always_comb begin
      target_o[p] = '{banks: '0, default: 'x};
      route_o[p] = '{outside: 1'b0, fault: 1'b0, default: 'x};
      if (valid_i[p]) decode(access_i[p], 3'(p), target_o[p], route_o[p]);
    end
  end
endmodule
