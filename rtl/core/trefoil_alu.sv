// The arithmetic of OP and OP-IMM, and the comparison of a branch. Combinational.
module trefoil_alu
  import trefoil_pkg::*;
(
  input  logic [2:0] funct3_i,
  input  logic       subtract_i,     // instead of adding
  input  logic       arithmetic_i,   // a right shift keeps the sign
  input  word_t      a_i,
  input  word_t      b_i,
  output word_t      result_o,
  output word_t      sum_o,          // or difference, whatever funct3_i is
  output logic       condition_o     // with funct3_i read as a branch's
);
  logic is_signed, less;

  // slt is funct3 2 and sltu 3; blt and bge are 4 and 5, and their unsigned forms 6 and 7.
  assign is_signed   = funct3_i[2] ? !funct3_i[1] : !funct3_i[0];
  assign less        = {a_i[31] ^ is_signed, a_i[30:0]} < {b_i[31] ^ is_signed, b_i[30:0]};
  assign condition_o = (funct3_i[2] ? less : a_i == b_i) ^ funct3_i[0];
  assign sum_o       = a_i + (b_i ^ {32{subtract_i}}) + 32'(subtract_i);

  always_comb begin
    unique case (funct3_i)
      3'd0:       result_o = sum_o;
      3'd1:       result_o = a_i << b_i[4:0];
      3'd2, 3'd3: result_o = 32'(less);
      3'd4:       result_o = a_i ^ b_i;
      3'd5:       result_o = 32'(signed'({arithmetic_i && a_i[31], a_i}) >>> b_i[4:0]);
      3'd6:       result_o = a_i | b_i;
      3'd7:       result_o = a_i & b_i;
    endcase
  end
endmodule
