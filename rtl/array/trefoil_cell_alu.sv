// A cell's ALU, and the register that holds its result.
//
// Timing: while decode_i is high, op_i and aux_i describe the next step. With step_i, the result
//         becomes that of the operation, unless an earlier one's arrives.
module trefoil_cell_alu
  import trefoil_pkg::*;
  import trefoil_array_pkg::*;
  import trefoil_operations_pkg::*;
#(
  parameter op_set_t Omitted = '0  // operations that act as OpNop
) (
  input  logic       clk_i,
  input  logic       decode_i,
  input  logic [5:0] op_i,
  input  logic [4:0] aux_i,

  input  logic       step_i,
  input  logic       live_i,
  input  logic       skipped_i,
  input  word_t      a_i,
  input  word_t      b_i,
  input  logic [4:0] c_i,
  input  logic       loaded_i,
  input  word_t      load_i,
  input  logic       multiplied_i,
  input  logic       upper_half_i,
  input  word_t      product_i[2],  // lower and upper half
  output word_t      result_o,
  output logic       exited_o       // for one cycle, after a step in which the cell exits
);
  function automatic logic [63:0][31:0] all_controls();
    for (int op = 0; op < 64; op++) begin
      all_controls[op] = Omitted[op] ? '0 : 32'(control_of(6'(op)));
    end
  endfunction

  localparam logic [63:0][31:0] Controls = all_controls();

  control_t   control_q;
  logic [4:0] amount_q;

  always_ff @(posedge clk_i) if (decode_i) begin
    automatic control_t control = control_t'(Controls[op_i]);
    control_q <= control;
    amount_q  <= (control.amount == ByAux ? aux_i : '0) ^ {5{control.shift.left}};
  end

  function automatic word_t arrival_or_a();
    word_t values[4] = '{product_i[0], product_i[1], a_i, load_i};
    return values[{loaded_i || !multiplied_i, loaded_i || multiplied_i && upper_half_i}];
  endfunction

  always_ff @(posedge clk_i) begin
    exited_o <= 1'b0;
    if (step_i && (control_q.kind != None || loaded_i || multiplied_i)) begin
      automatic control_t control = control_q;
      automatic outcome_t outcome;

      if (loaded_i || multiplied_i || skipped_i) control.kind = None;
      outcome  = outcome_of(control, amount_q, a_i, b_i, c_i, arrival_or_a());
      result_o <= outcome.value;
      exited_o <= outcome.exits && live_i && !skipped_i;
    end
  end
endmodule
