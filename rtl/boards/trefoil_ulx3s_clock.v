// The ULX3S's PLL. It is plain Verilog because read_slang cannot set a vendor cell's parameters.
module trefoil_ulx3s_clock (
  input  clk_25mhz_i,
  output clk_o,
  output locked_o
);
  // The oscillator runs at 600 MHz. The phase detector needs 10 MHz or more to report its lock, so
  // the feedback has an output of its own, at 25 MHz.
  wire feedback;

  (* ICP_CURRENT = "12", LPF_RESISTOR = "8", MFG_ENABLE_FILTEROPAMP = "1", MFG_GMCREF_SEL = "2" *)
  EHXPLLL #(
    .CLKI_DIV    (1),
    .CLKFB_DIV   (1),
    .CLKOP_DIV   (24),
    .CLKOP_CPHASE(23),
    .CLKOP_ENABLE("ENABLED"),
    .CLKOS_DIV   (`CLOCK_DIVIDER),
    .CLKOS_CPHASE(`CLOCK_DIVIDER - 1),
    .CLKOS_ENABLE("ENABLED"),
    .FEEDBK_PATH ("CLKOP")
  ) u_pll (
    .CLKI        (clk_25mhz_i),
    .CLKFB       (feedback),
    .CLKOP       (feedback),
    .CLKOS       (clk_o),
    .LOCK        (locked_o),
    .RST         (1'b0),
    .STDBY       (1'b0),
    .PHASESEL0   (1'b0),
    .PHASESEL1   (1'b0),
    .PHASEDIR    (1'b1),
    .PHASESTEP   (1'b1),
    .PHASELOADREG(1'b1),
    .PLLWAKESYNC (1'b0),
    .ENCLKOP     (1'b0),
    .ENCLKOS     (1'b0)
  );
endmodule
