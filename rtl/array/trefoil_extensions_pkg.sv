// The operations of the extensions, by the codes of trefoil_operations_pkg, and which has which.
package trefoil_extensions_pkg;
  import trefoil_pkg::*;
  import trefoil_operations_pkg::*;

  // verilog_format: off
  typedef enum code_t {
    OpPadd8 = 128, OpPadd16, OpPsub8, OpPsub16,
    OpPadds8, OpPadds16, OpPsubs8, OpPsubs16, OpPaddus8, OpPaddus16, OpPsubus8, OpPsubus16,
    OpPmin8, OpPmin16, OpPmax8, OpPmax16, OpPminu8, OpPminu16, OpPmaxu8, OpPmaxu16,
    OpPavgu8, OpPavgu16, OpPlt8, OpPlt16, OpPltu8, OpPltu16, OpPeq8, OpPeq16,
    OpPabsdiffu8, OpPshr16, OpPsra16,

    OpDot4 = 160, OpDot4u, OpDot4su, OpDot2, OpDot2u, OpDot2su, OpPmuladd16,
    OpMulq, OpMulqSat, OpSraRound, OpSraAway, OpSatS8, OpSatS16, OpAddSat, OpSubSat,
    OpSad4,
    OpPerm, OpWidenS, OpWidenU, OpByteS, OpNarrowS16, OpNarrowS8, OpNarrowU8,

    OpLp = 190, OpSp,
    OpLpStep = 224, OpSpStep = 240  // plus the pointer
  } extension_op_e;
  // verilog_format: on

  function automatic code_set_t codes_of(extensions_t has);
    codes_of = '0;
    if (has.dot) codes_of |= codes_from(OpDot4, OpPmuladd16);
    if (has.saturate) codes_of |= codes_from(OpMulq, OpSubSat);
    if (has.sad) codes_of[OpSad4] = 1'b1;
    if (has.elementwise) codes_of |= codes_from(OpPadd8, OpPsra16);
    if (has.shuffle) codes_of |= codes_from(OpPerm, OpNarrowU8);
    if (has.unaligned) codes_of |= codes_from(OpLp, OpSp) | 1 << OpLpStep | 1 << OpSpStep;
  endfunction

  // The units look their controls up by a number within the groups of opcodes 60 and 61.
  localparam int NumArithmetic = 64;

  function automatic logic is_arithmetic_group(logic [5:1] op);
    return op == 5'(60 / 2);
  endfunction

  function automatic code_t arithmetic_code(int number);
    return code_t'(128 + number);
  endfunction

  function automatic logic is_packed_step(logic [5:0] op);
    return op == 6'd63;
  endfunction

  function automatic logic is_packed_access(logic [5:0] op, logic [4:0] aux);
    return is_packed_step(op) || op == 6'd61 && aux inside {5'(OpLp), 5'(OpSp)};
  endfunction
endpackage
