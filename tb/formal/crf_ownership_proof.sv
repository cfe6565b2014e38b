// The CRF has one owner a cycle, and the array never touches it in a phase that has released it.
// The core runs any instructions at all, the loader reads any image, and interrupts, aborts, stalls
// and faults come at any time.
//
// Assertions: 18
// Engine: induction 2
// Contracts: core_contracts and phase_chain have them, but for the loader's and the directory's
// Slow
// Bug: trefoil_array_ports.sv s/OpPut && owns_crf_i/OpPut/
// Bug: trefoil_sequencer.sv s/(grant_i || !phase.owns_crf)/1'b1/
// Bug: trefoil_commit.sv s/wait_i) && !crf_lent_i/wait_i)/
// Bug: trefoil_crf_arbiter.sv s/write_o = lent_i/write_o = !lent_i/
module crf_ownership_proof
  import trefoil_pkg::*;
  import trefoil_array_pkg::*;
  import trefoil_core_pkg::*;
  import trefoil_memory_pkg::lane_set_t, trefoil_memory_pkg::response_t;
(
  input logic                 clk_i,
  input logic                 rst_i,
  input word_t                instruction_i,
  input word_t [NumCrfReads-1:0] registers_i,
  input logic                 hold_i,
  input logic                 abort_i,
  input logic                 halt_i,
  input logic [1:0]           irq_i,
  input logic                 answered_i,
  input response_t            response_i,
  input host_reply_t          host_reply_i,
  input logic                 stall_i,
  input logic                 lanes_idle_i,
  input lane_set_t            lane_fault_i,
  input logic                 row_ready_i,
  input word_t [NumBanks-1:0] words_i         // a row for the loader, or data for the lanes
);
  logic        lent, start_valid, waits, aborts, forgets, done, in_flight, ready, step;
  loop_start_t start;
  trap_t       trap;
  crf_write_t  core_write, array_write, write;
  reg_index_t  core_index[3], array_index[NumCrfReads], index[NumCrfReads];
  word_t       registers[NumCrfReads], words[NumBanks];
  logic        started_q = 1'b0;

  for (genvar p = 0; p < NumCrfReads; p++) assign registers[p] = registers_i[p];
  for (genvar b = 0; b < NumBanks; b++) assign words[b] = words_i[b];

  trefoil_core u_core (
    .clk_i, .rst_i, .hold_i, .code_read_o(), .code_address_o(), .code_data_i(instruction_i),
    .access_valid_o(), .access_o(), .answered_i, .response_i,
    .order_o(), .refusal_i('0), .cache_on_o(), .flush_o(), .flushed_i(1'b1),
    .crf_lent_i(lent), .crf_read_index_o(core_index), .crf_read_data_i(registers[0:2]),
    .crf_write_o(core_write), .crf_written_i(write),
    .start_valid_o(start_valid), .start_o(start), .wait_o(waits), .abort_o(aborts),
    .forget_o(forgets), .loop_done_i(done), .loop_trap_i(trap), .loop_in_flight_i(in_flight),
    .loop_ready_i(ready), .loop_fault_i('0), .loop_image_i('0),
    .time_i('0), .timer_irq_i(irq_i[0]), .external_irq_i(irq_i[1]),
    .debug_i('{halt: halt_i, default: '0}), .debug_o(), .retirement_o(), .host_call_o(), .host_reply_i
  );

  trefoil_crf_arbiter u_arbiter (
    .lent_i(lent), .core_read_index_i(core_index), .core_write_i(core_write),
    .array_read_index_i(array_index), .array_write_i(array_write), .read_index_o(index),
    .write_o(write)
  );

  localparam machine_t Machine = machine_of(2, 2, 3, '0, 512, 64, 256, 0, '0);

  trefoil_accelerator #(.Machine(Machine)) u_accelerator (
    .clk_i, .rst_i, .start_valid_i(start_valid), .start_i(start), .wait_i(waits),
    .abort_i(abort_i || aborts), .flush_i(forgets), .done_o(done), .trap_o(trap),
    .in_flight_o(in_flight), .ready_o(ready), .fault_place_o(), .image_o(),
    .crf_owned_o(lent), .crf_read_index_o(array_index), .crf_read_data_i(registers),
    .crf_write_o(array_write),
    .step_o(step), .slack_o(), .lane_valid_o(), .lane_access_o(), .stall_i, .lane_data_i(words),
    .lane_fault_i, .lane_misaligned_i('0), .lane_last_i('{default: '0}), .lanes_idle_i,
    .may_fault_late_i(1'b0), .late_fault_i('0),
    .row_valid_o(), .row_index_o(), .row_ready_i, .row_data_i(words), .trace_o()
  );

  logic phase_owns, row_1_sees_crf;

  assign phase_owns     = u_accelerator.execution.owns_crf;
  assign row_1_sees_crf = u_accelerator.decode && (u_accelerator.u_array.u_ports.value_o[0] != '0 ||
                                                   u_accelerator.u_array.u_ports.value_o[1] != '0);

  always_comb assume (started_q || rst_i);

  always_ff @(posedge clk_i) begin
    started_q <= 1'b1;
    if (!rst_i) begin
      a_core_stands_still: assert (!lent || start_valid || waits);
      a_core_reads_only_its_own: assert (!u_core.decode_taken || !lent);
      a_core_writes_only_its_own: assert (!core_write.valid || !lent);
      a_owning_phase_has_the_ports: assert (!(step && phase_owns) || lent);
      a_array_reads_only_when_owning: assert (!row_1_sees_crf ||
                                              (u_accelerator.next_owns_crf && lent));
      a_array_writes_only_when_owning: assert (!array_write.valid || (step && phase_owns));
      a_no_write_is_lost: assert (write.valid == (core_write.valid || array_write.valid));
      a_no_write_is_changed: assert (!core_write.valid || write == core_write);
      a_owner_names_the_reads: assert ({index[0], index[1], index[2]} ==
          (lent ? {array_index[0], array_index[1], array_index[2]}
                : {core_index[0], core_index[1], core_index[2]}));
    end
  end

  // What induction needs to know of the state.
  function automatic logic commands(kind_e kind);
    return kind == KindStart || kind == KindWait;
  endfunction

  mode_e     mode;
  decoded_t  decoded;
  executed_t executed;
  logic      chain_begun;

  assign decoded     = u_core.u_execute.decoded_q;
  assign executed    = u_core.executed;
  assign mode        = u_accelerator.mode;
  assign chain_begun = mode inside {ModeHead, ModeDetached, ModeTail};

  always_ff @(posedge clk_i) if (started_q) begin
    a_lent_by_mode: assert (mode <= ModeTail && lent == (mode inside {ModeHead, ModeTail}));
    a_command_is_held: assert (mode inside {ModeIdle, ModeDetached} ||
                               (mode == ModeTail ? waits : start_valid));
    a_command_writes_nothing: assert (!commands(executed.kind) || executed.rd == '0 &&
                                      !u_core.written_back.valid);
    a_next_writes_nothing: assert (!u_core.u_execute.occupied_q || !commands(decoded.kind) ||
                                   decoded.rd == '0 && decoded.drains);
    a_command_holds_the_next: assert (!commands(executed.kind) ||
                                      !(executed.is_quick || executed.is_access ||
                                        executed.uses_unit));
    a_loader_is_asked: assert (u_accelerator.loading == (mode == ModeLoading));
    a_sequencer_is_launched: assert (chain_begun ||
                                     {u_accelerator.u_sequencer.state_q, u_accelerator.busy} == '0);
    a_owning_step_is_covered: assert (!(u_accelerator.busy && phase_owns) || lent);
    a_row_1_knows_the_phase: assert (!u_accelerator.busy || phase_owns ||
                                     u_accelerator.u_array.u_ports.puts_q == '0);
  end
endmodule
