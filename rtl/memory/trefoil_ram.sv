// Every block memory of the design. For an ASIC, replace this file with the foundry's macros.
//
// Contract: one access a cycle. With enable_i, the strips that write_i names are written; if it
//           names none, the word is read.
// Timing:   data_o shows a word from the cycle after its read until the next read.
// Reset:    none. The contents are undefined until written.
module trefoil_ram #(
  parameter  int unsigned Words       = 1024,
  parameter  int unsigned Width       = 32,
  parameter  int unsigned Strips      = 4,  // equal parts of a word that can be written alone
  localparam int unsigned AddressBits = $clog2(Words)
) (
  input  logic                   clk_i,
  input  logic                   enable_i,
  input  logic [Strips-1:0]      write_i,
  input  logic [AddressBits-1:0] address_i,
  input  logic [Width-1:0]       data_i,
  output logic [Width-1:0]       data_o
);
  localparam int unsigned StripBits = Width / Strips;

  logic [Width-1:0] words[Words];

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      if (write_i == '0) data_o <= words[address_i];
      for (int unsigned s = 0; s < Strips; s++) begin
        if (write_i[s]) words[address_i][s*StripBits+:StripBits] <= data_i[s*StripBits+:StripBits];
      end
    end
  end
endmodule
