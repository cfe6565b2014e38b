// Starts a phase's iterations and follows them through their stages.
//
// Timing: open_i and pass_i say that the next cycle's step is the first of a phase (opening_i) or
//         of a later pass (phase_i). The outputs describe that step. Exits are not known here.
module trefoil_iteration_counter
  import trefoil_pkg::*;
  import trefoil_array_pkg::*;
(
  input  logic         clk_i,
  input  logic         open_i,
  input  logic         pass_i,
  input  repeat_e      repeat_i,
  input  logic [3:0]   step_minus_1_i,
  input  stage_set_t   stages_i,  // those that the phase has
  input  word_t        trips_i,
  input  word_t        rows_i,
  input  logic         recall_i,  // the iteration in stage 0 is not to start after all

  output stage_flags_t flags_o,
  output step_t        step_o,
  output logic         more_o     // iterations are left to start
);
endmodule
