// A debug module after the RISC-V Debug Specification 0.13, for one hart: abstract commands reach the
// registers and CSRs, and system bus access reaches all that the core can, and its code.
//
// Contract: the core makes every data access itself, so a debugger sees what the program would.
//           A request that would disturb a command or access under way waits for it. The transport
//           reports that as "busy", so neither cmderr 1 nor sbbusyerror is ever set.
// Timing:   done_o and data_o follow request_i in the same cycle.
// Reset:    synchronous. The core's own reset, !running_i, makes what is under way fail.
module trefoil_debug_module
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
  import trefoil_debug_pkg::*;
#(
  parameter int unsigned CodeKib = 256
) (
  input  logic           clk_i,
  input  logic           rst_i,

  input  dmi_request_t   request_i,
  output logic           done_o,
  output word_t          data_o,

  input  logic           running_i,
  output logic           stop_o,            // level: stop the core as the host would
  output logic           start_o,           // level: start it, once it has come to rest

  output debug_request_t core_o,
  input  debug_state_t   core_i,
  input  logic           retires_i,
  input  logic           traps_i,
  input  word_t          operand_i,         // rs1 of the CSR instruction that retires

  output code_access_t   code_o,            // only while the core is halted
  input  word_t          code_data_i,
  input  logic           host_writes_code_i
);
  typedef enum logic [2:0] {
    CommandFine = 3'd0, CommandUnsupported = 3'd2, CommandTrapped = 3'd3, CommandNotHalted = 3'd4
  } command_error_e;

  typedef enum logic [2:0] {
    BusFine = 3'd0, BusAddress = 3'd2, BusAlignment = 3'd3, BusSize = 3'd4, BusOther = 3'd7
  } bus_error_e;

  typedef enum logic [1:0] {WorkNone, WorkRegister, WorkBus} work_e;

  // Bits 20:15 of sbcs.
  typedef struct packed {
    logic       reads_on_address;
    logic [2:0] size;
    logic       increments;
    logic       reads_on_data;
  } bus_mode_t;

  localparam bus_mode_t DefaultBusMode = '{size: 3'd2, default: '0};
  localparam word_t FixedBusCs = 32'h2000_0407;  // version 1; 32 address bits; 8, 16 and 32 of data
  localparam word_t Fence = 32'h0ff0_000f;
  localparam logic [15:0] FirstRegister = 16'h1000;  // as a command numbers them, after the CSRs

  work_e       work_q;
  logic        started_q, writes_q, is_csr_q, code_valid_q, code_answers_q, loaded_q;
  logic [3:0]  code_write_q;
  logic [11:0] number_q;
  logic [2:0]  command_error_q, bus_error_q;
  bus_mode_t   bus_mode_q;
  word_t       data0_q, bus_address_q, bus_data_q;

  logic       takes, active, halted, ready, fences, in_code, starts;
  logic       busy, job_done, job_failed, at_address, exchanges;
  word_t      control, status;
  debug_job_t job;

  assign done_o = work_q == WorkNone || request_i.address inside {DmControl, DmStatus} ||
                  (request_i.address inside {DmAbstractCs, DmBusCs} && !request_i.write);
  assign takes  = request_i.valid && done_o;

  trefoil_debug_run_control u_run_control (
    .clk_i,
    .rst_i,
    .write_i  (takes && request_i.write && request_i.address == DmControl),
    .data_i   (request_i.data),
    .control_o(control),
    .status_o (status),
    .active_o (active),
    .halted_o (halted),
    .borrow_i (work_q != WorkNone),
    .busy_i   (busy),
    .ready_o  (ready),
    .fence_o  (fences),
    .running_i,
    .stop_o,
    .start_o,
    .core_i,
    .halt_o   (core_o.halt),
    .resume_o (core_o.resume)
  );

  assign in_code = work_q == WorkBus && bus_address_q[31:20] == trefoil_core_pkg::CodeBase[31:20] &&
                   32'(bus_address_q[19:10]) < CodeKib;
  assign starts  = work_q != WorkNone && !started_q && ready;

  // Work may arrive during a fence, and starts only after it.
  always_comb begin
    job = '{instruction: Fence, default: '0};
    if (started_q || starts) begin
      if (work_q == WorkBus) begin
        job = '{needs_address: 1'b1, needs_data: 1'b1, instruction: writes_q ?
            {7'd0, DataRegister, AddressRegister, 1'b0, bus_mode_q.size[1:0], 5'd0, 7'h23} :
            {12'd0, AddressRegister, !bus_mode_q.size[1], bus_mode_q.size[1:0], DataRegister, 7'h03}};
      end else if (is_csr_q) begin
        job.needs_data  = 1'b1;
        job.instruction = writes_q ? csrrw('0, number_q, DataRegister) : csrr(DataRegister, number_q);
      end else begin
        job.instruction = writes_q ? csrr(number_q[4:0], CsrDebugData) :
                                     csrrw('0, CsrDebugData, number_q[4:0]);
      end
    end
  end

  trefoil_debug_injector u_injector (
    .clk_i,
    .rst_i        (rst_i || !running_i),
    .start_i      (fences || (starts && !in_code)),
    .job_i        (job),
    .busy_o       (busy),
    .done_o       (job_done),
    .failed_o     (job_failed),
    .at_address_o (at_address),
    .exchanges_o  (exchanges),
    .inject_o     (core_o.inject),
    .instruction_o(core_o.instruction),
    .retires_i,
    .traps_i
  );

  assign core_o.data   = at_address ? bus_address_q : work_q == WorkBus ? bus_data_q : data0_q;
  assign core_o.loaded = loaded_q;

  always_comb begin
    data_o = '0;
    if (request_i.valid) begin
      unique case (request_i.address)
        DmData0:      data_o = data0_q;
        DmControl:    data_o = control;
        DmStatus:     data_o = status;
        DmAbstractCs: data_o = 32'({work_q == WorkRegister, 1'b0, command_error_q, 8'd1});
        DmBusCs:      data_o = FixedBusCs | 32'({work_q == WorkBus, bus_mode_q, bus_error_q}) << 12;
        DmBusAddress: data_o = bus_address_q;
        DmBusData:    data_o = bus_data_q;
        DmHaltSum:    data_o = 32'(halted);
        default: ;
      endcase
    end
  end

  // Only "access register" exists, without its program buffer or its increment.
  function automatic command_error_e verdict_on(logic [31:17] kind, logic [15:0] number);
    logic transfers = kind[17];
    if (kind[31:23] != '0 || kind[19:18] != '0) return CommandUnsupported;
    if (transfers && kind[22:20] != 3'd2) return CommandUnsupported;
    if (!halted) return CommandNotHalted;
    if (!transfers || number[15:5] == FirstRegister[15:5]) return CommandFine;
    return number[15:12] == '0 && number[11:0] != CsrDebugData ? CommandFine : CommandTrapped;
  endfunction

  logic takes_command, takes_access;

  assign takes_command = takes && request_i.write && request_i.address == DmCommand &&
                         command_error_q == CommandFine;
  assign takes_access  = takes && bus_error_q == BusFine && (
      request_i.address == DmBusData ? request_i.write || bus_mode_q.reads_on_data :
      request_i.address == DmBusAddress && request_i.write && bus_mode_q.reads_on_address);

  always_ff @(posedge clk_i) begin
    code_valid_q   <= 1'b0;
    code_answers_q <= code_valid_q;
    if (host_writes_code_i) loaded_q <= 1'b0;

    if (takes && active) begin
      if (request_i.write) begin
        unique case (request_i.address)
          DmData0:      data0_q <= request_i.data;
          DmAbstractCs: command_error_q <= command_error_q & ~request_i.data[10:8];
          DmBusAddress: bus_address_q <= request_i.data;
          DmBusData:    if (bus_error_q == BusFine) bus_data_q <= request_i.data;
          DmBusCs: begin
            bus_mode_q  <= request_i.data[20:15];
            bus_error_q <= bus_error_q & ~request_i.data[14:12];
          end
          default: ;
        endcase
      end

      if (takes_command) begin
        automatic command_error_e verdict = verdict_on(request_i.data[31:17], request_i.data[15:0]);
        command_error_q <= verdict;
        if (verdict == CommandFine && request_i.data[17]) work_q <= WorkRegister;
        writes_q <= request_i.data[16];
        is_csr_q <= !request_i.data[12];
        number_q <= request_i.data[11:0];
      end

      if (takes_access) begin
        automatic logic is_address = request_i.address == DmBusAddress;
        automatic logic [1:0] offset = is_address ? request_i.data[1:0] : bus_address_q[1:0];
        writes_q <= request_i.write && !is_address;
        if (bus_mode_q.size > 3'd2)                           bus_error_q <= BusSize;
        else if (is_misaligned(offset, bus_mode_q.size[1:0])) bus_error_q <= BusAlignment;
        else                                                  work_q <= WorkBus;
      end
    end

    if (work_q != WorkNone) begin
      if (starts) started_q <= 1'b1;
      if (starts && in_code) begin
        code_valid_q <= 1'b1;
        code_write_q <= writes_q ? bytes_at(bus_address_q[1:0], bus_mode_q.size[1:0]) : '0;
        if (writes_q && bus_address_q[19:2] == '0) loaded_q <= 1'b1;
      end
      if (code_answers_q && !writes_q) bus_data_q <= code_data_i >> 8 * bus_address_q[1:0];

      if (exchanges) begin
        if (at_address)             bus_address_q <= operand_i;
        else if (work_q == WorkBus) bus_data_q <= operand_i;
        else                        data0_q <= operand_i;
      end

      if (!running_i || code_answers_q || (started_q && job_done)) begin
        automatic logic failed = job_done && job_failed;
        work_q    <= WorkNone;
        started_q <= 1'b0;
        if (work_q == WorkRegister) begin
          command_error_q <= !running_i ? CommandNotHalted : failed ? CommandTrapped : CommandFine;
        end else if (!running_i || failed) begin
          bus_error_q <= running_i ? BusAddress : BusOther;
        end else if (bus_mode_q.increments) begin
          bus_address_q <= bus_address_q + (32'd1 << bus_mode_q.size[1:0]);
        end
      end
    end else if (!active) begin
      {command_error_q, bus_error_q} <= '0;
      bus_mode_q                     <= DefaultBusMode;
    end

    if (rst_i) begin
      work_q                                                  <= WorkNone;
      {started_q, code_valid_q, code_answers_q, loaded_q} <= '0;
      {data0_q, bus_address_q, bus_data_q}                    <= '0;
    end
  end

  assign code_o = '{
    code_valid_q, code_write_q, bus_address_q[19:2], spread(bus_data_q, bus_mode_q.size[1:0])
  };

`ifdef TREFOIL_ASSERT
  always_ff @(posedge clk_i) if (!rst_i && running_i) begin
    a_running_core_keeps_its_code: assert (!code_valid_q || core_i.halted);
    a_started_work_exists: assert (!started_q || work_q != WorkNone);
  end
`endif
endmodule
