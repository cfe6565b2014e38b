// The data memory: eight banks behind the array's lanes, the core's port and the row ports.
//
// Lanes:  accesses take effect in the order of step, then lane. One issued in step t reports its
//         fault in step t + 1, and a load shows its data in step t + 2 + slack, for the cell to
//         register. Both are valid whenever stall_o is low. Queued stores finish without further
//         steps, so phases need no gap; a loop is over once lanes_idle_o is high.
// Cache:  while it is on, outside memory acts as the SRAM does, but for waiting on a miss. A lane's
//         bus error then comes in late_fault_o, during a stall, and only while may_fault_late_o.
// Core:   one access at a time; the next may be made in the cycle that answers the last. A plain
//         SRAM access is answered in the next cycle unless its bank is taken.
// Rows:   a request is held until it is ready. A read's row shows in the next cycle, and only then.
// Bus:    a request is held until bus_done_i, which brings the answer.
// Device: answered in the same cycle. The switches and the table generator are inside.
module trefoil_memory
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
#(
  parameter int unsigned BankBytes    = 65536,
  parameter int unsigned OutsideBytes = 268435456,
  parameter int unsigned CacheKib     = 0,
  parameter int unsigned NumRowPorts  = 3,
  parameter bit          HasUnaligned = 1'b1  // some lane makes packed accesses
) (
  input  logic clk_i,
  input  logic rst_i,

  input  logic      step_i,                          // the array advances; never during stall_o
  input  logic      slack_i,
  input  lane_set_t lane_valid_i,                    // counts only with step_i
  input  access_t   lane_access_i[NumLanes],
  output logic      stall_o,                         // from a flip-flop
  output word_t     lane_data_o[NumLanes],           // zero after a fault or without a load
  output lane_set_t lane_fault_o,
  output lane_set_t lane_misaligned_o,               // says which kind of fault
  output access_t   lane_last_o[NumLanes],           // the previous step's, to name a fault
  output logic      lanes_idle_o,
  output logic        may_fault_late_o,
  output late_fault_t late_fault_o,

  input  logic      core_valid_i,                    // for one cycle; it is always taken
  input  access_t   core_access_i,
  input  order_e    core_order_i,
  output logic      core_done_o,                     // from a flip-flop, as are the fault bits
  output response_t core_response_o,
  output logic      core_refused_o,                  // the fault is that of cache_o.refused

  input  cache_orders_t  cache_i,
  output cache_status_t  cache_o,
  output burst_request_t burst_o,
  input  burst_answer_t  burst_i,
  output logic           burst_read_ready_o,

  input  logic [NumRowPorts-1:0] row_valid_i,        // must not depend on row_ready_o
  input  row_access_t            row_access_i[NumRowPorts],
  output logic [NumRowPorts-1:0] row_ready_o,
  output word_t                  row_data_o[NumBanks],

  output logic        bus_valid_o,                   // peripherals and outside memory
  output bus_access_t bus_access_o,
  input  logic        bus_done_i,
  input  logic        bus_error_i,
  input  word_t       bus_data_i,

  output logic    device_valid_o,                    // for one cycle; always an aligned word
  output access_t device_access_o,
  input  logic    device_signals_i,                  // so the cache must be flushed first
  input  logic    device_error_i,                    // there is no such register
  input  word_t   device_data_i,

  output memory_trace_t trace_o
);
  localparam int unsigned BankWords = BankBytes / 4;
  localparam int unsigned Core = NumLanes;  // its port of the switch unit
  localparam int unsigned NumSides = HasUnaligned ? 2 : 1;  // the even banks, and the odd

  if (BankBytes < 4096 || BankBytes > 65536 || (BankBytes & (BankBytes - 1)) != 0) begin : g_bad_bank
    $error("a bank's size must be a power of two from 4 KiB to 64 KiB");
  end

  // Decoding.
  access_t     access[NumLanes+1];
  row_access_t target[NumLanes+1];
  route_t      route[NumLanes+1];
  access_t     parked;
  logic        register_valid, at_switches, at_generator;
  bank_set_t   switches;
  logic        sets_switches, lane_clk;

  assign access[Core] = core_access_i;
  assign sets_switches = register_valid && at_switches && parked.write;

  trefoil_clock_gate u_clock_gate (
    .clk_i, .wake_i(rst_i || step_i || !lanes_idle_o || sets_switches), .clk_o(lane_clk)
  );

  trefoil_switch_unit #(
    .NumPorts(NumLanes + 1), .BankBytes(BankBytes), .OutsideBytes(OutsideBytes),
    .HasUnaligned(HasUnaligned), .HasCache(CacheKib != 0)
  ) u_switch_unit (
    .clk_i(lane_clk), .rst_i, .sub_switch_i(parked.address[4:2]), .set_i(sets_switches),
    .switches_i(parked.data[7:0]), .switches_o(switches),
    .valid_i({core_valid_i, lane_valid_i}), .access_i(access), .target_o(target), .route_o(route),
    .caches_i({cache_i.on && core_order_i == OrderNone, {NumLanes{cache_i.on}}})
  );

  // The lanes.
  row_access_t             lane_target[NumLanes];
  load_format_t            lane_format[NumLanes];
  route_t                  lane_route[NumLanes];
  logic [3:0]              lane_skipped[NumLanes];
  bank_index_t             head_bank[NumLanes];
  logic [1:0]              head_split[NumLanes];
  lane_set_t               loads, outside, faults, misaligned;
  lane_set_t               waiting[NumAges], served_by_banks[NumSides], served_by_bus;
  lane_set_t               answered[NumSides];
  lane_set_t [NumBanks-1:0] pending[NumAges], served;
  lane_request_t           head[NumSides][NumLanes];
  head_place_t             head_place[NumLanes];
  lane_set_t               cached[NumAges], missing[NumSides];
  lane_index_t             leader[NumBanks];
  logic                    cache_holds, flushed;
  slot_t                   slot;
  slot_t [NumLanes-1:0]    head_slot;
  bank_set_t               reserved, claimed;
  row_index_t              lane_row[NumBanks];
  logic [3:0]              lane_bytes[NumBanks];
  word_t                   lane_word[NumBanks], gathered_row[NumBanks], outside_data;
  logic                    queues_empty, hold, outside_idle, outside_data_valid;

  for (genvar lane = 0; lane < NumLanes; lane++) begin : g_lane
    assign access[lane] = lane_access_i[lane];
    assign lane_target[lane] = target[lane];
    assign lane_format[lane] = route[lane].format;
    assign lane_route[lane] = route[lane];
    assign lane_skipped[lane] = lane_access_i[lane].skipped;
    assign outside[lane] = route[lane].outside;
    assign faults[lane] = route[lane].fault;
    assign misaligned[lane] = route[lane].misaligned;
    assign head_bank[lane] = OutsideBytes != 0 && queues_empty ? '0 : head[0][lane].bank;
    assign head_split[lane] = OutsideBytes != 0 && queues_empty ? '0 : head[0][lane].split;
    assign loads[lane] = lane_valid_i[lane] && !lane_access_i[lane].write;

    always_ff @(posedge lane_clk) begin
      if (step_i && lane_valid_i[lane]) lane_last_o[lane] <= lane_access_i[lane];
    end
  end

  always_ff @(posedge lane_clk) begin
    if (rst_i) lane_fault_o <= '0;
    else if (step_i) lane_fault_o <= faults;
    else if (bus_error_i) lane_fault_o <= lane_fault_o | served_by_bus;
    if (step_i) lane_misaligned_o <= misaligned;
  end

  assign queues_empty = (waiting[0] | waiting[1] | waiting[2]) == '0;
  assign lanes_idle_o = queues_empty && outside_idle;

  trefoil_lane_queues #(.NumSides(NumSides), .HasCache(CacheKib != 0)) u_queues (
    .clk_i(lane_clk), .rst_i, .step_i, .slack_i, .hold_i(hold || cache_holds),
    .valid_i(lane_valid_i), .target_i(lane_target), .route_i(lane_route), .slot_o(slot), .stall_o,
    .pending_o(pending), .waiting_o(waiting), .head_o(head), .head_slot_o(head_slot),
    .cached_o(cached), .place_o(head_place), .served_i(served)
  );

  trefoil_bank_arbiter #(.NumSides(NumSides)) u_bank_arbiter (
    .pending_i(pending), .waiting_i(waiting), .head_i(head), .place_i(head_place),
    .missing_i(missing), .reserved_i(reserved), .leader_o(leader),
    .claimed_o(claimed), .served_o(served), .served_lanes_o(served_by_banks), .row_o(lane_row)
  );

  trefoil_scatter_unit #(.NumSides(NumSides)) u_scatter_unit (
    .head_i(head), .served_i(served), .bytes_o(lane_bytes), .data_o(lane_word)
  );

  // Outside memory answers in bank 0's place, which spares every lane a ninth input.
  always_comb begin
    gathered_row = row_data_o;
    if (outside_data_valid) gathered_row[0] = outside_data;
  end

  always_comb begin
    answered = served_by_banks;
    answered[0] |= served_by_bus;
  end

  trefoil_gather_unit #(.NumSides(NumSides)) u_gather_unit (
    .clk_i(lane_clk), .rst_i, .step_i, .slack_i, .slot_i(slot), .load_i(loads), .format_i(lane_format),
    .skipped_i(lane_skipped), .served_i(answered), .served_slot_i(head_slot),
    .served_bank_i(head_bank), .served_split_i(head_split), .row_i(gathered_row), .data_o(lane_data_o)
  );

  // The core, the generator and the row ports.
  localparam int unsigned CoreRow = NumRowPorts;
  localparam int unsigned GeneratorRow = NumRowPorts + 1;

  logic [NumRowPorts+1:0] row_ready;
  row_access_t            row_access[NumRowPorts+2], direct_access, granted;
  logic                   direct_valid, direct_ready, core_row_valid, generator_row_valid;
  logic                   core_outside_valid, core_outside_done, peripheral_valid, peripheral_done;
  logic                   generator_done, generator_error;
  logic                   core_cached, core_cached_write, core_hits, core_faults, core_granted;
  logic                   core_flushes, ordered_load, has_stores;
  logic [27:2]            core_cached_address;
  refusal_t               refusal_q;

  for (genvar p = 0; p < NumRowPorts; p++) begin : g_row_port
    assign row_access[p] = row_access_i[p];
  end
  assign row_ready_o = row_ready[NumRowPorts-1:0];

  assign at_switches = parked.address[27:5] == {DeviceSwitches, 3'b0};
  assign at_generator = parked.address[27:4] == {DeviceGenerator, 4'b0} && parked.write;
  assign device_valid_o = register_valid && !at_switches && !at_generator;
  assign device_access_o = parked;

  trefoil_core_port #(.BankBytes(BankBytes)) u_core_port (
    .clk_i, .rst_i, .valid_i(core_valid_i), .access_i(core_access_i), .target_i(target[Core]),
    .route_i(route[Core]), .done_o(core_done_o), .response_o(core_response_o),
    .order_i(core_order_i), .refused_o(core_refused_o), .ordered_load_o(ordered_load),
    .has_stores_i(has_stores), .cached_o(core_cached), .cached_write_o(core_cached_write),
    .cached_address_o(core_cached_address), .hits_i(core_hits), .cache_faults_i(core_faults),
    .granted_o(core_granted), .flush_o(core_flushes), .flushed_i(flushed),
    .has_refusal_i(CacheKib != 0 && refusal_q.valid && !cache_i.defers_refusal), .device_signals_i,
    .direct_valid_o(direct_valid), .direct_access_o(direct_access), .direct_ready_i(direct_ready),
    .row_valid_o(core_row_valid), .row_access_o(row_access[CoreRow]),
    .row_ready_i(row_ready[CoreRow]), .row_data_i(row_data_o), .parked_o(parked),
    .outside_valid_o(core_outside_valid), .peripheral_valid_o(peripheral_valid),
    .bus_done_i(core_outside_done || peripheral_done), .bus_error_i, .bus_data_i,
    .device_valid_o(register_valid), .device_done_i(!at_generator || generator_done),
    .device_error_i(at_generator ? generator_error : !at_switches && device_error_i),
    .device_data_i(at_switches ? 32'(switches) : device_data_i)
  );

  trefoil_table_generator #(.BankBytes(BankBytes)) u_table_generator (
    .clk_i, .rst_i, .write_i(register_valid && at_generator), .register_i(parked.address[3:2]),
    .value_i(parked.data), .done_o(generator_done), .error_o(generator_error),
    .row_valid_o(generator_row_valid), .row_access_o(row_access[GeneratorRow]),
    .row_ready_i(row_ready[GeneratorRow]), .row_data_i(row_data_o)
  );

  trefoil_row_arbiter #(.NumPorts(NumRowPorts + 2)) u_row_arbiter (
    .clk_i, .rst_i, .valid_i({generator_row_valid, core_row_valid, row_valid_i}),
    .access_i(row_access), .ready_o(row_ready), .direct_valid_i(direct_valid),
    .direct_access_i(direct_access), .direct_ready_o(direct_ready), .claimed_i(claimed),
    .reserved_o(reserved), .access_o(granted)
  );

  access_t outside_access;
  logic    outside_asks, outside_for_core, lanes_first, outside_taken, outside_done;

  trefoil_outside_port #(
    .HasOutside(OutsideBytes != 0), .HasUnaligned(HasUnaligned)
  ) u_outside_port (
    .clk_i, .rst_i, .issue_i(step_i ? outside : '0), .lane_access_i(lane_last_o),
    .queues_empty_i(queues_empty && flushed), .hold_o(hold), .idle_o(outside_idle),
    .served_o(served_by_bus), .data_o(outside_data), .data_valid_o(outside_data_valid), .core_valid_i(core_outside_valid),
    .core_access_i(parked), .core_done_o(core_outside_done),
    .asks_o(outside_asks), .for_core_o(outside_for_core), .lanes_first_i(lanes_first),
    .taken_i(outside_taken), .access_o(outside_access), .done_i(outside_done),
    .error_i(bus_error_i), .data_i(bus_data_i)
  );

  trefoil_bus_port u_bus_port (
    .clk_i, .rst_i, .memory_asks_i(outside_asks), .memory_for_core_i(outside_for_core),
    .lanes_first_o(lanes_first), .memory_taken_o(outside_taken), .memory_access_i(outside_access),
    .memory_done_o(outside_done), .peripheral_valid_i(peripheral_valid),
    .peripheral_access_i(parked), .peripheral_done_o(peripheral_done),
    .bus_valid_o, .bus_access_o, .bus_done_i
  );

  assign trace_o = '{outside_busy: !outside_idle || (missing[0] | missing[NumSides-1]) != '0,
                     late_by_three: pending[2],
                     late_by_two: slack_i ? '0 : pending[1]};

  // The banks, and the cache beside them.
  bank_set_t  in_use, in_sram;
  row_index_t bank_row[NumBanks];
  logic [3:0] bank_bytes[NumBanks];
  word_t      bank_word[NumBanks], sram_data[NumBanks];
  logic       missed;
  refusal_t   refusal;

  for (genvar b = 0; b < NumBanks; b++) begin : g_bank
    assign in_use[b]     = served[b] != '0 || granted.banks[b];
    assign bank_row[b]   = claimed[b] ? lane_row[b] : granted.row;
    assign bank_bytes[b] = claimed[b] ? lane_bytes[b] : granted.write ? granted.bytes : '0;
    assign bank_word[b]  = claimed[b] ? lane_word[b] : granted.data;

    trefoil_ram #(.Words(BankWords)) u_ram (
      .clk_i, .enable_i(in_sram[b]), .write_i(bank_bytes[b]),
      .address_i($clog2(BankWords)'(bank_row[b])), .data_i(bank_word[b]), .data_o(sram_data[b])
    );
  end

  if (CacheKib != 0) begin : g_cache
    trefoil_cache_port #(
      .CacheKib(CacheKib), .OutsideBytes(OutsideBytes), .NumSides(NumSides)
    ) u_port (
      .clk_i, .rst_i, .pending_i(pending), .waiting_i(waiting), .cached_i(cached), .head_i(head),
      .place_i(head_place), .missing_o(missing), .served_i(served), .served_lanes_i(served_by_banks),
      .leader_i(leader), .lanes_wait_o(may_fault_late_o), .hold_o(cache_holds), .fault_o(late_fault_o),
      .core_valid_i(core_cached), .core_write_i(core_cached_write),
      .core_address_i(core_cached_address), .core_hits_o(core_hits), .core_faults_o(core_faults),
      .core_granted_i(core_granted), .in_use_i(in_use), .row_i(bank_row), .bytes_i(bank_bytes),
      .data_i(bank_word), .sram_o(in_sram), .sram_data_i(sram_data), .data_o(row_data_o),
      .stale_i(cache_i.stale), .flush_i(cache_i.flush || core_flushes || !outside_idle && queues_empty),
      .flushed_o(flushed), .has_stores_o(has_stores), .missed_o(missed), .refused_o(refusal),
      .bus_o(burst_o), .bus_i(burst_i), .read_ready_o(burst_read_ready_o)
    );
  end else begin : g_no_cache
    logic unused;

    assign unused = ^{cache_i, burst_i, cached[0], leader[0], core_cached, core_cached_write,
                      core_cached_address, core_granted, core_flushes};
    assign {in_sram, flushed} = {in_use, 1'b1};
    assign row_data_o = sram_data;
    assign missing    = '{default: '0};
    assign {may_fault_late_o, cache_holds, late_fault_o, core_hits, core_faults} = '0;
    assign {has_stores, missed, refusal, burst_o, burst_read_ready_o} = '0;
  end

  // Of several, the first is kept until the core has trapped on it.
  always_ff @(posedge clk_i) begin
    if (core_refused_o) refusal_q.valid <= 1'b0;
    if (refusal.valid && !refusal_q.valid) refusal_q <= refusal;
    if (rst_i) refusal_q <= '0;
  end

  assign cache_o = '{flushed, missed, ordered_load, refusal_q.address};

`ifdef TREFOIL_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    a_no_step_in_a_stall: assert (!(step_i && stall_o));
    a_outside_access_stalls: assert (outside_idle || stall_o);
    a_reserved_banks_are_left: assert ((claimed & reserved) == '0);
    a_device_gets_whole_words: assert (!register_valid || parked.size[1] && parked.address[1:0] == '0);
  end

`ifdef VERILATOR
  // The arbiter's promise, on which the scatter unit relies. bank_order_proof.sv has it in a form
  // that is within a solver's reach.
  function automatic logic shares_fairly(logic side, lane_set_t lanes, row_index_t row);
    logic [3:0] written = '0;
    logic       reads = 1'b0, agrees = 1'b1;
    for (int unsigned lane = 0; lane < NumLanes; lane++) begin
      if (lanes[lane]) begin
        agrees &= head[side][lane].row == row && (written & head[side][lane].bytes) == '0;
        reads |= head[side][lane].bytes == '0;
        written |= head[side][lane].bytes;
      end
    end
    return agrees && !(reads && written != '0);
  endfunction

  for (genvar b = 0; b < NumBanks; b++) begin : g_served
    always_ff @(posedge clk_i) if (!rst_i && served[b] != '0) begin
      a_one_word_for_lanes_that_commute: assert (
          claimed[b] && shares_fairly(1'(b % NumSides), served[b], lane_row[b]));
    end
  end
`endif
`endif
endmodule
