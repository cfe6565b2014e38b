// Flushes the cache when another party may have written outside memory. Nothing can snoop, so this
// goes by the ways in which parties signal to the core. The memory itself flushes before the core
// signals to them.
//
// A flag in the SRAM counts only if the core's load is ordered, so a host that merely fills the SRAM
// costs nothing.
//
// Timing: after stale_o, no access that the core makes from the next cycle hits on an older word.
// Reset:  synchronous.
module trefoil_coherence (
  input  logic clk_i,
  input  logic rst_i,

  input  logic ordered_load_i,   // in each cycle until the access has reached its bank
  input  logic host_writes_i,    // the SRAM, in this cycle

  input  logic irq_i,
  input  logic dma_writes_i,     // the outward channel is busy
  input  logic aborted_i,        // and the loop's last accesses are over
  input  logic lease_ends_i,     // bounds the time for which any word is out of date
  output logic stale_o
);
  logic host_wrote_q, irq_q, dma_writes_q;

  assign stale_o = ordered_load_i && host_wrote_q || irq_i && !irq_q ||
                   dma_writes_q && !dma_writes_i || aborted_i || lease_ends_i;

  always_ff @(posedge clk_i) begin
    {irq_q, dma_writes_q} <= {irq_i, dma_writes_i};
    host_wrote_q          <= host_writes_i || host_wrote_q && !stale_o;
    if (rst_i) host_wrote_q <= 1'b0;
  end
endmodule
