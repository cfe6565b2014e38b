// The DMA engine: a channel into the SRAM and one out of it, which work at the same time.
//
// Contract: a read burst is held until its last word is taken, and a write burst until
//           write_done_i. Row port 0 serves the inward channel and port 1 the outward one.
module trefoil_dma
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
  import trefoil_soc_pkg::*;
#(
  parameter int unsigned SramBytes    = 524288,
  parameter int unsigned OutsideBytes = 268435456
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             stop_i,
  input  register_access_t access_i,
  output register_reply_t  reply_o,
  output logic             busy_o,
  output logic             writes_o,  // the outward channel is busy

  output logic [1:0]       row_valid_o,
  output row_access_t      row_access_o[2],
  input  logic [1:0]       row_ready_i,
  input  word_t            row_data_i[NumBanks],

  output burst_request_t     request_o,
  input  burst_answer_t      answer_i,
  output logic             read_ready_o
);
  logic [1:0]      busy, burst_valid, burst_done, burst_error;
  burst_t          burst[2];
  logic [16:0]     sram_word[2];
  register_reply_t reply[2];
  logic            read_valid, write_word_valid;
  word_t           write_word;
  logic            clk;

  trefoil_clock_gate u_clock_gate (.clk_i, .wake_i(rst_i || access_i.valid || busy_o), .clk_o(clk));

  for (genvar c = 0; c < 2; c++) begin : g_channel
    register_access_t access;

    always_comb begin
      access          = access_i;
      access.valid    = access_i.valid && access_i.index[3] == c;
      access.index[3] = 1'b0;
    end

    trefoil_dma_channel #(.SramBytes(SramBytes), .OutsideBytes(OutsideBytes)) u_channel (
      .clk_i(clk),
      .rst_i,
      .stop_i,
      .access_i     (access),
      .reply_o      (reply[c]),
      .busy_o       (busy[c]),
      .burst_valid_o(burst_valid[c]),
      .burst_o      (burst[c]),
      .sram_word_o  (sram_word[c]),
      .burst_done_i (burst_done[c]),
      .burst_error_i(burst_error[c])
    );
  end

  trefoil_dma_inward u_inward (
    .clk_i(clk),
    .rst_i,
    .valid_i     (burst_valid[0]),
    .sram_word_i (sram_word[0]),
    .done_o      (burst_done[0]),
    .error_o     (burst_error[0]),
    .read_valid_o(read_valid),
    .word_valid_i(answer_i.read_word_valid),
    .word_ready_o(read_ready_o),
    .word_i      (answer_i.read_word),
    .word_error_i(answer_i.read_error),
    .word_last_i (answer_i.read_last),
    .row_valid_o (row_valid_o[0]),
    .row_access_o(row_access_o[0]),
    .row_ready_i (row_ready_i[0])
  );

  trefoil_dma_outward u_outward (
    .clk_i(clk),
    .rst_i,
    .valid_i        (burst_valid[1]),
    .sram_word_i    (sram_word[1]),
    .words_minus_1_i(burst[1].words_minus_1),
    .done_i         (answer_i.write_done),
    .row_valid_o    (row_valid_o[1]),
    .row_access_o   (row_access_o[1]),
    .row_ready_i    (row_ready_i[1]),
    .row_data_i,
    .word_valid_o   (write_word_valid),
    .word_ready_i   (answer_i.write_word_ready),
    .word_o         (write_word)
  );

  assign burst_done[1]  = answer_i.write_done;
  assign burst_error[1] = answer_i.write_error;

  assign reply_o   = reply[access_i.index[3]];
  assign busy_o    = |busy;
  assign writes_o  = busy[1];
  assign request_o = '{
    read_valid:       read_valid,
    read:             burst[0],
    write_valid:      burst_valid[1],
    write:            burst[1],
    write_word_valid: write_word_valid,
    write_bytes:      '1,
    write_word:       write_word
  };
endmodule
