// The AXI4 manager: shares the port between single accesses and bursts.
//
// Contract: one read and one write are outstanding at most, and rivals for either take turns. A
//           request is held until it is answered; a write is answered only after its response, so
//           whatever follows it sees it. SLVERR and DECERR are both errors.
// Timing:   no AXI input reaches an AXI output within a cycle.
module trefoil_axi_manager
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
(
  input  logic         clk_i,
  input  logic         rst_i,

  input  logic         single_valid_i,
  input  bus_access_t  single_i,
  output logic         single_done_o,
  output logic         single_error_o,
  output word_t        single_data_o,

  input  burst_request_t dma_i,
  output burst_answer_t  dma_o,
  input  logic         dma_read_ready_i,

  output logic         awvalid_o,
  input  logic         awready_i,
  output word_t        awaddr_o,
  output logic [7:0]   awlen_o,
  output logic [2:0]   awsize_o,
  output logic         wvalid_o,
  input  logic         wready_i,
  output word_t        wdata_o,
  output logic [3:0]   wstrb_o,
  output logic         wlast_o,
  input  logic         bvalid_i,
  output logic         bready_o,
  input  logic         berror_i,
  output logic         arvalid_o,
  input  logic         arready_i,
  output word_t        araddr_o,
  output logic [7:0]   arlen_o,
  output logic [2:0]   arsize_o,
  input  logic         rvalid_i,
  output logic         rready_o,
  input  word_t        rdata_i,
  input  logic         rerror_i,
  input  logic         rlast_i
);
  localparam logic [2:0] WordSize = 3'd2;

  logic single_reads, single_writes;

  assign single_reads  = single_valid_i && !single_done_o && !single_i.write;
  assign single_writes = single_valid_i && !single_done_o && single_i.write;

  // Reads. Whose a channel was last decides whose turn is next.
  logic reading_q, dma_reads_q, read_ends;

  assign araddr_o  = dma_reads_q ? dma_i.read.address : single_i.address;
  assign arlen_o   = dma_reads_q ? 8'(dma_i.read.words_minus_1) : '0;
  assign arsize_o  = dma_reads_q ? WordSize : 3'(single_i.size);
  assign rready_o  = reading_q && (!dma_reads_q || dma_read_ready_i);
  assign read_ends = rvalid_i && rready_o && rlast_i;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      {reading_q, dma_reads_q, arvalid_o} <= '0;
    end else if (reading_q) begin
      if (arready_i) arvalid_o <= 1'b0;
      if (read_ends) reading_q <= 1'b0;
    end else if (single_reads || dma_i.read_valid) begin
      reading_q   <= 1'b1;
      arvalid_o   <= 1'b1;
      dma_reads_q <= dma_i.read_valid && !(single_reads && dma_reads_q);
    end
  end

  // Writes. Data is offered without waiting for the address to be taken.
  logic       dma_writes_q, sending_q, dma_written_q, dma_error_q, dma_wants, write_ends;
  logic [5:0] sent_q;

  assign awaddr_o   = dma_writes_q ? dma_i.write.address : single_i.address;
  assign awlen_o    = dma_writes_q ? 8'(dma_i.write.words_minus_1) : '0;
  assign awsize_o   = dma_writes_q ? WordSize : 3'(single_i.size);
  assign wvalid_o   = sending_q && (!dma_writes_q || dma_i.write_word_valid);
  assign wdata_o    = dma_writes_q ? dma_i.write_word : single_i.data;
  assign wstrb_o    = dma_writes_q ? dma_i.write_bytes : single_i.bytes;
  assign wlast_o    = 8'(sent_q) == awlen_o;
  assign dma_wants  = dma_i.write_valid && !dma_written_q;
  assign write_ends = bvalid_i && bready_o;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      {bready_o, dma_writes_q, awvalid_o, sending_q} <= '0;
    end else if (bready_o) begin
      if (awready_i) awvalid_o <= 1'b0;
      if (wvalid_o && wready_i) begin
        sent_q    <= sent_q + 1'b1;
        sending_q <= !wlast_o;
      end
      if (write_ends) bready_o <= 1'b0;
    end else if (single_writes || dma_wants) begin
      {bready_o, awvalid_o, sending_q} <= '1;
      sent_q       <= '0;
      dma_writes_q <= dma_wants && !(single_writes && dma_writes_q);
    end
  end

  always_ff @(posedge clk_i) begin
    single_done_o <= !rst_i && ((read_ends && !dma_reads_q) || (write_ends && !dma_writes_q));
    dma_written_q <= !rst_i && write_ends && dma_writes_q;
    dma_error_q   <= berror_i;
    if (single_valid_i) begin
      single_error_o <= single_i.write ? berror_i : rerror_i;
      single_data_o  <= rdata_i;
    end
  end

  assign dma_o = '{
    read_word_valid:  rvalid_i && reading_q && dma_reads_q,
    read_last:        rlast_i,
    read_error:       rerror_i,
    read_word:        rdata_i,
    write_word_ready: wready_i && sending_q && dma_writes_q,
    write_done:       dma_written_q,
    write_error:      dma_error_q
  };

`ifdef TREFOIL_ASSERT
  trefoil_hold_check #(.Width(43)) u_aw_is_held (
    .clk_i, .rst_i, .valid_i(awvalid_o), .done_i(awready_i),
    .payload_i({awaddr_o, awlen_o, awsize_o})
  );
  trefoil_hold_check #(.Width(37)) u_w_is_held (
    .clk_i, .rst_i, .valid_i(wvalid_o), .done_i(wready_i), .payload_i({wdata_o, wstrb_o, wlast_o})
  );
  trefoil_hold_check #(.Width(43)) u_ar_is_held (
    .clk_i, .rst_i, .valid_i(arvalid_o), .done_i(arready_i),
    .payload_i({araddr_o, arlen_o, arsize_o})
  );

  always_ff @(posedge clk_i) if (!rst_i) begin
    a_done_is_asked_for: assert (!single_done_o || single_valid_i);
    a_burst_is_answered_once: assert (!dma_o.write_done || dma_i.write_valid);
  end
`endif
endmodule
