// Trefoil as an IP block with a debug port: the system behind AXI ports and JTAG. `trefoil` is this
// without the debugger's parts. docs/integration.md is the manual of both.
//
// Timing: no input reaches an output within a cycle.
// Reset:  synchronous; hold it for one cycle or more. The memories keep their contents.
module trefoil_jtag
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
  import trefoil_soc_pkg::*;
  import trefoil_debug_pkg::scan_t;
#(
  parameter bit          Debug  = 1'b1,           // 0 leaves out the debug module, and the TAP
  parameter bit          OwnTap = 1'b1,           // 0 takes scan_i in place of the JTAG pins
  parameter logic [31:0] IdCode = 32'h17f0_1001,

  parameter int unsigned Rows        = 4,              // 2 to 6
  parameter int unsigned Columns     = 4,              // 2 to 6
  parameter int unsigned Reach       = 3,              // 1 to 3
  parameter logic [35:0] Multipliers = 36'hf_ffff_ffff,  // bit n: cell n multiplies
  parameter int unsigned Contexts    = 512,            // a power of two, 32 to 512
  parameter int unsigned BankKib     = 64,             // a power of two, 4 to 64
  parameter int unsigned CodeKib     = 256,            // a multiple of 4, up to 1024
  parameter int unsigned OutsideMib  = 256,            // up to 256; 0 leaves out the DMA engine
  parameter omitted_t    Omitted     = '0,             // operations that cells lack
  parameter int unsigned Zfinx       = 1,              // 0 leaves out all floating point

  // Bit n: cell n computes in floating point, or divides in it. By default the cells without a lane
  // do the first, and the last of them the second.
  parameter logic [35:0] Floats        = default_floats(Rows, Columns, Zfinx),
  parameter logic [35:0] FloatDividers = default_dividers(Rows * Columns, Floats),

  // Bit n: cell n has this extension, if it can. The first two need a multiplier, the last a lane.
  parameter logic [35:0] DotCells       = 36'hf_ffff_ffff,
  parameter logic [35:0] SaturateCells  = 36'hf_ffff_ffff,
  parameter logic [35:0] SadCells       = 36'hf_ffff_ffff,
  parameter logic [35:0] PackedCells    = 36'hf_ffff_ffff,
  parameter logic [35:0] ShuffleCells   = 36'hf_ffff_ffff,
  parameter logic [35:0] UnalignedCells = 36'hf_ffff_ffff,

  parameter int unsigned CacheKib = 64  // for outside memory: 0, or a power of two from 4 to 256
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        boot_i,          // sampled in reset: run at once, without a host's command
  input  logic        abort_i,         // ends the loop in flight
  input  logic        irq_i,           // level; the core's external interrupt
  output logic        irq_o,           // level; the core has mail for the host

  // JTAG. These may be asynchronous, and tck_i has at most an eighth of clk_i's frequency.
  input  logic        tck_i,
  input  logic        tms_i,
  input  logic        tdi_i,
  output logic        tdo_o,

  // For another TAP, such as trefoil_ecp5_tap.
  input  scan_t       scan_i,
  output logic        scan_bit_o,

  // AXI4-Lite subordinate: the host's way in.
  input  logic        s_axi_awvalid_i,
  output logic        s_axi_awready_o,
  input  logic [21:0] s_axi_awaddr_i,
  input  logic        s_axi_wvalid_i,
  output logic        s_axi_wready_o,
  input  logic [31:0] s_axi_wdata_i,
  input  logic [3:0]  s_axi_wstrb_i,
  output logic        s_axi_bvalid_o,
  input  logic        s_axi_bready_i,
  output logic [1:0]  s_axi_bresp_o,
  input  logic        s_axi_arvalid_i,
  output logic        s_axi_arready_o,
  input  logic [21:0] s_axi_araddr_i,
  output logic        s_axi_rvalid_o,
  input  logic        s_axi_rready_i,
  output logic [31:0] s_axi_rdata_o,
  output logic [1:0]  s_axi_rresp_o,

  // AXI4 manager, with one ID: peripherals and outside memory.
  output logic        m_axi_awvalid_o,
  input  logic        m_axi_awready_i,
  output logic [31:0] m_axi_awaddr_o,
  output logic [7:0]  m_axi_awlen_o,
  output logic [2:0]  m_axi_awsize_o,
  output logic [1:0]  m_axi_awburst_o,
  output logic [2:0]  m_axi_awprot_o,
  output logic        m_axi_wvalid_o,
  input  logic        m_axi_wready_i,
  output logic [31:0] m_axi_wdata_o,
  output logic [3:0]  m_axi_wstrb_o,
  output logic        m_axi_wlast_o,
  input  logic        m_axi_bvalid_i,
  output logic        m_axi_bready_o,
  input  logic [1:0]  m_axi_bresp_i,
  output logic        m_axi_arvalid_o,
  input  logic        m_axi_arready_i,
  output logic [31:0] m_axi_araddr_o,
  output logic [7:0]  m_axi_arlen_o,
  output logic [2:0]  m_axi_arsize_o,
  output logic [1:0]  m_axi_arburst_o,
  output logic [2:0]  m_axi_arprot_o,
  input  logic        m_axi_rvalid_i,
  output logic        m_axi_rready_o,
  input  logic [31:0] m_axi_rdata_i,
  input  logic [1:0]  m_axi_rresp_i,
  input  logic        m_axi_rlast_i,

  // For a debugger or simulator. Without one, tie the reply to all ones: every call fails.
  output retirement_t retirement_o,    // the cycle after the instruction took effect
  output host_call_t  host_call_o,
  input  host_reply_t host_reply_i     // heard in the first cycle in which both are valid
);
  localparam machine_t Machine = machine_of(
      Rows, Columns, Reach, Multipliers, Contexts, BankKib, CodeKib, OutsideMib, Omitted, Zfinx,
      Floats, FloatDividers,
      DotCells, SaturateCells, SadCells, PackedCells, ShuffleCells, UnalignedCells, CacheKib);

  localparam logic [1:0] IncrementingBurst = 2'b01;
  localparam logic [2:0] PlainDataAccess = 3'b000;

  logic         host_valid, host_done, host_error;
  host_access_t host_access;
  word_t        host_data;
  logic         bus_valid, bus_done, bus_error;
  bus_access_t  bus_access;
  word_t        bus_data;
  burst_request_t dma_request;
  burst_answer_t  dma_answer;
  logic         dma_read_ready;
  trace_t       unused_trace;  // but by a simulator

  // Strobes say all that an address's low bits could, and a response's low bit tells no more of
  // whether it failed.
  logic unused_bits;
  assign unused_bits = ^{
    s_axi_awaddr_i[1:0], s_axi_araddr_i[1:0], m_axi_bresp_i[0], m_axi_rresp_i[0]
  };

  assign m_axi_awburst_o = IncrementingBurst;
  assign m_axi_arburst_o = IncrementingBurst;
  assign m_axi_awprot_o  = PlainDataAccess;
  assign m_axi_arprot_o  = PlainDataAccess;

  trefoil_axi_subordinate u_subordinate (
    .clk_i,
    .rst_i,
    .awvalid_i(s_axi_awvalid_i),
    .awready_o(s_axi_awready_o),
    .awaddr_i (s_axi_awaddr_i[21:2]),
    .wvalid_i (s_axi_wvalid_i),
    .wready_o (s_axi_wready_o),
    .wdata_i  (s_axi_wdata_i),
    .wstrb_i  (s_axi_wstrb_i),
    .bvalid_o (s_axi_bvalid_o),
    .bready_i (s_axi_bready_i),
    .bresp_o  (s_axi_bresp_o),
    .arvalid_i(s_axi_arvalid_i),
    .arready_o(s_axi_arready_o),
    .araddr_i (s_axi_araddr_i[21:2]),
    .rvalid_o (s_axi_rvalid_o),
    .rready_i (s_axi_rready_i),
    .rdata_o  (s_axi_rdata_o),
    .rresp_o  (s_axi_rresp_o),
    .valid_o  (host_valid),
    .access_o (host_access),
    .done_i   (host_done),
    .error_i  (host_error),
    .data_i   (host_data)
  );

  scan_t scan;

  if (Debug && OwnTap) begin : g_tap
    logic unused;
    assign unused = ^scan_i;

    trefoil_jtag_tap #(.IdCode(IdCode)) u_tap (
      .clk_i, .rst_i, .tck_i, .tms_i, .tdi_i, .tdo_o, .scan_o(scan), .scan_bit_i(scan_bit_o)
    );
  end else begin : g_no_tap
    logic unused;
    assign unused = ^{tck_i, tms_i, tdi_i, IdCode};
    assign scan   = scan_i;
    assign tdo_o  = 1'b0;
  end

  trefoil_soc #(.Machine(Machine), .Debug(Debug)) u_soc (
    .clk_i,
    .rst_i,
    .boot_i,
    .abort_i,
    .irq_i,
    .irq_o,
    .host_valid_i    (host_valid),
    .host_access_i   (host_access),
    .host_done_o     (host_done),
    .host_error_o    (host_error),
    .host_data_o     (host_data),
    .bus_valid_o     (bus_valid),
    .bus_access_o    (bus_access),
    .bus_done_i      (bus_done),
    .bus_error_i     (bus_error),
    .bus_data_i      (bus_data),
    .dma_o           (dma_request),
    .dma_i           (dma_answer),
    .dma_read_ready_o(dma_read_ready),
    .scan_i          (scan),
    .scan_bit_o,
    .retirement_o,
    .host_call_o,
    .host_reply_i,
    .trace_o         (unused_trace)
  );

  trefoil_axi_manager u_manager (
    .clk_i,
    .rst_i,
    .single_valid_i  (bus_valid),
    .single_i        (bus_access),
    .single_done_o   (bus_done),
    .single_error_o  (bus_error),
    .single_data_o   (bus_data),
    .dma_i           (dma_request),
    .dma_o           (dma_answer),
    .dma_read_ready_i(dma_read_ready),
    .awvalid_o       (m_axi_awvalid_o),
    .awready_i       (m_axi_awready_i),
    .awaddr_o        (m_axi_awaddr_o),
    .awlen_o         (m_axi_awlen_o),
    .awsize_o        (m_axi_awsize_o),
    .wvalid_o        (m_axi_wvalid_o),
    .wready_i        (m_axi_wready_i),
    .wdata_o         (m_axi_wdata_o),
    .wstrb_o         (m_axi_wstrb_o),
    .wlast_o         (m_axi_wlast_o),
    .bvalid_i        (m_axi_bvalid_i),
    .bready_o        (m_axi_bready_o),
    .berror_i        (m_axi_bresp_i[1]),
    .arvalid_o       (m_axi_arvalid_o),
    .arready_i       (m_axi_arready_i),
    .araddr_o        (m_axi_araddr_o),
    .arlen_o         (m_axi_arlen_o),
    .arsize_o        (m_axi_arsize_o),
    .rvalid_i        (m_axi_rvalid_i),
    .rready_o        (m_axi_rready_o),
    .rdata_i         (m_axi_rdata_i),
    .rerror_i        (m_axi_rresp_i[1]),
    .rlast_i         (m_axi_rlast_i)
  );
endmodule
