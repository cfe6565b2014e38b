// The AXI4-Lite port, with the host port behind it, keeps the handshake rules. It answers each
// transaction once, after its handshakes and within a bound, and acts on the payload that it took.
//
// Assertions: 16
// Engine: pdr
// Uses: tb/formal/axi_channel_watch.sv
// Bug: trefoil_axi_subordinate.sv s/if (rready_i) rvalid_o/rvalid_o/
// Bug: trefoil_axi_subordinate.sv s/awvalid_i && wvalid_i/awvalid_i/
// Bug: trefoil_axi_subordinate.sv s/ && !(arvalid_i && access_o.write)//
module axi_subordinate_proof
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
  import trefoil_soc_pkg::*;
(
  input logic            clk_i,
  input logic            rst_i,
  input logic            awvalid_i,
  input logic [21:2]     awaddr_i,
  input logic            wvalid_i,
  input word_t           wdata_i,
  input logic [3:0]      wstrb_i,
  input logic            bready_i,
  input logic            arvalid_i,
  input logic [21:2]     araddr_i,
  input logic            rready_i,
  input logic            boot_i,
  input logic            at_rest_i,
  input logic            stop_i,
  input logic            start_i,
  input logic            row_ready_i,
  input word_t           word_i,       // from any memory
  input register_reply_t mailbox_i
);
  typedef enum {Aw, W, B, Ar, R} channel_e;

  logic         awready, wready, bvalid, arready, rvalid, valid, done, error, row_valid;
  logic [1:0]   bresp, rresp;
  word_t        rdata, data;
  host_access_t access;
  logic [R:Aw]  obeys, moves;

  trefoil_axi_subordinate u_subordinate (
    .clk_i, .rst_i, .awvalid_i, .awready_o(awready), .awaddr_i, .wvalid_i, .wready_o(wready),
    .wdata_i, .wstrb_i, .bvalid_o(bvalid), .bready_i, .bresp_o(bresp), .arvalid_i,
    .arready_o(arready), .araddr_i, .rvalid_o(rvalid), .rready_i, .rdata_o(rdata), .rresp_o(rresp),
    .valid_o(valid), .access_o(access), .done_i(done), .error_i(error), .data_i(data)
  );

  trefoil_host_port u_host_port (
    .clk_i, .rst_i, .boot_i, .valid_i(valid), .access_i(access), .done_o(done), .error_o(error),
    .data_o(data), .running_o(), .restart_o(), .at_rest_i, .code_valid_o(), .code_data_i(word_i),
    .row_valid_o(row_valid), .row_access_o(), .row_ready_i, .row_data_i('{default: word_i}),
    .feature_i(word_i), .mailbox_o(), .mailbox_i, .refused_i(word_i),
    .stop_i, .start_i
  );

  axi_channel_watch #(20) u_aw (clk_i, rst_i, awvalid_i, awready, awaddr_i, obeys[Aw], moves[Aw]);
  axi_channel_watch #(36) u_w (clk_i, rst_i, wvalid_i, wready, {wstrb_i, wdata_i}, obeys[W], moves[W]);
  axi_channel_watch #(2) u_b (clk_i, rst_i, bvalid, bready_i, bresp, obeys[B], moves[B]);
  axi_channel_watch #(20) u_ar (clk_i, rst_i, arvalid_i, arready, araddr_i, obeys[Ar], moves[Ar]);
  axi_channel_watch #(34) u_r (clk_i, rst_i, rvalid, rready_i, {rresp, rdata}, obeys[R], moves[R]);

  logic       started_q = 1'b0;
  logic       writing_q, reading_q;          // taken, and not yet answered
  logic [3:0] write_age_q, read_age_q;       // cycles in which nobody else held it up
  logic       held_up;

  assign held_up = (bvalid && !bready_i) || (rvalid && !rready_i) || (row_valid && !row_ready_i);

  always_comb assume ((started_q || rst_i) && obeys[Aw] && obeys[W] && obeys[Ar]);

  always_ff @(posedge clk_i) begin
    started_q <= 1'b1;
    writing_q <= !rst_i && (moves[Aw] || (writing_q && !moves[B]));
    reading_q <= !rst_i && (moves[Ar] || (reading_q && !moves[R]));
    if (rst_i || moves[B]) write_age_q <= '0;
    else if (!held_up && (writing_q || (awvalid_i && wvalid_i))) write_age_q <= write_age_q + 1'b1;
    if (rst_i || moves[R]) read_age_q <= '0;
    else if (!held_up && (reading_q || arvalid_i)) read_age_q <= read_age_q + 1'b1;

    if (started_q) begin
      a_answers_are_held: assert (obeys[B] && obeys[R]);
      a_address_with_data: assert (moves[Aw] == moves[W]);
      a_one_at_a_time: assert (!(moves[Aw] || moves[Ar]) || !(writing_q || reading_q));
      a_answers_are_asked_for: assert ((!bvalid || writing_q) && (!rvalid || reading_q));
      a_no_exclusive_okay: assert (!bresp[0] && !rresp[0]);
      a_write_is_passed_on: assert (!moves[Aw] ||
                                    (valid && access == {1'b1, wstrb_i, awaddr_i, wdata_i}));
      a_read_is_passed_on: assert (!moves[Ar] ||
                                   (valid && !access.write && access.address == araddr_i));
      a_bounded_wait: assert (write_age_q < 8 && read_age_q < 8);
    end
  end
endmodule
