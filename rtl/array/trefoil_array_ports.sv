// Joins row 1 of the array to the CRF and to the sequencer's counters.
//
// Timing: while decode_i is high, words_i and owns_crf_i describe the next step. Everything else
//         is combinational in that step.
module trefoil_array_ports
  import trefoil_pkg::*;
  import trefoil_array_pkg::*;
#(
  parameter int unsigned Columns = 4
) (
  input  logic          clk_i,
  input  logic          decode_i,
  input  context_word_t words_i[Columns],
  input  logic          owns_crf_i,
  output logic          next_sets_o,  // the next step has a set, which may yet be skipped

  input  logic          step_i,
  input  reg_index_t    index_i[Columns],
  output word_t         value_o[Columns],
  input  logic          acts_i[Columns],
  input  word_t         b_i[Columns],

  output reg_index_t    crf_read_index_o[NumCrfReads],
  input  word_t         crf_read_data_i[NumCrfReads],
  output port_write_t   write_o
);
  logic               owns_crf_q;
  logic [Columns-1:0] puts_q, sets_q;
  logic [4:0]         aux_q[Columns];

  always_comb begin
    next_sets_o = 1'b0;
    for (int c = 0; c < Columns; c++) next_sets_o |= words_i[c].op == OpSet;
  end

  always_ff @(posedge clk_i) if (decode_i) begin
    owns_crf_q <= owns_crf_i;
    for (int c = 0; c < Columns; c++) begin
      puts_q[c] <= words_i[c].op == OpPut && owns_crf_i;
      sets_q[c] <= words_i[c].op == OpSet;
      aux_q[c]  <= words_i[c].aux;
    end
  end

  for (genvar p = 0; p < NumCrfReads; p++) begin : g_read
    if (p + NumCrfReads < Columns) begin : g_shared
      context_word_t word;
      logic          substitutes, lower_reads_q;

      assign word        = words_i[p];
      assign substitutes = word.edge_mode != EdgeNone && word.edge_mode != EdgeTail;
      always_ff @(posedge clk_i) if (decode_i) begin
        lower_reads_q <= source_t'(word.write_source) == SrcCrf || word.op != OpConst &&
            (word.a == SrcCrf || word.b == SrcCrf || word.c == SrcCrf ||
             substitutes && word.edge_arg == SrcCrf);
      end
      assign crf_read_index_o[p] = lower_reads_q ? index_i[p] : index_i[p+NumCrfReads];

      logic unused;
      assign unused = ^word;
    end else if (p < Columns) begin : g_single
      assign crf_read_index_o[p] = index_i[p];
    end else begin : g_spare
      assign crf_read_index_o[p] = '0;
    end
  end

  for (genvar c = 0; c < Columns; c++) begin : g_value
    assign value_o[c] = owns_crf_q ? crf_read_data_i[c%NumCrfReads] : '0;
  end

  always_comb begin
    write_o = '{puts: 1'b0, sets: 1'b0, default: 'x};
    if (step_i && (puts_q | sets_q) != '0) begin
      for (int c = Columns - 1; c >= 0; c--) begin
        if (acts_i[c] && (puts_q[c] || sets_q[c])) begin
          write_o = '{
              puts: puts_q[c], sets: sets_q[c], column: 3'(c), index: aux_q[c],
              data: b_i[c]
          };
        end
      end
    end
  end
endmodule
