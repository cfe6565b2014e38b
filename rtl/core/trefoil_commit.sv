// The commit stage: waits for an instruction's unit, then writes its result or takes its trap.
//
// Contract: every trap is taken here, so traps are precise. An instruction that may change the
//           CSRs or hand over the CRF keeps the next one in execute until the cycle after it.
// Debug:    entering debug mode is a trap with halts_o, whose cause is dcsr's.
// Timing:   ready_o follows answered_i and response_i.fault, which should come from flip-flops.
module trefoil_commit
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
  import trefoil_core_pkg::*;
  import trefoil_debug_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_i,

  input  executed_t   executed_i,
  output logic        done_o,           // the instruction leaves, or there is none
  output logic        ready_o,          // and the next one may follow it

  input  logic        answered_i,
  input  response_t   response_i,
  input  refusal_t    refusal_i,        // with a fault that is an earlier store's
  input  logic        flushed_i,        // which a host call waits for
  input  unit_reply_t unit_i,
  input  logic [4:0]  float_flags_i,
  input  word_t       csr_data_i,
  input  logic        csr_illegal_i,
  input  logic        wake_i,
  input  logic        interrupt_i,
  input  irq_e        interrupt_cause_i,

  input  logic        withdraws_wait_i,
  input  logic        withdraws_call_i,
  input  logic        halted_i,
  output logic        halts_o,

  output logic        start_valid_o,
  output loop_start_t start_o,
  output logic        wait_o,
  output logic        wait_releases_o,  // a wait.release ends, with or without a trap of its loop
  input  logic        loop_done_i,
  input  trap_t       loop_trap_i,
  input  logic        crf_lent_i,

  output host_call_t  host_call_o,
  input  host_reply_t host_reply_i,

  input  crf_write_t  crf_written_i,    // the CRF's write port, whoever owns it
  input  crf_write_t  core_written_i,   // crf_write_o, as write-back passes it on
  output crf_write_t  crf_write_o,
  output crf_write_t  bypass_o,         // final in the cycle of done_o, unless that traps
  output logic        retires_o,
  output logic [4:0]  raised_flags_o,
  output trap_t       trap_o,
  output logic        trap_is_interrupt_o,
  output retirement_t retirement_o
);
  kind_e       kind;
  host_reply_t reply_q;  // registered, so that no input of the block reaches the pipeline's control
  crf_write_t  live_out_q;  // the array's write, which came too late in its cycle to be passed on
  word_t       a0_q, a1_q;  // copies for a host call, which keep ebreak off the CRF's read ports
  logic        wait_interrupted, call_withdrawn, traps, calling_q;
  logic [4:0]  cause;
  word_t       result, trap_value;

  assign kind             = executed_i.kind;
  assign wait_interrupted = kind == KindWait && (interrupt_i || withdraws_wait_i) && !crf_lent_i;
  assign call_withdrawn   = kind == KindEbreak && withdraws_call_i && !reply_q.valid;
  assign halts_o          = kind == KindHalt || call_withdrawn || wait_interrupted && withdraws_wait_i;

  assign start_valid_o = kind == KindStart;
  assign wait_o        = kind == KindWait && !wait_interrupted;
  assign start_o       = '{
    preload: executed_i.instruction.funct3 == Funct3Preload,
    image:   executed_i.first,
    trips:   executed_i.second
  };
  assign host_call_o   = '{
    valid:     kind == KindEbreak && !reply_q.valid && (flushed_i || calling_q) && !withdraws_call_i,
    pc:        executed_i.pc,
    argument:  a1_q,
    operation: a0_q
  };

  assign wait_releases_o = wait_o && loop_done_i && executed_i.instruction.rd == WaitReleases;

  // Kept apart from done_o so that the accelerator's and the CSRs' answers stay off this path,
  // which leads on to the memories' addresses.
  assign ready_o = executed_i.is_quick || (executed_i.uses_unit && unit_i.done) ||
                   (executed_i.is_access && answered_i && !response_i.fault);

  always_comb begin
    done_o     = 1'b1;
    result     = executed_i.first;
    traps      = 1'b0;
    cause      = executed_i.cause;
    trap_value = executed_i.first;
    unique case (kind)
      KindLoad, KindStore, KindFence, KindFarFetch: begin
        done_o = answered_i;
        result = response_i.data;
        traps  = answered_i && (kind == KindFarFetch ? refusal_i.valid : response_i.fault);
        if (kind == KindStore) cause = response_i.misaligned ? CauseStoreMisaligned : CauseStoreAccess;
        else                   cause = response_i.misaligned ? CauseLoadMisaligned : CauseLoadAccess;
        if (refusal_i.valid) {cause, trap_value} = {CauseStoreAccess, refusal_i.address};
      end
      KindUnit: {done_o, result} = unit_i;
      KindCsr: begin
        result     = csr_data_i;
        traps      = csr_illegal_i;
        cause      = CauseIllegal;
        trap_value = executed_i.instruction;
      end
      KindEbreak: begin
        done_o     = reply_q.valid || call_withdrawn;
        result     = reply_q.result;
        traps      = reply_q.valid && !reply_q.handled || call_withdrawn;
        cause      = CauseBreakpoint;
        trap_value = executed_i.pc;
      end
      KindEmpty: result = live_out_q.data;
      KindWfi: done_o = wake_i;
      KindStart, KindWait: begin
        result     = live_out_q.data;
        done_o     = wait_interrupted || loop_done_i;
        traps      = wait_interrupted || (loop_done_i && loop_trap_i.valid);
        cause      = wait_interrupted ? 5'(interrupt_cause_i) : loop_trap_i.cause;
        trap_value = wait_interrupted ? '0 : loop_trap_i.value;
      end
      KindException: traps = 1'b1;
      KindInterrupt, KindHalt: begin
        traps      = 1'b1;
        trap_value = '0;
      end
      default: ;
    endcase
    if (halts_o && kind != KindHalt) cause = 5'(HaltRequest);
  end

  assign retires_o           = !(kind inside {KindEmpty, KindFarFetch}) && done_o && !traps;
  assign raised_flags_o      = retires_o ? float_flags_i : '0;
  assign trap_o              = '{valid: traps, cause: cause, value: trap_value};
  assign trap_is_interrupt_o = kind == KindInterrupt || wait_interrupted && !withdraws_wait_i;

  // Likewise kept apart from retires_o. The array writes only while rd is x0.
  logic has_result, unused;

  assign unused      = ^{executed_i.unit, executed_i.is_float, executed_i.flags};
  assign has_result  = ready_o || (kind == KindCsr && !csr_illegal_i) ||
                       (kind == KindEbreak && reply_q.valid && reply_q.handled);
  assign crf_write_o = '{has_result && executed_i.rd != '0, executed_i.rd, result};
  assign bypass_o    = '{
    valid: live_out_q.valid || executed_i.rd != '0,
    index: live_out_q.valid ? live_out_q.index : executed_i.rd,
    data:  result
  };

  reg_index_t written_index;
  assign written_index = live_out_q.valid ? live_out_q.index : core_written_i.index;

  always_ff @(posedge clk_i) begin
    live_out_q       <= crf_written_i;
    live_out_q.valid <= crf_lent_i && crf_written_i.valid && crf_written_i.index != '0;
    if (live_out_q.valid || core_written_i.valid) begin
      if (written_index == A0) a0_q <= core_written_i.data;
      if (written_index == A1) a1_q <= core_written_i.data;
    end
  end

  always_ff @(posedge clk_i) begin
    reply_q.valid <= !rst_i && host_call_o.valid && host_reply_i.valid;
    calling_q     <= !rst_i && host_call_o.valid;
    if (host_call_o.valid) begin
      reply_q.handled <= host_reply_i.handled;
      reply_q.result  <= host_reply_i.result;
    end
  end

  always_ff @(posedge clk_i) begin
    retirement_o <= '{
      store_data:  executed_i.second,
      address:     traps ? trap_value : executed_i.first,
      rd_value:    result,
      instruction: executed_i.instruction,
      pc:          executed_i.pc,
      float_flags: 8'(raised_flags_o),
      cause:       8'(cause),
      rd:          traps ? '0 : 8'(executed_i.rd),
      is_injected: halted_i,
      is_halt:     halts_o,
      is_store:    kind == KindStore && !traps,
      is_load:     kind == KindLoad && !traps,
      is_interrupt: trap_is_interrupt_o,
      trap:        traps,
      valid:       !rst_i && (retires_o || traps),
      default:     '0
    };
  end

`ifdef TREFOIL_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    a_marks_follow_the_kind: assert (
        executed_i.is_quick == (kind == KindEmpty || retires_at_once(kind)) &&
        executed_i.is_access == uses_data_port(kind) &&
        executed_i.uses_unit == (kind == KindUnit) && executed_i.is_float == (kind == KindFloat));
    a_bubble_writes_nothing: assert (!(kind inside {KindEmpty, KindFarFetch}) || executed_i.rd == '0);
    a_nothing_follows_a_trap: assert (!ready_o || done_o && !traps);
    a_traps_are_precise: assert (!crf_write_o.valid || retires_o);
  end
`endif
endmodule
