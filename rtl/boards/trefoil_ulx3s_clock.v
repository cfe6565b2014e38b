// The ULX3S's PLL. It is plain Verilog because read_slang cannot set a vendor cell's parameters.
module trefoil_ulx3s_clock (
  input  clk_25mhz_i,
  output clk_o,
  output locked_o
);
  // 25 MHz / 5 * 8, from an oscillator at 600 MHz.
  (* ICP_CURRENT = "12", LPF_RESISTOR = "8", MFG_ENABLE_FILTEROPAMP = "1", MFG_GMCREF_SEL = "2" *)
  EHXPLLL #(
    .CLKI_DIV    (5),
    .CLKFB_DIV   (8),
    .CLKOP_DIV   (15),
    .CLKOP_CPHASE(7),
    .CLKOP_ENABLE("ENABLED"),
    .FEEDBK_PATH ("CLKOP")
  ) u_pll (
    .CLKI        (clk_25mhz_i),
    .CLKFB       (clk_o),
    .CLKOP       (clk_o),
    .LOCK        (locked_o),
    .RST         (1'b0),
    .STDBY       (1'b0),
    .PHASESEL0   (1'b0),
    .PHASESEL1   (1'b0),
    .PHASEDIR    (1'b1),
    .PHASESTEP   (1'b1),
    .PHASELOADREG(1'b1),
    .PLLWAKESYNC (1'b0),
    .ENCLKOP     (1'b0)
  );
endmodule
