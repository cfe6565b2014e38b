// Reaches into the design for what the checker and the counters need: RtlProbe and RtlLane in rtl.h.
//
// Timing: the outputs describe the cycle before, as the core's retirement record does.
module trefoil_probe
  import trefoil_pkg::*;
  import trefoil_array_pkg::*;
(
  input  logic  clk_i,
  output word_t words_o[12],
  output word_t lanes_o[3*NumLanes]
);
  loop_trace_t trace;
  assign trace = u_trefoil.u_soc.u_accelerator.trace_o;

  always_ff @(posedge clk_i) begin
    words_o[0] <= 32'(trace.activity);
    words_o[1] <= 32'({
      u_trefoil.u_soc.dma_busy,
      u_trefoil.u_soc.abort,
      u_trefoil.u_soc.start_valid || u_trefoil.u_soc.loop_wait,
      !u_trefoil.u_soc.u_memory.outside_idle,
      trace.stalled,
      u_trefoil.u_soc.array_write.valid,
      trace.step,
      u_trefoil.u_soc.step
    });
    if (trace.activity != ActivityIdle) begin
      words_o[2] <= u_trefoil.u_soc.u_accelerator.accept ? u_trefoil.u_soc.start.image
                                                         : u_trefoil.u_soc.u_accelerator.image;
      words_o[3] <= 32'(trace.context_number);
      words_o[4] <= 32'(u_trefoil.u_soc.lane_valid);
      words_o[5] <= 32'(trace.put_column);
      words_o[6] <= 32'(u_trefoil.u_soc.array_write.index);
      words_o[7] <= u_trefoil.u_soc.array_write.data;
    end
    if (trace.stalled) begin
      {words_o[9], words_o[8]} <= u_trefoil.u_soc.slack ? '0 : u_trefoil.u_soc.u_memory.pending[1];
      {words_o[11], words_o[10]} <= u_trefoil.u_soc.u_memory.pending[2];
    end
  end

  for (genvar lane = 0; lane < NumLanes; lane++) begin : g_lane
    access_t access;
    assign access = u_trefoil.u_soc.lane_access[lane];

    always_ff @(posedge clk_i) begin
      if (trace.step && u_trefoil.u_soc.lane_valid[lane]) begin
        lanes_o[3*lane]   <= access.address;
        lanes_o[3*lane+1] <= access.data;
        lanes_o[3*lane+2] <= {8'b0, 8'(access.is_signed), 8'(access.size), 8'(access.write)};
      end
    end
  end
endmodule
