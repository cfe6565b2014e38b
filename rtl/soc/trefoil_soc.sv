// The system: core, CRF, loop accelerator, memories and devices, with plain ports for the host and
// the bus. `trefoil` puts AXI on them.
//
// Host:  an access is held until host_done_o; see trefoil_host_port.
// Bus:   an access to a peripheral or to outside memory is held until bus_done_i.
// Bursts: of the DMA engine and the cache; see trefoil_dma. Tie dma_i to zero if there is no outside memory.
// Stop:  the core and the accelerator are in reset while the host has them stopped. What they had
//        set going in the memory or on the bus runs to its end.
// Reset: synchronous; one cycle is enough. The memories and the CRF keep their contents, but the
//        cache does not. A stop writes it back.
module trefoil_soc
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
  import trefoil_array_pkg::loop_trace_t;
  import trefoil_soc_pkg::*;
  import trefoil_debug_pkg::*;
#(
  parameter machine_t Machine = DefaultMachine,
  parameter bit       Debug   = 1'b0  // has the debug module
) (
  input  logic         clk_i,
  input  logic         rst_i,
  input  logic         boot_i,
  input  logic         abort_i,
  input  logic         irq_i,
  output logic         irq_o,

  input  logic         host_valid_i,
  input  host_access_t host_access_i,
  output logic         host_done_o,
  output logic         host_error_o,
  output word_t        host_data_o,

  output logic         bus_valid_o,
  output bus_access_t  bus_access_o,
  input  logic         bus_done_i,
  input  logic         bus_error_i,
  input  word_t        bus_data_i,

  output burst_request_t dma_o,
  input  burst_answer_t  dma_i,
  output logic         dma_read_ready_o,

  input  scan_t        scan_i,      // from a JTAG TAP
  output logic         scan_bit_o,

  output retirement_t  retirement_o,
  output host_call_t   host_call_o,
  input  host_reply_t  host_reply_i,
  output trace_t       trace_o
);
  trefoil_parameter_check #(.Machine(Machine)) u_parameter_check ();

  localparam word_t MachineId = machine_id(Machine);
  localparam int unsigned NumCoreReads = core_reads(Machine.zfinx);
  localparam int unsigned BankBytes = Machine.bank_kib * 1024;
  localparam int unsigned OutsideBytes = Machine.outside_mib * 1024 * 1024;

  localparam int unsigned LeaseBits = 20;  // refilling the cache that often costs a few per cent at most

  localparam int unsigned LoaderPort = 0;
  localparam int unsigned HostPort = 1;
  localparam int unsigned DmaPorts = 2;  // and the next
  localparam int unsigned NumRowPorts = 4;

  logic                   running, restart, core_reset;
  logic                   fetch, host_code_valid;
  logic [19:2]            fetch_address;
  word_t                  code_data;
  logic                   access_valid, answered;
  access_t                access;
  response_t              response;
  logic                   crf_lent;
  reg_index_t             core_read_index[NumCoreReads];
  reg_index_t             array_read_index[NumCrfReads], read_index[NumCrfReads];
  word_t                  read_data[NumCrfReads];
  crf_write_t             core_write, array_write, crf_write;
  logic                   start_valid, loop_wait, core_aborts, abort, forget;
  logic                   loop_done, loop_in_flight, loop_ready;
  loop_start_t            start;
  trap_t                  loop_trap;
  word_t                  loop_fault, loop_image;
  logic                   step, slack, stall, lanes_idle;
  lane_set_t              lane_valid, lane_fault, lane_misaligned;
  access_t                lane_access[NumLanes], lane_last[NumLanes];
  word_t                  lane_data[NumLanes];
  logic [NumRowPorts-1:0] row_valid, row_ready;
  row_access_t            row_access[NumRowPorts], dma_row_access[2];
  word_t                  row_data[NumBanks];
  row_index_t             loader_row;
  logic                   device_valid, timer_irq, core_has_mail, dma_busy;
  access_t                device_access;
  register_reply_t        device_reply, host_mailbox_reply;
  register_access_t       host_mailbox;
  logic [63:0]            mtime;
  loop_trace_t            loop_trace;
  memory_trace_t          memory_trace;

  order_e                 order;
  logic                   cache_on, core_flushes, is_stale, core_refused;
  cache_status_t          cache;
  logic                   may_fault_late, device_signals, dma_writes;
  late_fault_t            late_fault;
  burst_request_t         bursts[2];  // the DMA engine's, and the cache's
  burst_answer_t          burst_answers[2];
  logic [1:0]             burst_read_ready;

  logic abort_q, irq_q;
  logic draining_q;     // an aborted loop's accesses may be queued still; the core's must follow
  logic unanswered_q;   // the core has an access outstanding

  assign core_reset = rst_i || !running;
  assign abort      = abort_q || core_aborts;

  always_ff @(posedge clk_i) begin
    abort_q      <= abort_i;
    irq_q        <= irq_i;
    draining_q   <= !rst_i && (abort || (draining_q && !lanes_idle));
    unanswered_q <= !rst_i && (access_valid || (unanswered_q && !answered));
  end

  debug_request_t debug_request;
  debug_state_t   debug;
  code_access_t   debug_code, host_code;
  logic           debug_stops, debug_starts;

  assign host_code = '{
    valid:   host_code_valid,
    write:   host_access_i.write ? host_access_i.bytes : '0,
    address: host_access_i.address[19:2],
    data:    host_access_i.data
  };

  if (Debug) begin : g_debug
    dmi_request_t request;
    logic         done;
    word_t        data;

    trefoil_debug_transport u_transport (
      .clk_i, .rst_i, .scan_i, .scan_bit_o, .request_o(request), .done_i(done), .data_i(data)
    );

    trefoil_debug_module #(.CodeKib(Machine.code_kib)) u_module (
      .clk_i,
      .rst_i,
      .request_i         (request),
      .done_o            (done),
      .data_o            (data),
      .running_i         (running),
      .stop_o            (debug_stops),
      .start_o           (debug_starts),
      .core_o            (debug_request),
      .core_i            (debug),
      .retires_i         (retirement_o.valid && !retirement_o.trap),
      .traps_i           (retirement_o.valid && retirement_o.trap),
      .operand_i         (retirement_o.address),
      .code_o            (debug_code),
      .code_data_i       (code_data),
      .host_writes_code_i(host_code_valid && host_access_i.write)
    );
  end else begin : g_no_debug
    logic unused;
    assign unused = ^{scan_i, debug.on_request};
    assign {scan_bit_o, debug_request, debug_code, debug_stops, debug_starts} = '0;
  end

  trefoil_core #(
    .Debug    (Debug),
    .CodeKib  (Machine.code_kib),
    .MachineId(MachineId),
    .Zfinx    (Machine.zfinx),
    .HasOutside(OutsideBytes != 0),
    .CacheKib (Machine.cache_kib)
  ) u_core (
    .clk_i,
    .rst_i           (core_reset),
    .hold_i          (abort || draining_q),
    .code_read_o     (fetch),
    .code_address_o  (fetch_address),
    .code_data_i     (code_data),
    .access_valid_o  (access_valid),
    .access_o        (access),
    .answered_i      (answered),
    .response_i      (response),
    .order_o         (order),
    .refusal_i       (refusal_t'{core_refused, cache.refused}),
    .cache_on_o      (cache_on),
    .flush_o         (core_flushes),
    .flushed_i       (cache.flushed),
    .crf_lent_i      (crf_lent),
    .crf_read_index_o(core_read_index),
    .crf_read_data_i (read_data[0:NumCoreReads-1]),
    .crf_write_o     (core_write),
    .crf_written_i   (crf_write),
    .start_valid_o   (start_valid),
    .start_o         (start),
    .wait_o          (loop_wait),
    .abort_o         (core_aborts),
    .forget_o        (forget),
    .loop_done_i     (loop_done),
    .loop_trap_i     (loop_trap),
    .loop_in_flight_i(loop_in_flight),
    .loop_ready_i    (loop_ready),
    .loop_fault_i    (loop_fault),
    .loop_image_i    (loop_image),
    .time_i          (mtime),
    .timer_irq_i     (timer_irq),
    .external_irq_i  (irq_q || core_has_mail),
    .debug_i         (debug_request),
    .debug_o         (debug),
    .retirement_o,
    .host_call_o,
    .host_reply_i
  );

  trefoil_code_memory #(.CodeKib(Machine.code_kib)) u_code (
    .clk_i,
    .fetches_i      (running && !debug.halted),
    .fetch_i        (fetch),
    .fetch_address_i(fetch_address),
    .other_i        (Debug && running ? debug_code : host_code),
    .data_o         (code_data)
  );

  trefoil_crf_arbiter #(.NumCoreReads(NumCoreReads)) u_crf_arbiter (
    .lent_i            (crf_lent),
    .core_read_index_i (core_read_index),
    .core_write_i      (core_write),
    .array_read_index_i(array_read_index),
    .array_write_i     (array_write),
    .read_index_o      (read_index),
    .write_o           (crf_write)
  );

  trefoil_crf u_crf (
    .clk_i,
    .read_index_i(read_index),
    .read_data_o (read_data),
    .write_i     (crf_write)
  );

  trefoil_accelerator #(.Machine(Machine)) u_accelerator (
    .clk_i,
    .rst_i           (core_reset),
    .start_valid_i   (start_valid),
    .start_i         (start),
    .wait_i          (loop_wait),
    .abort_i         (abort),
    .flush_i         (forget),
    .done_o          (loop_done),
    .trap_o          (loop_trap),
    .in_flight_o     (loop_in_flight),
    .ready_o         (loop_ready),
    .fault_place_o   (loop_fault),
    .image_o         (loop_image),
    .crf_owned_o     (crf_lent),
    .crf_read_index_o(array_read_index),
    .crf_read_data_i (read_data),
    .crf_write_o     (array_write),
    .lane_valid_o    (lane_valid),
    .lane_access_o   (lane_access),
    .lane_fault_i    (lane_fault),
    .lane_misaligned_i(lane_misaligned),
    .lane_last_i     (lane_last),
    .lane_data_i     (lane_data),
    .step_o          (step),
    .slack_o         (slack),
    .stall_i         (stall),
    .lanes_idle_i    (lanes_idle),
    .may_fault_late_i(may_fault_late),
    .late_fault_i    (late_fault),
    .row_valid_o     (row_valid[LoaderPort]),
    .row_index_o     (loader_row),
    .row_ready_i     (row_ready[LoaderPort]),
    .row_data_i      (row_data),
    .trace_o         (loop_trace)
  );

  assign row_access[LoaderPort] = '{banks: '1, row: loader_row, default: '0};
  assign row_access[DmaPorts]   = dma_row_access[0];
  assign row_access[DmaPorts+1] = dma_row_access[1];

  localparam extensions_t Extensions = in_any_cell(Machine.extensions);

  logic has_stopped;
  assign has_stopped = !running && !unanswered_q && lanes_idle;

  trefoil_memory #(
    .BankBytes(BankBytes), .OutsideBytes(OutsideBytes), .NumRowPorts(NumRowPorts),
    .CacheKib(Machine.cache_kib), .HasUnaligned(Extensions.unaligned)
  ) u_memory (
    .clk_i,
    .rst_i            (rst_i || restart),
    .step_i           (step),
    .slack_i          (slack),
    .lane_valid_i     (lane_valid),
    .lane_access_i    (lane_access),
    .stall_o          (stall),
    .lane_data_o      (lane_data),
    .lane_fault_o     (lane_fault),
    .lane_misaligned_o(lane_misaligned),
    .lane_last_o      (lane_last),
    .lanes_idle_o     (lanes_idle),
    .may_fault_late_o (may_fault_late),
    .late_fault_o     (late_fault),
    .core_valid_i     (access_valid),
    .core_order_i     (order),
    .core_access_i    (access),
    .core_done_o      (answered),
    .core_response_o  (response),
    .core_refused_o   (core_refused),
    .cache_i          (cache_orders_t'{on: cache_on, stale: is_stale, flush: core_flushes || has_stopped,
                                       defers_refusal: debug.halted}),
    .cache_o          (cache),
    .burst_o          (bursts[1]),
    .burst_i          (burst_answers[1]),
    .burst_read_ready_o(burst_read_ready[1]),
    .row_valid_i      (row_valid),
    .row_access_i     (row_access),
    .row_ready_o      (row_ready),
    .row_data_o       (row_data),
    .bus_valid_o,
    .bus_access_o,
    .bus_done_i,
    .bus_error_i,
    .bus_data_i,
    .device_valid_o   (device_valid),
    .device_access_o  (device_access),
    .device_signals_i (device_signals),
    .device_error_i   (device_reply.error),
    .device_data_i    (device_reply.data),
    .trace_o          (memory_trace)
  );

  // The memory passes on only aligned words within the devices' region.
  logic unused_device_access;
  assign unused_device_access = ^{
    device_access.size, device_access.is_signed, device_access.address[31:28],
    device_access.address[1:0], device_access.is_packed, device_access.skipped
  };

  trefoil_devices #(.SramBytes(BankBytes * NumBanks), .OutsideBytes(OutsideBytes)) u_devices (
    .clk_i,
    .rst_i,
    .restart_i      (restart),
    .running_i      (running),
    .halted_i       (debug.halted),
    .valid_i        (device_valid),
    .write_i        (device_access.write),
    .address_i      (device_access.address[27:2]),
    .data_i         (device_access.data),
    .reply_o        (device_reply),
    .time_o         (mtime),
    .timer_irq_o    (timer_irq),
    .host_mailbox_i (host_mailbox),
    .host_mailbox_o (host_mailbox_reply),
    .core_has_mail_o(core_has_mail),
    .host_has_mail_o(irq_o),
    .signals_o      (device_signals),
    .dma_busy_o     (dma_busy),
    .dma_writes_o   (dma_writes),
    .row_valid_o    (row_valid[DmaPorts+:2]),
    .row_access_o   (dma_row_access),
    .row_ready_i    (row_ready[DmaPorts+:2]),
    .row_data_i     (row_data),
    .dma_o          (bursts[0]),
    .dma_i          (burst_answers[0]),
    .dma_read_ready_o(burst_read_ready[0])
  );

  trefoil_burst_arbiter u_burst_arbiter (
    .clk_i, .rst_i, .request_i(bursts), .answer_o(burst_answers), .read_ready_i(burst_read_ready),
    .request_o(dma_o), .answer_i(dma_i), .read_ready_o(dma_read_ready_o)
  );

  trefoil_coherence u_coherence (
    .clk_i,
    .rst_i,
    .ordered_load_i (cache.ordered_load),
    .host_writes_i  (row_ready[HostPort] && host_access_i.write),
    .irq_i          (irq_q),
    .dma_writes_i   (dma_writes),
    .aborted_i      (draining_q && lanes_idle),
    .lease_ends_i   (mtime[LeaseBits-1:0] == '0 && !debug.halted),
    .stale_o        (is_stale)
  );

  word_t feature;

  trefoil_features #(.Machine(Machine)) u_features (
    .valid_i(host_valid_i),
    .code_i (host_access_i.address[10:3]),
    .upper_i(host_access_i.address[2]),
    .cells_o(feature)
  );

  trefoil_host_port #(.Machine(Machine)) u_host_port (
    .clk_i,
    .rst_i,
    .boot_i,
    .valid_i     (host_valid_i),
    .access_i    (host_access_i),
    .done_o      (host_done_o),
    .error_o     (host_error_o),
    .data_o      (host_data_o),
    .feature_i   (feature),
    .running_o   (running),
    .restart_o   (restart),
    .stop_i      (debug_stops),
    .start_i     (debug_starts),
    .at_rest_i   (has_stopped && !dma_busy && cache.flushed),
    .refused_i   (cache.refused),
    .code_valid_o(host_code_valid),
    .code_data_i (code_data),
    .row_valid_o (row_valid[HostPort]),
    .row_access_o(row_access[HostPort]),
    .row_ready_i (row_ready[HostPort]),
    .row_data_i  (row_data),
    .mailbox_o   (host_mailbox),
    .mailbox_i   (host_mailbox_reply)
  );

  assign trace_o.loop       = loop_trace;
  assign trace_o.memory     = memory_trace;
  assign trace_o.put        = array_write;
  assign trace_o.lanes      = lane_valid;
  assign trace_o.advances   = step;
  assign trace_o.core_waits = start_valid || loop_wait;
  assign trace_o.aborts     = abort;
  assign trace_o.dma_busy   = dma_busy;
  assign trace_o.running    = running;
  assign trace_o.restarts   = restart;
  assign trace_o.halted     = debug.halted;
  assign trace_o.resumes    = debug_request.resume;
  assign trace_o.debugger_loaded = debug_request.loaded;
  assign trace_o.cache_missed = cache.missed;

  for (genvar lane = 0; lane < NumLanes; lane++) begin : g_trace
    assign trace_o.accesses[lane] = '{unused: '0, access: lane_access[lane]};
  end

`ifdef TREFOIL_ASSERT
  always_ff @(posedge clk_i) if (!core_reset) begin
    a_no_crf_write_is_lost: assert (crf_lent ? !core_write.valid : !array_write.valid);
    a_core_stands_while_it_lends: assert (!crf_lent || start_valid || loop_wait);
    a_only_accesses_are_answered: assert (!answered || unanswered_q);
  end
`endif
endmodule
