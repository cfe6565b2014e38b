// Maps wide selections onto the multiplexers that join an ECP5 slice's LUTs.
//
// Those from 4, 8 and 16 values then take 2, 4 and 9 LUTs a bit. ABC finds none of these forms: it
// needs 3, 7 and 15 LUTs, and it makes the design half as large again if it may use these
// multiplexers itself.
module \$bmux (A, S, Y);
  parameter WIDTH = 1;
  parameter S_WIDTH = 1;
  parameter _TECHMAP_CONSTMSK_A_ = 0;

  input [(WIDTH << S_WIDTH) - 1:0] A;
  input [S_WIDTH-1:0] S;
  output [WIDTH-1:0] Y;

  // Small selections are control logic, which gains more from being merged with what surrounds it.
  localparam SUITS = WIDTH >= 8 && (S_WIDTH == 2 || S_WIDTH == 3) ||
                     S_WIDTH == 4 && _TECHMAP_CONSTMSK_A_ == 0;
  wire _TECHMAP_FAIL_ = !SUITS;

  genvar i, n;
  generate
    for (i = 0; i < WIDTH && SUITS; i = i + 1) begin : bits
      wire [7:0] of_two;
      wire [3:0] of_four;
      wire [1:0] of_eight;
      for (n = 0; n < 1 << S_WIDTH - 1; n = n + 1) begin : twos
        two_way lut (.A(A[2*n*WIDTH+i]), .B(A[(2*n+1)*WIDTH+i]), .S(S[0]), .Y(of_two[n]));
      end
      for (n = 0; n < 1 << S_WIDTH - 2; n = n + 1) begin : fours
        PFUMX mux (.BLUT(of_two[2*n]), .ALUT(of_two[2*n+1]), .C0(S[1]), .Z(of_four[n]));
      end
      for (n = 0; n < 1 << S_WIDTH - 2 >> 1; n = n + 1) begin : eights
        L6MUX21 mux (.D0(of_four[2*n]), .D1(of_four[2*n+1]), .SD(S[2]), .Z(of_eight[n]));
      end
      if (S_WIDTH == 4) assign Y[i] = S[3] ? of_eight[1] : of_eight[0];
      else if (S_WIDTH == 3) assign Y[i] = of_eight[0];
      else assign Y[i] = of_four[0];
    end
  endgenerate
endmodule
