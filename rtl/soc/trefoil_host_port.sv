// What the host can reach: both memories, the mailbox, and the control that runs the core.
//
// Contract: an access is held until done_o, and every access is done, whatever the core is doing.
//           Refused with error_o: an address that holds nothing, the code memory while the core
//           runs, part of a register, and a run command before the last run has come to rest.
// Timing:   done_o comes from a flip-flop; the next access may follow in the cycle after it.
// Reset:    synchronous; the core then runs if boot_i was high.
module trefoil_host_port
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
  import trefoil_soc_pkg::*;
#(
  parameter machine_t Machine = DefaultMachine
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             boot_i,

  input  logic             valid_i,
  input  host_access_t     access_i,
  output logic             done_o,
  output logic             error_o,
  output word_t            data_o,

  input  word_t            feature_i,   // the feature register that access_i's low bits name

  output logic             running_o,
  output logic             restart_o,   // for the one cycle before running_o rises
  input  logic             stop_i,      // a debugger's commands, as levels
  input  logic             start_i,
  input  logic             at_rest_i,   // nothing that the core set going is under way
  input  word_t            refused_i,   // the latest store that the bus refused after it had retired

  output logic             code_valid_o,
  input  word_t            code_data_i,

  output logic             row_valid_o,
  output row_access_t      row_access_o,
  input  logic             row_ready_i,
  input  word_t            row_data_i[NumBanks],

  output register_access_t mailbox_o,
  input  register_reply_t  mailbox_i
);
  localparam int unsigned SramKib = Machine.bank_kib * NumBanks;
  localparam int unsigned CodeKib = Machine.code_kib;
  localparam word_t MachineId = machine_id(Machine);

  host_region_e    region;
  logic [5:0]      index;
  logic            fresh, in_code, in_sram, is_register, is_feature, stopped, commands;
  register_reply_t reply;
  word_t           register_q;
  logic            probe_q;  // by which a host learns that there are feature registers

  assign region      = host_region_e'(access_i.address[21:20]);
  assign index       = access_i.address[7:2];
  assign fresh       = valid_i && !done_o;
  assign in_code     = region == HostCode && 32'(access_i.address[19:10]) < CodeKib && !running_o;
  assign in_sram     = region == HostSram && 32'(access_i.address[19:10]) < SramKib;
  assign is_register = access_i.address[19:8] == '0 && (!access_i.write || &access_i.bytes);
  assign is_feature  = region == HostControl && access_i.address[19:11] == ControlFeatures[19:11];
  assign stopped     = !running_o && at_rest_i;
  assign commands    = fresh && region == HostControl && access_i.write && !reply.error;

  assign code_valid_o = fresh && in_code;
  assign row_valid_o  = fresh && in_sram;
  assign row_access_o = '{
    write: access_i.write,
    banks: bank_set_t'(1) << access_i.address[4:2],
    row:   access_i.address[18:5],
    bytes: access_i.bytes,
    data:  access_i.data
  };
  assign mailbox_o    = '{
    valid: fresh && region == HostMailbox && is_register,
    write: access_i.write,
    index: index,
    data:  access_i.data
  };

  always_comb begin
    reply = '{error: access_i.write, data: '0};
    unique case (region)
      HostCode:    reply.error = !in_code;
      HostSram:    reply.error = !in_sram;
      HostMailbox: reply = mailbox_i;
      HostControl: begin
        unique case (index)
          ControlSignature: reply.data = HostSignature;
          ControlMachineId: reply.data = MachineId;
          ControlCodeBytes: reply.data = CodeKib * 1024;
          ControlSramBytes: reply.data = SramKib * 1024;
          ControlStopped:   reply.data = 32'(stopped);
          ControlRefusedStore: reply.data = refused_i;
          ControlRun: reply = {access_i.write && access_i.data[0] && !stopped, 32'({probe_q, running_o})};
          default:          reply.error = 1'b1;
        endcase
      end
    endcase
    if (region inside {HostControl, HostMailbox} && !is_register) reply.error = 1'b1;
    if (is_feature) reply = '{error: access_i.write, data: feature_i};
  end

  always_ff @(posedge clk_i) begin
    done_o    <= !rst_i && fresh && (!in_sram || row_ready_i);
    restart_o <= !rst_i && !restart_o && (commands && access_i.data[0] || start_i && stopped);
    if (fresh) {error_o, register_q} <= reply;

    if (rst_i)         probe_q <= 1'b0;
    else if (commands) probe_q <= access_i.data[1] && !access_i.data[0];

    if (rst_i)          running_o <= boot_i;
    else if (stop_i)    running_o <= 1'b0;
    else if (restart_o) running_o <= 1'b1;
    else if (commands)  running_o <= 1'b0;
  end

  always_comb begin
    if (error_o)                 data_o = '0;
    else if (region == HostCode) data_o = code_data_i;
    else if (region == HostSram) data_o = row_data_i[access_i.address[4:2]];
    else                         data_o = register_q;
  end

`ifdef TREFOIL_ASSERT
  trefoil_hold_check #(.Width($bits(row_index_t))) u_row_is_held (
    .clk_i, .rst_i, .valid_i(row_valid_o), .done_i(row_ready_i), .payload_i(row_access_o.row)
  );

  always_ff @(posedge clk_i) if (!rst_i) begin
    a_done_only_when_asked: assert (!done_o || valid_i);
    a_running_core_keeps_its_code: assert (!(code_valid_o && running_o));
    a_restart_only_when_stopped: assert (!restart_o || !running_o);
  end
`endif
endmodule
