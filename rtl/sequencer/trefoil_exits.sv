// Finds the oldest iteration that exits or makes a bad access, and keeps that access for the trap.
//
// Iterations are compared by stage, the higher being the older. All sets of stages here belong to
// the step last executed, and move up when a step begins a pass.
//
// Timing: exits_i comes in the cycle after its step, and lane_fault_i in the first cycle after it
//         without a stall. checking_o is high until then; fault_o follows a cycle later.
//         late_fault_i comes in a stall, after every exit of the steps so far.
module trefoil_exits
  import trefoil_pkg::*;
  import trefoil_array_pkg::*;
#(
  parameter int unsigned Columns = 4
) (
  input  logic                clk_i,
  input  logic                rst_i,
  input  logic                clear_i,        // no loop is in flight

  input  logic                stall_i,
  input  logic                step_i,
  input  logic                opens_phase_i,
  input  logic                begins_pass_i,
  input  logic [8:0]          context_number_i,
  input  logic                may_access_i,
  input  stage_t              lane_stage_i[NumLanes],

  input  stage_set_t          exits_i,
  input  logic [NumLanes-1:0] lane_fault_i,
  input  logic [NumLanes-1:0] lane_misaligned_i,
  input  access_t             lane_last_i[NumLanes],
  input  late_fault_t         late_fault_i,

  output ended_t              ended_o,        // as of the step that is now executing
  output logic                checking_o,
  output trap_t               fault_o,
  output word_t               fault_place_o
);
  ended_t     ended_q, ended;
  stage_set_t marked_q;  // the faulting iteration's stage, and those below
  stage_t     lane_stage_q[NumLanes];
  logic [8:0] context_number_q;

  function automatic ended_t moved(ended_t stages);
    return opens_phase_i ? '0 : begins_pass_i ? aged(stages) : stages;
  endfunction

  assign ended   = ended_q | ended_t'(exits_i);
  assign ended_o = moved(ended);

  stage_set_t faults;  // like marked_q, for the accesses of the last step
  logic [2:0] lane;    // the lowest of the oldest iteration
  logic       counts;

  always_comb begin
    stage_set_t oldest;
    faults = '0;
    oldest = '0;
    lane   = 'x;
    if (checking_o && !stall_i && lane_fault_i != '0) begin
      for (int k = 0; k < NumLanes; k++) begin
        if (lane_fault_i[k]) faults |= stages_through(lane_stage_q[k]);
      end
      oldest = faults & ~(faults >> 1);
      for (int k = NumLanes - 1; k >= 0; k--) begin
        if (lane_fault_i[k] && oldest[lane_stage_q[k]]) lane = 3'(k);
      end
    end
    counts = (oldest & ~ended[NumStages:1] & ~marked_q) != '0;
  end

  // The two steps before the last, and the passes that have begun since.
  stage_t     earlier_stage_q[1:2][NumLanes];
  logic [8:0] earlier_context_q[1:2];
  logic [1:0] began_pass_q;

  always_ff @(posedge clk_i) if (step_i) begin
    earlier_stage_q   <= '{lane_stage_q, earlier_stage_q[1]};
    earlier_context_q <= '{context_number_q, earlier_context_q[1]};
    began_pass_q      <= {began_pass_q[0], begins_pass_i};
  end

  // Like `faults`, for the late fault.
  function automatic ended_t late_stages();
    logic [1:0] age = late_fault_i.age;
    ended_t     stages = ended_t'(stages_through(
        age == '0 ? lane_stage_q[late_fault_i.lane] : earlier_stage_q[age][late_fault_i.lane]));
    if (age >= 2'd1 && began_pass_q[0]) stages = aged(stages);
    return age == 2'd2 && began_pass_q[1] ? aged(stages) : stages;
  endfunction

  logic [5:0] lane_cells[NumLanes];

  for (genvar k = 0; k < NumLanes; k++) begin : g_lane_cell
    localparam int Cell = cell_of(k, Columns);
    assign lane_cells[k] = 6'(Cell);
  end

  always_ff @(posedge clk_i) begin
    if (step_i) begin
      // A fault takes a step longer than an exit to kill: its path is long enough as it is.
      ended_q          <= moved(ended | ended_t'(faults));
      marked_q         <= stage_set_t'(moved(ended_t'(marked_q) | ended_t'(faults)));
      checking_o       <= may_access_i;
      lane_stage_q     <= lane_stage_i;
      context_number_q <= context_number_i;
    end else begin
      ended_q <= ended;
      if (!stall_i) checking_o <= 1'b0;
    end

    if (counts) begin
      fault_o.valid <= 1'b1;
      fault_o.cause <= CauseArrayAccess + 5'({lane_last_i[lane].write, !lane_misaligned_i[lane]});
      fault_o.value <= lane_last_i[lane].address;
      fault_place_o <= {16'(lane_cells[lane]), 16'(context_number_q)};
    end else if ((exits_i & ~marked_q) != '0) begin
      fault_o.valid <= 1'b0;
    end

    if (late_fault_i.valid) begin : late
      automatic ended_t stages = late_stages();
      automatic logic [1:0] age = late_fault_i.age;

      if ((stages & ~(stages >> 1) & ~(ended >> 1) & ~ended_t'(marked_q)) != '0) begin
        ended_q       <= ended | stages;
        marked_q      <= stage_set_t'(stages);
        fault_o       <= '{1'b1, CauseArrayAccess + 5'({late_fault_i.write, 1'b1}), late_fault_i.address};
        fault_place_o <= {16'(lane_cells[late_fault_i.lane]),
                          7'd0, age == '0 ? context_number_q : earlier_context_q[age]};
      end
    end

    if (clear_i) {checking_o, fault_o.valid} <= '0;
    if (rst_i) fault_place_o <= '0;
  end

`ifdef TREFOIL_ASSERT
  always_ff @(posedge clk_i) if (!rst_i && !clear_i) begin
    a_late_fault_comes_in_a_stall: assert (!late_fault_i.valid || stall_i);
    a_no_phase_opens_before_faults_are_known: assert (
        !(step_i && opens_phase_i) || !checking_o && !fault_o.valid);
  end
`endif
endmodule
