// Maps wide 4- and 8-way selections onto the multiplexers that join an ECP5 slice's LUTs.
//
// They then take 2 and 4 LUTs a bit, and one level of logic. ABC finds neither form: it needs 3 and
// 7 LUTs, and it makes the design half as large again if it may use these multiplexers itself.
module \$bmux (A, S, Y);
  parameter WIDTH = 1;
  parameter S_WIDTH = 1;

  input [(WIDTH << S_WIDTH) - 1:0] A;
  input [S_WIDTH-1:0] S;
  output [WIDTH-1:0] Y;

  // Narrow selections are control logic, which gains more from being merged with what surrounds it.
  localparam SUITS = WIDTH >= 8 && (S_WIDTH == 2 || S_WIDTH == 3);
  wire _TECHMAP_FAIL_ = !SUITS;

  localparam SELECT_BY_D = 16'hf0cc;  // Z = D ? C : B

  genvar i, n;
  generate
    for (i = 0; i < WIDTH && SUITS; i = i + 1) begin : bits
      wire [3:0] of_two;
      wire [1:0] of_four;
      for (n = 0; n < 1 << S_WIDTH - 1; n = n + 1) begin : twos
        LUT4 #(.INIT(SELECT_BY_D)) lut (
          .A(1'b0), .B(A[2*n*WIDTH+i]), .C(A[(2*n+1)*WIDTH+i]), .D(S[0]), .Z(of_two[n])
        );
      end
      for (n = 0; n < 1 << S_WIDTH - 2; n = n + 1) begin : fours
        PFUMX mux (.BLUT(of_two[2*n]), .ALUT(of_two[2*n+1]), .C0(S[1]), .Z(of_four[n]));
      end
      if (S_WIDTH == 3) L6MUX21 eight (.D0(of_four[0]), .D1(of_four[1]), .SD(S[2]), .Z(Y[i]));
      else assign Y[i] = of_four[0];
    end
  endgenerate
endmodule
