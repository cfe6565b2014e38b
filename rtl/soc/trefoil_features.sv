// The feature registers: for each number of sw/arch/feature_format.h, the cells that have it.
//
// Timing: combinational.
module trefoil_features
  import trefoil_pkg::*;
  import trefoil_array_pkg::*;
  import trefoil_operations_pkg::*;
  import trefoil_extensions_pkg::*;
  import trefoil_soc_pkg::*;
#(
  parameter machine_t Machine = DefaultMachine
) (
  input  logic  valid_i,
  input  code_t code_i,
  input  logic  upper_i,  // the word for the cells from 32 up
  output word_t cells_o   // undefined without valid_i
);
  localparam int unsigned Cells = Machine.rows * Machine.columns;

  function automatic op_set_t decoded_by_the_alu();
    for (int op = 0; op < 64; op++) decoded_by_the_alu[op] = control_of(code_t'(op)) != '0;
  endfunction

  localparam op_set_t Computing = decoded_by_the_alu();

  localparam code_set_t Floating = codes_from(OpFadd, OpFsgnjx);
  localparam code_set_t FloatDividing = codes_from(OpFdiv, OpFsqrt);

  function automatic code_set_t features_of(int index);
    op_set_t ops = 1 << OpNop | Computing & ~omitted_by(Machine.omitted, index);
    if (Machine.multipliers[index]) ops |= Multiplying;
    if (index < Machine.columns) ops |= ops_from(OpPut, OpSet);
    if (lane_of(index, Machine.columns) >= 0) ops |= Accessing;
    features_of = code_set_t'(ops) | Grouped | codes_of(Machine.extensions[index]);
    if (Machine.floats[index]) features_of |= Floating;
    if (Machine.float_dividers[index]) features_of |= FloatDividing;
    features_of[FeatureCodeClaim] = index == 0;
    features_of[FeatureCodeZfinx] = index == 0 && Machine.zfinx;
    features_of[FeatureCodeOutsideCode] = index == 0 && Machine.outside_mib != 0;
  endfunction

  function automatic logic [Cells-1:0][NumCodes-1:0] all_features();
    for (int n = 0; n < Cells; n++) all_features[n] = features_of(n);
  endfunction

  localparam logic [Cells-1:0][NumCodes-1:0] Features = all_features();

  function automatic word_t cells_with_it();
    logic [63:0] cells = '0;
    for (int n = 0; n < Cells; n++) cells[n] = Features[n][code_i];
    return upper_i ? cells[63:32] : cells[31:0];
  endfunction

  always_comb begin
    cells_o = 'x;
    if (valid_i) cells_o = cells_with_it();
  end
endmodule
