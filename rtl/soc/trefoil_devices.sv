// The core's devices outside the data memory: the timer, the mailbox and the DMA engine.
//
// Contract: an access is answered in the same cycle; one to no register is an error. A machine
//           without outside memory has no DMA engine.
// Reset:    restart_i gives each run the devices as they are after reset.
module trefoil_devices
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
  import trefoil_soc_pkg::*;
#(
  parameter int unsigned SramBytes    = 524288,
  parameter int unsigned OutsideBytes = 268435456
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             restart_i,
  input  logic             running_i,
  input  logic             halted_i,

  input  logic             valid_i,
  input  logic             write_i,
  input  logic [27:2]      address_i,
  input  word_t            data_i,
  output register_reply_t  reply_o,
  output logic             signals_o,  // that register tells another party to use outside memory

  output logic [63:0]      time_o,
  output logic             timer_irq_o,

  input  register_access_t host_mailbox_i,
  output register_reply_t  host_mailbox_o,
  output logic             core_has_mail_o,
  output logic             host_has_mail_o,

  output logic             dma_busy_o,
  output logic             dma_writes_o,
  output logic [1:0]       row_valid_o,
  output row_access_t      row_access_o[2],
  input  logic [1:0]       row_ready_i,
  input  word_t            row_data_i[NumBanks],
  output burst_request_t     dma_o,
  input  burst_answer_t      dma_i,
  output logic             dma_read_ready_o
);
  function automatic register_access_t access_to(device_e device);
    if (!valid_i) return '{valid: 1'b0, default: 'x};
    return '{address_i[27:8] == device, write_i, address_i[7:2], data_i};
  endfunction

  logic             reset;
  register_access_t mailbox_access[2];
  register_reply_t  timer_reply, dma_reply, mailbox_reply[2];

  assign reset     = rst_i || restart_i;
  assign signals_o = address_i[27:8] == DeviceMailbox ||
                     address_i[27:8] == DeviceDma && write_i && address_i[4:2] == 3'(DmaRows);

  trefoil_timer u_timer (
    .clk_i,
    .rst_i   (reset),
    .halted_i,
    .access_i(access_to(DeviceTimer)),
    .reply_o (timer_reply),
    .time_o,
    .irq_o   (timer_irq_o)
  );

  assign mailbox_access[0] = access_to(DeviceMailbox);
  assign mailbox_access[1] = host_mailbox_i;
  assign host_mailbox_o    = mailbox_reply[1];

  trefoil_mailbox u_mailbox (
    .clk_i,
    .rst_i     (reset),
    .access_i  (mailbox_access),
    .reply_o   (mailbox_reply),
    .has_mail_o({host_has_mail_o, core_has_mail_o})
  );

  if (OutsideBytes != 0) begin : g_dma
    trefoil_dma #(.SramBytes(SramBytes), .OutsideBytes(OutsideBytes)) u_dma (
      .clk_i,
      .rst_i       (reset),
      .stop_i      (!running_i),
      .access_i    (access_to(DeviceDma)),
      .reply_o     (dma_reply),
      .busy_o      (dma_busy_o),
      .writes_o    (dma_writes_o),
      .row_valid_o,
      .row_access_o,
      .row_ready_i,
      .row_data_i,
      .request_o   (dma_o),
      .answer_i    (dma_i),
      .read_ready_o(dma_read_ready_o)
    );
  end else begin : g_no_dma
    logic unused_inputs;

    assign unused_inputs    = ^{running_i, row_ready_i, row_data_i[0], dma_i};
    assign dma_reply        = '{error: 1'b1, data: '0};
    assign dma_busy_o       = 1'b0;
    assign dma_writes_o     = 1'b0;
    assign row_valid_o      = '0;
    assign row_access_o     = '{default: '0};
    assign dma_o            = '0;
    assign dma_read_ready_o = 1'b0;
  end

  always_comb begin
    unique case (address_i[27:8])
      DeviceTimer:   reply_o = timer_reply;
      DeviceMailbox: reply_o = mailbox_reply[0];
      DeviceDma:     reply_o = dma_reply;
      default:       reply_o = '{error: 1'b1, data: '0};
    endcase
  end
endmodule
