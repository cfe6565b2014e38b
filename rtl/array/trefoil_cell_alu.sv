// A cell's one-step operations, and the register that holds its result.
//
// Timing: while decode_i is high, op_i and aux_i describe the next step. With step_i, the result
//         becomes that of the operation, unless an earlier one's arrives.
module trefoil_cell_alu
  import trefoil_pkg::*;
  import trefoil_array_pkg::*;
(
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
  typedef enum logic [2:0] {None, Sum, Distance, Bitwise, Clamp, Compare, Least, Greatest} kind_e;
  typedef enum logic [1:0] {Pass, And, Or, Xor} bitwise_e;
  typedef enum logic [1:0] {Unshifted, ByAux, ByC} amount_e;

  typedef struct packed {
    kind_e    kind;
    bitwise_e bitwise;
    amount_e  amount;
    logic     left;
    logic     rotates;
    logic     sign_in_31;
    logic     sign_in_15;
    logic     sign_in_7;
    logic     inverts_b;
    logic     tests_equal;
    logic     is_signed;
    logic     negates;
    logic     exits;
  } control_t;

  function automatic control_t control_of(logic [5:0] op);
    control_t control = '0;
    case (op)
      OpAdd, OpAddShr, OpAddSra, OpSub: control.kind = Sum;
      OpAbsdiff:                        control.kind = Distance;
      OpSat8:                           control.kind = Clamp;
      OpMin, OpMinu:                    control.kind = Least;
      OpMax, OpMaxu:                    control.kind = Greatest;
      default: if (op != OpNop && op <= OpExitGeu) control.kind = op >= OpEq ? Compare : Bitwise;
    endcase
    case (op)
      OpAnd, OpAndShr, OpAndn:   control.bitwise = And;
      OpOr, OpOrShr:             control.bitwise = Or;
      OpXor, OpXorShr, OpXorRor: control.bitwise = Xor;
      default: ;
    endcase
    if (op >= OpAdd && op <= OpXorRor || op == OpSat8) control.amount = ByAux;
    if (op >= OpShl && op <= OpRor) control.amount = ByC;
    control.left        = op inside {OpAdd, OpSub, OpAnd, OpAndn, OpOr, OpXor, OpShl};
    control.rotates     = op inside {OpXorRor, OpRor};
    control.sign_in_31  = op inside {OpAddSra, OpSra};
    control.sign_in_15  = op == OpSext16;
    control.sign_in_7   = op == OpSext8;
    control.inverts_b   = op inside {OpSub, OpAndn, OpAbsdiff};
    control.tests_equal = op inside {OpEq, OpNe, OpExitEq, OpExitNe};
    control.is_signed   = op inside {OpMin, OpMax, OpAbsdiff, OpLt, OpGe, OpExitLt, OpExitGe};
    control.negates     = op inside {OpNe, OpGe, OpGeu, OpExitNe, OpExitGe, OpExitGeu};
    control.exits       = op >= OpExitEq && op <= OpExitGeu;
    return control;
  endfunction

  function automatic logic [63:0][31:0] all_controls();
    for (int op = 0; op < 64; op++) all_controls[op] = 32'(control_of(6'(op)));
  endfunction

  localparam logic [63:0][31:0] Controls = all_controls();

  control_t   control_q;
  logic [4:0] amount_q;

  always_ff @(posedge clk_i) if (decode_i) begin
    automatic control_t control = control_t'(Controls[op_i]);
    control_q <= control;
    amount_q  <= (control.amount == ByAux ? aux_i : '0) ^ {5{control.left}};
  end

  // Every shift takes a window from two copies of b, parts of which are replaced by a fill bit. A
  // left shift starts one bit further on, so that its amount is inverted and need not be negated.
  function automatic word_t shifted_b();
    logic [4:0]  amount = amount_q ^ (control_q.amount == ByC ? c_i : '0);
    word_t       b = (control_q.left ? {b_i[0], b_i[31:1]} : b_i) ^ {32{control_q.inverts_b}};
    logic        fill = control_q.inverts_b || control_q.sign_in_31 && b_i[31] ||
                        control_q.sign_in_15 && b_i[15] || control_q.sign_in_7 && b_i[7];
    logic [62:0] copies = {b[30:0], b};
    word_t       lower = {1'b0, {31{control_q.left}}} | {{16{control_q.sign_in_15}}, 16'b0} |
                         {{24{control_q.sign_in_7}}, 8'b0};
    logic [62:0] replaced = {{31{!control_q.left && !control_q.rotates}}, lower};

    // Neighbouring bits share `fixed` and `pick`, which leaves one LUT for each bit.
    logic [46:0] fixed = amount[4] ? replaced[62:16] : replaced[46:0];
    logic [46:0] pick = fixed & {47{fill}} | ~fixed & {47{amount[4]}};
    logic [46:0] by_16 = pick & (fixed | copies[62:16]) | ~pick & ~fixed & copies[46:0];

    logic [34:0] fours[4] = '{by_16[34:0], by_16[38:4], by_16[42:8], by_16[46:12]};
    logic [34:0] by_4 = fours[amount[3:2]];
    word_t       ones[4] = '{by_4[31:0], by_4[32:1], by_4[33:2], by_4[34:3]};
    return ones[amount[1:0]];
  endfunction

  function automatic word_t combined(word_t b);
    case (control_q.bitwise)
      And:     return a_i & b;
      Or:      return a_i | b;
      Xor:     return a_i ^ b;
      default: return b;
    endcase
  endfunction

  // Comparisons have a carry chain of their own, which keeps the shifter off their path.
  function automatic logic less();
    logic flip = control_q.is_signed;
    return 1'(({1'b0, a_i[31] ^ flip, a_i[30:0]} - {1'b0, b_i[31] ^ flip, b_i[30:0]}) >> 32);
  endfunction

  function automatic logic truth(logic is_less);
    return control_q.negates ^ (control_q.tests_equal ? a_i == b_i : is_less);
  endfunction

  function automatic word_t arrival_or_a();
    word_t values[4] = '{product_i[0], product_i[1], a_i, load_i};
    return values[{loaded_i || !multiplied_i, loaded_i || multiplied_i && upper_half_i}];
  endfunction

  function automatic word_t next_result(logic is_less);
    kind_e kind = loaded_i || multiplied_i || skipped_i ? None : control_q.kind;
    logic  reversed = control_q.kind == Distance && is_less;  // b - a is ~(a + ~b)
    word_t shifted = shifted_b();
    word_t sum = a_i + shifted + 32'(control_q.inverts_b && !reversed);
    logic  keeps_a = kind == Least && is_less || kind == Greatest && !is_less;
    word_t value = kind == None || keeps_a ? arrival_or_a() : combined(shifted);

    if (kind inside {Sum, Distance}) value = sum ^ {32{reversed}};
    if (kind == Clamp && shifted[30:8] != '0) value[7:0] = '1;
    if (kind == Clamp && b_i[31] || kind == Compare) value[7:1] = '0;
    if (kind == Clamp && b_i[31] || kind == Compare) value[0] = kind == Compare && truth(is_less);
    return {kind inside {Clamp, Compare} ? '0 : value[31:8], value[7:0]};
  endfunction

  always_ff @(posedge clk_i) begin
    exited_o <= 1'b0;
    if (step_i && (control_q.kind != None || loaded_i || multiplied_i)) begin
      automatic logic is_less = less();
      result_o <= next_result(is_less);
      exited_o <= control_q.exits && live_i && !skipped_i && truth(is_less);
    end
  end
endmodule
