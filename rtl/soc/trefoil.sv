// Trefoil as an IP block: the system behind AXI ports. docs/integration.md is its manual.
//
// Timing: no input reaches an output within a cycle.
// Reset:  synchronous; hold it for one cycle or more. The memories keep their contents.
module trefoil
  import trefoil_pkg::*;
#(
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
  logic unused_tdo, unused_scan_bit;

  trefoil_jtag #(
    .Rows(Rows), .Columns(Columns), .Reach(Reach), .Multipliers(Multipliers), .Contexts(Contexts),
    .BankKib(BankKib), .CodeKib(CodeKib), .OutsideMib(OutsideMib), .Omitted(Omitted), .Zfinx(Zfinx),
    .Floats(Floats), .FloatDividers(FloatDividers), .DotCells(DotCells),
    .SaturateCells(SaturateCells), .SadCells(SadCells), .PackedCells(PackedCells),
    .ShuffleCells(ShuffleCells), .UnalignedCells(UnalignedCells), .CacheKib(CacheKib), .Debug(1'b0)
  ) u_block (
    .tck_i(1'b0), .tms_i(1'b0), .tdi_i(1'b0), .tdo_o(unused_tdo), .scan_i('0),
    .scan_bit_o(unused_scan_bit), .*
  );
endmodule
