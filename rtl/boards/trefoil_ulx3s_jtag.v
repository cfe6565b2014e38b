// The ECP5's own JTAG port, for trefoil_ecp5_tap. Our placer moves only the fabric.
module trefoil_ulx3s_jtag (
  output jtck_o,
  output jtdi_o,
  output jshift_o,
  output jupdate_o,
  output jrstn_o,
  output jce1_o,
  output jce2_o,
  input  jtdo_i
);
  (* keep, BEL = "X4/Y94/JTAGG" *)
  JTAGG u_jtag (
    .JTCK(jtck_o), .JTDI(jtdi_o), .JSHIFT(jshift_o), .JUPDATE(jupdate_o), .JRSTN(jrstn_o),
    .JCE1(jce1_o), .JCE2(jce2_o), .JTDO1(jtdo_i), .JTDO2(jtdo_i)
  );
endmodule
