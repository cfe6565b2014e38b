// The debugger's triggers: each halts the core before it executes, loads or stores at an address.
//
// Contract: they are of type mcontrol, and belong to debug mode. One matches an address, or an
//           aligned range of a power of two of bytes, in any byte that an access covers.
// Timing:   the two hits follow their addresses in the same cycle.
// Reset:    synchronous; none is then set.
module trefoil_triggers
  import trefoil_pkg::*;
  import trefoil_debug_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_i,

  input  logic        read_i,
  input  logic        write_i,
  input  logic [11:0] csr_i,
  input  word_t       value_i,
  output word_t       data_o,

  input  logic        armed_i,
  input  word_t       pc_i,
  output logic        code_hit_o,
  output logic        watches_o,   // one is set on loads or stores
  input  word_t       address_i,
  input  logic [1:0]  size_i,
  input  logic        stores_i,
  output logic        data_hit_o
);
  localparam int unsigned NumTriggers = 4;

  localparam int unsigned RangeBit = 7;
  localparam int unsigned MachineBit = 6;
  localparam word_t TypeMcontrol = 2;
  localparam word_t Fixed = {4'(TypeMcontrol), 1'b1, 6'd31, 21'h1000};  // dmode, maskmax, action

  typedef logic [NumTriggers-1:0] set_t;

  logic [$clog2(NumTriggers)-1:0] selected_q;
  set_t                           is_range_q, enabled_q, on_execute_q, on_store_q, on_load_q;
  word_t                          address_q[NumTriggers];

  always_comb begin
    data_o = '0;
    if (read_i) begin
      unique case (csr_i)
        CsrTselect: data_o = 32'(selected_q);
        CsrTdata1: begin
          data_o             = Fixed;
          data_o[2:0]        = {on_execute_q[selected_q], on_store_q[selected_q], on_load_q[selected_q]};
          data_o[RangeBit]   = is_range_q[selected_q];
          data_o[MachineBit] = enabled_q[selected_q];
        end
        CsrTdata2: data_o = address_q[selected_q];
        CsrTinfo:  data_o = 1 << TypeMcontrol;
        default: ;
      endcase
    end
  end

  always_ff @(posedge clk_i) begin
    if (write_i) begin
      unique case (csr_i)
        CsrTselect: selected_q <= value_i[$bits(selected_q)-1:0];
        CsrTdata1: begin
          is_range_q[selected_q] <= value_i[RangeBit];
          enabled_q[selected_q]  <= value_i[MachineBit];
          {on_execute_q[selected_q], on_store_q[selected_q], on_load_q[selected_q]} <= value_i[2:0];
        end
        CsrTdata2: address_q[selected_q] <= value_i;
        default: ;
      endcase
    end
    if (rst_i) {selected_q, is_range_q, enabled_q, on_execute_q, on_store_q, on_load_q} <= '0;
  end

  // A range's size is written as ones in the low bits of its address, and a zero above them.
  function automatic logic hits(set_t triggers, word_t address, logic [1:0] covered);
    hits = 1'b0;
    for (int unsigned n = 0; n < NumTriggers; n++) begin
      word_t ignored = 32'(covered) | (is_range_q[n] ? address_q[n] ^ (address_q[n] + 1) : '0);
      hits |= triggers[n] && enabled_q[n] && ((address ^ address_q[n]) & ~ignored) == '0;
    end
  endfunction

  assign watches_o = armed_i && (enabled_q & (on_store_q | on_load_q)) != '0;

  always_comb begin
    {code_hit_o, data_hit_o} = '0;
    if (armed_i && enabled_q != '0) begin
      code_hit_o = hits(on_execute_q, pc_i, 2'b00);
      data_hit_o = hits(stores_i ? on_store_q : on_load_q, address_i, {size_i[1], size_i != '0});
    end
  end
endmodule
