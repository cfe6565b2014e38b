// Takes the place of trefoil_cell_multiplier in a cell whose extensions multiply.
//
// Timing: while decode_i is high, op_i and aux_i describe the next step. result_o belongs to the
//         step after the one in which a multiply was issued.
module trefoil_cell_products
  import trefoil_pkg::*;
  import trefoil_array_pkg::*;
  import trefoil_operations_pkg::*;
  import trefoil_extensions_pkg::*;
  import trefoil_products_pkg::*;
#(
  parameter extensions_t Extensions = '1
) (
  input  logic         clk_i,
  input  logic         decode_i,
  input  logic [5:0]   op_i,
  input  logic [4:0]   aux_i,

  input  logic         step_i,
  input  logic         opens_phase_i,
  input  logic         skipped_i,
  input  word_t        a_i,
  input  word_t        b_i,
  input  word_t        c_i,
  output unit_result_t result_o
);
  localparam code_set_t Codes = codes_of(Extensions);

  function automatic logic [NumArithmetic-1:0][15:0] all_controls();
    for (int n = 0; n < NumArithmetic; n++) begin
      all_controls[n] = Codes[arithmetic_code(n)] ? 16'(product_control_of(arithmetic_code(n))) : '0;
    end
  endfunction

  localparam logic [NumArithmetic-1:0][15:0] Controls = all_controls();
  localparam product_control_t Muladd = product_control_of(code_t'(OpMuladd));
  localparam product_control_t Mulh = product_control_of(code_t'(OpMulh));
  localparam product_control_t Mulhu = product_control_of(code_t'(OpMulhu));

  function automatic product_control_t any_control();
    any_control = Muladd | Mulh | Mulhu;
    for (int n = 0; n < NumArithmetic; n++) any_control |= product_control_t'(Controls[n]);
  endfunction

  localparam product_control_t Used = any_control();

  product_control_t decoded_q, control_q;
  logic             issues, busy_q;
  word_t            a_q, b_q, c_q, value;

  always_ff @(posedge clk_i) if (decode_i) begin
    if (is_arithmetic_group(op_i[5:1])) decoded_q <= product_control_t'(Controls[{op_i[0], aux_i}]);
    else if (!Multiplying[op_i]) decoded_q <= '0;
    else decoded_q <= op_i == OpMuladd ? Muladd : op_i == OpMulh ? Mulh : Mulhu;
  end

  assign issues = decoded_q.adds || decoded_q.upper || decoded_q.fraction;

  // A skipped multiply adds no product to a.
  always_ff @(posedge clk_i) if (step_i) begin
    busy_q <= issues;
    if (issues) begin
      control_q <= skipped_i ? '{adds: 1'b1, default: '0} : decoded_q;
      a_q       <= a_i;
      b_q       <= b_i;
      c_q       <= c_i;
    end
  end

  always_comb begin
    value = 'x;
    if (busy_q) value = product_value(control_q & Used, a_q, b_q, c_q);
  end

  assign result_o = '{valid: busy_q && !opens_phase_i, value: value};
endmodule
