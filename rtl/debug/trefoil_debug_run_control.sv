// Halts, resumes and resets the core for a debugger: the registers dmcontrol and dmstatus.
//
// Contract: the core executes a fence when it halts and before it resumes, which empties the cache.
//           borrow_i halts a running core for as long as it is high, unseen by the debugger.
//           A core that the host has stopped, or never started, starts halted when the debug module
//           becomes active or is asked to halt it.
// Reset:    synchronous. Making the module inactive leaves a halted core halted.
module trefoil_debug_run_control
  import trefoil_pkg::*;
  import trefoil_debug_pkg::*;
(
  input  logic         clk_i,
  input  logic         rst_i,

  input  logic         write_i,     // to dmcontrol
  input  word_t        data_i,
  output word_t        control_o,
  output word_t        status_o,
  output logic         active_o,
  output logic         halted_o,    // as the debugger sees it

  input  logic         borrow_i,
  input  logic         busy_i,      // with a job
  output logic         ready_o,     // for one
  output logic         fence_o,     // starts that job

  input  logic         running_i,
  output logic         stop_o,
  output logic         start_o,
  input  debug_state_t core_i,
  output logic         halt_o,
  output logic         resume_o
);
  localparam int unsigned HaltRequestBit = 31;
  localparam int unsigned ResumeRequestBit = 30;
  localparam int unsigned AcknowledgeResetBit = 28;
  localparam int unsigned ResetBit = 1;
  localparam int unsigned ActiveBit = 0;
  localparam logic [3:0] Version = 4'd2;  // 0.13

  logic halt_request_q, resume_request_q, has_resumed_q, has_reset_q, was_running_q;
  logic wakes_q;    // a core that was stopped is to halt at its first instruction
  logic restarts_q; // after ndmreset
  logic entered_q, leaves_q;
  logic stays, leaves, unused;

  assign unused = ^{data_i[29], data_i[27:2]};  // there is one hart, and no other reset

  assign stays    = halted_o ? !resume_request_q : halt_request_q || wakes_q || !core_i.on_request;
  assign ready_o  = core_i.halted && entered_q && !leaves_q && !busy_i;
  assign leaves   = ready_o && !stays && !borrow_i;
  assign fence_o  = leaves || (core_i.halted && !entered_q);
  assign halt_o   = halt_request_q || wakes_q || borrow_i;
  assign resume_o = leaves_q && !busy_i;
  assign start_o  = (restarts_q || wakes_q) && !stop_o;

  assign control_o = 32'({stop_o, active_o});
  assign status_o  = 32'({
    {2{has_reset_q}}, {2{has_resumed_q}}, 2'b00, {2{!running_i}}, {2{running_i && !halted_o}},
    {2{running_i && halted_o}}, 1'b1, 3'b000, Version
  });

  always_ff @(posedge clk_i) begin
    was_running_q <= running_i;
    if (running_i && !was_running_q) has_reset_q <= 1'b1;
    if (running_i && !stop_o) restarts_q <= 1'b0;

    if (core_i.halted) begin
      entered_q <= !resume_o;
      leaves_q  <= leaves || (leaves_q && !resume_o);
      if (ready_o && stays) {halted_o, wakes_q} <= 2'b10;
      if (resume_o && halted_o) {halted_o, resume_request_q, has_resumed_q} <= 3'b001;
    end

    if (write_i) begin
      automatic logic active = data_i[ActiveBit];
      automatic logic is_stopped = !running_i && !restarts_q && !data_i[ResetBit];
      active_o       <= active;
      halt_request_q <= active && data_i[HaltRequestBit];
      stop_o         <= active && data_i[ResetBit];
      if (active) begin
        if (data_i[ResetBit]) restarts_q <= 1'b1;
        if (data_i[AcknowledgeResetBit]) has_reset_q <= 1'b0;
        if (is_stopped && (!active_o || data_i[HaltRequestBit])) wakes_q <= 1'b1;
        if (data_i[ResumeRequestBit] && !data_i[HaltRequestBit]) begin
          {resume_request_q, has_resumed_q} <= {halted_o && !resume_o, halted_o && resume_o};
        end
      end
    end

    if (rst_i || !running_i) {halted_o, resume_request_q, entered_q, leaves_q} <= '0;
    if (rst_i) begin
      {active_o, halt_request_q, stop_o, wakes_q, restarts_q} <= '0;
      {has_resumed_q, has_reset_q, was_running_q}             <= '0;
    end
  end

`ifdef TREFOIL_ASSERT
  always_ff @(posedge clk_i) if (!rst_i && running_i) begin
    a_only_a_halted_core_is_shown_so: assert (!(halted_o || busy_i || leaves_q) || core_i.halted);
  end
`endif
endmodule
