// The contexts of the resident loops: one RAM for each cell.
//
// Contract: a cycle reads one context of every cell, clears one, or writes one row of an image,
//           whose entry j belongs to cell 3 * group + j.
// Timing:   words_o shows a context from the cycle after its read until the next read.
module trefoil_configuration_memory
  import trefoil_array_pkg::*;
#(
  parameter int unsigned Cells    = 16,
  parameter int unsigned Contexts = 512
) (
  input  logic                  clk_i,

  input  logic                  read_i,
  input  logic [8:0]            read_address_i,  // addresses wrap at Contexts
  output context_word_t         words_o[Cells],

  input  logic                  loading_i,       // no read happens while it is high
  input  logic                  clear_i,         // each entry goes to all the cells that it serves
  input  logic [RowEntries-1:0] write_i,
  input  image_entry_t          entries_i[RowEntries]
);
  localparam int unsigned AddressBits = $clog2(Contexts);

  logic [8:0] addresses[RowEntries];

  for (genvar j = 0; j < RowEntries; j++) begin : g_address
    assign addresses[j] = loading_i ? entries_i[j].context_number : read_address_i;
  end

  logic [Cells-1:0] writes;

  always_comb begin
    writes = {Cells{clear_i}};
    if (write_i != '0) begin
      for (int unsigned n = 0; n < Cells; n++) begin
        writes[n] |= write_i[n%RowEntries] && entries_i[n%RowEntries].group == 4'(n / RowEntries);
      end
    end
  end

  for (genvar n = 0; n < Cells; n++) begin : g_cell
    localparam int unsigned Entry = n % RowEntries;

    trefoil_ram #(
      .Words (Contexts),
      .Width ($bits(context_word_t)),
      .Strips(1)
    ) u_ram (
      .clk_i,
      .enable_i (read_i || writes[n]),
      .write_i  (writes[n]),
      .address_i(addresses[Entry][AddressBits-1:0]),
      .data_i   (entries_i[Entry].word),
      .data_o   (words_o[n])
    );
  end
endmodule
