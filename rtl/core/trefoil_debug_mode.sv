// The core's debug mode: when to enter it, and the CSRs that exist only in it.
//
// Contract: the core halts as it takes an interrupt, between instructions or by withdrawing a wait.
//           A loop in flight runs on. A host call is withdrawn only if the host has left it
//           unanswered for 15 cycles of a halt request; it is made again on resuming.
//           Only the debug module's instructions reach these CSRs, so csrrw is the only write.
// Timing:   control_o comes from flip-flops, and exists_o and data_o answer in the same cycle.
// Reset:    synchronous. A halt request then takes effect before the first instruction.
module trefoil_debug_mode
  import trefoil_pkg::*;
  import trefoil_core_pkg::*;
  import trefoil_debug_pkg::*;
(
  input  logic           clk_i,
  input  logic           rst_i,

  input  logic           halt_i,
  input  logic           resume_i,
  input  word_t          debug_data_i,
  output debug_state_t   state_o,
  output logic [31:2]    dpc_o,

  input  logic           issues_i,      // an instruction leaves execute
  input  executed_t      executed_i,    // the instruction in commit
  input  logic           calls_i,       // it waits for the host
  input  logic           halts_i,       // at it
  input  logic [2:0]     cause_i,
  output debug_control_t control_o,
  output logic           exists_o,      // the CSR that it names
  output word_t          data_o,

  input  word_t          decode_pc_i,
  output logic           code_hit_o,
  input  access_t        access_i,      // that the instruction in execute would make
  output logic           data_hit_o
);
  localparam int unsigned EbreakBit = 15;
  localparam int unsigned StepBit = 2;
  localparam word_t FixedDcsr = 32'h4000_0603;  // version 4, stopcount, stoptime, machine mode

  logic        halted_q, steps_q, stepped_q, halts_q, requested_q, masks_q, at_ebreak_q, refuses_q;
  logic [2:0]  cause_q;
  logic [3:0]  patience_q;
  logic [11:0] csr;
  logic        reads, writes, watches, unused;
  word_t       trigger_data;

  assign unused = ^{executed_i, access_i};
  assign csr    = executed_i.instruction[31:20];
  assign reads  = halted_q && executed_i.kind == KindCsr;
  assign writes = reads && executed_i.instruction.funct3 == 3'd1;

  trefoil_triggers u_triggers (
    .clk_i,
    .rst_i,
    .read_i   (reads),
    .write_i  (writes),
    .csr_i    (csr),
    .value_i  (executed_i.first),
    .data_o   (trigger_data),
    .armed_i  (!halted_q),
    .pc_i     (decode_pc_i),
    .code_hit_o,
    .watches_o(watches),
    .address_i(access_i.address),
    .size_i   (access_i.size),
    .stores_i (access_i.write),
    .data_hit_o
  );

  always_comb begin
    exists_o = reads;
    data_o   = '0;
    if (reads) begin
      unique case (csr)
        CsrDcsr: data_o = FixedDcsr | 32'(at_ebreak_q) << EbreakBit | 32'(cause_q) << 6 |
                          32'(steps_q) << StepBit;
        CsrDpc:                                     data_o = {dpc_o, 2'b00};
        CsrDebugData:                               data_o = debug_data_i;
        CsrNoOffload:                               data_o = 32'(refuses_q);
        CsrTselect, CsrTdata1, CsrTdata2, CsrTinfo: data_o = trigger_data;
        default:                                    exists_o = 1'b0;
      endcase
    end
  end

  always_ff @(posedge clk_i) begin
    automatic logic stepped = !halted_q && (stepped_q || (steps_q && issues_i));
    stepped_q   <= stepped;
    requested_q <= !halted_q && halt_i;
    halts_q     <= !halted_q && (halt_i || stepped);
    masks_q     <= halted_q || steps_q;
    patience_q  <= requested_q && calls_i ? patience_q + 1'b1 : '0;

    if (writes) begin
      unique case (csr)
        CsrDcsr:      {at_ebreak_q, steps_q} <= {executed_i.first[EbreakBit], executed_i.first[StepBit]};
        CsrDpc:       dpc_o <= executed_i.first[31:2];
        CsrNoOffload: refuses_q <= executed_i.first[0];
        default: ;
      endcase
    end

    if (resume_i) halted_q <= 1'b0;
    if (halts_i) {halted_q, cause_q, dpc_o} <= {1'b1, cause_i, executed_i.pc[31:2]};

    if (rst_i) begin
      {halted_q, steps_q, stepped_q, halts_q, requested_q} <= '0;
      {masks_q, at_ebreak_q, refuses_q, patience_q}        <= '0;
    end
  end

  assign state_o   = '{halted: halted_q, on_request: cause_q == HaltRequest};
  assign control_o = '{
    halts:            halts_q,
    has_stepped:      stepped_q,
    withdraws_wait:   requested_q,
    withdraws_call:   &patience_q,
    masks_interrupts: masks_q,
    halts_at_ebreak:  at_ebreak_q,
    refuses_claims:   refuses_q,
    watches:          watches
  };
endmodule
