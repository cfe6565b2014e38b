// What a multiplier with extensions does: each operation's controls, and the logic that they steer.
//
// A product of words is the sum of four products of halves, each of which fits a DSP block. The same
// four multiply the pairs of bytes or halves of a dot product.
package trefoil_products_pkg;
  import trefoil_pkg::*;
  import trefoil_array_pkg::*;
  import trefoil_operations_pkg::*;
  import trefoil_extensions_pkg::*;

  typedef struct packed {
    logic       adds;            // operand a
    logic       lower, upper;    // the result is this half of the product of words,
    logic       fraction;        // or its rounded bits from 31 up,
    logic       dots;            // or the sum of the elements' products,
    logic       each_half;       // or those products side by side
    logic       saturates;
    logic       of_bytes, b_is_signed, c_is_signed;
  } product_control_t;

  function automatic product_control_t product_control_of(code_t code);
    product_control_t control = '0;

    control.lower       = code == code_t'(OpMuladd);
    control.upper       = code inside {code_t'(OpMulh), code_t'(OpMulhu)};
    control.fraction    = code inside {OpMulq, OpMulqSat};
    control.dots        = code >= OpDot4 && code <= OpDot2su;
    control.each_half   = code == OpPmuladd16;
    control.adds        = control.lower || control.dots || control.each_half;
    control.saturates   = code == OpMulqSat;
    control.of_bytes    = code inside {OpDot4, OpDot4u, OpDot4su};
    control.c_is_signed = code inside {code_t'(OpMulh), OpDot4, OpDot2} || control.fraction;
    control.b_is_signed = control.c_is_signed || code inside {OpDot4su, OpDot2su};
    return control;
  endfunction

  typedef logic signed [16:0] factor_t;

  function automatic factor_t factor(logic of_bytes, logic dots, word_t word, logic is_signed,
                                     int byte_number, logic is_upper);
    logic [7:0]  element = word[8*byte_number+:8];
    logic [15:0] half = is_upper ? word[31:16] : word[15:0];
    if (of_bytes) return {{9{is_signed && element[7]}}, element};
    return {is_signed && half[15] && (is_upper || dots), half};
  endfunction

  function automatic word_t product_value(product_control_t control, word_t a, word_t b, word_t c);
    /*verilator no_inline_task*/  // a copy for each cell would not fit a simulator's cache
    logic signed [33:0] parts[4];  // of words: low by low, low by high, high by high, high by low
    logic signed [34:0] middle;
    logic [63:0]        whole;
    word_t              addend = control.adds ? a : '0, term = '0;
    word_t              sum;
    logic [1:0]         unused;

    for (int n = 0; n < 4; n++) begin
      factor_t x = factor(control.of_bytes, control.dots, b, control.b_is_signed, n, n >= 2);
      factor_t y = factor(control.of_bytes, control.dots, c, control.c_is_signed, n, n == 1 || n == 2);
      if (control.dots && !control.of_bytes && n % 2 == 1) x = '0;
      parts[n] = 34'(x) * 34'(y);
    end
    middle = 35'(parts[1]) + 35'(parts[3]);
    whole  = {{parts[2][31:0], parts[0][31:16]} + 48'(middle), parts[0][15:0]};

    if (control.lower) term |= whole[31:0];
    if (control.upper) term |= whole[63:32];
    if (control.fraction) term |= whole[62:31];
    if (control.dots) term |= parts[0][31:0] + parts[2][31:0] + middle[31:0];
    if (control.each_half) term |= {parts[2][15:0], parts[0][15:0]};

    // Only the square of -1 reaches +1, and the largest fraction is its complement.
    if (control.saturates && whole[63:62] == 2'b01) term = ~term;

    // Spare bits bring the rounding in, and pass the carry between the halves or stop it.
    {sum[31:16], unused[1], sum[15:0], unused[0]} =
        {addend[31:16], !control.each_half, addend[15:0], 1'b1} +
        {term[31:16], 1'b0, term[15:0], control.fraction && whole[30]};
    return sum;
  endfunction
endpackage
