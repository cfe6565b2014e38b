// Reaches the debug transport through an ECP5's own JTAG port. The pins are those of its JTAGG cell,
// whose instruction ER1 (0x32) stands for dtmcs, and ER2 (0x38) for dmi.
//
// Timing: it samples the pins with clk_i. After TCK rises, JTAGG shows the TAP's new state and the
//         TDI of that edge, and it takes JTDO when TCK falls. So each level of TCK must last eight
//         cycles or more.
// Reset:  synchronous.
module trefoil_ecp5_tap
  import trefoil_debug_pkg::*;
(
  input  logic  clk_i,
  input  logic  rst_i,

  input  logic  jtck_i,
  input  logic  jtdi_i,
  input  logic  jshift_i,
  input  logic  jupdate_i,
  input  logic  jrstn_i,
  input  logic  jce1_i,     // in Capture-DR and Shift-DR, under ER1
  input  logic  jce2_i,
  output logic  jtdo_o,     // for JTDO1 and JTDO2

  output scan_t scan_o,
  input  logic  scan_bit_i
);
  typedef struct packed {
    logic tdi, shift, update, rstn, ce1, ce2;
  } pins_t;

  logic [3:0] tck_q;         // a cycle longer than the others' way, so that they have settled
  pins_t      early_q, pins_q;
  logic       enabled_q, shifted_q;  // as the TAP was before this edge
  logic       selected_q, is_dmi_q;  // by the scan under way; nothing says so in Update-DR

  assign jtdo_o = scan_bit_i;

  always_ff @(posedge clk_i) begin
    tck_q   <= {tck_q[2:0], jtck_i};
    early_q <= '{jtdi_i, jshift_i, jupdate_i, jrstn_i, jce1_i, jce2_i};
    pins_q  <= early_q;
    scan_o  <= '{reset: !pins_q.rstn, is_dmi: is_dmi_q, tdi: pins_q.tdi, default: '0};

    if (tck_q[3:2] == 2'b01) begin
      enabled_q      <= pins_q.ce1 || pins_q.ce2;
      shifted_q      <= pins_q.shift;
      scan_o.capture <= enabled_q && !shifted_q;
      scan_o.shift   <= enabled_q && shifted_q;
      scan_o.update  <= selected_q && pins_q.update;
      if (pins_q.update) selected_q <= 1'b0;
      if (pins_q.ce1 || pins_q.ce2) {selected_q, is_dmi_q} <= {1'b1, pins_q.ce2};
    end

    if (rst_i || !pins_q.rstn) {enabled_q, selected_q} <= '0;
    if (rst_i) scan_o <= '0;
  end
endmodule
