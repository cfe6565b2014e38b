// mtime, which counts the cycles in which no debugger has the core halted, and mtimecmp.
//
// Timing: irq_o says whether mtime had reached mtimecmp in the cycle before.
// Reset:  synchronous; mtime is zero and mtimecmp all ones.
module trefoil_timer
  import trefoil_soc_pkg::*;
(
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             halted_i,
  input  register_access_t access_i,
  output register_reply_t  reply_o,
  output logic [63:0]      time_o,
  output logic             irq_o
);
  logic [63:0] compare_q;

  always_comb begin
    reply_o = '0;
    unique case (access_i.index)
      TimerTime:        reply_o.data = time_o[31:0];
      TimerTimeHigh:    reply_o.data = time_o[63:32];
      TimerCompare:     reply_o.data = compare_q[31:0];
      TimerCompareHigh: reply_o.data = compare_q[63:32];
      default:          reply_o.error = 1'b1;
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (!halted_i) time_o <= time_o + 1'b1;
    irq_o <= time_o >= compare_q;
    if (access_i.valid && access_i.write) begin
      unique case (access_i.index)
        TimerTime:        time_o <= {time_o[63:32], access_i.data};
        TimerTimeHigh:    time_o <= {access_i.data, time_o[31:0]};
        TimerCompare:     compare_q[31:0] <= access_i.data;
        TimerCompareHigh: compare_q[63:32] <= access_i.data;
        default: ;
      endcase
    end
    if (rst_i) begin
      time_o    <= '0;
      compare_q <= '1;
      irq_o     <= 1'b0;
    end
  end
endmodule
