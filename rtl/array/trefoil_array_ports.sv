// Joins row 1 of the array to the CRF and to the sequencer's counters.
//
// The CRF is read while a step is decoded, which keeps it off the path through the cells.
//
// Timing: while decode_i is high, words_i, owns_crf_i and value_o describe the next step. write_o
//         is combinational in the step that executes, and value_o already shows it.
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
  output word_t         value_o[Columns],

  input  logic          step_i,
  input  logic          acts_i[Columns],
  input  word_t         b_i[Columns],

  output reg_index_t    crf_read_index_o[NumCrfReads],
  input  word_t         crf_read_data_i[NumCrfReads],
  output port_write_t   write_o
);
  logic [Columns-1:0] puts_q, sets_q;
  logic [4:0]         aux_q[Columns];

  always_comb begin
    next_sets_o = 1'b0;
    for (int c = 0; c < Columns; c++) next_sets_o |= words_i[c].op == OpSet;
  end

  always_ff @(posedge clk_i) if (decode_i) begin
    for (int c = 0; c < Columns; c++) begin
      puts_q[c] <= words_i[c].op == OpPut && owns_crf_i;
      sets_q[c] <= words_i[c].op == OpSet;
      aux_q[c]  <= words_i[c].aux;
    end
  end

  for (genvar p = 0; p < NumCrfReads; p++) begin : g_read
    if (p + NumCrfReads < Columns) begin : g_shared
      logic substitutes, lower_reads;

      assign substitutes = !(words_i[p].edge_mode inside {EdgeNone, EdgeTail});
      assign lower_reads = source_t'(words_i[p].write_source) == SrcCrf ||
                           words_i[p].op != OpConst &&
                           (words_i[p].a == SrcCrf || words_i[p].b == SrcCrf ||
                            words_i[p].c == SrcCrf || substitutes && words_i[p].edge_arg == SrcCrf);
      assign crf_read_index_o[p] = words_i[lower_reads ? p : p + NumCrfReads].imm[4:0];
    end else if (p < Columns) begin : g_single
      assign crf_read_index_o[p] = words_i[p].imm[4:0];
    end else begin : g_spare
      assign crf_read_index_o[p] = '0;
    end
  end

  for (genvar c = 0; c < Columns; c++) begin : g_value
    localparam int unsigned Port = c % NumCrfReads;

    always_comb begin
      value_o[c] = '0;
      if (owns_crf_i && crf_read_index_o[Port] != '0) begin
        value_o[c] = write_o.puts && write_o.index == crf_read_index_o[Port]
                     ? write_o.data : crf_read_data_i[Port];
      end
    end
  end

  always_comb begin
    write_o = '{puts: 1'b0, sets: 1'b0, default: 'x};
    if (step_i && (puts_q | sets_q) != '0) begin
      for (int c = Columns - 1; c >= 0; c--) begin
        if (acts_i[c] && (puts_q[c] || sets_q[c])) begin
          write_o = '{
              puts: puts_q[c], sets: sets_q[c], column: 3'(c), index: aux_q[c], data: b_i[c]
          };
        end
      end
    end
  end
endmodule
