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
  parameter  machine_t    Machine = DefaultMachine,
  parameter  int unsigned Index   = 0,  // cells count row by row
  localparam int unsigned Cells   = Machine.rows * Machine.columns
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

  input  word_t [Cells-1:0] results_i,
  input  word_t         west_i,
  input  word_t         north_i,
  output word_t         result_o,
  output word_t         shown_o,

  // For the CRF's ports, in row 1.
  input  word_t         crf_i,          // for the step being decoded
  output logic          acts_o,         // the operation is live and not skipped
  output word_t         b_o,

  // Only in a cell that owns a lane.
  output logic          may_access_o,
  output logic          lane_valid_o,
  output access_t       lane_access_o,
  input  word_t         lane_data_i
);
  localparam bit HasLane = lane_of(Index, Machine.columns) >= 0;
  localparam bit HasFloats = Machine.floats[Index];
  localparam bit HasDivider = Machine.float_dividers[Index];
  localparam extensions_t Extensions = Machine.extensions[Index];
  localparam bit HasProducts = Extensions.dot || Extensions.saturate;
  localparam bit HasPacked = Extensions.saturate || Extensions.sad || Extensions.elementwise ||
                             Extensions.shuffle;

  // The results that take more than a step, in the order in which they prevail: the slowest first.
  localparam int unsigned Load = 32'(HasDivider);
  localparam int unsigned Fused = Load + 32'(HasLane);
  localparam int unsigned UpperProduct = Fused + 32'(HasFloats);
  localparam int unsigned LowerProduct = UpperProduct + 32'(!HasProducts);
  localparam int unsigned NumArrivals = LowerProduct + 1;

  logic live_q;

  always_ff @(posedge clk_i) if (decode_i) begin
    stage_o <= word_i.stage;
    live_q  <= holds(flags_i.live, word_i.stage);
  end

  word_t        a, b, c, compared, packed_or_compared, passed;
  logic         skipped, compares, packs, arriving;
  logic [3:0]   skipped_bytes;
  unit_result_t arrivals[NumArrivals], computed;

  trefoil_cell_operands #(.Machine(Machine), .Index(Index)) u_operands (
    .clk_i,
    .decode_i,
    .word_i,
    .flags_i,
    .next_i,
    .busy_i,
    .step_i,
    .results_i,
    .west_i,
    .north_i,
    .crf_i,
    .shown_o,
    .a_o      (a),
    .b_o      (b),
    .c_o      (c),
    .skipped_o(skipped),
    .skipped_bytes_o(skipped_bytes)
  );

  trefoil_cell_alu #(.Omitted(omitted_by(Machine.omitted, Index))) u_alu (
    .clk_i,
    .decode_i,
    .op_i     (word_i.op),
    .aux_i    (word_i.aux),
    .step_i,
    .live_i   (live_q),
    .skipped_i(skipped),
    .a_i      (a),
    .b_i      (b),
    .c_i      (c[4:0]),
    .yields_i (arriving || compares || packs),
    .passed_i (passed),
    .result_o (computed),
    .exited_o
  );

  trefoil_cell_result #(.NumArrivals(NumArrivals)) u_result (
    .clk_i,
    .step_i,
    .arrivals_i (arrivals),
    .otherwise_i(packed_or_compared),
    .arriving_o (arriving),
    .passed_o   (passed),
    .alu_i      (computed),
    .result_o
  );

  if (HasProducts) begin : g_products
    trefoil_cell_products #(.Extensions(Extensions)) u_products (
      .clk_i,
      .decode_i,
      .op_i     (word_i.op),
      .aux_i    (word_i.aux),
      .step_i,
      .opens_phase_i,
      .skipped_i(skipped),
      .a_i      (a),
      .b_i      (b),
      .c_i      (c),
      .result_o (arrivals[LowerProduct])
    );
  end else if (Machine.multipliers[Index]) begin : g_multiplier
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
      .lower_o  (arrivals[LowerProduct]),
      .upper_o  (arrivals[UpperProduct])
    );
  end else begin : g_no_multiplier
    logic unused;
    assign unused                 = ^{opens_phase_i, c};
    assign arrivals[LowerProduct] = '0;
    assign arrivals[UpperProduct] = '0;
  end

  if (HasFloats) begin : g_floats
    trefoil_cell_float u_float (
      .clk_i,
      .decode_i,
      .op_i      (word_i.op),
      .aux_i     (word_i.aux),
      .step_i,
      .opens_phase_i,
      .skipped_i (skipped),
      .a_i       (a),
      .b_i       (b),
      .c_i       (c),
      .compares_o(compares),
      .compared_o(compared),
      .fused_o   (arrivals[Fused])
    );
  end else begin : g_no_floats
    assign compares = 1'b0;
    assign compared = a;
  end

  if (HasPacked) begin : g_packed
    trefoil_cell_packed #(.Extensions(Extensions)) u_packed (
      .clk_i,
      .decode_i,
      .op_i       (word_i.op),
      .aux_i      (word_i.aux),
      .step_i,
      .skipped_i  (skipped),
      .a_i        (a),
      .b_i        (b),
      .c_i        (c),
      .otherwise_i(compared),
      .works_o    (packs),
      .value_o    (packed_or_compared)
    );
  end else begin : g_no_packed
    assign packs              = 1'b0;
    assign packed_or_compared = compared;
  end

  if (HasDivider) begin : g_divider
    trefoil_cell_divider u_divider (
      .clk_i,
      .decode_i,
      .op_i     (word_i.op),
      .aux_i    (word_i.aux),
      .step_i,
      .opens_phase_i,
      .skipped_i(skipped),
      .a_i      (a),
      .b_i      (b),
      .result_o (arrivals[0])
    );
  end

  if (HasLane) begin : g_lane
    trefoil_cell_lane #(.HasUnaligned(Extensions.unaligned)) u_lane (
      .clk_i,
      .decode_i,
      .op_i       (word_i.op),
      .aux_i      (word_i.aux),
      .row_first_i(holds(flags_i.row_first, word_i.stage)),
      .step_i,
      .opens_phase_i,
      .slack_i,
      .live_i     (live_q),
      .skipped_i  (skipped),
      .skipped_bytes_i(skipped_bytes),
      .a_i        (a),
      .b_i        (b),
      .c_i        (c),
      .data_i     (lane_data_i),
      .may_access_o,
      .result_o   (arrivals[Load]),
      .valid_o    (lane_valid_o),
      .access_o   (lane_access_o)
    );
  end else begin : g_no_lane
    logic unused;
    assign unused        = ^{slack_i, lane_data_i, skipped_bytes};
    assign may_access_o  = 1'b0;
    assign lane_valid_o  = 1'b0;
    assign lane_access_o = '0;
  end

  assign acts_o = live_q && !skipped;
  assign b_o    = b;
endmodule
