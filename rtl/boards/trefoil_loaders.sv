// The two ways in for a program, the serial line and the flash, and the text that shares the line.
//
// The board is hosted from a host's first write until the next reset. That ends a boot from flash,
// gives the program's calls to the host, and wraps its text in frames. A host that only reads, and
// then leaves, disturbs nothing.
//
// Contract: an access is held until it is done, and a byte of text until it is sent.
module trefoil_loaders
  import trefoil_pkg::*;
  import trefoil_board_pkg::*;
#(
  parameter int unsigned ClocksPerBit = 40,
  parameter logic [23:0] FlashOffset  = '0
) (
  input  logic          clk_i,
  input  logic          rst_i,
  input  logic          preloaded_i,   // at some time in this reset
  input  logic          boot_i,
  input  logic          calling_i,
  output logic          hosted_o,

  output logic          valid_o,
  output board_access_t access_o,
  input  board_reply_t  reply_i,
  input  logic [27:23]  window_i,

  input  logic          text_valid_i,
  input  logic [7:0]    text_i,
  output logic          text_sent_o,
  output logic          typed_o,       // a byte for the program
  output logic [7:0]    typed_byte_o,

  input  logic          receive_i,
  output logic          transmit_o,
  output logic          flash_select_no,
  output logic          flash_clock_o,
  output logic          flash_data_o,
  input  logic          flash_data_i
);
  logic          received_byte, received, mid_reply, send, send_ready, text_sent;
  symbol_t       symbol_in, symbol_out;
  logic          host_valid, flash_valid, flash_busy, flash_speaks;
  logic [23:2]   host_address;
  logic [7:0]    flash_text;
  board_access_t host, flash;
  logic          for_host_q, has_called_q, preloaded_q;

  trefoil_serial_receiver #(.ClocksPerBit(ClocksPerBit)) u_receiver (
    .clk_i,
    .rst_i,
    .line_i      (receive_i),
    .byte_valid_o(received_byte),
    .byte_o      (typed_byte_o),
    .valid_o     (received),
    .symbol_o    (symbol_in)
  );

  // A debugger may start a program while the flash loader is speaking, whose text then waits.
  trefoil_serial_line #(.ClocksPerBit(ClocksPerBit)) u_line (
    .clk_i,
    .rst_i,
    .mid_reply_i  (mid_reply),
    .reply_valid_i(send),
    .reply_i      (symbol_out),
    .reply_ready_o(send_ready),
    .framed_i     (hosted_o && !flash_busy),
    .text_valid_i (flash_busy ? flash_speaks : text_valid_i),
    .text_i       (flash_busy ? flash_text : text_i),
    .text_sent_o  (text_sent),
    .line_o       (transmit_o)
  );

  assign text_sent_o = text_sent && !flash_busy;
  assign typed_o     = received_byte && !hosted_o;

  trefoil_boot_loader u_boot_loader (
    .clk_i,
    .rst_i,
    .quiet_i     (has_called_q && !hosted_o),
    .mid_reply_o (mid_reply),
    .received_i  (received),
    .symbol_i    (symbol_in),
    .send_o      (send),
    .symbol_o    (symbol_out),
    .send_ready_i(send_ready),
    .valid_o     (host_valid),
    .write_o     (host.write),
    .bytes_o     (host.bytes),
    .address_o   (host_address),
    .data_o      (host.data),
    .done_i      (reply_i.done && for_host_q),
    .error_i     (reply_i.error),
    .data_i      (reply_i.data)
  );

  assign host.address = {host_address[23] ? {RegionSdram, window_i} : 9'd0, host_address[22:2]};

  trefoil_flash_loader #(.Offset(FlashOffset)) u_flash_loader (
    .clk_i,
    .rst_i,
    .boot_i,
    .preloaded_i (preloaded_q || preloaded_i),
    .stop_i      (hosted_o),
    .busy_o      (flash_busy),
    .valid_o     (flash_valid),
    .access_o    (flash),
    .reply_i     ({reply_i.done && !for_host_q, reply_i.error, reply_i.data}),
    .text_valid_o(flash_speaks),
    .text_o      (flash_text),
    .text_sent_i (text_sent && flash_busy),
    .flash_select_no,
    .flash_clock_o,
    .flash_data_o,
    .flash_data_i
  );

  assign valid_o  = for_host_q ? host_valid : flash_valid;
  assign access_o = for_host_q ? host : flash;

  // A host's write waits for the flash loader to stop, or that might start the core after it.
  always_ff @(posedge clk_i) begin
    if (!valid_o || reply_i.done)
      for_host_q <= host_valid && !for_host_q && !(host.write && flash_busy);
    if (host_valid && host.write) hosted_o <= 1'b1;
    if (calling_i) has_called_q <= 1'b1;
    preloaded_q <= preloaded_i || preloaded_q && rst_i;

    if (rst_i) {for_host_q, hosted_o, has_called_q} <= '0;
  end
endmodule
