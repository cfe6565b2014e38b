// Lays the design's trace out for the checker and the counters: RtlProbe and RtlLane in rtl.h.
//
// Timing: the outputs describe the cycle before, as the core's retirement record does.
module trefoil_probe
  import trefoil_pkg::*;
  import trefoil_array_pkg::*;
  import trefoil_soc_pkg::*;
(
  input  logic   clk_i,
  input  trace_t trace_i,
  output word_t  words_o[12],
  output word_t  lanes_o[3*NumLanes]
);
  always_ff @(posedge clk_i) begin
    words_o[0] <= 32'(trace_i.loop.activity);
    words_o[1] <= 32'({
      trace_i.debugger_loaded,
      trace_i.resumes,
      trace_i.halted,
      trace_i.restarts,
      trace_i.running,
      trace_i.cache_missed,
      trace_i.dma_busy,
      trace_i.aborts,
      trace_i.core_waits,
      trace_i.memory.outside_busy,
      trace_i.loop.stalled,
      trace_i.put.valid,
      trace_i.loop.step,
      trace_i.advances
    });
    if (trace_i.loop.activity != ActivityIdle) begin
      words_o[2] <= trace_i.loop.image;
      words_o[3] <= 32'(trace_i.loop.context_number);
      words_o[4] <= 32'(trace_i.lanes);
      words_o[5] <= 32'(trace_i.loop.put_column);
      words_o[6] <= 32'(trace_i.put.index);
      words_o[7] <= trace_i.put.data;
    end
    if (trace_i.loop.stalled) begin
      {words_o[9], words_o[8]}   <= trace_i.memory.late_by_two;
      {words_o[11], words_o[10]} <= trace_i.memory.late_by_three;
    end
  end

  for (genvar lane = 0; lane < NumLanes; lane++) begin : g_lane
    always_ff @(posedge clk_i) begin
      if (trace_i.loop.step && trace_i.lanes[lane]) begin
        automatic access_t access = trace_i.accesses[lane].access;
        lanes_o[3*lane]   <= access.address;
        lanes_o[3*lane+1] <= access.data;
        lanes_o[3*lane+2] <= {4'b0, access.is_packed ? ~access.skipped : 4'b0,
                              8'(access.is_signed), 8'(access.size), 8'(access.write)};
      end
    end
  end
endmodule
