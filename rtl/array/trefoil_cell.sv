// One cell: operand selection, register file and result, round the units that compute.
//
// Timing: a cell works on two steps at once. While decode_i is high, word_i, flags_i and next_i
//         describe the next step, and the cell resolves all that does not depend on data: stage
//         flags, edges and register rotation. While step_i is high it executes the step that it
//         last decoded. Nothing changes otherwise.
// Reset:  none. A step that opens a phase drops the results that are still on their way.
module trefoil_cell
  import trefoil_pkg::*;
  import trefoil_array_pkg::*;
#(
  parameter int unsigned Rows       = 4,
  parameter int unsigned Columns    = 4,
  parameter int unsigned Reach      = 3,
  parameter int unsigned Row        = 0,
  parameter int unsigned Column     = 0,
  parameter bit          Multiplies = 1,
  parameter bit          HasLane    = 1
) (
  input  logic          clk_i,

  input  logic          decode_i,
  input  context_word_t word_i,
  input  stage_flags_t  flags_i,
  input  step_t         next_i,

  input  logic          busy_i,         // a step has been decoded and not yet executed
  input  logic          step_i,
  input  logic          opens_phase_i,
  input  logic          slack_i,
  output stage_t        stage_o,
  output logic          exited_o,       // for one cycle, after a step in which the cell exits

  input  word_t         results_i[Rows*Columns],
  input  word_t         west_i,
  input  word_t         north_i,
  output word_t         result_o,
  output word_t         shown_o,

  // For the CRF's ports, in row 1.
  output reg_index_t    crf_index_o,
  input  word_t         crf_i,
  output logic          acts_o,         // the operation is live and not skipped
  output word_t         b_o,

  // With HasLane only.
  output logic          may_access_o,
  output logic          lane_valid_o,
  output access_t       lane_access_o,
  input  word_t         lane_data_i
);
  // Rotation renames registers; their values stay where they are.
  function automatic logic [3:0] renamed(logic [3:0] register);
    return register[3] ? {1'b1, register[2:0] - next_i.passes} : register;
  endfunction

  function automatic source_t resolved(source_t source);
    return source >= SrcStatic ? {1'b1, renamed(source[3:0])} : source;
  endfunction

  function automatic source_t operand_source(source_t source, edge_e on_first, edge_e on_row);
    logic substituted = word_i.edge_mode == on_first && flags_i.first[word_i.stage] ||
                        word_i.edge_mode == on_row && flags_i.row_first[word_i.stage];
    return resolved(substituted ? word_i.edge_arg : source);
  endfunction

  function automatic logic beyond_tail();
    logic [4:0] trips = flags_i.row_last[word_i.stage] ? next_i.last_trips : next_i.trips;
    return word_i.edge_mode == EdgeTail && flags_i.started[word_i.stage] &&
           trips <= word_i.edge_arg;
  endfunction

  source_t    a_q, b_q, c_q, predicate_q;
  logic [3:0] write_source_q, write_register_q, show_q;
  word_t      constant_q;  // imm, or all 32 bits of a const, which runs as a mov of them
  logic       operates_q, computes_q, exits_q, live_q, writes_q;
  logic       flag_q, skip_on_zero_q, always_skipped_q, never_skipped_q;

  always_ff @(posedge clk_i) if (decode_i) begin
    operates_q       <= word_i.op != OpNop;
    computes_q       <= word_i.op >= OpConst && word_i.op <= OpExitGeu;
    exits_q          <= word_i.op >= OpExitEq && word_i.op <= OpExitGeu;
    stage_o          <= word_i.stage;
    live_q           <= flags_i.live[word_i.stage];
    constant_q       <= word_i.op == OpConst ? word_i[37:6] : 32'(signed'(word_i.imm));
    show_q           <= renamed(word_i.show);
    write_source_q   <= word_i.write_source;
    write_register_q <= renamed(word_i.write_register);
    writes_q         <= word_i.write_source != '0 &&
                        (word_i.write_register[3] || flags_i.live[word_i.write_stage]);

    if (word_i.op != OpNop) begin
      a_q <= operand_source(word_i.a, EdgeFirstA, EdgeRowA);
      b_q <= operand_source(word_i.b, EdgeFirstB, EdgeRowB);
      c_q <= operand_source(word_i.c, EdgeFirstC, EdgeRowC);
      if (word_i.op == OpConst) b_q <= SrcImm;
      if (HasLane && is_stepping(word_i.op) && flags_i.row_first[word_i.stage]) b_q <= SrcImm;

      predicate_q      <= resolved(word_i.predicate);
      flag_q           <= word_i.predicate == SrcImm ? flags_i.row_first[word_i.stage]
                                                     : flags_i.row_last[word_i.stage];
      skip_on_zero_q   <= word_i.skip_on_zero;
      always_skipped_q <= beyond_tail();
      never_skipped_q  <= word_i.op == OpConst;
    end
  end

  function automatic word_t east(int unsigned distance);
    if (distance >= Columns || (distance > Reach && Columns - distance > Reach)) return '0;
    return results_i[Row*Columns+(Column+distance)%Columns];
  endfunction

  function automatic word_t south(int unsigned distance);
    if (distance >= Rows || (distance > Reach && Rows - distance > Reach)) return '0;
    return results_i[(Row+distance)%Rows*Columns+Column];
  endfunction

  function automatic word_t link(logic [3:0] source, word_t imm);
    case (source_t'(source))
      SrcImm:        return imm;
      SrcCrf:        return Row == 0 ? crf_i : '0;
      SrcSelf:       return result_o;
      SrcWest:       return west_i;
      SrcNorth:      return north_i;
      SrcRow:        return east(1);
      SrcRow + 1:    return east(2);
      SrcRow + 2:    return east(3);
      SrcRow + 3:    return east(4);
      SrcRow + 4:    return east(5);
      SrcColumn:     return south(1);
      SrcColumn + 1: return south(2);
      SrcColumn + 2: return south(3);
      SrcColumn + 3: return south(4);
      SrcColumn + 4: return south(5);
      default:       return '0;
    endcase
  endfunction

  word_t registers_q[16];

  function automatic word_t operand(source_t source, word_t imm);
    if (source >= SrcStatic) return registers_q[source[3:0]];
    return link(source[3:0], imm);
  endfunction

  word_t imm, a, b, c;
  logic  active, predicate, skipped;

  assign imm     = 32'(signed'(constant_q[11:0]));
  assign shown_o = registers_q[show_q];
  assign active  = busy_i && operates_q;

  // Undefined values cost no logic, and let a simulator pass over an idle cell.
  always_comb begin
    a         = 'x;
    b         = 'x;
    c         = 'x;
    predicate = 'x;
    skipped   = 'x;
    if (active) begin
      a         = operand(a_q, imm);
      b         = operand(b_q, constant_q);
      c         = operand(c_q, imm);
      predicate = predicate_q == SrcImm || predicate_q == SrcCrf ? flag_q
                                                                 : 1'(operand(predicate_q, '0));
      skipped   = !never_skipped_q && (always_skipped_q || predicate != skip_on_zero_q);
    end
  end

  word_t computed, product;
  logic  truth, multiplied, loaded;

  trefoil_cell_alu u_alu (
    .clk_i,
    .decode_i,
    .op_i    (word_i.op),
    .aux_i   (word_i.aux),
    .active_i(busy_i && computes_q),
    .a_i     (a),
    .b_i     (b),
    .c_i     (c[4:0]),
    .value_o (computed),
    .truth_o (truth)
  );

  if (Multiplies) begin : g_multiplier
    trefoil_cell_multiplier u_multiplier (
      .clk_i,
      .decode_i,
      .op_i     (word_i.op),
      .step_i,
      .opens_phase_i,
      .skipped_i(skipped),
      .a_i      (a),
      .b_i      (b),
      .c_i      (c),
      .valid_o  (multiplied),
      .value_o  (product)
    );
  end else begin : g_no_multiplier
    logic unused;
    assign unused     = ^{opens_phase_i, c};
    assign multiplied = 1'b0;
    assign product    = '0;
  end

  if (HasLane) begin : g_lane
    trefoil_cell_lane u_lane (
      .clk_i,
      .decode_i,
      .op_i       (word_i.op),
      .aux_i      (word_i.aux[3:0]),
      .row_first_i(flags_i.row_first[word_i.stage]),
      .step_i,
      .opens_phase_i,
      .slack_i,
      .live_i     (live_q),
      .skipped_i  (skipped),
      .a_i        (a),
      .b_i        (b),
      .c_i        (c),
      .may_access_o,
      .loaded_o   (loaded),
      .valid_o    (lane_valid_o),
      .access_o   (lane_access_o)
    );
  end else begin : g_no_lane
    logic unused;
    assign unused        = slack_i;
    assign may_access_o  = 1'b0;
    assign loaded        = 1'b0;
    assign lane_valid_o  = 1'b0;
    assign lane_access_o = '0;
  end

  assign crf_index_o = constant_q[4:0];
  assign acts_o      = active && live_q && !skipped;
  assign b_o         = b;

  always_ff @(posedge clk_i) begin
    exited_o <= 1'b0;
    if (step_i) begin
      if (loaded)          result_o <= lane_data_i;
      else if (multiplied) result_o <= product;
      else if (computes_q) result_o <= skipped ? a : computed;

      if (writes_q) registers_q[write_register_q] <= link(write_source_q, imm);
      if (exits_q) exited_o <= acts_o && truth;
    end
  end
endmodule
