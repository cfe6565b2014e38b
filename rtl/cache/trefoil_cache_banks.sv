// The cache's data, in eight banks as the SRAM's are. Fills and write-backs get the cycles in which
// no access uses a bank.
//
// Contract: a store marks its bytes as stored, and a fill clears the marks of its word.
// Timing:   grants are combinational. word_o shows a word in the cycle after its read.
module trefoil_cache_banks
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
  import trefoil_cache_pkg::*;
#(
  parameter int unsigned Sets = 64
) (
  input  logic         clk_i,

  input  bank_set_t    use_i,
  input  cache_row_t   use_row_i[NumBanks],
  input  logic [3:0]   use_bytes_i[NumBanks],  // none for a load
  input  word_t        use_data_i[NumBanks],

  input  bank_set_t    fill_i,
  input  cache_row_t   fill_row_i[NumBanks],
  input  word_t        fill_data_i[NumBanks],
  output bank_set_t    filled_o,

  input  bank_set_t    read_i,
  input  cache_row_t   read_row_i[NumBanks],
  output bank_set_t    read_o,

  output cached_word_t word_o[NumBanks]
);
  localparam int unsigned Rows = Sets * NumWays * 8;

  assign filled_o = fill_i & ~use_i;
  assign read_o   = read_i & ~use_i & ~fill_i;

  for (genvar b = 0; b < NumBanks; b++) begin : g_bank
    logic [3:0][8:0] written, read;  // a byte and its mark, as a block RAM's strips are
    cache_row_t      row;
    logic            unused;

    always_comb begin
      {row, written} = 'x;
      if (use_i[b] || fill_i[b] || read_i[b]) begin
        row = use_i[b] ? use_row_i[b] : fill_i[b] ? fill_row_i[b] : read_row_i[b];
        for (int n = 0; n < 4; n++) begin
          written[n] = use_i[b] ? {1'b1, use_data_i[b][8*n+:8]} : {1'b0, fill_data_i[b][8*n+:8]};
        end
      end
    end

    assign unused    = ^row;
    assign word_o[b] = {read[3][8], read[2][8], read[1][8], read[0][8],
                        read[3][7:0], read[2][7:0], read[1][7:0], read[0][7:0]};

    trefoil_ram #(.Words(Rows), .Width(36)) u_ram (
      .clk_i,
      .enable_i (use_i[b] || fill_i[b] || read_i[b]),
      .write_i  (use_i[b] ? use_bytes_i[b] : {4{fill_i[b]}}),
      .address_i($clog2(Rows)'(row)),
      .data_i   (written),
      .data_o   (read)
    );
  end
endmodule
