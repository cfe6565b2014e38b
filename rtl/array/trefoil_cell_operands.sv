// A cell's register file, and the selection of its operands and its predicate.
//
// Each operand passes two multiplexers whose selects come from flip-flops. Values that come from
// flip-flops themselves enter the first, and those from a register file the second. A 4x4 array
// fills them exactly: 8 and 4 inputs.
//
// Timing: while decode_i is high, word_i, flags_i, next_i and crf_i describe the next step. The
//         operands follow the links within that step, and are undefined while active_i is low.
module trefoil_cell_operands
  import trefoil_pkg::*;
  import trefoil_array_pkg::*;
#(
  parameter int unsigned Rows    = 4,
  parameter int unsigned Columns = 4,
  parameter int unsigned Reach   = 3,
  parameter int unsigned Row     = 0,
  parameter int unsigned Column  = 0,
  parameter bit          HasLane = 1
) (
  input  logic          clk_i,

  input  logic          decode_i,
  input  context_word_t word_i,
  input  stage_flags_t  flags_i,
  input  step_t         next_i,
  input  word_t         crf_i,

  input  logic          active_i,
  input  logic          step_i,
  input  word_t         results_i[Rows*Columns],
  input  word_t         west_i,
  input  word_t         north_i,
  output word_t         shown_o,
  output word_t         a_o,
  output word_t         b_o,
  output word_t         c_o,
  output logic          skipped_o
);
  // The first multiplexer's inputs: a constant, the cell's own result, its row, its column.
  localparam int unsigned LinkBits = $clog2(Rows + Columns);
  localparam int unsigned OwnLink = 1;
  localparam int unsigned ColumnLinks = OwnLink + Columns - 1;

  typedef enum logic [1:0] {FromLink, FromWest, FromNorth, FromRegister} origin_e;

  typedef struct packed {
    origin_e             origin;
    logic [LinkBits-1:0] link;
  } route_t;

  function automatic logic reaches(int unsigned distance, int unsigned side);
    return distance <= Reach || side - distance <= Reach;
  endfunction

  // imm and the CRF lead to the constant. So does a source that the cell lacks; it is then zero.
  function automatic route_t route_of(int unsigned source);
    route_t route = '0;
    if (source == 32'(SrcSelf)) route.link = LinkBits'(OwnLink);
    if (source == 32'(SrcWest)) route.origin = FromWest;
    if (source == 32'(SrcNorth)) route.origin = FromNorth;
    if (source >= 32'(SrcStatic)) route.origin = FromRegister;
    for (int unsigned n = 1; n < Columns; n++) begin
      if (source == 32'(SrcRow) + n - 1 && reaches(n, Columns)) route.link = LinkBits'(OwnLink + n);
    end
    for (int unsigned n = 1; n < Rows; n++) begin
      if (source == 32'(SrcColumn) + n - 1 && reaches(n, Rows)) begin
        route.link = LinkBits'(ColumnLinks + n);
      end
    end
    return route;
  endfunction

  function automatic logic [31:0][7:0] all_routes();
    for (int unsigned source = 0; source < 32; source++) all_routes[source] = 8'(route_of(source));
  endfunction

  localparam logic [31:0][7:0] Routes = all_routes();

  // Decoding.

  typedef struct packed {
    logic [3:0] entry;  // of the register file
    route_t     route;
    word_t      constant;
  } selection_t;

  // Rotation renames registers; their values stay where they are.
  function automatic logic [3:0] renamed(logic [3:0] number);
    return number[3] ? {1'b1, number[2:0] - next_i.passes} : number;
  endfunction

  function automatic selection_t selection(source_t source);
    logic  reads_crf = Row == 0 && source == SrcCrf;
    word_t constant = Row == 0 && !source[0] ? crf_i : 32'(signed'(word_i.imm));
    return {renamed(source[3:0]), route_t'(Routes[source]),
            source == SrcImm || reads_crf ? constant : '0};
  endfunction

  function automatic logic beyond_tail();
    logic [4:0] trips = flags_i.row_last[word_i.stage] ? next_i.last_trips : next_i.trips;
    return word_i.edge_mode == EdgeTail && flags_i.started[word_i.stage] &&
           trips <= word_i.edge_arg;
  endfunction

  selection_t a_q, b_q, c_q, predicate_q, write_q;
  logic [3:0] write_register_q, show_q;
  logic       writes_q;
  logic [1:0] skips_q;  // bit n: skip if the predicate is n

  always_ff @(posedge clk_i) if (decode_i) begin
    show_q   <= renamed(word_i.show);
    writes_q <= word_i.write_source != '0 &&
                (word_i.write_register[3] || flags_i.live[word_i.write_stage]);
    if (word_i.write_source != '0) begin
      write_q          <= selection(source_t'(word_i.write_source));
      write_register_q <= renamed(word_i.write_register);
    end

    if (word_i.op != OpNop) begin
      automatic logic    first = flags_i.first[word_i.stage];
      automatic logic    row_first = flags_i.row_first[word_i.stage];
      automatic logic    flag = word_i.predicate[0] ? row_first : flags_i.row_last[word_i.stage];
      automatic edge_e   mode = word_i.edge_mode;
      automatic source_t a = word_i.a, b = word_i.b, c = word_i.c;

      if (mode == EdgeFirstA && first || mode == EdgeRowA && row_first) a = word_i.edge_arg;
      if (mode == EdgeFirstB && first || mode == EdgeRowB && row_first) b = word_i.edge_arg;
      if (mode == EdgeFirstC && first || mode == EdgeRowC && row_first) c = word_i.edge_arg;
      if (word_i.op == OpConst || HasLane && Stepping[word_i.op] && row_first) b = SrcImm;

      a_q         <= selection(a);
      b_q         <= selection(b);
      c_q         <= selection(c);
      predicate_q <= selection(word_i.predicate);
      if (word_i.op == OpConst) b_q.constant[31:12] <= word_i[37:18];  // it runs as a mov

      if (word_i.op == OpConst) skips_q <= 2'b00;
      else if (beyond_tail()) skips_q <= 2'b11;
      else if (word_i.predicate inside {SrcImm, SrcCrf}) skips_q <= {2{flag ^ word_i.skip_on_zero}};
      else skips_q <= {!word_i.skip_on_zero, word_i.skip_on_zero};
    end
  end

  // Execution.

  word_t registers_q[16];

  function automatic word_t value_of(route_t route, word_t constant, word_t own);
    word_t near[2**LinkBits], far[4];
    near[0] = constant;
    for (int unsigned n = 0; n < Columns; n++) begin
      near[OwnLink+n] = reaches(n, Columns) ? results_i[Row*Columns+(Column+n)%Columns] : '0;
    end
    for (int unsigned n = 1; n < Rows; n++) begin
      near[ColumnLinks+n] = reaches(n, Rows) ? results_i[(Row+n)%Rows*Columns+Column] : '0;
    end
    for (int unsigned n = Rows + Columns; n < 2 ** LinkBits; n++) near[n] = '0;

    far[FromLink]     = near[route.link];
    far[FromWest]     = west_i;
    far[FromNorth]    = north_i;
    far[FromRegister] = own;
    return far[route.origin];
  endfunction

  function automatic word_t operand(selection_t from);
    return value_of(from.route, from.constant, registers_q[from.entry]);
  endfunction

  assign shown_o = registers_q[show_q];

  logic unused;  // a register cannot be copied to another
  assign unused = ^write_q.entry;

  // Undefined values cost no logic, and let a simulator pass over an idle cell.
  always_comb begin
    a_o       = 'x;
    b_o       = 'x;
    c_o       = 'x;
    skipped_o = 'x;
    if (active_i) begin
      a_o       = operand(a_q);
      b_o       = operand(b_q);
      c_o       = operand(c_q);
      skipped_o = skips_q[1'(operand(predicate_q))];
    end
  end

  always_ff @(posedge clk_i) if (step_i && writes_q) begin
    registers_q[write_register_q] <= value_of(write_q.route, write_q.constant, '0);
  end
endmodule
