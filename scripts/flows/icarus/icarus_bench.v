// Runs a program on the plain Verilog, in four states. host.c serves its host calls and its outside
// memory with the simulator's own code, and in the same cycles. Whatever the program does not load
// or write stays unknown, and an unknown must never reach a port where it counts.
module icarus_bench;
  localparam [31:0] StandardError = 32'h8000_0002;

  reg         clk = 1'b0, rst = 1'b1;
  reg  [31:0] cycles = 0, max_cycles;

  wire [191:0] retirement;
  wire         irq, call_valid;
  wire [31:0]  call_pc, call_argument, call_operation;
  reg          reply_valid = 1'b0, reply_handled = 1'b0, next_handled;
  reg  [31:0]  reply_result = 0, next_result;

  wire        awvalid, wvalid, wlast, bready, arvalid, rready;
  wire [31:0] awaddr, araddr, wdata;
  wire [7:0]  awlen, arlen;
  wire [3:0]  wstrb;
  wire [4:0]  host_port_handshakes;

  // A word for each member of sim/rtl/rtl.h's AxiResponse, the first one lowest.
  reg  [9*32-1:0] response = 0, next_response = 0;

  trefoil u_trefoil (
    .clk_i(clk), .rst_i(rst), .boot_i(1'b1), .abort_i(1'b0), .irq_i(1'b0), .irq_o(irq),

    .s_axi_awvalid_i(1'b0), .s_axi_awaddr_i(22'd0), .s_axi_wvalid_i(1'b0), .s_axi_wdata_i(32'd0),
    .s_axi_wstrb_i(4'd0), .s_axi_bready_i(1'b0), .s_axi_arvalid_i(1'b0), .s_axi_araddr_i(22'd0),
    .s_axi_rready_i(1'b0),
    .s_axi_awready_o(host_port_handshakes[0]), .s_axi_wready_o(host_port_handshakes[1]),
    .s_axi_bvalid_o(host_port_handshakes[2]), .s_axi_arready_o(host_port_handshakes[3]),
    .s_axi_rvalid_o(host_port_handshakes[4]),

    .m_axi_awvalid_o(awvalid), .m_axi_awaddr_o(awaddr), .m_axi_awlen_o(awlen),
    .m_axi_wvalid_o(wvalid), .m_axi_wdata_o(wdata), .m_axi_wstrb_o(wstrb), .m_axi_wlast_o(wlast),
    .m_axi_bready_o(bready),
    .m_axi_arvalid_o(arvalid), .m_axi_araddr_o(araddr), .m_axi_arlen_o(arlen),
    .m_axi_rready_o(rready),
    .m_axi_awready_i(response[0*32]), .m_axi_wready_i(response[1*32]),
    .m_axi_bvalid_i(response[2*32]), .m_axi_bresp_i(response[3*32+:2]),
    .m_axi_arready_i(response[4*32]), .m_axi_rvalid_i(response[5*32]),
    .m_axi_rdata_i(response[6*32+:32]), .m_axi_rresp_i(response[7*32+:2]),
    .m_axi_rlast_i(response[8*32]),

    .retirement_o(retirement),
    .host_call_o({call_valid, call_pc, call_argument, call_operation}),
    .host_reply_i({reply_valid, reply_handled, reply_result})
  );

  wire [31:0] written = wdata & {{8{wstrb[3]}}, {8{wstrb[2]}}, {8{wstrb[1]}}, {8{wstrb[0]}}};
  wire [31:0] pc = retirement[63:32];
  reg  [31:0] last_pc = 0;

  task require_known(input parity, input [8*32-1:0] name);
    if (parity === 1'bx) begin
      $fdisplay(StandardError, "icarus: %0s is unknown in cycle %0d, after the instruction at 0x%h",
                name, cycles, last_pc);
      $trefoil_fail;
    end
  endtask

  initial if (!$value$plusargs("max_cycles=%d", max_cycles)) max_cycles = ~0;

  always #1 clk = !clk;

  always @(posedge clk) begin
    if (rst) begin
      $trefoil_load(next_response, u_trefoil);
      rst <= 1'b0;
    end else begin
      require_known(^{retirement[0], call_valid, irq}, "a valid bit or irq_o");
      require_known(^{awvalid, wvalid, bready, arvalid, rready, host_port_handshakes}, "a handshake");
      require_known(retirement[0] && ^pc, "the pc");
      require_known(call_valid && ^{call_pc, call_operation, call_argument}, "a host call");
      require_known(awvalid && ^{awaddr, awlen}, "a write's address");
      require_known(wvalid && ^{written, wstrb, wlast}, "a write's data");
      require_known(arvalid && ^{araddr, arlen}, "a read's address");
      if (retirement[0]) last_pc <= pc;
      if (cycles > max_cycles) begin
        $fdisplay(StandardError, "icarus: still at 0x%h after %0d cycles", last_pc, cycles);
        $trefoil_fail;
      end

      if (arvalid || awvalid || rready || bready) begin
        $trefoil_bus(next_response, awvalid, awaddr, awlen, wvalid, written, wstrb, bready,
                     arvalid, araddr, arlen, rready);
      end
      if (call_valid && !reply_valid) begin
        $trefoil_call(next_handled, next_result, call_pc, call_operation, call_argument, cycles);
        {reply_handled, reply_result} <= {next_handled, next_result};
      end
      reply_valid <= call_valid && !reply_valid;
      cycles      <= cycles + 1;
    end
    response <= next_response;
  end
endmodule
