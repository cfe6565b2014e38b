// Reads little-endian words from an SPI flash, in mode 0 at half the clock, and keeps their CRC.
//
// Contract: each time that active_i rises, it begins again at Offset. A word is held until take_i,
//           and the flash's clock stands still meanwhile.
module trefoil_flash_reader
  import trefoil_pkg::*;
  import trefoil_board_pkg::*;
#(
  parameter logic [23:0] Offset = '0
) (
  input  logic  clk_i,
  input  logic  active_i,
  output logic  valid_o,
  output word_t word_o,
  output logic  intact_o,  // this word is the CRC of all before it
  input  logic  take_i,

  output logic  flash_select_no,
  output logic  flash_clock_o,
  output logic  flash_data_o,
  input  logic  flash_data_i
);
  localparam logic [7:0] ReadCommand = 8'h03;

  // The pause keeps the flash deselected for long enough between two reads.
  typedef enum logic [1:0] {Pause, Command, Data} phase_e;

  phase_e     phase_q;
  logic [5:0] edges_q;  // of the word, two for each bit
  word_t      shift_q, crc_q;

  assign flash_data_o = shift_q[31];
  assign word_o       = {shift_q[7:0], shift_q[15:8], shift_q[23:16], shift_q[31:24]};
  assign intact_o     = crc_q == CrcIntact;

  // A bit is sampled as the clock falls, which leaves it two cycles to go to the flash and back.
  always_ff @(posedge clk_i) begin
    if (valid_o) begin
      valid_o <= !take_i;
    end else begin
      edges_q       <= edges_q + 1'b1;
      flash_clock_o <= phase_q != Pause && !edges_q[0];
      if (edges_q[0]) shift_q <= {shift_q[30:0], flash_data_i};
      if (&edges_q[3:0] && phase_q == Data) crc_q <= crc_after(crc_q, {shift_q[6:0], flash_data_i});
      if (&edges_q) case (phase_q)
        Pause:   {phase_q, flash_select_no, shift_q} <= {Command, 1'b0, ReadCommand, Offset};
        Command: phase_q <= Data;
        default: valid_o <= 1'b1;
      endcase
    end

    if (!active_i) begin
      {phase_q, flash_select_no, crc_q} <= {Pause, 1'b1, CrcStart};
      {edges_q, valid_o, flash_clock_o} <= '0;
    end
  end
endmodule
