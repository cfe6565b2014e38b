// A cell's one-step operations.
//
// Timing: while decode_i is high, op_i and aux_i describe the next step. The outputs follow the
//         operands within that step, and are undefined while active_i is low.
module trefoil_cell_alu
  import trefoil_pkg::*;
  import trefoil_array_pkg::*;
(
  input  logic       clk_i,
  input  logic       decode_i,
  input  logic [5:0] op_i,
  input  logic [4:0] aux_i,

  input  logic       active_i,
  input  word_t      a_i,
  input  word_t      b_i,
  input  logic [4:0] c_i,
  output word_t      value_o,
  output logic       truth_o    // of a comparison
);
  typedef enum logic [2:0] {Sum, Bitwise, Clamp, Least, Greatest, Distance, Compare} kind_e;
  typedef enum logic [1:0] {Pass, And, Or, Xor} bitwise_e;
  typedef enum logic [1:0] {FillZero, FillBit7, FillBit15, FillBit31} fill_e;
  typedef enum logic [1:0] {Equal, Less, LessUnsigned} relation_e;

  // Every shift and extension of b is a right rotation, of which some bits are then replaced.
  kind_e      kind_q;
  bitwise_e   bitwise_q;
  fill_e      fill_q;
  relation_e  relation_q;
  logic [4:0] rotation_q, replaced_q;
  logic       left_q, rotates_by_c_q, shifts_by_c_q, inverts_q, negates_q;

  always_ff @(posedge clk_i) if (decode_i) begin
    kind_q     <= Bitwise;
    bitwise_q  <= Pass;
    fill_q     <= FillZero;
    relation_q <= Less;
    rotation_q <= '0;
    replaced_q <= '0;
    {left_q, rotates_by_c_q, shifts_by_c_q, inverts_q, negates_q} <= '0;

    case (op_i)
      OpAdd, OpSub, OpAnd, OpAndn, OpOr, OpXor: begin
        left_q     <= 1'b1;
        rotation_q <= -aux_i;
        replaced_q <= aux_i;
      end
      OpAddShr, OpAndShr, OpOrShr, OpXorShr: {rotation_q, replaced_q} <= {aux_i, aux_i};
      OpAddSra, OpSat8: {rotation_q, replaced_q, fill_q} <= {aux_i, aux_i, FillBit31};
      OpXorRor:         rotation_q <= aux_i;
      OpShl:            {rotates_by_c_q, shifts_by_c_q, left_q} <= '1;
      OpShr:            {rotates_by_c_q, shifts_by_c_q} <= '1;
      OpSra:            {rotates_by_c_q, shifts_by_c_q, fill_q} <= {2'b11, FillBit31};
      OpRor:            rotates_by_c_q <= 1'b1;
      OpSext8:          {replaced_q, fill_q} <= {5'd24, FillBit7};
      OpSext16:         {replaced_q, fill_q} <= {5'd16, FillBit15};
      default: ;
    endcase

    case (op_i)
      OpAdd, OpAddShr, OpAddSra: kind_q <= Sum;
      OpSub:                     {kind_q, inverts_q} <= {Sum, 1'b1};
      OpAnd, OpAndShr:           bitwise_q <= And;
      OpAndn:                    {bitwise_q, inverts_q} <= {And, 1'b1};
      OpOr, OpOrShr:             bitwise_q <= Or;
      OpXor, OpXorShr, OpXorRor: bitwise_q <= Xor;
      OpSat8:                    kind_q <= Clamp;
      OpMin:                     kind_q <= Least;
      OpMax:                     kind_q <= Greatest;
      OpMinu:                    {kind_q, relation_q} <= {Least, LessUnsigned};
      OpMaxu:                    {kind_q, relation_q} <= {Greatest, LessUnsigned};
      OpAbsdiff:                 {kind_q, inverts_q} <= {Distance, 1'b1};
      OpEq, OpExitEq:            {kind_q, relation_q, negates_q} <= {Compare, Equal, 1'b0};
      OpNe, OpExitNe:            {kind_q, relation_q, negates_q} <= {Compare, Equal, 1'b1};
      OpLt, OpExitLt:            {kind_q, relation_q, negates_q} <= {Compare, Less, 1'b0};
      OpGe, OpExitGe:            {kind_q, relation_q, negates_q} <= {Compare, Less, 1'b1};
      OpLtu, OpExitLtu:          {kind_q, relation_q, negates_q} <= {Compare, LessUnsigned, 1'b0};
      OpGeu, OpExitGeu:          {kind_q, relation_q, negates_q} <= {Compare, LessUnsigned, 1'b1};
      default: ;
    endcase
  end

  function automatic word_t shifted_b();
    logic [4:0] rotation = !rotates_by_c_q ? rotation_q : left_q ? -c_i : c_i;
    logic [4:0] replaced = shifts_by_c_q ? c_i : replaced_q;
    word_t      rotated = 32'({b_i, b_i} >> rotation);
    word_t      kept = left_q ? '1 << replaced : '1 >> replaced;
    logic [3:0] fills = {b_i[31], b_i[15], b_i[7], 1'b0};
    return (rotated & kept | {32{fills[fill_q]}} & ~kept) ^ {32{inverts_q}};
  endfunction

  function automatic word_t combined(word_t b);
    case (bitwise_q)
      And:     return a_i & b;
      Or:      return a_i | b;
      Xor:     return a_i ^ b;
      default: return b;
    endcase
  endfunction

  // Comparisons have a subtractor of their own, which keeps the shifter off their path.
  logic [32:0] b_minus_a;
  word_t       shifted, sum;
  logic        greater;

  always_comb begin
    shifted   = 'x;
    sum       = 'x;
    b_minus_a = 'x;
    greater   = 'x;
    truth_o   = 'x;
    value_o   = 'x;
    if (active_i) begin
      shifted   = shifted_b();
      sum       = a_i + shifted + 32'(inverts_q);
      b_minus_a = {relation_q == Less && b_i[31], b_i} - {relation_q == Less && a_i[31], a_i};
      greater   = b_minus_a[32];
      truth_o   = negates_q ^ (relation_q == Equal ? a_i == b_i : a_i != b_i && !greater);
      case (kind_q)
        Sum:      value_o = sum;
        Clamp:    value_o = b_i[31] ? '0 : |shifted[30:8] ? 32'd255 : 32'(shifted[7:0]);
        Least:    value_o = greater ? combined(shifted) : a_i;
        Greatest: value_o = greater ? a_i : combined(shifted);
        Distance: value_o = greater ? sum : b_minus_a[31:0];
        Compare:  value_o = 32'(truth_o);
        default:  value_o = combined(shifted);
      endcase
    end
  end
endmodule
