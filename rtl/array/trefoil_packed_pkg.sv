// What the extensions' one-step operations do: each one's controls, and the logic that they steer.
//
// There are three data paths: an adder that can be cut into bytes or halves, a shifter that rounds
// or clamps, and a crossbar of bytes. Every control is one bit, so that synthesis drops whatever
// none of a cell's operations asks for.
package trefoil_packed_pkg;
  import trefoil_pkg::*;
  import trefoil_operations_pkg::*;
  import trefoil_extensions_pkg::*;

  typedef struct packed {
    logic of_bytes, of_halves;  // otherwise of whole words
    logic is_signed, subtracts, saturates, least, greatest, averages, less, equal, distance;
    logic sums;                 // the distances of c's and b's bytes, and adds them to a
    logic elementwise;          // does not
  } adder_t;

  typedef struct packed {
    logic of_halves, is_signed, rounds, ties_away;
    logic to_byte, to_half;  // clamps b
    logic narrows;           // clamps a and b, or their halves, to half their width
    logic to_unsigned;
  } shifter_t;

  typedef struct packed {
    logic widens, extracts, is_signed;
  } crossbar_t;

  typedef struct packed {
    logic      adds, shifts, permutes;
    adder_t    adder;
    shifter_t  shifter;
    crossbar_t crossbar;
  } packed_control_t;

  // Each operation on halves follows its twin on bytes.
  function automatic adder_t adder_of(code_t code);
    logic   has_twin = code >= OpPadd8 && code <= OpPeq16;
    code_t  op = has_twin ? {code[7:1], 1'b0} : code;
    adder_t adder;

    adder.saturates   = op inside {OpPadds8, OpPsubs8, OpPaddus8, OpPsubus8, OpAddSat, OpSubSat};
    adder.least       = op inside {OpPmin8, OpPminu8};
    adder.greatest    = op inside {OpPmax8, OpPmaxu8};
    adder.averages    = op == OpPavgu8;
    adder.less        = op inside {OpPlt8, OpPltu8};
    adder.equal       = op == OpPeq8;
    adder.distance    = op inside {OpPabsdiffu8, OpSad4};
    adder.sums        = op == OpSad4;
    adder.elementwise = has_twin || adder.saturates || op == OpPabsdiffu8;
    adder.of_bytes    = has_twin && !code[0] || adder.distance;
    adder.of_halves   = has_twin && code[0];
    adder.is_signed   = op inside {OpPadds8, OpPsubs8, OpPmin8, OpPmax8, OpPlt8, OpAddSat, OpSubSat};
    adder.subtracts   = op inside {OpPsub8, OpPsubs8, OpPsubus8, OpSubSat} || adder.least ||
                        adder.greatest || adder.less || adder.distance;
    return adder;
  endfunction

  function automatic shifter_t shifter_of(code_t op);
    shifter_t shifter;

    shifter.of_halves   = op inside {OpPshr16, OpPsra16, OpNarrowS8, OpNarrowU8};
    shifter.rounds      = op inside {OpSraRound, OpSraAway};
    shifter.ties_away   = op == OpSraAway;
    shifter.to_byte     = op == OpSatS8;
    shifter.to_half     = op == OpSatS16;
    shifter.narrows     = op inside {OpNarrowS16, OpNarrowS8, OpNarrowU8};
    shifter.to_unsigned = op == OpNarrowU8;
    shifter.is_signed   = op == OpPsra16 || shifter.rounds || shifter.to_byte || shifter.to_half ||
                          shifter.narrows;
    return shifter;
  endfunction

  function automatic packed_control_t packed_control_of(code_t op);
    packed_control_t control;

    control.adder    = adder_of(op);
    control.shifter  = shifter_of(op);
    control.crossbar = '{
        widens: op inside {OpWidenS, OpWidenU},
        extracts: op == OpByteS,
        is_signed: op inside {OpWidenS, OpByteS}
    };
    control.adds     = control.adder != '0;
    control.shifts   = control.shifter != '0;
    control.permutes = control.crossbar != '0 || op == OpPerm;
    return control;
  endfunction

  typedef logic [3:0][7:0] bytes_t;

  // Gives each byte the flag of its element's highest byte.
  function automatic logic [3:0] through_element(logic of_bytes, logic of_halves, logic [3:0] flags);
    return of_bytes ? flags : of_halves ? {{2{flags[3]}}, {2{flags[1]}}} : {4{flags[3]}};
  endfunction

  function automatic logic [35:0] spaced(logic [3:0] spare, bytes_t bytes);
    return {spare[3], bytes[3], spare[2], bytes[2], spare[1], bytes[1], spare[0], bytes[0]};
  endfunction

  // A spare bit above each byte passes the carry on, or else catches it and starts a new one.
  function automatic word_t added(adder_t control, word_t a, bytes_t b, word_t c);
    bytes_t          x = control.sums ? c : a;
    bytes_t          y = b ^ {32{control.subtracts}};
    logic            carry_in = control.subtracts || control.averages;
    logic [3:0]      is_top = {1'b1, control.of_bytes, control.of_bytes || control.of_halves,
                               control.of_bytes};
    logic [3:0]      passes = ~is_top | {4{carry_in}}, starts = is_top & {4{carry_in}};
    logic [3:0][8:0] sum;
    logic [3:0]      overflows, less, same, negative, above;
    logic [9:0]      distances = '0;
    bytes_t          value;

    sum = spaced(passes, x) + spaced(starts, y) + 36'(carry_in);

    for (int n = 0; n < 4; n++) begin
      logic wraps = x[n][7] == y[n][7] && sum[n][7] != x[n][7];
      overflows[n] = control.is_signed ? wraps : sum[n][8] != control.subtracts;
      less[n]      = control.is_signed ? wraps != sum[n][7] : !sum[n][8];
      same[n]      = x[n] == b[n];
      negative[n]  = x[n][7];
      above[n]     = is_top[n] ? sum[n][8] : sum[(n+1)%4][0];
    end
    if (control.of_halves) same = {{2{&same[3:2]}}, {2{&same[1:0]}}};
    overflows = through_element(control.of_bytes, control.of_halves, overflows);
    less      = through_element(control.of_bytes, control.of_halves, less);
    negative  = through_element(control.of_bytes, control.of_halves, negative);

    for (int n = 0; n < 4; n++) begin
      logic       negates = control.distance && less[n];
      logic [7:0] magnitude = (sum[n][7:0] ^ {8{negates}}) + 8'(negates);
      logic       fill = control.is_signed ? !negative[n] : !control.subtracts;

      distances += 10'(magnitude);
      value[n] = magnitude;
      if (control.saturates && overflows[n]) begin
        value[n] = {fill ^ (control.is_signed && is_top[n]), {7{fill}}};
      end
      if (control.least || control.greatest) value[n] = less[n] == control.least ? x[n] : b[n];
      if (control.averages) value[n] = {above[n], sum[n][7:1]};
      if (control.less || control.equal) value[n] = {8{control.less ? less[n] : same[n]}};
    end
    return control.sums ? a + 32'(distances) : control.elementwise ? value : '0;
  endfunction

  // The bit that was last shifted out follows the word.
  function automatic logic [32:0] shifted_right(word_t word, logic [4:0] amount, logic of_halves,
                                                logic is_signed);
    logic [32:0] bits = 33'(signed'({is_signed && word[31], word, 1'b0}) >>> amount);
    logic [15:0] vacated = of_halves ? ~(16'hffff >> amount[3:0]) : '0;
    bits[16:1] = bits[16:1] & ~vacated | {16{is_signed && word[15]}} & vacated;
    return bits;
  endfunction

  function automatic logic [15:0] word_as_half(word_t word);
    return word[31:15] inside {17'h0, 17'h1ffff} ? word[15:0] : {word[31], {15{!word[31]}}};
  endfunction

  function automatic logic [7:0] half_as_byte(logic [15:0] half, logic to_unsigned);
    logic fits = to_unsigned ? half[15:8] == '0 : half[15:7] inside {9'h0, 9'h1ff};
    return fits ? half[7:0] : {half[15] ^ to_unsigned, {7{!half[15]}}};
  endfunction

  function automatic word_t shifted(shifter_t control, word_t a, word_t b, logic [4:0] c);
    logic [4:0]  amount = {c[4] && !control.of_halves, c[3:0]};
    word_t       low = 32'(shifted_right(a, amount, control.of_halves, 1'b1) >> 1);
    logic [32:0] bits = shifted_right(b, amount, control.of_halves, control.is_signed);
    word_t       high = bits[32:1];
    logic        is_tie = (b & ~(32'hffff_ffff << amount) >> 1) == '0;
    logic        goes_up = control.rounds && bits[0] && !(control.ties_away && b[31] && is_tie);
    logic [15:0] half = word_as_half(high);

    if (control.to_byte) return 32'(signed'(half_as_byte(half, 1'b0)));
    if (control.to_half) return 32'(signed'(half));
    if (control.narrows && !control.of_halves) return {half, word_as_half(low)};
    if (control.narrows) begin
      return {half_as_byte(high[31:16], control.to_unsigned),
              half_as_byte(high[15:0], control.to_unsigned),
              half_as_byte(low[31:16], control.to_unsigned),
              half_as_byte(low[15:0], control.to_unsigned)};
    end
    return high + 32'(goes_up);
  endfunction

  function automatic word_t permuted(crossbar_t control, word_t a, word_t b, logic [11:0] c);
    logic [7:0][7:0] source = {b, a};
    logic [2:0]      first = {c[2] || control.extracts, c[1:0]};
    logic [2:0]      third = control.widens ? c[5:3] : c[8:6];
    bytes_t          value = {source[c[11:9]], source[third], source[c[5:3]], source[first]};

    if (control.widens || control.extracts) value[1] = {8{control.is_signed && value[0][7]}};
    if (control.widens) value[3] = {8{control.is_signed && value[2][7]}};
    if (control.extracts) value[3:2] = {16{value[0][7]}};
    return value;
  endfunction

  function automatic word_t packed_value(packed_control_t control, word_t a, word_t b, word_t c);
    /*verilator no_inline_task*/  // a copy for each cell would not fit a simulator's cache
    if (control.shifts) return shifted(control.shifter, a, b, c[4:0]);
    if (control.permutes) return permuted(control.crossbar, a, b, c[11:0]);
    return control.adds ? added(control.adder, a, b, c) : 'x;
  endfunction
endpackage
