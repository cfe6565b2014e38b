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
// Flush:    flush_i forgets the resident images. A loop in flight runs on.
// Lanes:    within a phase, every cycle without stall_i is a step, and lane_valid_o is high only in
//           a step. lane_fault_i answers in the very next cycle, stalled or not. A load of step t
//           takes lane_data_i, already extended (0 after a fault), in step t + 2 + slack_o.
//           drained_i is low from the cycle after an access until it has reached its bank; a new
//           phase waits for it, and so does done_o of a wait. stall_i and drained_i should come
//           from flip-flops.
// Rows:     a row is asked for with row_valid_o and taken with row_ready_i; the request may be
//           withdrawn. Its data follows, in order, one or two cycles later.
module trefoil_accelerator
  import trefoil_pkg::*;
  import trefoil_array_pkg::*;
#(
  parameter int unsigned Rows        = 4,
  parameter int unsigned Columns     = 4,
  parameter int unsigned Reach       = 3,
  parameter logic [35:0] Multipliers = '1,  // bit n: cell n multiplies
  parameter int unsigned Contexts    = 512,
  parameter int unsigned BankKib     = 64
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

  output logic [NumLanes-1:0] lane_valid_o,
  output access_t             lane_access_o   [NumLanes],
  input  logic [NumLanes-1:0] lane_fault_i,   // misaligned, or outside memory
  input  word_t               lane_data_i     [NumLanes],
  output logic                slack_o,
  input  logic                stall_i,
  input  logic                drained_i,

  output logic                row_valid_o,
  output logic [13:0]         row_index_o,    // counted from the start of the SRAM
  input  logic                row_ready_i,
  input  logic                row_data_valid_i,
  input  word_t               row_data_i      [NumBanks],

  output loop_trace_t         trace_o
);
endmodule
