// RISC-V's JTAG debug transport module: the registers dtmcs and dmi, behind any TAP.
//
// Contract: request_o is held until done_i, unless the TAP's reset or dtmhardreset withdraws it. A
//           scan that comes sooner is told "busy", and so is every other until dmireset.
//           A scan of too few bits is ignored: the next debugger's reset would otherwise complete
//           one that a lost connection had left half done.
// Timing:   scan_bit_o is the next bit out, from the cycle after a capture or shift.
module trefoil_debug_transport
  import trefoil_pkg::*;
  import trefoil_debug_pkg::*;
(
  input  logic         clk_i,
  input  logic         rst_i,

  input  scan_t        scan_i,
  output logic         scan_bit_o,

  output dmi_request_t request_o,
  input  logic         done_i,
  input  word_t        data_i
);
  typedef struct packed {
    logic [DmiAddressBits-1:0] address;
    word_t                     data;
    logic [1:0]                operation;
  } dmi_t;

  localparam logic [1:0] Read = 2'd1;
  localparam logic [1:0] Write = 2'd2;
  localparam logic [3:0] Version = 4'd1;
  localparam int unsigned DmiReset = 16;
  localparam int unsigned HardReset = 17;

  dmi_t       shift_q;
  logic [5:0] missing_q;  // bits
  logic       busy_q;

  assign scan_bit_o = shift_q[0];

  always_ff @(posedge clk_i) begin
    if (request_o.valid && done_i) begin
      request_o.valid <= 1'b0;
      request_o.data  <= data_i;
    end

    if (scan_i.capture) begin
      missing_q <= 6'($bits(dmi_t));
      if (scan_i.is_dmi) begin
        shift_q <= '{request_o.address, request_o.data, {2{busy_q || request_o.valid}}};
        busy_q  <= busy_q || request_o.valid;
      end else begin
        shift_q <= dmi_t'({{2{busy_q}}, 6'(DmiAddressBits), Version});
      end
    end

    if (scan_i.shift) begin
      shift_q <= {scan_i.tdi, shift_q[$bits(dmi_t)-1:1]};
      if (!scan_i.is_dmi) shift_q[31] <= scan_i.tdi;
      if (missing_q != '0) missing_q <= missing_q - 1'b1;
    end

    if (scan_i.update) begin
      if (!scan_i.is_dmi) begin
        if (shift_q[DmiReset] || shift_q[HardReset]) busy_q <= 1'b0;
        if (shift_q[HardReset]) request_o.valid <= 1'b0;
      end else if (!busy_q && missing_q == '0 && shift_q.operation inside {Read, Write}) begin
        request_o <= '{1'b1, shift_q.operation == Write, shift_q.address, shift_q.data};
      end
    end

    if (rst_i || scan_i.reset) begin
      request_o <= '0;
      busy_q    <= 1'b0;
    end
  end
endmodule
