// Shows that a tool flow simulates the block, with no compiler at hand. A host loads a program and
// a loop through the AXI4-Lite port. The loop counts its trips, and the program mails the count.
module trefoil_smoke_test
  import trefoil_pkg::*;
  import trefoil_array_pkg::*;
  import trefoil_soc_pkg::*;
#(
  parameter int unsigned Rows       = 4,
  parameter int unsigned Columns    = 4,
  parameter int unsigned Reach      = 3,
  parameter int unsigned Contexts   = 512,
  parameter int unsigned BankKib    = 64,
  parameter int unsigned CodeKib    = 256,
  parameter int unsigned OutsideMib = 256,
  parameter int unsigned CacheKib   = 64,
  parameter int unsigned Zfinx      = 1
) ();
  localparam word_t Program[8] = '{
    32'h2000_02b7,  // lui   t0, 0x20000
    32'h0640_0313,  // li    t1, 100
    32'h0170_0513,  // li    a0, 23
    32'h0062_800b,  // start t1, 0(t0)
    32'h0000_200b,  // wait
    32'h3000_02b7,  // lui   t0, 0x30000
    32'h40a2_a423,  // sw    a0, 0x408(t0)
    32'h0000_006f   // j     .
  };
  localparam word_t Wanted = 123;
  localparam logic [4:0] A0 = 10;

  logic        clk = 1'b0, rst = 1'b1, irq;
  logic        write_valid = 1'b0, write_ready, read_valid = 1'b0, read_ready, written, read_done;
  logic [21:0] address;
  word_t       write_data, read_data;

  initial forever #1 clk = !clk;

  // verilator lint_off PINMISSING
  trefoil #(
    .Rows(Rows), .Columns(Columns), .Reach(Reach), .Contexts(Contexts), .BankKib(BankKib),
    .CodeKib(CodeKib), .OutsideMib(OutsideMib), .CacheKib(CacheKib), .Zfinx(Zfinx)
  ) u_trefoil (
    .clk_i(clk), .rst_i(rst), .boot_i(1'b0), .abort_i(1'b0), .irq_i(1'b0), .irq_o(irq),
    .s_axi_awvalid_i(write_valid), .s_axi_awready_o(write_ready), .s_axi_awaddr_i(address),
    .s_axi_wvalid_i(write_valid), .s_axi_wdata_i(write_data), .s_axi_wstrb_i('1),
    .s_axi_bvalid_o(written), .s_axi_bready_i(1'b1),
    .s_axi_arvalid_i(read_valid), .s_axi_arready_o(read_ready), .s_axi_araddr_i(address),
    .s_axi_rvalid_o(read_done), .s_axi_rready_i(1'b1), .s_axi_rdata_o(read_data),
    .m_axi_awready_i(1'b0), .m_axi_wready_i(1'b0), .m_axi_bvalid_i(1'b0), .m_axi_bresp_i('0),
    .m_axi_arready_i(1'b0), .m_axi_rvalid_i(1'b0), .m_axi_rdata_i('0), .m_axi_rresp_i('0),
    .m_axi_rlast_i(1'b0), .host_reply_i('1)
  );
  // verilator lint_on PINMISSING

  // The host acts on falling edges. The block takes a write's address and data together.
  task automatic write_word(host_region_e region, int unsigned index, word_t data);
    {write_valid, address, write_data} = {1'b1, region, 20'(4 * index), data};
    while (!write_ready) @(negedge clk);
    @(negedge clk) write_valid = 1'b0;
    while (!written) @(negedge clk);
  endtask

  task automatic read_word(host_region_e region, int unsigned index);
    {read_valid, address} = {1'b1, region, 20'(4 * index)};
    while (!read_ready) @(negedge clk);
    @(negedge clk) read_valid = 1'b0;
    while (!read_done) @(negedge clk);
  endtask

  task automatic write_row(int unsigned row, logic [255:0] bits);
    for (int unsigned n = 0; n < NumBanks; n++) begin
      write_word(HostSram, NumBanks * row + n, bits[32*n+:32]);
    end
  endtask

  // Init takes a0 into a register of the first cell, the kernel adds 1, and final puts it back.
  task automatic write_loop();
    image_header_t header = '0;
    context_word_t words[4] = '{default: '0};

    {words[0].write_source, words[0].imm}               = {4'(SrcCrf), 12'(A0)};
    {words[1].op, words[1].a, words[1].b, words[1].imm} = {OpAdd, SrcStatic, SrcImm, 12'd1};
    words[2].write_source                               = 4'(SrcSelf);
    {words[3].op, words[3].b, words[3].aux}             = {OpPut, SrcStatic, A0};

    {header.tag, header.phase_count, header.contexts, header.rows} = {ImageTag, 3'd3, 10'd4, 13'd4};
    header.phases[0].owns_crf     = 1'b1;
    header.phases[1].repeat_mode  = RepeatCounted;
    header.phases[1].last_context = 8'd1;
    header.phases[1].end_context  = 8'd1;
    header.phases[2].owns_crf     = 1'b1;

    write_row(0, header);
    for (int unsigned n = 0; n < 4; n++) write_row(1 + n, 256'({9'(n), words[n]}));
  endtask

  initial begin
    repeat (2) @(negedge clk);
    rst = 1'b0;
    for (int unsigned n = 0; n < $size(Program); n++) write_word(HostCode, n, Program[n]);
    write_loop();
    write_word(HostControl, 32'(ControlRun), 1);
    while (!irq) @(negedge clk);
    read_word(HostMailbox, 32'(MailboxReceive));
    if (read_data != Wanted) $fatal(1, "the loop gave %0d, not %0d", read_data, Wanted);
    $display("The loop gave %0d, as it should.", read_data);
    $finish;
  end

  initial #10000 $fatal(1, "the block did not answer");
endmodule
