// A cell's units for the extensions, for packed_test.c. Operation and operands are held for three
// cycles: to decode, to issue and to finish.
module packed_units
  import trefoil_pkg::*;
  import trefoil_array_pkg::*;
(
  input  logic       clk_i,
  input  logic [5:0] op_i,
  input  logic [4:0] aux_i,
  input  logic       skipped_i,
  input  word_t      a_i,
  input  word_t      b_i,
  input  word_t      c_i,
  output word_t      value_o
);
  unit_result_t product;
  logic         packs;
  word_t        value;

  trefoil_cell_products u_products (
    .decode_i(1'b1), .step_i(1'b1), .opens_phase_i(1'b0), .result_o(product), .*
  );

  trefoil_cell_packed u_packed (
    .decode_i(1'b1), .step_i(1'b1), .otherwise_i(a_i), .works_o(packs), .value_o(value), .*
  );

  always_ff @(posedge clk_i) value_o <= packs ? value : product.valid ? product.value : '0;
endmodule
