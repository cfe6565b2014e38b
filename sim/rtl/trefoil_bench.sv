// The simulator's top level: Trefoil's pins, and a probe into it, as arrays of words. The structs
// in rtl.h name the words, in order.
//
// Timing: the inputs pass through a register, as from a synchronous neighbour; that also spares
//         the logic behind them two more evaluations in each cycle.
module trefoil_bench
  import trefoil_pkg::*;
#(
  parameter int unsigned Rows          = 4,
  parameter int unsigned Columns       = 4,
  parameter int unsigned Reach         = 3,
  parameter logic [35:0] Multipliers   = '1,
  parameter int unsigned Contexts      = 512,
  parameter int unsigned BankKib       = 64,
  parameter int unsigned CodeKib       = 256,
  parameter int unsigned OutsideMib    = 256,
  parameter int unsigned CacheKib      = 64,
  parameter omitted_t    Omitted       = '0,
  parameter int unsigned Zfinx         = 1,
  parameter logic [35:0] Floats        = default_floats(Rows, Columns, Zfinx),
  parameter logic [35:0] FloatDividers = default_dividers(Rows * Columns, Floats),

  parameter logic [35:0] DotCells       = '1,
  parameter logic [35:0] SaturateCells  = '1,
  parameter logic [35:0] SadCells       = '1,
  parameter logic [35:0] PackedCells    = '1,
  parameter logic [35:0] ShuffleCells   = '1,
  parameter logic [35:0] UnalignedCells = '1
) (
  input logic clk_i
);
  word_t       inputs[28], outputs[32], probe[12], lanes[3*NumLanes];
  retirement_t retirement_o;

  logic        rst_i, boot_i, abort_i, irq_i, irq_o;
  logic        tck_i, tms_i, tdi_i, tdo_o, unused_scan_bit;
  host_call_t  host_call_o;
  host_reply_t host_reply_i;

  logic        s_axi_awvalid_i, s_axi_wvalid_i, s_axi_bready_i, s_axi_arvalid_i, s_axi_rready_i;
  logic        s_axi_awready_o, s_axi_wready_o, s_axi_bvalid_o, s_axi_arready_o, s_axi_rvalid_o;
  logic [21:0] s_axi_awaddr_i, s_axi_araddr_i;
  word_t       s_axi_wdata_i, s_axi_rdata_o;
  logic [3:0]  s_axi_wstrb_i;
  logic [1:0]  s_axi_bresp_o, s_axi_rresp_o;

  logic        m_axi_awvalid_o, m_axi_wvalid_o, m_axi_bready_o, m_axi_arvalid_o, m_axi_rready_o;
  logic        m_axi_awready_i, m_axi_wready_i, m_axi_bvalid_i, m_axi_arready_i, m_axi_rvalid_i;
  logic        m_axi_wlast_o, m_axi_rlast_i;
  word_t       m_axi_awaddr_o, m_axi_araddr_o, m_axi_wdata_o, m_axi_rdata_i;
  logic [7:0]  m_axi_awlen_o, m_axi_arlen_o;
  logic [3:0]  m_axi_wstrb_o;
  logic [2:0]  m_axi_awsize_o, m_axi_arsize_o, m_axi_awprot_o, m_axi_arprot_o;
  logic [1:0]  m_axi_awburst_o, m_axi_arburst_o, m_axi_bresp_i, m_axi_rresp_i;

  trefoil_jtag #(
    .Rows(Rows), .Columns(Columns), .Reach(Reach), .Multipliers(Multipliers), .Contexts(Contexts),
    .BankKib(BankKib), .CodeKib(CodeKib), .OutsideMib(OutsideMib), .CacheKib(CacheKib),
    .Omitted(Omitted),
    .Zfinx(Zfinx), .Floats(Floats), .FloatDividers(FloatDividers),
    .DotCells(DotCells), .SaturateCells(SaturateCells), .SadCells(SadCells),
    .PackedCells(PackedCells), .ShuffleCells(ShuffleCells), .UnalignedCells(UnalignedCells)
  ) u_trefoil (.scan_i('0), .scan_bit_o(unused_scan_bit), .*);

  // The top level has no port for it.
  trefoil_probe u_probe (
    .clk_i, .trace_i(u_trefoil.unused_trace), .words_o(probe), .lanes_o(lanes)
  );
  trefoil_view #(.Cells(Rows * Columns)) u_view (.clk_i);

  always_ff @(posedge clk_i) begin
    rst_i           <= 1'(inputs[0]);
    boot_i          <= 1'(inputs[1]);
    abort_i         <= 1'(inputs[2]);
    irq_i           <= 1'(inputs[3]);

    host_reply_i    <= '{valid: 1'(inputs[4]), handled: 1'(inputs[5]), result: inputs[6]};

    s_axi_awvalid_i <= 1'(inputs[7]);
    s_axi_awaddr_i  <= 22'(inputs[8]);
    s_axi_wvalid_i  <= 1'(inputs[9]);
    s_axi_wdata_i   <= inputs[10];
    s_axi_wstrb_i   <= 4'(inputs[11]);
    s_axi_bready_i  <= 1'(inputs[12]);
    s_axi_arvalid_i <= 1'(inputs[13]);
    s_axi_araddr_i  <= 22'(inputs[14]);
    s_axi_rready_i  <= 1'(inputs[15]);

    m_axi_awready_i <= 1'(inputs[16]);
    m_axi_wready_i  <= 1'(inputs[17]);
    m_axi_bvalid_i  <= 1'(inputs[18]);
    m_axi_bresp_i   <= 2'(inputs[19]);
    m_axi_arready_i <= 1'(inputs[20]);
    m_axi_rvalid_i  <= 1'(inputs[21]);
    m_axi_rdata_i   <= inputs[22];
    m_axi_rresp_i   <= 2'(inputs[23]);
    m_axi_rlast_i   <= 1'(inputs[24]);

    tck_i           <= 1'(inputs[25]);
    tms_i           <= 1'(inputs[26]);
    tdi_i           <= 1'(inputs[27]);
  end

  assign outputs = '{
    32'(irq_o),

    32'(host_call_o.valid), host_call_o.pc, host_call_o.operation, host_call_o.argument,

    32'(s_axi_awready_o), 32'(s_axi_wready_o), 32'(s_axi_bvalid_o), 32'(s_axi_bresp_o),
    32'(s_axi_arready_o), 32'(s_axi_rvalid_o), s_axi_rdata_o, 32'(s_axi_rresp_o),

    32'(m_axi_awvalid_o), m_axi_awaddr_o, 32'(m_axi_awlen_o), 32'(m_axi_awsize_o),
    32'(m_axi_awburst_o), 32'(m_axi_awprot_o),
    32'(m_axi_wvalid_o), m_axi_wdata_o, 32'(m_axi_wstrb_o), 32'(m_axi_wlast_o), 32'(m_axi_bready_o),
    32'(m_axi_arvalid_o), m_axi_araddr_o, 32'(m_axi_arlen_o), 32'(m_axi_arsize_o),
    32'(m_axi_arburst_o), 32'(m_axi_arprot_o), 32'(m_axi_rready_o),

    32'(tdo_o)
  };
endmodule
