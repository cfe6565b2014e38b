// The central register file: the core's 32 registers, which the array borrows.
//
// Contract: register 0 reads as zero.
// Timing:   reads are combinational, and show a write from the next cycle.
// Reset:    none.
module trefoil_crf
  import trefoil_pkg::*;
(
  input  logic       clk_i,
  input  reg_index_t read_index_i[NumCrfReads],
  output word_t      read_data_o [NumCrfReads],
  input  crf_write_t write_i
);
  word_t registers_q[32];

  always_ff @(posedge clk_i) begin
    if (write_i.valid) registers_q[write_i.index] <= write_i.data;
  end

  for (genvar p = 0; p < NumCrfReads; p++) begin : g_read
    assign read_data_o[p] = read_index_i[p] == '0 ? '0 : registers_q[read_index_i[p]];
  end
endmodule
