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
  parameter op_set_t     Omitted    = '0,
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

  input  word_t [Rows*Columns-1:0] results_i,
  input  word_t         west_i,
  input  word_t         north_i,
  output word_t         result_o,
  output word_t         shown_o,

  // For the CRF's ports, in row 1.
  input  word_t         crf_i,          // for the step being decoded
  output logic          acts_o,         // the operation is live and not skipped
  output word_t         b_o,

  // With HasLane only.
  output logic          may_access_o,
  output logic          lane_valid_o,
  output access_t       lane_access_o,
  input  word_t         lane_data_i
);
  logic live_q;

  always_ff @(posedge clk_i) if (decode_i) begin
    stage_o <= word_i.stage;
    live_q  <= holds(flags_i.live, word_i.stage);
  end

  word_t a, b, c, product[2];
  logic  skipped, multiplied, upper_half, loaded;

  trefoil_cell_operands #(
    .Rows(Rows), .Columns(Columns), .Reach(Reach), .Row(Row), .Column(Column), .HasLane(HasLane)
  ) u_operands (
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
    .skipped_o(skipped)
  );

  trefoil_cell_alu #(.Omitted(Omitted)) u_alu (
    .clk_i,
    .decode_i,
    .op_i        (word_i.op),
    .aux_i       (word_i.aux),
    .step_i,
    .live_i      (live_q),
    .skipped_i   (skipped),
    .a_i         (a),
    .b_i         (b),
    .c_i         (c[4:0]),
    .loaded_i    (loaded),
    .load_i      (lane_data_i),
    .multiplied_i(multiplied),
    .upper_half_i(upper_half),
    .product_i   (product),
    .result_o,
    .exited_o
  );

  if (Multiplies) begin : g_multiplier
    trefoil_cell_multiplier u_multiplier (
      .clk_i,
      .decode_i,
      .op_i        (word_i.op),
      .step_i,
      .opens_phase_i,
      .skipped_i   (skipped),
      .a_i         (a),
      .b_i         (b),
      .c_i         (c),
      .valid_o     (multiplied),
      .upper_half_o(upper_half),
      .product_o   (product)
    );
  end else begin : g_no_multiplier
    logic unused;
    assign unused     = ^{opens_phase_i, c};
    assign multiplied = 1'b0;
    assign upper_half = 1'b0;
    assign product    = '{'0, '0};
  end

  if (HasLane) begin : g_lane
    trefoil_cell_lane u_lane (
      .clk_i,
      .decode_i,
      .op_i       (word_i.op),
      .aux_i      (word_i.aux[3:0]),
      .row_first_i(holds(flags_i.row_first, word_i.stage)),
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

  assign acts_o = live_q && !skipped;
  assign b_o    = b;
endmodule
