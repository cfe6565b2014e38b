// The commit stage: waits for an instruction's unit, then writes its result or takes its trap.
//
// Contract: every trap is taken here, so traps are precise. An instruction that may change the
//           CSRs or hand over the CRF keeps the next one in execute until the cycle after it.
// Timing:   ready_o follows answered_i and response_i.fault, which should come from flip-flops.
module trefoil_commit
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
  import trefoil_core_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_i,

  input  executed_t   executed_i,
  output logic        done_o,           // the instruction leaves, or there is none
  output logic        ready_o,          // and the next one may follow it

  input  logic        answered_i,
  input  response_t   response_i,
  input  word_t       product_i,
  input  logic        divided_i,
  input  word_t       division_i,
  input  word_t       csr_data_i,
  input  logic        csr_illegal_i,
  input  logic        wake_i,
  input  logic        interrupt_i,
  input  irq_e        interrupt_cause_i,

  output logic        start_valid_o,
  output loop_start_t start_o,
  output logic        wait_o,
  input  logic        loop_done_i,
  input  trap_t       loop_trap_i,
  input  logic        crf_lent_i,

  output host_call_t  host_call_o,
  input  host_reply_t host_reply_i,

  output crf_write_t  crf_write_o,
  output logic        retires_o,
  output trap_t       trap_o,
  output logic        trap_is_interrupt_o,
  output retirement_t retirement_o
);
  kind_e       kind;
  host_reply_t reply_q;  // registered, so that no input of the block reaches the pipeline's control
  logic        wait_interrupted, traps;
  logic [4:0]  cause;
  word_t       result, trap_value;

  assign kind             = executed_i.kind;
  assign wait_interrupted = kind == KindWait && interrupt_i && !crf_lent_i;

  assign start_valid_o = kind == KindStart;
  assign wait_o        = kind == KindWait && !wait_interrupted;
  assign start_o       = '{
    preload: executed_i.instruction.funct3 == Funct3Preload,
    image:   executed_i.first,
    trips:   executed_i.second
  };
  assign host_call_o   = '{
    valid:     kind == KindEbreak && !reply_q.valid,
    pc:        executed_i.pc,
    argument:  executed_i.second,
    operation: executed_i.first
  };

  // Kept apart from done_o so that the accelerator's and the CSRs' answers stay off this path,
  // which leads on to the memories' addresses.
  always_comb begin
    unique case (kind)
      KindLoad, KindStore: ready_o = answered_i && !response_i.fault;
      KindDivide:          ready_o = divided_i;
      KindCsr, KindEbreak, KindMret, KindWfi, KindStart, KindWait, KindException, KindInterrupt:
        ready_o = 1'b0;
      default:             ready_o = 1'b1;
    endcase
  end

  always_comb begin
    done_o     = 1'b1;
    result     = executed_i.first;
    traps      = 1'b0;
    cause      = executed_i.cause;
    trap_value = executed_i.first;
    unique case (kind)
      KindLoad, KindStore: begin
        done_o = answered_i;
        result = response_i.data;
        traps  = answered_i && response_i.fault;
        if (kind == KindStore) cause = response_i.misaligned ? CauseStoreMisaligned : CauseStoreAccess;
        else                   cause = response_i.misaligned ? CauseLoadMisaligned : CauseLoadAccess;
      end
      KindMultiply: result = product_i;
      KindDivide: begin
        done_o = divided_i;
        result = division_i;
      end
      KindCsr: begin
        result     = csr_data_i;
        traps      = csr_illegal_i;
        cause      = CauseIllegal;
        trap_value = executed_i.instruction;
      end
      KindEbreak: begin
        done_o     = reply_q.valid;
        result     = reply_q.result;
        traps      = reply_q.valid && !reply_q.handled;
        cause      = CauseBreakpoint;
        trap_value = executed_i.pc;
      end
      KindWfi: done_o = wake_i;
      KindStart, KindWait: begin
        done_o     = wait_interrupted || loop_done_i;
        traps      = wait_interrupted || (loop_done_i && loop_trap_i.valid);
        cause      = wait_interrupted ? 5'(interrupt_cause_i) : loop_trap_i.cause;
        trap_value = wait_interrupted ? '0 : loop_trap_i.value;
      end
      KindException: traps = 1'b1;
      KindInterrupt: begin
        traps      = 1'b1;
        trap_value = '0;
      end
      default: ;
    endcase
  end

  assign retires_o           = kind != KindEmpty && done_o && !traps;
  assign trap_o              = '{valid: traps, cause: cause, value: trap_value};
  assign trap_is_interrupt_o = kind == KindInterrupt || wait_interrupted;
  assign crf_write_o         = '{
    valid: retires_o && executed_i.rd != '0,
    index: executed_i.rd,
    data:  result
  };

  always_ff @(posedge clk_i) begin
    reply_q.valid <= !rst_i && host_call_o.valid && host_reply_i.valid;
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
      cause:       8'(cause),
      rd:          traps ? '0 : 8'(executed_i.rd),
      is_store:    kind == KindStore && !traps,
      is_load:     kind == KindLoad && !traps,
      is_interrupt: trap_is_interrupt_o,
      trap:        traps,
      valid:       !rst_i && (retires_o || traps),
      default:     '0
    };
  end
endmodule
