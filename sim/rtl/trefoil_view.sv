// What the prepared waveform layout shows (sim/wave/layout.c), under names that explain themselves.
module trefoil_view
  import trefoil_pkg::*;
  import trefoil_array_pkg::*;
#(
  parameter int unsigned Cells = 16
) (
  input logic clk_i
);
  typedef enum logic [1:0] {Core, Array} owner_e;  // GTKWave shows no name for a single bit
  typedef enum logic [2:0] {Idle, Load, Init, Kernel, Ready, Final} phase_e;  // as activity_e

  loop_trace_t trace;
  word_t       pc;
  phase_e      phase;
  owner_e      crf_owner;
  logic [2:0]  phase_number;
  logic [8:0]  context_number;
  logic        retires, new_iteration, stall, running;

  assign trace          = u_trefoil.u_soc.u_accelerator.trace_o;
  assign running        = trace.step || trace.stalled;
  assign pc             = u_trefoil.u_soc.u_core.executed.pc;
  assign retires        = u_trefoil.u_soc.u_core.retires;
  assign phase          = phase_e'(trace.activity);
  assign crf_owner      = owner_e'(u_trefoil.u_soc.crf_lent);
  assign phase_number   = running ? trace.phase : '0;
  assign context_number = running ? trace.context_number : '0;
  assign new_iteration  = trace.step && trace.new_iteration;
  assign stall          = trace.stalled;

  for (genvar n = 0; n < Cells; n++) begin : g_cell
    logic [5:0] decoded_q;
    op_e        operation;

    always_ff @(posedge clk_i) begin
      if (u_trefoil.u_soc.u_accelerator.decode) decoded_q <= u_trefoil.u_soc.u_accelerator.words[n].op;
    end
    assign operation = running ? op_e'(decoded_q) : OpNop;
  end

  for (genvar n = 0; n < NumLanes; n++) begin : g_lane
    word_t address;
    assign address = u_trefoil.u_soc.lane_valid[n] ? u_trefoil.u_soc.lane_access[n].address : '0;
  end

  for (genvar n = 0; n < NumBanks; n++) begin : g_bank
    logic [NumLanes-1:0] lanes;
    assign lanes = u_trefoil.u_soc.u_memory.served[n];
  end

  for (genvar n = 0; n < NumBanks; n++) begin : g_sub_switch
    logic [NumBanks-1:0] banks;
    assign banks = u_trefoil.u_soc.u_memory.u_switch_unit.switches_q[n];
  end
endmodule
