// The core: fetch, decode, execute and commit, and with Zfinx a write-back stage that only floats
// bring into use. Its registers are the CRF, outside it.
//
// Cycles: one an instruction. One more for jalr, a taken forward branch, a backward one that is
//         not taken, a CSR access, and the use of a load's or multiply's result, or of the
//         last live-out, by the very next instruction. A division takes 9 to 33.
//         A rounded float can be used by the third instruction after it; an earlier one waits.
// Data:   one access is outstanding at a time. access_valid_o follows answered_i in the same cycle.
// Loops:  start_valid_o and wait_o are held until loop_done_i, with all older instructions
//         complete. An interrupt withdraws a wait unless the CRF is lent.
// Debug:  while halted, it executes what debug_i injects and does not use code_data_i. A trap then
//         shows only in retirement_o.
// Reset:  synchronous. It forgets an outstanding access, so hold it until that is answered.
module trefoil_core
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
  import trefoil_float_pkg::*;
  import trefoil_core_pkg::*;
  import trefoil_debug_pkg::*;
#(
  parameter bit          Debug     = 1'b1,
  parameter int unsigned CodeKib   = 256,
  parameter word_t       MachineId = '0,
  parameter bit          Zfinx     = 1'b1,
  parameter bit          HasOutside = 1'b1,
  parameter int unsigned CacheKib  = 64
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        hold_i,            // no further instruction executes

  output logic        code_read_o,
  output logic [19:2] code_address_o,
  input  word_t       code_data_i,

  output logic        access_valid_o,
  output access_t     access_o,
  output order_e      order_o,
  input  logic        answered_i,
  input  response_t   response_i,
  input  refusal_t    refusal_i,         // with a fault that is an earlier store's

  output logic        cache_on_o,
  output logic        flush_o,           // held from before a host call until it is answered
  input  logic        flushed_i,

  input  logic        crf_lent_i,        // the array has the CRF's ports
  output reg_index_t  crf_read_index_o[core_reads(Zfinx)],
  input  word_t       crf_read_data_i [core_reads(Zfinx)],
  output crf_write_t  crf_write_o,
  input  crf_write_t  crf_written_i,     // the CRF's write port, whoever owns it

  output logic        start_valid_o,
  output loop_start_t start_o,
  output logic        wait_o,
  output logic        abort_o,
  output logic        forget_o,          // the resident loop images
  input  logic        loop_done_i,
  input  trap_t       loop_trap_i,
  input  logic        loop_in_flight_i,
  input  logic        loop_ready_i,
  input  word_t       loop_fault_i,
  input  word_t       loop_image_i,

  input  logic [63:0] time_i,
  input  logic        timer_irq_i,
  input  logic        external_irq_i,

  input  debug_request_t debug_i,
  output debug_state_t   debug_o,

  output retirement_t retirement_o,
  output host_call_t  host_call_o,
  input  host_reply_t host_reply_i
);
  logic        fetched, fetch_fault, decode_taken;
  word_t       decode_pc;
  word_t       instruction;
  logic        fetches_far;
  logic [31:2] ordered_start, ordered_end;
  decoded_t    plainly_decoded, decoded;
  executed_t   executed;
  logic        mispredicted, mret, flush;
  logic [31:2] corrected_pc, mtvec, mepc;
  logic        commit_done, commit_ready, retires, trap_is_interrupt;
  trap_t       trap;
  crf_write_t  committed, bypass, written_back;
  retirement_t retired;
  logic        csr_illegal, wake, interrupt_due, claimed, wait_releases;
  unit_reply_t unit;
  word_t       csr_data, stack_limit;
  irq_e        interrupt_cause;

  logic [2:0]    frm;
  float_flags_t  executed_flags, committed_flags, late_flags;
  float_result_t float_result;

  // A trap redirects fetch a cycle late, which keeps all that can cause one off fetch's path.
  // Resuming goes the same way.
  logic trapped_q, resumed_q;
  always_ff @(posedge clk_i) begin
    trapped_q <= !rst_i && (trap.valid || debug_i.resume);
    resumed_q <= debug_i.resume;
  end

  debug_control_t debug;
  logic           issues, halts, code_hit, data_hit, debug_csr_exists;
  logic [31:2]    dpc;
  word_t          debug_csr_data;
  trap_t          machine_trap;

  assign machine_trap = '{trap.valid && !halts && !debug_o.halted, trap.cause, trap.value};

  if (Debug) begin : g_debug
    trefoil_debug_mode u_debug_mode (
      .clk_i,
      .rst_i,
      .halt_i      (debug_i.halt),
      .resume_i    (debug_i.resume),
      .debug_data_i(debug_i.data),
      .state_o     (debug_o),
      .dpc_o       (dpc),
      .issues_i    (issues),
      .executed_i  (executed),
      .calls_i     (host_call_o.valid),
      .halts_i     (halts),
      .cause_i     (trap.cause[2:0]),
      .control_o   (debug),
      .exists_o    (debug_csr_exists),
      .data_o      (debug_csr_data),
      .decode_pc_i (decode_pc),
      .code_hit_o  (code_hit),
      .access_i    (access_o),
      .data_hit_o  (data_hit)
    );
  end else begin : g_no_debug
    logic unused;
    assign unused = ^{debug_i.halt, debug_i.data, issues};
    assign {debug_o, dpc, debug, debug_csr_exists, debug_csr_data, code_hit, data_hit} = '0;
  end

  assign mret  = executed.kind == KindMret;
  assign flush = trapped_q || mret;

  trefoil_fetch #(.CodeKib(CodeKib), .HasOutside(HasOutside)) u_fetch (
    .clk_i,
    .rst_i,
    .advance_i    (decode_taken),
    .redirect_i   (flush || mispredicted),
    .redirect_pc_i(trapped_q ? (resumed_q ? dpc : mtvec) : mret ? mepc : corrected_pc),
    .code_read_o,
    .code_address_o,
    .code_data_i,
    .far_done_i   (executed.kind == KindFarFetch && answered_i),
    .far_fault_i  (response_i.fault),
    .far_data_i   (response_i.data),
    .halted_i     (debug_o.halted),
    .inject_i     (debug_i.inject),
    .injected_i   (debug_i.instruction),
    .valid_o      (fetched),
    .instruction_o(instruction),
    .far_o        (fetches_far),
    .pc_o         (decode_pc),
    .fault_o      (fetch_fault)
  );

  assign crf_read_index_o[0] = instruction[19:15];
  assign crf_read_index_o[1] = instruction[24:20];

  trefoil_decoder #(.Zfinx(Zfinx)) u_decoder (
    .instruction_i(instruction),
    .fetch_fault_i(fetch_fault),
    .decoded_o    (plainly_decoded)
  );

  always_comb begin
    decoded = plainly_decoded;
    if (fetches_far) {decoded.kind, decoded.immediate} = {KindFarFetch, decode_pc};
  end

  assign flush_o = executed.kind == KindEbreak;

  trefoil_execute #(.Zfinx(Zfinx)) u_execute (
    .clk_i,
    .rst_i,
    .decode_valid_i      (fetched && !crf_lent_i),
    .decode_pc_i         (decode_pc),
    .decode_instruction_i(instruction),
    .decoded_i           (decoded),
    .decode_is_ordered_i (decode_pc[31:2] >= ordered_start && decode_pc[31:2] < ordered_end),
    .read_data_i         (crf_read_data_i),
    .decode_taken_o      (decode_taken),
    .bypass_i            (bypass),
    .write_back_i        (written_back),
    .array_writes_i      (crf_lent_i && crf_written_i.valid),
    .array_index_i       (crf_written_i.index),
    .interrupt_i         (interrupt_due),
    .interrupt_cause_i   (interrupt_cause),
    .stack_limit_i       (stack_limit),
    .frm_i               (frm),
    .commit_ready_i      (commit_ready && !trapped_q && !hold_i),
    .commit_done_i       (commit_done),
    .flush_i             (flush),
    .loop_in_flight_i,
    .wait_releases_i     (wait_releases),
    .claimed_o           (claimed),
    .debug_i             (debug),
    .halted_i            (debug_o.halted),
    .code_hit_i          (code_hit),
    .data_hit_i          (data_hit),
    .issues_o            (issues),
    .redirect_o          (mispredicted),
    .redirect_pc_o       (corrected_pc),
    .access_valid_o,
    .access_o,
    .order_o,
    .executed_o          (executed),
    .unit_o              (unit),
    .flags_o             (executed_flags),
    .float_o             (float_result)
  );

  trefoil_commit u_commit (
    .clk_i,
    .rst_i,
    .executed_i         (executed),
    .done_o             (commit_done),
    .ready_o            (commit_ready),
    .answered_i,
    .response_i,
    .refusal_i,
    .flushed_i,
    .unit_i             (unit),
    .float_flags_i      (executed_flags),
    .csr_data_i         (csr_data),
    .csr_illegal_i      (csr_illegal),
    .wake_i             (wake || debug.halts),
    .interrupt_i        (interrupt_due),
    .interrupt_cause_i  (interrupt_cause),
    .withdraws_wait_i   (debug.withdraws_wait),
    .withdraws_call_i   (debug.withdraws_call),
    .halted_i           (debug_o.halted),
    .halts_o            (halts),
    .start_valid_o,
    .start_o,
    .wait_o,
    .wait_releases_o    (wait_releases),
    .loop_done_i,
    .loop_trap_i,
    .crf_lent_i,
    .host_call_o,
    .host_reply_i,
    .crf_written_i,
    .core_written_i     (crf_write_o),
    .crf_write_o        (committed),
    .bypass_o           (bypass),
    .retires_o          (retires),
    .raised_flags_o     (committed_flags),
    .trap_o             (trap),
    .trap_is_interrupt_o(trap_is_interrupt),
    .retirement_o       (retired)
  );

  if (Zfinx) begin : g_floats
    assign crf_read_index_o[2] = instruction[31:27];

    trefoil_write_back u_write_back (
      .clk_i,
      .rst_i,
      .commits_float_i(executed.is_float),
      .committed_i    (committed),
      .retired_i      (retired),
      .float_i        (float_result),
      .write_o        (crf_write_o),
      .bypass_o       (written_back),
      .flags_o        (late_flags),
      .retirement_o
    );
  end else begin : g_no_floats
    logic unused;
    assign unused                     = ^float_result;
    assign crf_write_o                = committed;
    assign retirement_o               = retired;
    assign {written_back, late_flags} = '0;
  end

  trefoil_csrs #(.MachineId(MachineId), .Zfinx(Zfinx), .CacheKib(CacheKib)) u_csrs (
    .clk_i,
    .rst_i,
    .valid_i            (executed.kind == KindCsr),
    .address_i          (executed.instruction[31:20]),
    .funct3_i           (executed.instruction.funct3),
    .rs1_index_i        (executed.instruction.rs1),
    .rs1_i              (executed.first),
    .data_o             (csr_data),
    .illegal_o          (csr_illegal),
    .retires_i          (retires),
    .mret_i             (mret),
    .trap_i             (machine_trap),
    .trap_is_interrupt_i(trap_is_interrupt),
    .pc_i               (executed.pc[31:2]),
    .mtvec_o            (mtvec),
    .mepc_o             (mepc),
    .stack_limit_o      (stack_limit),
    .cache_on_o,
    .ordered_start_o    (ordered_start),
    .ordered_end_o      (ordered_end),
    .raised_flags_i     (committed_flags | late_flags),
    .frm_o              (frm),
    .halted_i           (debug_o.halted),
    .masked_i           (debug.masks_interrupts),
    .debugger_loaded_i  (debug_i.loaded),
    .debug_exists_i     (debug_csr_exists),
    .debug_data_i       (debug_csr_data),
    .time_i,
    .timer_irq_i,
    .external_irq_i,
    .wake_o             (wake),
    .interrupt_o        (interrupt_due),
    .interrupt_cause_o  (interrupt_cause),
    .loop_in_flight_i,
    .loop_ready_i,
    .claimed_i          (claimed),
    .loop_fault_i,
    .loop_image_i,
    .abort_o,
    .forget_o
  );

`ifdef TREFOIL_ASSERT
  trefoil_hold_check #(.Width($bits(start_o))) u_start_is_held (
    .clk_i, .rst_i, .valid_i(start_valid_o), .done_i(loop_done_i), .payload_i(start_o)
  );
  trefoil_hold_check #(.Width(32)) u_wait_is_held (
    .clk_i, .rst_i, .valid_i(executed.kind == KindWait), .done_i(commit_done),
    .payload_i(executed.pc)
  );
  trefoil_hold_check #(.Width(32)) u_call_is_held (
    .clk_i, .rst_i, .valid_i(host_call_o.valid || halts),
    .done_i(host_reply_i.valid && host_call_o.valid || halts),
    .payload_i(host_call_o.pc)
  );

  always_ff @(posedge clk_i) if (!rst_i) begin
    a_one_access_at_a_time: assert (!access_valid_o || !executed.is_access || answered_i);
    a_lent_wait_stays: assert (!(executed.kind == KindWait && crf_lent_i) || wait_o);
    a_older_results_have_landed: assert (
        !(executed.kind inside {KindCsr, KindEbreak, KindStart, KindWait}) || !written_back.valid);
    a_held_core_starts_nothing: assert (!hold_i || !access_valid_o && !mispredicted);
  end
`endif
endmodule
