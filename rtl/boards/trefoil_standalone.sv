// Trefoil as a microcontroller: the IP block with an SDRAM, a UART, GPIO pins, and loaders for a
// flash and for a host on the serial line. It is all of a board's design but its clock and its
// pads. docs/booting.md is its manual.
//
// Reset: synchronous. The memories keep their contents, and after power-up so does the SDRAM.
module trefoil_standalone
  import trefoil_pkg::*;
  import trefoil_board_pkg::*;
  import trefoil_sdram_pkg::*;
  import trefoil_debug_pkg::scan_t;
#(
  parameter int unsigned ClockHz      = 40_000_000,  // 4 to 100 MHz if there is an SDRAM
  parameter int unsigned ClocksPerBit = 40,          // on the serial line; 4 or more
  parameter logic [23:0] FlashOffset  = 24'h30_0000,
  parameter string       Contents     = "",          // a folder that `trefoil image` wrote

  // As for `trefoil_jtag`.
  parameter bit          Debug         = 1'b1,
  parameter bit          OwnTap        = 1'b1,
  parameter logic [31:0] IdCode        = 32'h17f0_1001,
  parameter int unsigned Rows          = 4,
  parameter int unsigned Columns       = 4,
  parameter int unsigned Reach         = 3,
  parameter logic [35:0] Multipliers   = '1,
  parameter int unsigned Contexts      = 512,
  parameter int unsigned BankKib       = 32,
  parameter int unsigned CodeKib       = 64,
  parameter int unsigned OutsideMib    = 32,  // up to 32; 0 if there is no SDRAM
  parameter int unsigned CacheKib      = 16,
  parameter omitted_t    Omitted       = '0,
  parameter int unsigned Zfinx         = 0,
  parameter logic [35:0] Floats        = default_floats(Rows, Columns, Zfinx),
  parameter logic [35:0] FloatDividers = default_dividers(Rows * Columns, Floats),

  parameter logic [35:0] DotCells       = '0,
  parameter logic [35:0] SaturateCells  = '0,
  parameter logic [35:0] SadCells       = '0,
  parameter logic [35:0] PackedCells    = '0,
  parameter logic [35:0] ShuffleCells   = '0,
  parameter logic [35:0] UnalignedCells = '0
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        power_up_i,       // with the first reset: two cycles of a stable clock
  input  logic        boot_i,           // sampled in reset: start a program without a host
  input  logic        abort_i,
  output logic        calling_o,        // the core waits for the host

  input  logic        tck_i,            // these six as for `trefoil_jtag`
  input  logic        tms_i,
  input  logic        tdi_i,
  output logic        tdo_o,
  input  scan_t       scan_i,
  output logic        scan_bit_o,

  input  logic        receive_i,        // asynchronous
  output logic        transmit_o,

  input  word_t       gpio_i,           // asynchronous
  output word_t       gpio_o,
  output word_t       gpio_drive_o,

  output logic        flash_select_no,
  output logic        flash_clock_o,
  output logic        flash_data_o,
  input  logic        flash_data_i,

  output sdram_pins_t sdram_o,          // its clock is clk_i inverted
  input  logic [15:0] sdram_data_i
);
  if (OutsideMib > SdramMib) begin : g_bad_outside
    $fatal(1, "OutsideMib must be at most 32");
  end
  if (OutsideMib != 0 && (ClockHz < 4_000_000 || ClockHz > 100_000_000)) begin : g_bad_clock
    $fatal(1, "ClockHz must be 4 to 100 MHz for the SDRAM");
  end

  localparam sdram_timing_t SdramTiming = sdram_timing(ClockHz);
  localparam bit HasContents = Contents != "";

  logic          hosted, valid, for_block, for_calls, for_bus, starts;
  board_access_t access, bus_access;
  board_reply_t  reply, block_reply, call_reply, bus_reply, peripheral_reply;
  logic [27:23]  window;
  logic          text_valid, text_sent, typed;
  logic [7:0]    text, typed_byte;
  host_call_t    call;
  host_reply_t   answer;
  axi_request_t  request;
  axi_response_t response;
  logic          memory_valid, memory_ready, memory_read, peripheral_valid;
  word_t         memory_data;

  trefoil_loaders #(.ClocksPerBit(ClocksPerBit), .FlashOffset(FlashOffset)) u_loaders (
    .clk_i, .rst_i, .preloaded_i(HasContents && power_up_i), .boot_i,
    .calling_i(call.valid), .hosted_o(hosted),
    .valid_o(valid), .access_o(access), .reply_i(reply), .window_i(window),
    .text_valid_i(text_valid), .text_i(text), .text_sent_o(text_sent),
    .typed_o(typed), .typed_byte_o(typed_byte),
    .receive_i, .transmit_o, .flash_select_no, .flash_clock_o, .flash_data_o, .flash_data_i
  );

  assign for_block = access.address[31:22] == 0;
  assign for_calls = access.address[31:22] == 1;
  assign for_bus   = !for_block && !for_calls;
  assign reply     = for_block ? block_reply : for_calls ? call_reply : bus_reply;
  assign starts    = reply.done && !reply.error && access.write && access.data[0] &&
                     access.address == RunRegister[31:2];

  trefoil_call_port #(.OutsideMib(OutsideMib)) u_call_port (
    .clk_i, .rst_i, .hosted_i(hosted), .window_o(window),
    .valid_i(valid && for_calls), .write_i(access.write), .whole_word_i(&access.bytes),
    .index_i(access.address[21:2]), .data_i(access.data),
    .done_o(call_reply.done), .error_o(call_reply.error), .data_o(call_reply.data),
    .call_i(call), .reply_o(answer)
  );

  always_ff @(posedge clk_i) calling_o <= call.valid && hosted;

  trefoil_board_bus #(.OutsideMib(OutsideMib)) u_bus (
    .clk_i, .rst_i, .axi_i(request), .axi_o(response),
    .loader_valid_i(valid && for_bus), .loader_i(access), .loader_o(bus_reply),
    .access_o(bus_access), .memory_valid_o(memory_valid), .memory_ready_i(memory_ready),
    .memory_read_i(memory_read), .memory_data_i(memory_data),
    .peripheral_valid_o(peripheral_valid), .peripheral_i(peripheral_reply)
  );

  trefoil_sdram_controller u_sdram (
    .clk_i, .power_up_i, .timing_i(SdramTiming),
    .valid_i(memory_valid), .write_i(bus_access.write), .bytes_i(bus_access.bytes),
    .address_i(bus_access.address[24:2]), .data_i(bus_access.data),
    .ready_o(memory_ready), .read_o(memory_read), .data_o(memory_data),
    .pins_o(sdram_o), .pins_data_i(sdram_data_i)
  );

  trefoil_peripherals #(.ClockHz(ClockHz)) u_peripherals (
    .clk_i, .rst_i, .restart_i(starts),
    .valid_i(peripheral_valid), .write_i(bus_access.write), .address_i(bus_access.address),
    .data_i(bus_access.data), .reply_o(peripheral_reply),
    .send_o(text_valid), .byte_o(text), .sent_i(text_sent),
    .received_i(typed), .byte_i(typed_byte), .gpio_i, .gpio_o, .gpio_drive_o
  );

  logic       awvalid, awready, wvalid, wready, bvalid, arvalid, arready, rvalid;
  logic [1:0] bresp, rresp;

  trefoil_lite_manager u_lite_manager (
    .clk_i, .rst_i, .valid_i(valid && for_block), .write_i(access.write), .done_o(block_reply.done),
    .awvalid_o(awvalid), .awready_i(awready), .wvalid_o(wvalid), .wready_i(wready),
    .bvalid_i(bvalid), .arvalid_o(arvalid), .arready_i(arready), .rvalid_i(rvalid)
  );

  assign block_reply.error = (access.write ? bresp : rresp) != '0;

  logic        unused_irq, unused_wlast;
  logic [1:0]  unused_awburst, unused_arburst;
  logic [2:0]  unused_awprot, unused_arprot;
  retirement_t unused_retirement;

  trefoil_jtag #(
    .Debug(Debug), .OwnTap(OwnTap), .IdCode(IdCode),
    .Rows(Rows), .Columns(Columns), .Reach(Reach), .Multipliers(Multipliers), .Contexts(Contexts),
    .BankKib(BankKib), .CodeKib(CodeKib), .OutsideMib(OutsideMib), .CacheKib(CacheKib),
    .Omitted(Omitted), .Zfinx(Zfinx), .Floats(Floats), .FloatDividers(FloatDividers),
    .DotCells(DotCells), .SaturateCells(SaturateCells), .SadCells(SadCells),
    .PackedCells(PackedCells), .ShuffleCells(ShuffleCells), .UnalignedCells(UnalignedCells)
  ) u_trefoil (
    .clk_i, .rst_i, .boot_i(1'b0), .abort_i, .irq_i(1'b0), .irq_o(unused_irq),
    .tck_i, .tms_i, .tdi_i, .tdo_o, .scan_i, .scan_bit_o,

    .s_axi_awvalid_i(awvalid), .s_axi_awready_o(awready),
    .s_axi_awaddr_i({access.address[21:2], 2'b00}),
    .s_axi_wvalid_i(wvalid), .s_axi_wready_o(wready),
    .s_axi_wdata_i(access.data), .s_axi_wstrb_i(access.bytes),
    .s_axi_bvalid_o(bvalid), .s_axi_bready_i(1'b1), .s_axi_bresp_o(bresp),
    .s_axi_arvalid_i(arvalid), .s_axi_arready_o(arready),
    .s_axi_araddr_i({access.address[21:2], 2'b00}),
    .s_axi_rvalid_o(rvalid), .s_axi_rready_i(1'b1),
    .s_axi_rdata_o(block_reply.data), .s_axi_rresp_o(rresp),

    .m_axi_awvalid_o(request.awvalid), .m_axi_awready_i(response.awready),
    .m_axi_awaddr_o(request.awaddr), .m_axi_awlen_o(request.awlen), .m_axi_awsize_o(request.awsize),
    .m_axi_awburst_o(unused_awburst), .m_axi_awprot_o(unused_awprot),
    .m_axi_wvalid_o(request.wvalid), .m_axi_wready_i(response.wready),
    .m_axi_wdata_o(request.wdata), .m_axi_wstrb_o(request.wstrb), .m_axi_wlast_o(unused_wlast),
    .m_axi_bvalid_i(response.bvalid), .m_axi_bready_o(request.bready),
    .m_axi_bresp_i(response.bresp),
    .m_axi_arvalid_o(request.arvalid), .m_axi_arready_i(response.arready),
    .m_axi_araddr_o(request.araddr), .m_axi_arlen_o(request.arlen), .m_axi_arsize_o(request.arsize),
    .m_axi_arburst_o(unused_arburst), .m_axi_arprot_o(unused_arprot),
    .m_axi_rvalid_i(response.rvalid), .m_axi_rready_o(request.rready),
    .m_axi_rdata_i(response.rdata), .m_axi_rresp_i(response.rresp), .m_axi_rlast_i(response.rlast),

    .retirement_o(unused_retirement), .host_call_o(call), .host_reply_i(answer)
  );

  if (HasContents) begin : g_contents
    initial $readmemh($sformatf("%s/code.hex", Contents), u_trefoil.u_soc.u_code.u_ram.words);
    for (genvar n = 0; n < NumBanks; n++) begin : g_bank
      initial $readmemh($sformatf("%s/bank%0d.hex", Contents, n),
                        u_trefoil.u_soc.u_memory.g_bank[n].u_ram.words);
    end
  end
endmodule
