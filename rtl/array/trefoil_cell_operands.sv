// A cell's register file, and the selection of its operands and its predicate.
//
// Each operand starts as a constant and passes two multiplexers, whose selects come from flip-flops.
// Where the constant is not wanted, its bits serve as one more select: all zeros or all ones choose
// between two sources that share an input. A 4x4 array's 11 sources then take five 4-input LUTs.
//
// Timing: while decode_i is high, word_i, flags_i, next_i and crf_i describe the next step. The
//         operands follow the links within that step, and are undefined unless it has an operation.
module trefoil_cell_operands
  import trefoil_pkg::*;
  import trefoil_array_pkg::*;
  import trefoil_extensions_pkg::*;
#(
  parameter  machine_t    Machine = DefaultMachine,
  parameter  int unsigned Index   = 0,  // cells count row by row
  localparam int unsigned Cells   = Machine.rows * Machine.columns
) (
  input  logic          clk_i,

  input  logic          decode_i,
  input  context_word_t word_i,
  input  stage_flags_t  flags_i,
  input  step_t         next_i,
  input  word_t         crf_i,

  input  logic          busy_i,
  input  logic          step_i,
  input  word_t [Cells-1:0] results_i,
  input  word_t         west_i,
  input  word_t         north_i,
  output word_t         shown_o,
  output word_t         a_o,
  output word_t         b_o,
  output word_t         c_o,
  output logic          skipped_o,
  output logic [3:0]    skipped_bytes_o   // in place of skipped_o, for a packed access
);
  localparam int unsigned Rows = Machine.rows;
  localparam int unsigned Columns = Machine.columns;
  localparam int unsigned Row = Index / Columns;
  localparam int unsigned Column = Index % Columns;
  localparam bit HasLane = lane_of(Index, Columns) >= 0;
  localparam bit HasUnaligned = Machine.extensions[Index].unaligned;

  // The first multiplexer's inputs: the constant, the cell's own result or register, its row, its
  // column. The second's: the first, and what the cells to the west and north show.
  localparam int unsigned LinkBits = $clog2(Rows + Columns);
  localparam int unsigned OwnLink = 1;
  localparam int unsigned ColumnLinks = OwnLink + Columns - 1;

  function automatic logic reaches(int unsigned distance, int unsigned side);
    return distance <= Machine.reach || side - distance <= Machine.reach;
  endfunction

  // A source that the cell lacks leads to the constant, which is then zero.
  function automatic int unsigned link_of(int unsigned source);
    for (int unsigned n = 1; n < Columns; n++) begin
      if (source == 32'(SrcRow) + n - 1 && reaches(n, Columns)) return OwnLink + n;
    end
    for (int unsigned n = 1; n < Rows; n++) begin
      if (source == 32'(SrcColumn) + n - 1 && reaches(n, Rows)) return ColumnLinks + n;
    end
    return source == 32'(SrcSelf) || source >= 32'(SrcStatic) ? OwnLink : 0;
  endfunction

  function automatic logic [31:0][3:0] all_links();
    for (int unsigned source = 0; source < 32; source++) all_links[source] = 4'(link_of(source));
  endfunction

  localparam logic [31:0][3:0] Links = all_links();

  // Decoding.

  typedef struct packed {
    logic       is_shown;
    logic [3:0] link;
    logic [3:0] entry;  // of the register file
    word_t      constant;
  } selection_t;

  // Rotation renames registers; their values stay where they are.
  function automatic logic [3:0] renamed(logic [3:0] number);
    return number[3] ? {1'b1, number[2:0] - next_i.passes} : number;
  endfunction

  function automatic selection_t selection(source_t source);
    logic  reads_crf = Row == 0 && source == SrcCrf;
    logic  second = source == SrcNorth || source[4] || reads_crf;
    word_t constant = {32{second}};

    if (source == SrcImm || reads_crf) begin
      constant = Row == 0 && second ? crf_i : 32'(signed'(word_i.imm));
    end
    return {source inside {SrcWest, SrcNorth}, Links[source], renamed(source[3:0]), constant};
  endfunction

  function automatic logic [4:0] covered_trips();
    return holds(flags_i.row_last, word_i.stage) ? next_i.last_trips : next_i.trips;
  endfunction

  function automatic logic beyond_tail();
    if (HasUnaligned && is_packed_access(word_i.op, word_i.aux)) return 1'b0;
    return holds(flags_i.started, word_i.stage) && covered_trips() <= word_i.edge_arg;
  endfunction

  // Of a packed access. Bit 4 of edge_arg says that a trip takes two bytes.
  function automatic logic [3:0] bytes_beyond_tail();
    logic [5:0] left = 6'(covered_trips()) - 6'(word_i.edge_arg[3:0]);
    logic [3:0] beyond = left[5] ? '1 : left[4:2] != '0 ? '0 : 4'b1111 << left[1:0];
    return word_i.edge_arg[4] ? {{2{beyond[1]}}, {2{beyond[0]}}} : beyond;
  endfunction

  function automatic logic steps();
    return Stepping[word_i.op] || HasUnaligned && is_packed_step(word_i.op);
  endfunction

  // Bit n: skip if the predicate is n.
  function automatic logic [1:0] skips();
    logic flag = 1'b0;
    if (word_i.op == OpConst) return 2'b00;
    if (word_i.edge_mode == EdgeTail) if (beyond_tail()) return 2'b11;
    if (word_i.predicate > SrcCrf) return {!word_i.skip_on_zero, word_i.skip_on_zero};
    if (word_i.predicate == SrcImm) flag = holds(flags_i.row_first, word_i.stage);
    if (word_i.predicate == SrcCrf) flag = holds(flags_i.row_last, word_i.stage);
    return {2{flag ^ word_i.skip_on_zero}};
  endfunction

  selection_t a_q, b_q, c_q, predicate_q, write_q;
  logic [3:0] write_register_q, show_q;
  logic       operates_q, writes_q;
  logic [1:0] skips_q;

  always_ff @(posedge clk_i) if (decode_i) begin
    show_q   <= renamed(word_i.show);
    writes_q <= 1'b0;
    if (word_i.write_source != '0) begin
      writes_q         <= word_i.write_register[3] || holds(flags_i.live, word_i.write_stage);
      write_q          <= selection(source_t'(word_i.write_source));
      write_register_q <= renamed(word_i.write_register);
    end

    operates_q <= word_i.op != OpNop;
    if (word_i.op != OpNop) begin
      automatic source_t a = word_i.a, b = word_i.b, c = word_i.c;

      if (word_i.edge_mode != EdgeNone) begin
        automatic edge_e mode = word_i.edge_mode;
        automatic logic  first = holds(flags_i.first, word_i.stage);
        automatic logic  row_first = holds(flags_i.row_first, word_i.stage);

        if (mode == EdgeFirstA && first || mode == EdgeRowA && row_first) a = word_i.edge_arg;
        if (mode == EdgeFirstB && first || mode == EdgeRowB && row_first) b = word_i.edge_arg;
        if (mode == EdgeFirstC && first || mode == EdgeRowC && row_first) c = word_i.edge_arg;
      end
      if (HasLane && steps() && holds(flags_i.row_first, word_i.stage)) b = SrcImm;
      if (word_i.op == OpConst) b = SrcImm;

      a_q     <= selection(a);
      b_q     <= selection(b);
      c_q     <= selection(c);
      skips_q <= skips();
      if (word_i.predicate > SrcCrf) predicate_q <= selection(word_i.predicate);
      if (word_i.op == OpConst) b_q.constant[31:12] <= word_i[37:18];  // it runs as a mov
    end
  end

  // Execution.

  word_t registers_q[16];
  word_t predicate, written;

  assign shown_o = registers_q[show_q];

  logic unused;
  assign unused = ^predicate[31:1];

  function automatic word_t chosen(word_t by, word_t first, word_t second);
    return by & second | ~by & first;
  endfunction

  // Undefined values cost no logic, and let a simulator pass over what a step does not use.
  function automatic void select(output word_t a, b, c, condition, copied);
    selection_t from[5] = '{a_q, b_q, c_q, predicate_q, write_q};
    logic       used[5] = '{operates_q, operates_q, operates_q, operates_q && ^skips_q, writes_q};
    word_t      near[2**LinkBits], values[5];

    for (int unsigned n = 1; n < Columns; n++) begin
      near[OwnLink+n] = reaches(n, Columns) ? results_i[Row*Columns+(Column+n)%Columns] : '0;
    end
    for (int unsigned n = 1; n < Rows; n++) begin
      near[ColumnLinks+n] = reaches(n, Rows) ? results_i[(Row+n)%Rows*Columns+Column] : '0;
    end
    for (int unsigned n = Rows + Columns; n < 2 ** LinkBits; n++) near[n] = '0;

    for (int unsigned n = 0; n < 5; n++) begin
      values[n] = 'x;
      if (used[n]) begin
        near[0]       = from[n].constant;
        near[OwnLink] = results_i[Index];
        if (n < 4) begin  // no register is copied to another
          near[OwnLink] = chosen(near[0], near[OwnLink], registers_q[from[n].entry]);
        end
        values[n] = near[LinkBits'(from[n].link)];
        if (from[n].is_shown) values[n] = chosen(values[n], west_i, north_i);
      end
    end
    a         = values[0];
    b         = values[1];
    c         = values[2];
    condition = values[3];
    copied    = values[4];
  endfunction

  always_comb begin
    a_o       = 'x;
    b_o       = 'x;
    c_o       = 'x;
    predicate = 'x;
    written   = 'x;
    if (busy_i && (operates_q || writes_q)) select(a_o, b_o, c_o, predicate, written);
  end

  assign skipped_o = predicate[0] ? skips_q[1] : skips_q[0];

  if (HasUnaligned) begin : g_bytes
    logic [3:0] beyond_q, ones;

    always_ff @(posedge clk_i) if (decode_i) begin
      beyond_q <= '0;
      if (word_i.edge_mode == EdgeTail) beyond_q <= bytes_beyond_tail();
    end

    assign ones            = {predicate[24], predicate[16], predicate[8], predicate[0]};
    assign skipped_bytes_o = beyond_q | (^skips_q ? ones ^ {4{skips_q[0]}} : {4{skips_q[0]}});
  end else begin : g_no_bytes
    assign skipped_bytes_o = '0;
  end

  always_ff @(posedge clk_i) if (step_i && writes_q) registers_q[write_register_q] <= written;
endmodule
