// The accelerator and a CRF, with pins that are arrays of words. loop_rig.h names the words.
module accelerator_bench
  import trefoil_pkg::*;
  import trefoil_array_pkg::*;
#(
  parameter int unsigned Rows          = 4,
  parameter int unsigned Columns       = 4,
  parameter int unsigned Reach         = 3,
  parameter logic [35:0] Multipliers   = '1,
  parameter int unsigned Contexts      = 512,
  parameter int unsigned BankKib       = 64,
  parameter omitted_t    Omitted       = '0,
  parameter int unsigned Zfinx         = 1,
  parameter logic [35:0] Floats        = default_floats(Rows, Columns, Zfinx),
  parameter logic [35:0] FloatDividers = default_dividers(Rows * Columns, Floats),

  parameter logic [35:0] DotCells       = '1,
  parameter logic [35:0] SaturateCells  = '1,
  parameter logic [35:0] SadCells       = '1,
  parameter logic [35:0] PackedCells    = '1,
  parameter logic [35:0] ShuffleCells   = '1,
  parameter logic [35:0] UnalignedCells = '1
) (
  input  logic  clk_i,
  input  word_t inputs_i[13],
  input  word_t lane_data_i[NumLanes],
  input  word_t row_data_i[NumBanks],
  output word_t outputs_o[23],
  output word_t lanes_o[NumLanes*6]
);
  logic                done_o, in_flight_o, ready_o, crf_owned_o, step_o, slack_o, row_valid_o;
  trap_t               trap_o;
  word_t               fault_place_o, image_o, crf_read_data_i[NumCrfReads];
  reg_index_t          crf_read_index_o[NumCrfReads];
  crf_write_t          crf_write_o;
  logic [NumLanes-1:0] lane_valid_o;
  access_t             lane_access_o[NumLanes], lane_last_i[NumLanes];
  logic [13:0]         row_index_o;
  loop_trace_t         trace_o;

  localparam machine_t Machine = machine_of(
      Rows, Columns, Reach, Multipliers, Contexts, BankKib, 0, 0, Omitted, Zfinx, Floats,
      FloatDividers, DotCells, SaturateCells, SadCells, PackedCells, ShuffleCells, UnalignedCells);

  trefoil_accelerator #(.Machine(Machine)) u_accelerator (
    .rst_i            (inputs_i[0][0]),
    .start_valid_i    (inputs_i[1][0]),
    .start_i          ({inputs_i[2][0], inputs_i[3], inputs_i[4]}),
    .wait_i           (inputs_i[5][0]),
    .abort_i          (inputs_i[6][0]),
    .flush_i          (inputs_i[7][0]),
    .stall_i          (inputs_i[8][0]),
    .lane_fault_i     (inputs_i[9][7:0]),
    .lane_misaligned_i(inputs_i[10][7:0]),
    .lanes_idle_i     (inputs_i[11][0]),
    .may_fault_late_i (1'b0),
    .late_fault_i     ('0),
    .row_ready_i      (inputs_i[12][0]),
    .*
  );

  trefoil_crf u_crf (
    .clk_i,
    .read_index_i(crf_read_index_o),
    .read_data_o (crf_read_data_i),
    .write_i     (crf_write_o)
  );

  for (genvar k = 0; k < NumLanes; k++) begin : g_lane
    access_t access;
    assign access = lane_access_o[k];
    assign lanes_o[6*k:6*k+5] = '{
      access.address, access.data, 32'(access.write), 32'(access.size), 32'(access.is_signed),
      {28'b0, access.is_packed ? ~access.skipped : access.skipped}
    };
    always_ff @(posedge clk_i) if (lane_valid_o[k]) lane_last_i[k] <= access;
  end

  assign outputs_o = '{
    32'(done_o), 32'(trap_o.valid), 32'(trap_o.cause), trap_o.value,
    32'(in_flight_o), 32'(ready_o), fault_place_o, image_o,
    32'(crf_owned_o), 32'(crf_write_o.valid), 32'(trace_o.put_column),
    32'(step_o), 32'(slack_o), 32'(lane_valid_o), 32'(row_valid_o), 32'(row_index_o),
    32'(trace_o.activity), 32'(trace_o.stalled), 32'(trace_o.step), 32'(trace_o.owns_crf),
    32'(trace_o.phase), 32'(trace_o.context_number), trace_o.new_iteration ? 32'(trace_o.trips) : '0
  };
endmodule
