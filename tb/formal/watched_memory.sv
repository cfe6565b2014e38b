// The data memory with every input free, but for the rules of its contract. It shows the banks'
// pins, and asserts the facts about the lanes' queues that every induction over them needs.
module watched_memory
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
  import watched_memory_pkg::*;
(
  input logic           clk_i,
  input logic           rst_i,
  input memory_inputs_t in_i
);
  logic          stall, lanes_idle;
  bank_set_t     enable;  // the banks' pins
  row_index_t    row[NumBanks];
  logic [3:0]    bytes[NumBanks];
  word_t         data[NumBanks];
  bank_set_t     wanted[NumAges][NumLanes];  // the queues, by age
  lane_request_t queued[NumAges][NumLanes];
  row_index_t    even_row[NumAges][NumLanes];

  access_t     lane_access[NumLanes];
  row_access_t any_row_access[1];
  logic        any_bus_done, any_error;
  word_t       any_word;
  logic        started_q = 1'b0, had_slack_q;

  trefoil_memory #(.BankBytes(4096), .NumRowPorts(1)) u_memory (
    .clk_i, .rst_i, .step_i(in_i.step), .slack_i(in_i.slack), .lane_valid_i(in_i.lane_valid),
    .lane_access_i(lane_access), .stall_o(stall), .lane_data_o(), .lane_fault_o(),
    .lane_misaligned_o(), .lane_last_o(), .lanes_idle_o(lanes_idle),
    .core_valid_i(in_i.core_valid), .core_access_i(in_i.core_access), .core_done_o(),
    .core_response_o(), .core_order_i(OrderNone), .core_refused_o(), .may_fault_late_o(),
    .late_fault_o(), .cache_i('0), .cache_o(), .burst_o(), .burst_i('0), .burst_read_ready_o(),
    .device_signals_i(1'b0),
    .row_valid_i(in_i.row_valid), .row_access_i(any_row_access), .row_ready_o(), .row_data_o(),
    .bus_valid_o(), .bus_access_o(), .bus_done_i(any_bus_done), .bus_error_i(any_error),
    .bus_data_i(any_word), .device_valid_o(), .device_access_o(), .device_error_i(any_error),
    .device_data_i(any_word), .trace_o()
  );

  always_comb assume (started_q || rst_i);
  always_comb assume (!(in_i.step && stall));

  always_ff @(posedge clk_i) {started_q, had_slack_q} <= {1'b1, in_i.slack};

  // Through registers, so that all who read one see the same value.
  always_ff @(posedge clk_i) {any_row_access[0], any_bus_done, any_error, any_word} <= 'x;

  for (genvar b = 0; b < NumBanks; b++) begin : g_bank
    assign enable[b] = u_memory.g_bank[b].u_ram.enable_i;
    assign row[b] = 14'(u_memory.g_bank[b].u_ram.address_i);
    assign bytes[b] = u_memory.g_bank[b].u_ram.write_i;
    assign data[b] = u_memory.g_bank[b].u_ram.data_i;
  end

  for (genvar lane = 0; lane < NumLanes; lane++) begin : g_lane
    logic [NumAges-1:0] waits, said_to_wait, is_tidy;

    assign lane_access[lane] = in_i.lane_access[lane];

    for (genvar age = 0; age < NumAges; age++) begin : g_age
      lane_request_t request;

      assign request = u_memory.u_queues.g_lane[lane].requests[u_memory.slot-2'(age+1)];
      assign queued[age][lane] = request;
      assign even_row[age][lane] =
          u_memory.u_queues.g_lane[lane].even_rows[u_memory.slot-2'(age+1)];
      for (genvar b = 0; b < NumBanks; b++) begin : g_bank
        assign wanted[age][lane][b] = u_memory.pending[age][b][lane];
      end
      assign waits[age] = wanted[age][lane] != '0;
      assign said_to_wait[age] = u_memory.waiting[age][lane];
      assign is_tidy[age] = request.row[13:10] == '0 && even_row[age][lane][13:10] == '0;
    end

    always_comb if (started_q) begin
      a_waiting_sums_up_pending: assert (said_to_wait[2:1] == waits[2:1] &&
                                         said_to_wait[0] >= waits[0]);
      a_requests_are_tidy: assert ((waits & ~is_tidy) == '0);
      a_head_is_oldest: assert (waits == '0 || u_memory.head_slot[lane] ==
                                u_memory.slot - (waits[2] ? 2'd3 : waits[1] ? 2'd2 : 2'd1));
      a_overdue_request_stalls: assert (stall || !(waits[2] || (waits[1] && !had_slack_q)));
    end
  end
endmodule
