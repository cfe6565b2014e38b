// One LUT of a wide selection. ABC leaves a box as it is, but counts its delay, in picoseconds.
(* abc9_box, blackbox *)
module two_way (input A, B, S, output Y);
  specify
    (A => Y) = 1100;
    (B => Y) = 1100;
    (S => Y) = 1100;
  endspecify
endmodule
