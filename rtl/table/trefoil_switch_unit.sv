// Turns each load or store into the set of banks that it wants, masked by its sub-switch.
//
// Contract: port k acts as lane k mod 8 unless its address names another. A load or private store
//           wants one bank, a synchronised store one in every copy. A packed access wants
//           the banks of the bytes that it takes, and faults in the window. An access that faults or
//           goes straight to the bus wants none. So does a port that is not valid, and it has no
//           fault. With caches_i, outside memory lies in the banks as the SRAM does.
// Timing:   the outputs follow the accesses in the same cycle. Switches change at the next edge.
// Reset:    turns every switch on.
module trefoil_switch_unit
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
#(
  parameter int unsigned NumPorts     = NumLanes + 1,
  parameter int unsigned BankBytes    = 65536,
  parameter int unsigned OutsideBytes = 268435456,
  parameter bit          HasUnaligned = 1'b1,
  parameter bit          HasCache     = 1'b0
) (
  input  logic clk_i,
  input  logic rst_i,

  input  logic [2:0] sub_switch_i,  // which one to read and write
  input  logic       set_i,
  input  bank_set_t  switches_i,
  output bank_set_t  switches_o,

  input  logic [NumPorts-1:0] valid_i,
  input  logic [NumPorts-1:0] caches_i,
  input  access_t             access_i[NumPorts],
  output row_access_t         target_o[NumPorts],
  output route_t              route_o[NumPorts]
);
  localparam int unsigned OutsideMib = OutsideBytes >> 20;
  localparam page_t PageMask = page_t'((2 << $clog2(OutsideMib)) - 1);

  bank_set_t [NumLanes-1:0] switches_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) switches_q <= '1;
    else if (set_i) switches_q[sub_switch_i] <= switches_i;
  end

  assign switches_o = switches_q[sub_switch_i];

  typedef struct packed {
    route_t     route;
    bank_set_t  banks;
    row_index_t row;
  } decoded_t;

  // To a lane the peripherals are more outside memory. The core has a way of its own to them.
  function automatic decoded_t decode_plain(word_t address, logic [1:0] size, logic is_signed,
                                            logic is_lane, logic caches);
    logic misaligned = is_misaligned(address[1:0], size);
    logic in_sram = lies_in(address, RegionSram, NumBanks * BankBytes);
    logic in_memory = OutsideMib != 0 && address[31:28] == RegionOutside &&
                      9'(address[27:20]) + 9'd1 <= 9'(OutsideMib);
    logic outside = in_memory || OutsideMib != 0 && address[31:28] == RegionPeripheral && is_lane;
    logic cached = HasCache && in_memory && caches && !misaligned;

    return '{route: '{outside: outside && !misaligned && !cached,
                      fault: misaligned || !(in_sram || outside),
                      misaligned: misaligned, bank: address[4:2],
                      place: HasCache ? {cached, {2{address[27:19] & PageMask}}, address[1:0]} : '0,
                      format: '{offset: address[1:0], size: size, is_signed: is_signed},
                      default: '0},
             banks: 8'(in_sram && !misaligned || cached) << address[4:2],
             row: address[18:5] & (HasCache ? '1 : 14'(BankBytes / 4 - 1))};
  endfunction

  function automatic void decode(input access_t access, input lane_index_t own_lane,
                                 input logic is_lane, input logic caches,
                                 output row_access_t target, output route_t route);
    window_t window = access.address;
    decoded_t decoded;
    logic unused = ^{access.is_packed, access.skipped};

    // This bit is the last to leave an adder, so it chooses last.
    if (window.is_window) begin
      lane_index_t lane = window.names_lane ? window.lane : own_lane;
      place_t place = place_of(window.copies, window.size, window.position, BankBytes / 4);
      logic [2:0] in_copy = 3'b111 >> window.copies;
      lane_index_t copy = lane >> ~window.copies;
      bank_index_t bank = (lane & ~in_copy) | (window.position[2:0] & in_copy);

      logic narrowed = !window.size[1] && (access.size[1] || (access.size[0] && !window.size[0]));
      logic misaligned = window.low_bits != '0;
      logic fault = misaligned || place.beyond || window.size == 2'd3 ||
                    (!window.names_lane && window.lane != '0);
      bank_set_t banks = access.write && !window.is_private ? place.every_copy : 8'b1 << bank;

      if (window.switched) banks &= switches_q[copy];
      decoded = '{route: '{outside: 1'b0, fault: fault, misaligned: misaligned, bank: bank,
                           format: '{offset: place.offset, size: narrowed ? window.size : access.size,
                                     is_signed: access.is_signed && !narrowed},
                           default: '0},
                  banks: fault ? '0 : banks, row: place.row};
    end else begin
      decoded = decode_plain(access.address, access.size, access.is_signed, is_lane, caches);
    end

    route = decoded.route;
    route.even_row = decoded.row;
    target = '{write: access.write, banks: decoded.banks, row: decoded.row,
               bytes: bytes_at(route.format.offset, route.format.size),
               data: spread(access.data, route.format.size)};
  endfunction

  // No word of the SRAM lies next to one of outside memory, so a sound access goes just one way.
  function automatic void decode_packed(input word_t address, input logic [3:0] skipped,
                                        input logic write, input word_t data, input logic caches,
                                        output row_access_t target, output route_t route);
    logic [1:0][3:0] bytes = bytes_of_words(address[1:0], skipped);
    decoded_t first = decode_plain({address[31:2], 2'b0}, 2'd2, 1'b0, 1'b1, caches);
    decoded_t second = decode_plain({address[31:2] + 30'd1, 2'b0}, 2'd2, 1'b0, 1'b1, caches);
    logic in_banks;  // not if one word is a peripheral's

    route = first.route;
    route.even_row = second.row;
    route.split = address[1:0];
    route.format.offset = address[1:0];
    if (bytes[0] == '0) {first.route.fault, first.route.outside, first.route.place.cached, first.banks} = '0;
    if (bytes[1] == '0) {second.route.fault, second.route.outside, second.route.place.cached, second.banks} = '0;
    route.fault = first.route.fault || second.route.fault;
    route.outside = !route.fault && (first.route.outside || second.route.outside);
    in_banks = !route.fault && !(HasCache && route.outside);
    if (HasCache) begin
      route.place = '{cached: in_banks && (first.route.place.cached || second.route.place.cached),
                      page: {first.route.place.page[1], second.route.place.page[0]},
                      offset: address[1:0]};
    end
    target = '{write: write, banks: in_banks ? first.banks | second.banks : '0, row: first.row,
               bytes: bytes[0] | bytes[1], data: rotated_to(data, address[1:0])};
  endfunction

  for (genvar p = 0; p < NumPorts; p++) begin : g_port
    always_comb begin
      target_o[p] = '{banks: '0, default: 'x};
      route_o[p] = '{outside: 1'b0, fault: 1'b0, place: '0, default: 'x};
      if (valid_i[p]) begin
        if (HasUnaligned && p < NumLanes && access_i[p].is_packed) begin
          decode_packed(access_i[p].address, access_i[p].skipped, access_i[p].write,
                        access_i[p].data, caches_i[p], target_o[p], route_o[p]);
        end else begin
          decode(access_i[p], 3'(p), p < NumLanes, caches_i[p], target_o[p], route_o[p]);
        end
      end
    end
  end

`ifdef TREFOIL_ASSERT
  for (genvar p = 0; p < NumPorts; p++) begin : g_check
    always_ff @(posedge clk_i) if (!rst_i && target_o[p].banks != '0) begin
      a_only_sound_accesses_want_banks: assert (
          valid_i[p] && !route_o[p].fault && !route_o[p].outside);
      a_a_load_wants_its_own_bank_or_the_next: assert (
          target_o[p].write || (target_o[p].banks & ~(8'b1 << route_o[p].bank) &
                                ~(8'(route_o[p].split != '0) << 3'(route_o[p].bank + 3'd1))) == '0);
    end
  end
`endif
endmodule
