// The core's modules keep the contracts that they assert, with any instructions, interrupts and
// answers.
//
// Assertions: 24
// Engine: induction 3
// Slow
// Bug: trefoil_execute.sv s/!interrupted && kind == KindUnit/kind == KindUnit/
// Bug: trefoil_commit.sv s/answered_i && !response_i.fault/answered_i/
// Bug: trefoil_commit.sv s/wait_i) && !crf_lent_i/wait_i)/
// Bug: trefoil_execute.sv s/executed_o.is_float || (write/(write/
module core_contracts_proof
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
(
  input logic        clk_i,
  input logic        rst_i,
  input word_t       instruction_i,
  input word_t       word_i,  // from any register
  input crf_write_t  crf_written_i,
  input logic        hold_i,
  input logic        answered_i,
  input response_t   response_i,
  input refusal_t    refusal_i,
  input logic        flushed_i,
  input logic        crf_lent_i,
  input logic        loop_done_i,
  input trap_t       loop_trap_i,
  input logic        loop_in_flight_i,
  input logic        loop_ready_i,
  input logic        timer_irq_i,
  input logic        external_irq_i,
  input host_reply_t host_reply_i,
  input trefoil_debug_pkg::debug_request_t debug_i
);
  logic started_q = 1'b0;

  trefoil_core u_core (
    .code_read_o(), .code_address_o(), .code_data_i(instruction_i), .access_valid_o(), .access_o(),
    .crf_read_index_o(), .crf_read_data_i('{default: word_i}), .crf_write_o(), .start_valid_o(),
    .start_o(), .wait_o(), .abort_o(), .forget_o(), .loop_fault_i(word_i), .loop_image_i(word_i),
    .time_i('0), .retirement_o(), .host_call_o(), .order_o(), .cache_on_o(), .flush_o(),
    .debug_o(), .*
  );

  always_comb assume ((started_q || rst_i) && (!refusal_i.valid || response_i.fault));
  always_ff @(posedge clk_i) started_q <= 1'b1;
endmodule
