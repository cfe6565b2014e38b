// The loop accelerator: directory, loader, configuration memory, sequencer and array.
//
// Commands: the core holds start_valid_i (with start_i) or wait_i until done_o, and lowers it or
//           presents its next command in the following cycle. If trap_o is valid with done_o, the
//           instruction traps. Every older register write and store must have landed by a
//           command's second cycle. A start cannot be withdrawn; a wait can, in any cycle in which
//           crf_owned_o is low. A wait with no loop in flight is done at once.
// CRF:      the array reads it combinationally and writes it only while crf_owned_o, a flip-flop,
//           is high. That is within a command, up to and including the cycle of done_o.
// Abort:    abort_i ends any load or loop at the next clock edge. A command that is present in
//           that cycle is done, with a trap. Accesses already issued still complete.
// Flush:    flush_i forgets the resident images. A loop in flight runs on. It must not come
//           during a start.
// Memory:   the lanes and the row port follow trefoil_memory's contract.
module trefoil_accelerator
  import trefoil_pkg::*;
  import trefoil_array_pkg::*;
#(
  parameter machine_t Machine = DefaultMachine
) (
  input  logic                clk_i,
  input  logic                rst_i,

  input  logic                start_valid_i,
  input  loop_start_t         start_i,
  input  logic                wait_i,
  input  logic                abort_i,
  input  logic                flush_i,
  output logic                done_o,
  output trap_t               trap_o,
  output logic                in_flight_o,    // LOOP_STATUS_IN_FLIGHT
  output logic                ready_o,        // LOOP_STATUS_READY, and the interrupt
  output word_t               fault_place_o,  // CSR_LOOP_FAULT
  output word_t               image_o,        // CSR_LOOP_IMAGE

  output logic                crf_owned_o,
  output reg_index_t          crf_read_index_o[NumCrfReads],
  input  word_t               crf_read_data_i [NumCrfReads],
  output crf_write_t          crf_write_o,

  output logic                step_o,
  output logic                slack_o,
  output logic [NumLanes-1:0] lane_valid_o,
  output access_t             lane_access_o   [NumLanes],
  input  logic                stall_i,
  input  word_t               lane_data_i     [NumLanes],
  input  logic [NumLanes-1:0] lane_fault_i,
  input  logic [NumLanes-1:0] lane_misaligned_i,
  input  access_t             lane_last_i     [NumLanes],
  input  logic                lanes_idle_i,
  input  logic                may_fault_late_i,
  input  late_fault_t         late_fault_i,

  output logic                row_valid_o,
  output logic [13:0]         row_index_o,    // counted from the start of the SRAM
  input  logic                row_ready_i,
  input  word_t               row_data_i      [NumBanks],

  output loop_trace_t         trace_o
);
  localparam int unsigned Cells = Machine.rows * Machine.columns;
  localparam int unsigned SramRows = Machine.bank_kib * 256;

  // From the core's commands to a resident image.
  mode_e         mode;
  word_t         image;
  slot_t         hit_slot, new_slot, slot;
  logic          accept, hit, load, loading, loaded, refused;
  logic          reserve, reserved, phase_write, clear_context;
  logic [9:0]    contexts;
  logic [8:0]    base;
  logic [2:0]    phase_write_index;
  phase_record_t phase_written;
  logic [2:0]    entry_write;
  image_entry_t  entries[RowEntries];

  // From there to the cells.
  progress_t     progress;
  logic          launch, clear, read, decode, next_owns_crf, next_sets, busy;
  logic [2:0]    phase_index;
  phase_record_t phase;
  logic [8:0]    read_address;
  context_word_t words[Cells];
  stage_flags_t  flags;
  step_t         next;
  execution_t    execution;

  // And back.
  logic          may_access, checking;
  stage_t        lane_stage[NumLanes];
  stage_set_t    exits;
  ended_t        ended;
  port_write_t   write;
  trap_t         fault;

  logic clk;

  trefoil_clock_gate u_clock_gate (
    .clk_i,
    .wake_i(rst_i || start_valid_i || abort_i || flush_i || mode != ModeIdle),
    .clk_o (clk)
  );

  trefoil_handover #(.SramRows(SramRows)) u_handover (
    .clk_i(clk),
    .rst_i,
    .start_valid_i,
    .image_i        (start_i.image),
    .preload_i      (start_i.preload),
    .wait_i,
    .abort_i,
    .done_o,
    .trap_o,
    .in_flight_o,
    .ready_o,
    .crf_owned_o,
    .started_image_o(image_o),
    .accept_o       (accept),
    .hit_i          (hit),
    .hit_slot_i     (hit_slot),
    .load_o         (load),
    .image_o        (image),
    .loaded_i       (loaded),
    .refused_i      (refused),
    .loaded_slot_i  (new_slot),
    .slot_o         (slot),
    .launch_o       (launch),
    .clear_o        (clear),
    .progress_i     (progress),
    .busy_i         (busy),
    .step_i         (step_o),
    .may_access_i   (may_access),
    .settled_i      (lanes_idle_i && !checking),
    .fault_i        (fault),
    .mode_o         (mode)
  );

  trefoil_directory #(.Contexts(Machine.contexts)) u_directory (
    .clk_i(clk),
    .rst_i,
    .flush_i,
    .lookup_i      (accept),
    .image_i       (start_i.image[18:5]),
    .hit_o         (hit),
    .slot_o        (hit_slot),
    .phase_slot_i  (slot),
    .phase_index_i (phase_index),
    .phase_o       (phase),
    .reserve_i     (reserve),
    .contexts_i    (contexts),
    .reserved_o    (reserved),
    .base_o        (base),
    .new_slot_o    (new_slot),
    .write_i       (phase_write),
    .write_index_i (phase_write_index),
    .write_phase_i (phase_written),
    .commit_i      (loaded),
    .commit_image_i(image[18:5])
  );

  localparam bit HasGroups = trefoil_operations_pkg::Grouped != '0 || Machine.extensions != '0 ||
                             (Machine.floats | Machine.float_dividers) != '0;

  trefoil_loader #(
    .Contexts(Machine.contexts), .SramRows(SramRows), .HasGroups(HasGroups)
  ) u_loader (
    .clk_i(clk),
    .rst_i,
    .begin_i      (load),
    .cancel_i     (abort_i),
    .image_i      (image[18:5]),
    .busy_o       (loading),
    .loaded_o     (loaded),
    .refused_o    (refused),
    .row_valid_o,
    .row_index_o,
    .row_ready_i,
    .row_data_i,
    .reserve_o    (reserve),
    .contexts_o   (contexts),
    .reserved_i   (reserved),
    .base_i       (base),
    .phase_write_o(phase_write),
    .phase_index_o(phase_write_index),
    .phase_o      (phase_written),
    .clear_o      (clear_context),
    .write_o      (entry_write),
    .entries_o    (entries)
  );

  trefoil_configuration_memory #(
    .Cells(Cells), .Contexts(Machine.contexts)
  ) u_configuration_memory (
    .clk_i(clk),
    .read_i        (read),
    .read_address_i(read_address),
    .words_o       (words),
    .loading_i     (loading),
    .clear_i       (clear_context),
    .write_i       (entry_write),
    .entries_i     (entries)
  );

  trefoil_sequencer u_sequencer (
    .clk_i(clk),
    .clear_i        (clear),
    .launch_i       (launch),
    .begin_i        (accept),
    .trips_i        (start_i.trips),
    .grant_i        (crf_owned_o),
    .progress_o     (progress),
    .phase_index_o  (phase_index),
    .phase_i        (phase),
    .read_o         (read),
    .read_address_o (read_address),
    .decode_o       (decode),
    .flags_o        (flags),
    .next_o         (next),
    .next_owns_crf_o(next_owns_crf),
    .next_sets_i    (next_sets),
    .stall_i,
    .checking_i     (checking || may_fault_late_i),
    .faulted_i      (fault.valid),
    .ended_i        (ended),
    .set_i          (write.sets),
    .set_counter_i  (write.index),
    .set_value_i    (write.data),
    .busy_o         (busy),
    .step_o,
    .execution_o    (execution)
  );

  trefoil_array #(.Machine(Machine)) u_array (
    .clk_i(clk),
    .decode_i       (decode),
    .words_i        (words),
    .flags_i        (flags),
    .next_i         (next),
    .next_owns_crf_i(next_owns_crf),
    .next_sets_o    (next_sets),
    .busy_i         (busy),
    .step_i         (step_o),
    .opens_phase_i  (execution.opens_phase),
    .slack_i        (execution.slack),
    .may_access_o   (may_access),
    .lane_stage_o   (lane_stage),
    .exits_o        (exits),
    .crf_read_index_o,
    .crf_read_data_i,
    .write_o        (write),
    .lane_valid_o,
    .lane_access_o,
    .lane_data_i
  );

  trefoil_exits #(.Columns(Machine.columns)) u_exits (
    .clk_i(clk),
    .rst_i,
    .clear_i         (clear),
    .stall_i,
    .step_i          (step_o),
    .opens_phase_i   (execution.opens_phase),
    .begins_pass_i   (execution.begins_pass),
    .context_number_i(execution.context_number),
    .may_access_i    (may_access),
    .lane_stage_i    (lane_stage),
    .exits_i         (exits),
    .lane_fault_i,
    .lane_misaligned_i,
    .lane_last_i,
    .late_fault_i    (in_flight_o ? late_fault_i : '0),
    .ended_o         (ended),
    .checking_o      (checking),
    .fault_o         (fault),
    .fault_place_o
  );

  assign slack_o     = execution.slack;
  assign crf_write_o = '{valid: write.puts, index: write.index, data: write.data};

  function automatic activity_e activity();
    if (busy && (execution.repeats || !execution.owns_crf)) return ActivityKernel;
    case (mode)
      ModeIdle:     return accept ? ActivityInit : ActivityIdle;
      ModeHead:     return ActivityInit;
      ModeDetached: return !ready_o ? ActivityKernel : wait_i ? ActivityFinal : ActivityReady;
      ModeTail:     return ActivityFinal;
      default:      return ActivityLoad;
    endcase
  endfunction

  assign trace_o = '{
      image: accept ? start_i.image : image,
      activity: activity(),
      stalled: busy && stall_i,
      step: step_o && execution.any_live,
      new_iteration: execution.new_iteration && execution.repeats,
      trips: execution.trips,
      owns_crf: execution.owns_crf,
      phase: execution.phase,
      context_number: execution.context_number,
      put_column: write.column
  };

`ifdef TREFOIL_ASSERT
  always_ff @(posedge clk) if (!rst_i) begin
    a_one_command: assert (!(start_valid_i && wait_i));
    a_no_flush_during_a_load: assert (!(flush_i && loading));
    a_crf_is_written_only_when_owned: assert (!crf_write_o.valid || crf_owned_o);
    a_accesses_only_in_a_step: assert (lane_valid_o == '0 || step_o && !stall_i);
    a_contexts_have_one_user: assert (
        $countones({read, clear_context, entry_write != '0}) <= 1 && !(read && loading));
  end
`endif
endmodule
