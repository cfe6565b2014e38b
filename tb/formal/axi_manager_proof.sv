// The AXI4 port keeps the handshake and burst rules, whatever is written to the DMA engine and
// however it is stopped, beside single accesses and against any subordinate that keeps them too.
//
// Assertions: 31
// Engine: induction 3
// Uses: tb/formal/axi_channel_watch.sv
// Bug: trefoil_axi_manager.sv s/if (arready_i) arvalid_o/arvalid_o/
// Bug: trefoil_axi_manager.sv s/8'(sent_q) == awlen_o/sent_q == '0/
// Bug: trefoil_dma_channel.sv s/18'd64 - 18'(outside_word_q\[7:2\])/18'd64/
// Bug: trefoil_dma_outward.sv s/sent_q != Depth/sent_q != Depth + 1'b1/
module axi_manager_proof
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
  import trefoil_soc_pkg::*;
(
  input logic             clk_i,
  input logic             rst_i,
  input logic             single_valid_i,
  input bus_access_t      single_i,
  input register_access_t register_i,
  input logic             stop_i,
  input logic [1:0]       row_ready_i,
  input word_t            word_i,         // from the SRAM or the bus
  input logic             awready_i,
  input logic             wready_i,
  input logic             bvalid_i,
  input logic             berror_i,
  input logic             arready_i,
  input logic             rvalid_i,
  input logic             rerror_i,
  input logic             rlast_i
);
  typedef enum {Aw, W, Ar, Single} channel_e;

  typedef struct packed {
    word_t      address;
    logic [7:0] length;
    logic [2:0] size;
  } command_t;

  logic             awvalid, wvalid, wlast, bready, arvalid, rready, single_done, read_ready;
  command_t         aw, ar;
  word_t            wdata;
  logic [3:0]       wstrb;
  burst_request_t     request;
  burst_answer_t      answer;
  logic [Single:Aw] obeys, moves;

  trefoil_dma u_dma (
    .clk_i, .rst_i, .stop_i, .access_i(register_i), .reply_o(), .busy_o(), .writes_o(), .row_valid_o(),
    .row_access_o(), .row_ready_i, .row_data_i('{default: word_i}), .request_o(request),
    .answer_i(answer), .read_ready_o(read_ready)
  );

  trefoil_axi_manager u_manager (
    .clk_i, .rst_i, .single_valid_i, .single_i, .single_done_o(single_done), .single_error_o(),
    .single_data_o(), .dma_i(request), .dma_o(answer), .dma_read_ready_i(read_ready),
    .awvalid_o(awvalid), .awready_i, .awaddr_o(aw.address), .awlen_o(aw.length), .awsize_o(aw.size),
    .wvalid_o(wvalid), .wready_i, .wdata_o(wdata), .wstrb_o(wstrb), .wlast_o(wlast),
    .bvalid_i, .bready_o(bready), .berror_i,
    .arvalid_o(arvalid), .arready_i, .araddr_o(ar.address), .arlen_o(ar.length), .arsize_o(ar.size),
    .rvalid_i, .rready_o(rready), .rdata_i(word_i), .rerror_i, .rlast_i
  );

  axi_channel_watch #($bits(aw)) u_aw (clk_i, rst_i, awvalid, awready_i, aw, obeys[Aw], moves[Aw]);
  axi_channel_watch #($bits(ar)) u_ar (clk_i, rst_i, arvalid, arready_i, ar, obeys[Ar], moves[Ar]);
  axi_channel_watch #(37) u_w (
    clk_i, rst_i, wvalid, wready_i, {wlast, wstrb, wdata}, obeys[W], moves[W]
  );
  axi_channel_watch #($bits(single_i)) u_single (
    clk_i, rst_i, single_valid_i, single_done, single_i, obeys[Single], moves[Single]
  );

  // Within 256 bytes, and so within the 4 KiB that AXI asks for.
  function automatic logic is_legal(command_t command);
    if (command.length == '0) begin
      return command.size < 3 && !is_misaligned(command.address[1:0], command.size[1:0]);
    end
    return command.size == 2 && command.address[1:0] == '0 &&
           9'(command.address[7:2]) + 9'(command.length) < 64;
  endfunction

  logic       started_q = 1'b0;
  logic       reading_q, has_address_q, has_data_q;  // as the subordinate sees it
  logic [7:0] beats_q, length_q, length;

  assign length = has_address_q ? length_q : aw.length;

  always_comb begin
    assume (started_q || rst_i);
    assume (obeys[Single] && single_i.size < 3 && !is_misaligned(single_i.address[1:0], single_i.size));
    assume (!rvalid_i || reading_q);
    assume (!bvalid_i || (has_address_q && has_data_q));
  end

  always_ff @(posedge clk_i) begin
    started_q <= 1'b1;
    reading_q <= !rst_i && (moves[Ar] || (reading_q && !(rvalid_i && rready && rlast_i)));
    if (moves[Aw]) {has_address_q, length_q} <= {1'b1, aw.length};
    if (moves[W]) {has_data_q, beats_q} <= {wlast, beats_q + 1'b1};
    if (rst_i || (bvalid_i && bready)) {has_address_q, has_data_q, beats_q} <= '0;

    if (started_q) begin
      a_channels_are_held: assert (obeys[Aw] && obeys[W] && obeys[Ar]);
      a_bursts_are_legal: assert ((!awvalid || is_legal(aw)) && (!arvalid || is_legal(ar)));
      a_one_of_each: assert (!(arvalid && reading_q) && !(awvalid && has_address_q));
      a_data_has_an_address: assert (!wvalid || (!has_data_q && (awvalid || has_address_q)));
      a_last_ends_the_burst: assert (!wvalid || wlast == (beats_q == length));
      a_response_is_taken: assert (!bvalid_i || bready);
    end
  end

  // What induction needs to know of the state: each direction serves a request that is still held,
  // and all who count a burst's words agree.
  logic       single_held, dma_reads, dma_writes;
  logic [6:0] asked;
  logic [2:0] queued;

  assign single_held = u_single.waiting_q && !single_done;
  assign dma_reads   = u_manager.reading_q && u_manager.dma_reads_q;
  assign dma_writes  = bready && u_manager.dma_writes_q;
  assign asked       = u_dma.u_outward.asked_q;
  assign queued      = asked[2:0] - u_dma.u_outward.sent_q;

  function automatic logic stays_in_block(burst_t burst);
    return 7'(burst.address[7:2]) + 7'(burst.words_minus_1) < 64;
  endfunction

  always_ff @(posedge clk_i) if (started_q) begin
    a_reading: assert (u_manager.reading_q == (arvalid || reading_q));
    a_writing: assert (bready ? awvalid != has_address_q && u_manager.sending_q != has_data_q :
                       {awvalid, has_address_q, u_manager.sending_q, has_data_q, beats_q} == '0);
    a_read_is_held: assert (!u_manager.reading_q ||
                            (dma_reads ? request.read_valid : single_held && !single_i.write));
    a_write_is_held: assert (!bready || (dma_writes ? request.write_valid && !answer.write_done :
                                                      single_held && single_i.write));
    a_ends_are_asked_for: assert ((!single_done || u_single.waiting_q) &&
                                  (!answer.write_done || request.write_valid) &&
                                  (!u_dma.u_inward.all_read_q || u_dma.burst_valid[0]));
    a_bursts_are_cut: assert ((!u_dma.burst_valid[0] || stays_in_block(request.read)) &&
                              (!u_dma.burst_valid[1] || stays_in_block(request.write)));
    a_length_is_kept: assert (!has_address_q || length_q == aw.length);
    a_beats_agree: assert (!u_manager.sending_q ||
                           (beats_q == 8'(u_manager.sent_q) && beats_q <= aw.length));
    a_queue_is_in_order: assert (queued <= 4 &&
                                 3'(asked[2:0] - u_dma.u_outward.arrived_q) <= 3'(queued != '0));
  end
endmodule
