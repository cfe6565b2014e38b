// Makes a generic LUT of each box, so that opt_lut can fold other logic into its spare input. A
// slice's multiplexer must be fed by a LUT, so one that opt_lut would remove becomes the vendor's.
module two_way (input A, B, S, output Y);
  // Nets are numbered from 4, after the constants.
  parameter _TECHMAP_BITS_CONNMAP_ = 0;
  parameter _TECHMAP_CONNMAP_A_ = 0;
  parameter _TECHMAP_CONNMAP_B_ = 0;
  parameter _TECHMAP_CONNMAP_S_ = 0;

  localparam DISTINCT = _TECHMAP_CONNMAP_A_ >= 4 && _TECHMAP_CONNMAP_B_ >= 4 &&
                        _TECHMAP_CONNMAP_S_ >= 4 && _TECHMAP_CONNMAP_A_ != _TECHMAP_CONNMAP_B_;

  generate
    if (DISTINCT) \$lut #(.WIDTH(3), .LUT(8'hca)) lut (.A({S, B, A}), .Y(Y));
    else LUT4 #(.INIT(16'hf0cc)) lut (.A(1'b0), .B(A), .C(B), .D(S), .Z(Y));
  endgenerate
endmodule
