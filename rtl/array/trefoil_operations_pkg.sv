// What a cell's one-step operations do: each one's controls, and the logic that they steer.
package trefoil_operations_pkg;
  import trefoil_pkg::*;
  import trefoil_array_pkg::*;

  // As OPS_CODE() in sw/arch/ops.h: an opcode, or else 128 + 32 * group + sub-opcode, where the
  // groups are the last four opcodes.
  localparam int NumCodes = 256;
  typedef logic [7:0] code_t;
  typedef logic [NumCodes-1:0] code_set_t;

  function automatic code_set_t codes_from(code_t first, code_t last);
    return '1 << first & '1 >> 8'd255 - last;
  endfunction

  // The ALU's operations that have a sub-opcode. Every cell has them.
  localparam code_set_t Grouped = '0;

  // The group of opcode 62, which the floating-point units decode for themselves.
  // verilog_format: off
  typedef enum code_t {
    OpFadd = 192, OpFsub, OpFmul, OpFmadd, OpFmsub, OpFnmsub,
    OpItof, OpUtof, OpFtoi, OpFtou, OpFtoiNear, OpFfloor, OpFceil, OpFtrunc, OpFround, OpFrint,
    OpFeq, OpFne, OpFlt, OpFnlt, OpFle, OpFnle, OpFmin, OpFmax, OpFsgnj, OpFsgnjn, OpFsgnjx,
    OpFdiv, OpFsqrt
  } float_op_e;
  // verilog_format: on

  function automatic logic is_float_group(logic [5:0] op);
    return op == 6'd62;
  endfunction

  typedef enum logic [2:0] {None, Sum, Distance, Bitwise, Clamp, Compare, Least, Greatest} kind_e;
  typedef enum logic [1:0] {Pass, And, Or, Xor} bitwise_e;
  typedef enum logic [1:0] {Unshifted, ByAux, ByC} amount_e;

  typedef struct packed {
    logic left;
    logic rotates;
    logic sign_in_31;
    logic sign_in_15;
    logic sign_in_7;
    logic inverts_b;
  } shift_t;

  typedef struct packed {
    kind_e    kind;
    bitwise_e bitwise;
    amount_e  amount;
    shift_t   shift;
    logic     tests_equal;
    logic     is_signed;
    logic     negates;
    logic     exits;
  } control_t;

  function automatic control_t control_of(code_t code);
    logic [5:0] op = code[7:6] == '0 ? code[5:0] : OpNop;
    control_t   control = '0;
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
    control.shift = '{
        left: op inside {OpAdd, OpSub, OpAnd, OpAndn, OpOr, OpXor, OpShl},
        rotates: op inside {OpXorRor, OpRor},
        sign_in_31: op inside {OpAddSra, OpSra},
        sign_in_15: op == OpSext16,
        sign_in_7: op == OpSext8,
        inverts_b: op inside {OpSub, OpAndn, OpAbsdiff}
    };
    control.tests_equal = op inside {OpEq, OpNe, OpExitEq, OpExitNe};
    control.is_signed   = op inside {OpMin, OpMax, OpAbsdiff, OpLt, OpGe, OpExitLt, OpExitGe};
    control.negates     = op inside {OpNe, OpGe, OpGeu, OpExitNe, OpExitGe, OpExitGeu};
    control.exits       = op >= OpExitEq && op <= OpExitGeu;
    return control;
  endfunction

  function automatic code_t code_of(logic [5:0] op, logic [4:0] aux);
    return Grouped != '0 && op[5:2] == '1 ? {1'b1, op[1:0], aux} : code_t'(op);
  endfunction

  // Every shift takes a window from two copies of b, parts of which are replaced by a fill bit. A
  // left shift starts one bit further on, so that its amount is inverted and need not be negated.
  function automatic word_t shifted_b(shift_t shift, logic [4:0] amount, word_t b);
    word_t       bits = (shift.left ? {b[0], b[31:1]} : b) ^ {32{shift.inverts_b}};
    logic        fill = shift.inverts_b || shift.sign_in_31 && b[31] ||
                        shift.sign_in_15 && b[15] || shift.sign_in_7 && b[7];
    logic [62:0] copies = {bits[30:0], bits};
    word_t       lower = {1'b0, {31{shift.left}}} | {{16{shift.sign_in_15}}, 16'b0} |
                         {{24{shift.sign_in_7}}, 8'b0};
    logic [62:0] replaced = {{31{!shift.left && !shift.rotates}}, lower};

    // Neighbouring bits share `fixed` and `pick`, which leaves one LUT for each bit.
    logic [46:0] fixed = amount[4] ? replaced[62:16] : replaced[46:0];
    logic [46:0] pick = fixed & {47{fill}} | ~fixed & {47{amount[4]}};
    logic [46:0] by_16 = pick & (fixed | copies[62:16]) | ~pick & ~fixed & copies[46:0];

    logic [34:0] fours[4] = '{by_16[34:0], by_16[38:4], by_16[42:8], by_16[46:12]};
    logic [34:0] by_4 = fours[amount[3:2]];
    word_t       ones[4] = '{by_4[31:0], by_4[32:1], by_4[33:2], by_4[34:3]};
    return ones[amount[1:0]];
  endfunction

  function automatic word_t combined(bitwise_e bitwise, word_t a, word_t b);
    case (bitwise)
      And:     return a & b;
      Or:      return a | b;
      Xor:     return a ^ b;
      default: return b;
    endcase
  endfunction

  typedef struct packed {
    logic  exits;
    word_t value;
  } outcome_t;

  // `passed` is the value of kind None, and otherwise a. Comparisons have a carry chain of their
  // own, which keeps the shifter off their path.
  function automatic outcome_t outcome_of(control_t control, logic [4:0] fixed_amount, word_t a,
                                          word_t b, logic [4:0] c, word_t passed);
    /*verilator no_inline_task*/  // a copy for each cell would not fit a simulator's cache
    logic [4:0] amount = fixed_amount ^ (control.amount == ByC ? c : '0);
    kind_e kind = control.kind;
    logic  flip = control.is_signed;
    logic  less = 1'(({1'b0, a[31] ^ flip, a[30:0]} - {1'b0, b[31] ^ flip, b[30:0]}) >> 32);
    logic  truth = control.negates ^ (control.tests_equal ? a == b : less);
    logic  reversed = kind == Distance && less;  // b - a is ~(a + ~b)
    logic  keeps_a = kind == Least && less || kind == Greatest && !less;
    word_t shifted = 'x;
    word_t sum, value;

    if (kind != None && kind != Compare) shifted = shifted_b(control.shift, amount, b);
    sum   = a + shifted + 32'(control.shift.inverts_b && !reversed);
    value = kind == None || keeps_a ? passed : combined(control.bitwise, a, shifted);
    if (kind inside {Sum, Distance}) value = sum ^ {32{reversed}};
    if (kind == Clamp && shifted[30:8] != '0) value[7:0] = '1;
    if (kind == Clamp && b[31] || kind == Compare) value[7:0] = 8'(kind == Compare && truth);
    if (kind inside {Clamp, Compare}) value[31:8] = '0;
    return {control.exits && truth, value};
  endfunction
endpackage
