// Carries one of the core's accesses at a time to the banks, a device, a peripheral or outside
// memory.
//
// Contract: each valid_i gets one done_o, in a later cycle; the next may come in that cycle. The
//           switch unit's view of the access comes with it.
// Cache:    a fence, an access on the bus and one to a device that signals wait until the cache is
//           flushed. So does an ordered store to the SRAM, which may be a host's flag, if the cache has
//           stores. If a write-back has been refused, they fault in its name instead.
// Timing:   a plain SRAM access, or a hit in the cache, tries the direct port at once, and is done in the
//           next cycle if that works. Any other is parked here and goes on from flip-flops.
// Reset:    drops the access.
module trefoil_core_port
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
#(
  parameter int unsigned BankBytes = 65536
) (
  input  logic clk_i,
  input  logic rst_i,

  input  logic           valid_i,
  input  access_t        access_i,
  input  order_e         order_i,
  input  row_access_t    target_i,
  input  route_t         route_i,
  output logic           done_o,
  output response_t      response_o,
  output logic           refused_o,        // says which kind of fault
  output logic           ordered_load_o,   // an ordered load has yet to reach its bank

  output logic        cached_o,            // the access is for the cache, and not granted before
  output logic        cached_write_o,
  output logic [27:2] cached_address_o,
  input  logic        hits_i,
  input  logic        cache_faults_i,
  output logic        granted_o,
  output logic        flush_o,
  input  logic        flushed_i,
  input  logic        has_stores_i,
  input  logic        has_refusal_i,

  output logic        direct_valid_o,
  output row_access_t direct_access_o,
  input  logic        direct_ready_i,
  output logic        row_valid_o,
  output row_access_t row_access_o,
  input  logic        row_ready_i,
  input  word_t       row_data_i[NumBanks],

  output access_t parked_o,        // for the bus and the devices, held until they are done
  output logic    outside_valid_o,
  output logic    peripheral_valid_o,
  input  logic    bus_done_i,      // of either
  input  logic    bus_error_i,
  input  word_t   bus_data_i,
  output logic    device_valid_o,
  input  logic    device_signals_i,  // to whoever else uses outside memory
  input  logic    device_done_i,
  input  logic    device_error_i,
  input  word_t   device_data_i
);
  bank_index_t  bank_q;
  load_format_t format_q;
  logic         fault_q, misaligned_q, from_banks_q;
  word_t        fetched_q;  // from the bus or a device
  logic         for_row_q, for_outside_q, for_peripheral_q, for_device_q, is_fence_q;
  logic         cached_q, ordered_q, publishes_q, publishes, accesses, waits_for_cache, may_leave;
  logic         unused;     // the core makes no packed access

  assign unused = ^{route_i.even_row, route_i.split, route_i.place.page, route_i.place.offset};

  assign accesses         = valid_i && order_i != OrderFence;
  assign waits_for_cache  = for_row_q && cached_q;
  assign cached_o         = waits_for_cache || accesses && route_i.place.cached;
  assign cached_write_o   = waits_for_cache ? parked_o.write : access_i.write;
  assign cached_address_o = waits_for_cache ? parked_o.address[27:2] : access_i.address[27:2];
  assign granted_o        = direct_valid_o && direct_ready_i || row_valid_o && row_ready_i;

  assign ordered_load_o = valid_i && order_i == OrderAccess && !access_i.write ||
                          for_row_q && ordered_q && !parked_o.write;
  assign publishes      = order_i == OrderAccess && access_i.write && has_stores_i;

  assign flush_o   = is_fence_q || for_outside_q || for_peripheral_q || for_row_q && publishes_q ||
                     for_device_q && device_signals_i;
  assign may_leave = flushed_i && !has_refusal_i;

  assign row_valid_o        = for_row_q && (!cached_q || hits_i) && (!publishes_q || may_leave);
  assign outside_valid_o    = for_outside_q && may_leave;
  assign peripheral_valid_o = for_peripheral_q && may_leave;
  assign device_valid_o     = for_device_q && (may_leave || !device_signals_i);

  // Decoded again here, because the switch unit is too slow for a path that ends in a bank.
  assign direct_valid_o = accesses && !publishes &&
                          (hits_i || !is_misaligned(access_i.address[1:0], access_i.size) &&
                                     lies_in(access_i.address, RegionSram, NumBanks * BankBytes));
  assign direct_access_o = '{write: access_i.write, banks: 8'b1 << access_i.address[4:2],
                             row: access_i.address[18:5],
                             bytes: bytes_at(access_i.address[1:0], access_i.size),
                             data: spread(access_i.data, access_i.size)};

  always_ff @(posedge clk_i) begin
    {done_o, refused_o} <= '0;
    if (valid_i && !accesses) begin
      {done_o, is_fence_q, fault_q} <= {may_leave, !may_leave, 1'b0};
    end else if (valid_i) begin
      automatic logic [3:0] region = access_i.address[31:28];
      automatic logic device = region == RegionDevice && access_i.size[1] && !route_i.misaligned;
      automatic logic peripheral = region == RegionPeripheral && !route_i.misaligned;
      automatic logic refused = route_i.fault && !device && !peripheral;
      automatic logic direct = direct_valid_o && direct_ready_i;

      parked_o <= access_i;
      row_access_o <= target_i;
      bank_q <= route_i.bank;
      format_q <= route_i.format;
      fetched_q <= '0;  // what a load gives with its switch off
      from_banks_q <= target_i.banks != '0;
      fault_q <= refused;
      misaligned_q <= route_i.misaligned;
      done_o <= refused || direct;
      cached_q <= route_i.place.cached;
      ordered_q <= order_i == OrderAccess;
      publishes_q <= publishes;
      for_row_q <= !route_i.fault && !route_i.outside && !direct;
      for_outside_q <= route_i.outside;
      for_peripheral_q <= peripheral;
      for_device_q <= device;
    end else if (row_valid_o && row_ready_i) begin
      for_row_q <= 1'b0;
      done_o <= 1'b1;
      fault_q <= cache_faults_i;
    end else if (flush_o && flushed_i && (is_fence_q || has_refusal_i)) begin
      {is_fence_q, for_row_q, for_outside_q, for_peripheral_q, for_device_q} <= '0;
      {done_o, fault_q, refused_o, misaligned_q} <= {1'b1, has_refusal_i, has_refusal_i, 1'b0};
    end else if (bus_done_i) begin
      {for_outside_q, for_peripheral_q} <= '0;
      done_o <= 1'b1;
      fault_q <= bus_error_i;
      fetched_q <= bus_data_i;
    end else if (device_valid_o && device_done_i) begin
      for_device_q <= 1'b0;
      done_o <= 1'b1;
      fault_q <= device_error_i;
      fetched_q <= device_data_i;
    end
    if (rst_i) begin
      {done_o, refused_o, for_row_q, for_outside_q, for_peripheral_q, for_device_q, is_fence_q} <= '0;
    end
  end

  assign response_o = '{fault: fault_q, misaligned: misaligned_q,
                        data: extract(from_banks_q ? row_data_i[bank_q] : fetched_q, format_q)};

`ifdef TREFOIL_ASSERT
  logic open_q;  // an access has been made, and is not done before this cycle

  always_ff @(posedge clk_i) begin
    open_q <= !rst_i && (valid_i || open_q && !done_o);
    if (!rst_i) begin
      a_one_access_at_a_time: assert (!valid_i || !open_q || done_o);
      a_each_goes_one_way_and_is_done_once: assert (
          $countones({done_o, for_row_q, for_outside_q, for_peripheral_q, for_device_q, is_fence_q}) ==
          int'(open_q));
    end
  end
`endif
endmodule
