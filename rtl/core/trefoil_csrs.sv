// The control and status registers, and the choice of interrupt.
//
// Contract: an access to a CSR that does not exist, or a write to a read-only one, is illegal and
//           changes nothing. A write to a counter replaces that cycle's increment.
// Timing:   data_o and illegal_o answer in the cycle of valid_i, and the write lands at its end.
//           abort_o and forget_o follow a cycle later, from flip-flops.
// Reset:    synchronous; interrupts are off, and the counters and every other register are zero.
module trefoil_csrs
  import trefoil_pkg::*;
  import trefoil_core_pkg::*;
#(
  parameter word_t MachineId = '0,
  parameter bit    Zfinx     = 1'b1,
  parameter int unsigned CacheKib = 0
) (
  input  logic        clk_i,
  input  logic        rst_i,

  input  logic        valid_i,
  input  logic [11:0] address_i,
  input  logic [2:0]  funct3_i,
  input  reg_index_t  rs1_index_i,
  input  word_t       rs1_i,
  output word_t       data_o,
  output logic        illegal_o,

  input  logic        retires_i,
  input  logic        mret_i,
  input  trap_t       trap_i,
  input  logic        trap_is_interrupt_i,
  input  logic [31:2] pc_i,
  output logic [31:2] mtvec_o,
  output logic [31:2] mepc_o,
  output word_t       stack_limit_o,
  output logic        cache_on_o,
  output logic [31:2] ordered_start_o,
  output logic [31:2] ordered_end_o,

  input  logic [4:0]  raised_flags_i,    // never in the cycle of an access
  output logic [2:0]  frm_o,

  input  logic        halted_i,          // the counters stand still
  input  logic        masked_i,          // no interrupt is taken
  input  logic        debugger_loaded_i,
  input  logic        debug_exists_i,    // the CSR is one of debug mode's
  input  word_t       debug_data_i,

  input  logic [63:0] time_i,
  input  logic        timer_irq_i,
  input  logic        external_irq_i,
  output logic        wake_o,            // an enabled interrupt is pending, whatever mstatus says
  output logic        interrupt_o,
  output irq_e        interrupt_cause_o,

  input  logic        loop_in_flight_i,
  input  logic        loop_ready_i,
  input  logic        claimed_i,
  input  word_t       loop_fault_i,
  input  word_t       loop_image_i,
  output logic        abort_o,
  output logic        forget_o
);
  localparam word_t Misa = 32'h4080_1100;  // 32 bits; I, M, and our own extension. Zfinx has no bit
  localparam word_t Irqs = 1 << IrqTimer | 1 << IrqExternal | 1 << IrqLoopReady;
  localparam int unsigned MieBit = 3;
  localparam int unsigned MpieBit = 7;
  localparam int unsigned DebuggerLoadedBit = 2;
  localparam word_t MachineModeMpp = 32'h1800;

  logic        enabled_q, was_enabled_q;  // mstatus.MIE and MPIE
  word_t       mie_q, mscratch_q, mtval_q;
  logic        mcause_interrupt_q;
  logic [4:0]  mcause_code_q;
  logic [63:0] mcycle_q, minstret_q;
  logic [4:0]  fflags_q;
  word_t       mip, pending;

  assign mip = 32'(timer_irq_i) << IrqTimer | 32'(external_irq_i) << IrqExternal |
               32'(loop_ready_i) << IrqLoopReady;
  assign pending           = mip & mie_q;
  assign wake_o            = pending != '0;
  assign interrupt_o       = wake_o && enabled_q && !masked_i;
  assign interrupt_cause_o = pending[IrqExternal] ? IrqExternal :
                             pending[IrqTimer]    ? IrqTimer : IrqLoopReady;

  // mhpmevent, mhpmcounter and mhpmcounterh 3 to 31 must exist, but need not count.
  function automatic logic is_event_counter(logic [11:0] address);
    return address[11:5] inside {7'h19, 7'h58, 7'h5c} && address[4:0] >= 5'd3;
  endfunction

  logic exists, writes;

  always_comb begin
    exists = 1'b1;
    data_o = '0;
    if (valid_i) begin
      unique case (address_i)
        CsrMstatus: data_o = MachineModeMpp | 32'(was_enabled_q) << MpieBit | 32'(enabled_q) << MieBit;
        CsrFflags:                 {exists, data_o} = {Zfinx, 32'(fflags_q)};
        CsrFrm:                    {exists, data_o} = {Zfinx, 32'(frm_o)};
        CsrFcsr:                   {exists, data_o} = {Zfinx, 32'({frm_o, fflags_q})};
        CsrMisa:                   data_o = Misa;
        CsrMie:                    data_o = mie_q;
        CsrMip:                    data_o = mip;
        CsrMtvec:                  data_o = {mtvec_o, 2'b00};
        CsrMscratch:               data_o = mscratch_q;
        CsrMepc:                   data_o = {mepc_o, 2'b00};
        CsrMcause:                 data_o = {mcause_interrupt_q, 26'd0, mcause_code_q};
        CsrMtval:                  data_o = mtval_q;
        CsrMcycle, CsrCycle:       data_o = mcycle_q[31:0];
        CsrMcycleh, CsrCycleh:     data_o = mcycle_q[63:32];
        CsrMinstret, CsrInstret:   data_o = minstret_q[31:0];
        CsrMinstreth, CsrInstreth: data_o = minstret_q[63:32];
        CsrTime:                   data_o = time_i[31:0];
        CsrTimeh:                  data_o = time_i[63:32];
        CsrStackLimit:             data_o = stack_limit_o;
        CsrCache:                  data_o = CacheKib * 1024 | 32'(cache_on_o);
        CsrOrderedStart:           data_o = {ordered_start_o, 2'b00};
        CsrOrderedEnd:             data_o = {ordered_end_o, 2'b00};
        CsrLoopStatus:             data_o = 32'({claimed_i, loop_ready_i, loop_in_flight_i});
        CsrLoopFault:              data_o = loop_fault_i;
        CsrLoopImage:              data_o = loop_image_i;
        CsrMachineId:              data_o = MachineId;
        CsrLoopAbort:              data_o = 32'(debugger_loaded_i) << DebuggerLoadedBit;
        CsrMstatush, CsrMvendorid, CsrMarchid, CsrMimpid, CsrMhartid, CsrMconfigptr: ;
        default: {exists, data_o} = {debug_exists_i || is_event_counter(address_i), debug_data_i};
      endcase
    end
  end

  // Setting or clearing the bits of x0, or of an immediate 0, is a pure read.
  assign writes    = valid_i && (funct3_i[1:0] == 2'd1 || rs1_index_i != '0);
  assign illegal_o = !exists || (writes && address_i[11:10] == 2'b11);

  function automatic word_t new_value();
    word_t source;
    source = funct3_i[2] ? 32'(rs1_index_i) : rs1_i;
    if (!funct3_i[1]) return source;
    return funct3_i[0] ? data_o & ~source : data_o | source;
  endfunction

  always_ff @(posedge clk_i) begin
    if (!halted_i) begin
      mcycle_q   <= mcycle_q + 1'b1;
      minstret_q <= minstret_q + 64'(retires_i);
    end
    fflags_q   <= fflags_q | raised_flags_i;
    abort_o    <= 1'b0;
    forget_o   <= 1'b0;

    if (writes) begin : write
      word_t value;
      value = new_value();
      unique case (address_i)
        CsrFflags:     fflags_q <= value[4:0];
        CsrFrm:        frm_o <= value[2:0];
        CsrFcsr:       {frm_o, fflags_q} <= value[7:0];
        CsrMstatus:    {was_enabled_q, enabled_q} <= {value[MpieBit], value[MieBit]};
        CsrMie:        mie_q <= value & Irqs;
        CsrMtvec:      mtvec_o <= value[31:2];
        CsrMscratch:   mscratch_q <= value;
        CsrMepc:       mepc_o <= value[31:2];
        CsrMcause:     {mcause_interrupt_q, mcause_code_q} <= {value[31], value[4:0]};
        CsrMtval:      mtval_q <= value;
        CsrMcycle:     mcycle_q <= {mcycle_q[63:32], value};
        CsrMcycleh:    mcycle_q <= {value, mcycle_q[31:0]};
        CsrMinstret:   minstret_q <= {minstret_q[63:32], value};
        CsrMinstreth:  minstret_q <= {value, minstret_q[31:0]};
        CsrStackLimit: stack_limit_o <= value;
        CsrCache:      cache_on_o <= value[0];
        CsrOrderedStart: ordered_start_o <= value[31:2];
        CsrOrderedEnd: ordered_end_o <= value[31:2];
        CsrLoopAbort:  {forget_o, abort_o} <= value[1:0];
        default: ;
      endcase
    end

    if (mret_i) {was_enabled_q, enabled_q} <= {1'b1, was_enabled_q};

    if (trap_i.valid) begin
      {was_enabled_q, enabled_q} <= {enabled_q, 1'b0};
      mepc_o                     <= pc_i;
      mcause_interrupt_q         <= trap_is_interrupt_i;
      mcause_code_q              <= trap_i.cause;
      mtval_q                    <= trap_i.value;
    end

    if (rst_i || CacheKib == 0) {cache_on_o, ordered_start_o, ordered_end_o} <= '0;
    if (rst_i || !Zfinx) {frm_o, fflags_q} <= '0;

    if (rst_i) begin
      {was_enabled_q, enabled_q}          <= '0;
      {mcause_interrupt_q, mcause_code_q} <= '0;
      {forget_o, abort_o}                 <= '0;
      mie_q                               <= '0;
      mtvec_o                             <= '0;
      mscratch_q                          <= '0;
      mepc_o                              <= '0;
      mtval_q                             <= '0;
      stack_limit_o                       <= '0;
      mcycle_q                            <= '0;
      minstret_q                          <= '0;
    end
  end

`ifdef TREFOIL_ASSERT
  logic        refused_q;
  logic [31:0] kept, kept_q;  // a digest of the registers that no trap changes

  assign kept = mie_q ^ mscratch_q ^ stack_limit_o ^ 32'(mtvec_o);

  always_ff @(posedge clk_i) begin
    refused_q <= !rst_i && valid_i && illegal_o;
    kept_q    <= kept;
    if (!rst_i) a_flags_come_between_accesses: assert (!valid_i || raised_flags_i == '0);
    if (!rst_i && refused_q) begin
      a_illegal_access_changes_nothing: assert (kept == kept_q && !abort_o && !forget_o);
    end
  end
`endif
endmodule
