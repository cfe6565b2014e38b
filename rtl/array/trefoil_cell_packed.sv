// A cell's one-step operations of the extensions.
//
// Timing: while decode_i is high, op_i and aux_i describe the next step. The outputs are
//         combinational in that step.
module trefoil_cell_packed
  import trefoil_pkg::*;
  import trefoil_operations_pkg::*;
  import trefoil_extensions_pkg::*;
  import trefoil_packed_pkg::*;
#(
  parameter extensions_t Extensions = '1
) (
  input  logic       clk_i,
  input  logic       decode_i,
  input  logic [5:0] op_i,
  input  logic [4:0] aux_i,

  input  logic       step_i,
  input  logic       skipped_i,
  input  word_t      a_i,
  input  word_t      b_i,
  input  word_t      c_i,
  input  word_t      otherwise_i,
  output logic       works_o,      // the step has one of these operations
  output word_t      value_o       // its result; otherwise_i if there is none, or it is skipped
);
  localparam code_set_t Codes = codes_of(Extensions);

  function automatic logic [NumArithmetic-1:0][31:0] all_controls();
    for (int n = 0; n < NumArithmetic; n++) begin
      all_controls[n] = Codes[arithmetic_code(n)] ? 32'(packed_control_of(arithmetic_code(n))) : '0;
    end
  endfunction

  localparam logic [NumArithmetic-1:0][31:0] Controls = all_controls();

  function automatic packed_control_t any_control();
    any_control = '0;
    for (int n = 0; n < NumArithmetic; n++) any_control |= packed_control_t'(Controls[n]);
  endfunction

  localparam packed_control_t Used = any_control();

  packed_control_t control_q;

  always_ff @(posedge clk_i) if (decode_i) begin
    control_q <= is_arithmetic_group(op_i[5:1]) ? packed_control_t'(Controls[{op_i[0], aux_i}]) : '0;
  end

  assign works_o = control_q.adds || control_q.shifts || control_q.permutes;

  always_comb begin
    value_o = otherwise_i;
    if (works_o && !skipped_i) begin
      value_o = 'x;
      if (step_i) value_o = packed_value(control_q & Used, a_i, b_i, c_i);
    end
  end
endmodule
