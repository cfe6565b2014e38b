// Has the halted core execute one instruction for the debug module.
//
// Contract: the job's address and data change places with s0 and s1 before it, and again after it,
//           whether or not it traps. So no debugger can leave the program's registers spoilt.
//           job_i is held from start_i until done_o.
// Timing:   exchanges_o comes with the instruction's retirement record, which has the value.
module trefoil_debug_injector
  import trefoil_pkg::*;
  import trefoil_debug_pkg::*;
(
  input  logic       clk_i,
  input  logic       rst_i,

  input  logic       start_i,
  input  debug_job_t job_i,
  output logic       busy_o,
  output logic       done_o,
  output logic       failed_o,      // with done_o
  output logic       at_address_o,  // CsrDebugData stands for the address, and not for the data
  output logic       exchanges_o,   // the core has written that CSR

  output logic       inject_o,
  output word_t      instruction_o,
  input  logic       retires_i,
  input  logic       traps_i
);
  // The steps that remain, lowest first: address, data, the job's own, data, address.
  logic [4:0] steps_q;
  logic       awaits_q;

  assign busy_o      = steps_q != '0 || awaits_q || done_o;
  assign exchanges_o = awaits_q && retires_i &&
                       instruction_o == csrrw(instruction_o[11:7], CsrDebugData, instruction_o[19:15]);

  always_ff @(posedge clk_i) begin
    inject_o <= 1'b0;
    done_o   <= 1'b0;

    if (start_i) begin
      steps_q  <= {job_i.needs_address, job_i.needs_data, 1'b1, job_i.needs_data, job_i.needs_address};
      failed_o <= 1'b0;
    end else if (awaits_q) begin
      awaits_q <= !retires_i && !traps_i;
      done_o   <= (retires_i || traps_i) && steps_q == '0;
      if (traps_i) failed_o <= 1'b1;
    end else if (steps_q != '0) begin
      automatic logic [4:0] step = steps_q & -steps_q;
      automatic reg_index_t borrowed = step[0] || step[4] ? AddressRegister : DataRegister;
      steps_q       <= steps_q & ~step;
      awaits_q      <= 1'b1;
      inject_o      <= 1'b1;
      at_address_o  <= step[0] || step[4];
      instruction_o <= step[2] ? job_i.instruction : csrrw(borrowed, CsrDebugData, borrowed);
    end

    if (rst_i) {steps_q, awaits_q, inject_o, done_o} <= '0;
  end

`ifdef TREFOIL_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) a_one_job_at_a_time: assert (!start_i || !busy_o);
`endif
endmodule
