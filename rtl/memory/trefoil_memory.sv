// The data memory: eight banks behind the array's lanes, the core's port and the row ports.
//
// Lanes:  accesses take effect in the order of step, then lane. One issued in step t reports its
//         fault in step t + 1, and a load shows its data in step t + 2 + slack, for the cell to
//         register. Both are valid whenever stall_o is low. Queued stores finish without further
//         steps, so phases need no gap; a loop is over once lanes_idle_o is high.
// Core:   one access at a time; the next may be made in the cycle that answers the last. A plain
//         SRAM access is answered in the next cycle unless its bank is taken.
// Rows:   a request is held until it is ready. A read's row shows in the next cycle, and only then.
// Bus:    a request is held until bus_done_i, which brings the answer.
// Device: answered in the same cycle. The switches and the table generator are inside.
module trefoil_memory
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
#(
  parameter int unsigned BankBytes    = 65536,
  parameter int unsigned OutsideBytes = 268435456,
  parameter int unsigned NumRowPorts  = 3
) (
  input  logic clk_i,
  input  logic rst_i,

  input  logic      step_i,                          // the array advances; never during stall_o
  input  logic      slack_i,
  input  lane_set_t lane_valid_i,                    // counts only with step_i
  input  access_t   lane_access_i[NumLanes],
  output logic      stall_o,                         // from a flip-flop
  output word_t     lane_data_o[NumLanes],           // zero after a fault or without a load
  output lane_set_t lane_fault_o,
  output lane_set_t lane_misaligned_o,               // says which kind of fault
  output access_t   lane_last_o[NumLanes],           // the previous step's, to name a fault
  output logic      lanes_idle_o,

  input  logic      core_valid_i,                    // for one cycle; it is always taken
  input  access_t   core_access_i,
  output logic      core_done_o,                     // from a flip-flop, as are the fault bits
  output response_t core_response_o,

  input  logic [NumRowPorts-1:0] row_valid_i,        // must not depend on row_ready_o
  input  row_access_t            row_access_i[NumRowPorts],
  output logic [NumRowPorts-1:0] row_ready_o,
  output word_t                  row_data_o[NumBanks],

  output logic        bus_valid_o,                   // peripherals and outside memory
  output bus_access_t bus_access_o,
  input  logic        bus_done_i,
  input  logic        bus_error_i,
  input  word_t       bus_data_i,

  output logic    device_valid_o,                    // for one cycle; always an aligned word
  output access_t device_access_o,
  input  logic    device_error_i,                    // there is no such register
  input  word_t   device_data_i
);
endmodule
