// The registers of the UART and the GPIO pins (sw/arch/address_map.h).
//
// Contract: an access is held until done, which is at once, except that a byte to send waits for
//           the one before. One to no register is an error.
// Reset:    synchronous. restart_i makes every pin an input again, and drops the bytes received.
module trefoil_peripherals
  import trefoil_pkg::*;
  import trefoil_board_pkg::*;
#(
  parameter int unsigned ClockHz = 40_000_000
) (
  input  logic          clk_i,
  input  logic          rst_i,
  input  logic          restart_i,

  input  logic          valid_i,
  input  logic          write_i,
  input  logic [31:2]   address_i,
  input  word_t         data_i,
  output board_reply_t  reply_o,

  output logic          send_o,      // held until sent_i
  output logic [7:0]    byte_o,
  input  logic          sent_i,
  input  logic          received_i,
  input  logic [7:0]    byte_i,

  input  word_t         gpio_i,      // asynchronous
  output word_t         gpio_o,
  output word_t         gpio_drive_o
);
  localparam int unsigned QueueBytes = 16;

  logic [7:0] queue_q[QueueBytes];
  logic [4:0] head_q, tail_q;
  logic       lost_q, is_empty, is_full;
  word_t      address, unsettled_q, gpio_q;

  assign address  = {address_i, 2'b00};
  assign is_empty = head_q == tail_q;
  assign is_full  = tail_q - head_q == 5'(QueueBytes);

  always_comb begin
    reply_o = '{done: !(write_i && address == UartSend && send_o), error: 1'b0, data: '0};
    case (address)
      UartSend:    reply_o.data = 32'(send_o);
      UartReceive: reply_o.data = is_empty ? UartEmpty
                                           : 32'(queue_q[head_q[3:0]]) | (lost_q ? UartLost : '0);
      BoardHertz:  reply_o.data = ClockHz;
      GpioIn:      reply_o.data = gpio_q;
      GpioOut:     reply_o.data = gpio_o;
      GpioDrive:   reply_o.data = gpio_drive_o;
      default:     reply_o.error = 1'b1;
    endcase
    if (write_i && address inside {UartReceive, BoardHertz, GpioIn}) reply_o.error = 1'b1;
  end

  always_ff @(posedge clk_i) begin
    {gpio_q, unsettled_q} <= {unsettled_q, gpio_i};
    if (sent_i) send_o <= 1'b0;

    if (valid_i && write_i) begin
      if (address == UartSend && !send_o) {send_o, byte_o} <= {1'b1, data_i[7:0]};
      if (address == GpioOut) gpio_o <= data_i;
      if (address == GpioDrive) gpio_drive_o <= data_i;
    end else if (valid_i && address == UartReceive && !is_empty) begin
      {head_q, lost_q} <= {head_q + 1'b1, 1'b0};
    end

    if (received_i && is_full) lost_q <= 1'b1;
    if (received_i && !is_full) begin
      queue_q[tail_q[3:0]] <= byte_i;
      tail_q               <= tail_q + 1'b1;
    end

    if (rst_i || restart_i) {head_q, tail_q, lost_q, gpio_o, gpio_drive_o} <= '0;
    if (rst_i) send_o <= 1'b0;
  end
endmodule
