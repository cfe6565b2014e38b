// A board's bus with its SDRAM controller and its peripherals. The structs in bus_rig.h name the
// words, in order. The clock's frequency is one of them, so one build serves every divider.
module bus_bench
  import trefoil_pkg::*;
  import trefoil_board_pkg::*;
  import trefoil_sdram_pkg::*;
(
  input  logic        clk_i,
  input  word_t       words_i[26],
  output word_t       words_o[16],
  output sdram_pins_t sdram_o
);
  logic          rst_i, memory_valid, memory_ready, memory_read, peripheral_valid, sends;
  logic [7:0]    text;
  word_t         memory_data, gpio, gpio_drive;
  axi_request_t  request;
  axi_response_t response;
  board_access_t loader, access;
  board_reply_t  reply, peripheral_reply;
  sdram_timing_t timing_q;

  assign rst_i   = words_i[0][0];
  assign request = '{
    awvalid: 1'(words_i[4]), awaddr: words_i[5], awlen: 8'(words_i[6]), awsize: 3'(words_i[7]),
    wvalid: 1'(words_i[8]), wdata: words_i[9], wstrb: 4'(words_i[10]), bready: 1'(words_i[11]),
    arvalid: 1'(words_i[12]), araddr: words_i[13], arlen: 8'(words_i[14]), arsize: 3'(words_i[15]),
    rready: 1'(words_i[16])
  };
  assign loader  = '{1'(words_i[18]), 4'(words_i[19]), words_i[20][31:2], words_i[21]};
  assign words_o = '{
    32'(response.awready), 32'(response.wready), 32'(response.bvalid), 32'(response.bresp),
    32'(response.arready), 32'(response.rvalid), response.rdata, 32'(response.rresp),
    32'(response.rlast), 32'(reply.done), 32'(reply.error), reply.data,
    32'(sends), 32'(text), gpio, gpio_drive
  };

  always_ff @(posedge clk_i) if (rst_i) timing_q <= sdram_timing(words_i[2]);

  trefoil_board_bus u_bus (
    .clk_i, .rst_i, .axi_i(request), .axi_o(response),
    .loader_valid_i(words_i[17][0]), .loader_i(loader), .loader_o(reply),
    .access_o(access), .memory_valid_o(memory_valid), .memory_ready_i(memory_ready),
    .memory_read_i(memory_read), .memory_data_i(memory_data),
    .peripheral_valid_o(peripheral_valid), .peripheral_i(peripheral_reply)
  );

  trefoil_sdram_controller u_sdram (
    .clk_i, .power_up_i(words_i[1][0]), .timing_i(timing_q),
    .valid_i(memory_valid), .write_i(access.write), .bytes_i(access.bytes),
    .address_i(access.address[24:2]), .data_i(access.data),
    .ready_o(memory_ready), .read_o(memory_read), .data_o(memory_data),
    .pins_o(sdram_o), .pins_data_i(16'(words_i[3]))
  );

  trefoil_peripherals u_peripherals (
    .clk_i, .rst_i, .restart_i(1'b0),
    .valid_i(peripheral_valid), .write_i(access.write), .address_i(access.address),
    .data_i(access.data), .reply_o(peripheral_reply),
    .send_o(sends), .byte_o(text), .sent_i(words_i[22][0]),
    .received_i(words_i[23][0]), .byte_i(8'(words_i[24])),
    .gpio_i(words_i[25]), .gpio_o(gpio), .gpio_drive_o(gpio_drive)
  );
endmodule
