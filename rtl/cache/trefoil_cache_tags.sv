// The cache's directory: which line each frame holds. Every lane and the core can look in a cycle.
//
// Contract: a store hits only in a dirty line. Nothing hits or asks unless open_i.
// Timing:   look-ups and set_o are combinational. A write or a clear shows from the next cycle.
// Reset:    synchronous, as clear_i; the cache is then empty.
module trefoil_cache_tags
  import trefoil_cache_pkg::*;
#(
  parameter int unsigned Sets      = 64,
  parameter int unsigned LineBits  = 20,  // that lines of this memory use
  parameter int unsigned NumProbes = 9
) (
  input  logic       clk_i,
  input  logic       clear_i,
  input  logic       open_i,
  output logic       empty_o,

  input  probe_t     probe_i[NumProbes],
  output sighting_t  sighting_o[NumProbes],

  input  set_index_t index_i,
  output tag_set_t   set_o,
  input  logic       write_i,
  input  tag_set_t   set_i
);
  localparam int unsigned SetBits = $clog2(Sets);

  typedef logic [SetBits-1:0] index_t;

  tag_set_t        sets[Sets];
  logic [Sets-1:0] used_q;  // lets the cache be emptied in one cycle
  logic            unused;

  assign unused = ^index_i;
  assign set_o  = used_q[index_t'(index_i)] ? sets[index_t'(index_i)] : '0;

  always_ff @(posedge clk_i) begin
    if (write_i) begin
      sets[index_t'(index_i)]   <= set_i;
      used_q[index_t'(index_i)] <= 1'b1;
      empty_o                   <= 1'b0;
    end
    if (clear_i) {used_q, empty_o} <= {Sets'(0), 1'b1};
  end

  function automatic sighting_t look_up(logic write, line_t line);
    set_index_t index = set_of(line, SetBits);
    logic       used = used_q[index_t'(index)];
    tag_t [NumWays-1:0] tags = sets[index_t'(index)].tags;
    sighting_t  sighting = '{must_ask: open_i, frame: '{index, '0}, default: '0};

    for (int unsigned way = 0; way < NumWays; way++) begin
      if (used && tags[way].present &&
          LineBits'(tag_of(tags[way].line ^ line, SetBits)) == '0) begin
        logic allowed = tags[way].dirty || !write;
        sighting.frame.way |= way_t'(way);
        if (open_i && allowed) sighting.hits |= tags[way].rows;
        if (tags[way].filling && allowed) sighting.must_ask = 1'b0;
        sighting.leads_ahead |= open_i && tags[way].ahead != '0;
      end
    end
    return sighting;
  endfunction

  for (genvar p = 0; p < NumProbes; p++) begin : g_probe
    always_comb begin
      sighting_o[p] = '{frame: 'x, default: '0};
      if (probe_i[p].valid) sighting_o[p] = look_up(probe_i[p].write, probe_i[p].line);
    end
  end

`ifdef TREFOIL_ASSERT
  function automatic logic has_twins(tag_t [NumWays-1:0] tags);
    has_twins = 1'b0;
    for (int unsigned way = 1; way < NumWays; way++) begin
      for (int unsigned other = 0; other < way; other++) begin
        has_twins |= tags[way].present && tags[other].present && tags[way].line == tags[other].line;
      end
    end
  endfunction

  always_ff @(posedge clk_i) if (write_i && !clear_i) begin
    a_a_line_has_one_frame: assert (!has_twins(set_i.tags));
  end
`endif
endmodule
