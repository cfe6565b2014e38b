// Shares the bus's bursts between the DMA engine and the cache.
//
// Contract: reads and writes are shared out apart. A burst keeps the bus until its last word or its
//           response, and the two take turns.
// Timing:   combinational both ways, so a burst loses no cycle here.
module trefoil_burst_arbiter
  import trefoil_memory_pkg::*;
(
  input  logic           clk_i,
  input  logic           rst_i,

  input  burst_request_t request_i[2],
  output burst_answer_t  answer_o[2],
  input  logic [1:0]     read_ready_i,

  output burst_request_t request_o,
  input  burst_answer_t  answer_i,
  output logic           read_ready_o
);
  logic reading_q, reader_q, reader, writing_q, writer_q, writer;

  assign reader = reader_q ^ (!reading_q && request_i[!reader_q].read_valid);
  assign writer = writer_q ^ (!writing_q && request_i[!writer_q].write_valid);

  always_comb begin
    request_o            = request_i[writer];
    request_o.read_valid = request_i[reader].read_valid;
    request_o.read       = request_i[reader].read;
  end

  assign read_ready_o = read_ready_i[reader_q];

  for (genvar p = 0; p < 2; p++) begin : g_port
    always_comb begin
      answer_o[p] = answer_i;
      answer_o[p].read_word_valid &= reader_q == p;
      answer_o[p].write_word_ready &= writer_q == p;
      answer_o[p].write_done &= writer_q == p;
    end
  end

  always_ff @(posedge clk_i) begin
    {reader_q, writer_q} <= {reader, writer};
    reading_q <= request_o.read_valid &&
                 !(answer_i.read_word_valid && read_ready_o && answer_i.read_last);
    writing_q <= request_o.write_valid && !answer_i.write_done;
    if (rst_i) {reading_q, reader_q, writing_q, writer_q} <= '0;
  end
endmodule
