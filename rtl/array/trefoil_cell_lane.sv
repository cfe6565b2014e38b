// The loads and stores of a cell that owns a lane, and the pointers that they step.
//
// Timing: while decode_i is high, op_i, aux_i and row_first_i describe the next step. The request
//         is combinational in that step. result_o is valid in the step in which a load's data is due.
module trefoil_cell_lane
  import trefoil_pkg::*;
  import trefoil_array_pkg::*;
  import trefoil_extensions_pkg::*;
#(
  parameter bit HasUnaligned = 1'b1
) (
  input  logic         clk_i,
  input  logic         decode_i,
  input  logic [5:0]   op_i,
  input  logic [4:0]   aux_i,
  input  logic         row_first_i,

  input  logic         step_i,
  input  logic         opens_phase_i,
  input  logic         slack_i,
  input  logic         live_i,
  input  logic         skipped_i,
  input  logic [3:0]   skipped_bytes_i,
  input  word_t        a_i,
  input  word_t        b_i,           // imm, where a stepping access begins a row
  input  word_t        c_i,
  output logic         may_access_o,  // the step has a live access; known before its predicate
  output unit_result_t result_o,

  output logic         valid_o,
  output access_t      access_o,
  input  word_t        data_i
);
  localparam op_set_t Storing = ops_from(OpSb, OpSw) | ops_from(OpSbStep, OpSwStep);
  localparam op_set_t Bytes = ops_from(OpLb, OpLbu) | ops_from(OpLbStep, OpLbuStep) |
                              1 << OpSb | 1 << OpSbStep;
  localparam op_set_t Halves = ops_from(OpLh, OpLhu) | ops_from(OpLhStep, OpLhuStep) |
                               1 << OpSh | 1 << OpShStep;
  localparam op_set_t Signed = 1 << OpLb | 1 << OpLbStep | 1 << OpLh | 1 << OpLhStep;

  logic       accesses_q, steps_q, from_pointer_q, write_q, signed_q, packed_q;
  logic [1:0] size_q, scale_q;
  logic [3:0] pointer_q;

  always_ff @(posedge clk_i) if (decode_i) begin
    accesses_q     <= Accessing[op_i];
    steps_q        <= Stepping[op_i];
    from_pointer_q <= Stepping[op_i] && !row_first_i;
    scale_q        <= Stepping[op_i] ? '0 : aux_i[1:0];
    pointer_q      <= aux_i[3:0];
    write_q        <= Storing[op_i];
    signed_q       <= Signed[op_i];
    size_q         <= {!(Bytes[op_i] || Halves[op_i]), Halves[op_i]};
    packed_q       <= 1'b0;
    if (HasUnaligned && is_packed_access(op_i, aux_i)) begin
      accesses_q     <= 1'b1;
      steps_q        <= is_packed_step(op_i);
      from_pointer_q <= is_packed_step(op_i) && !row_first_i;
      scale_q        <= '0;
      write_q        <= is_packed_step(op_i) ? aux_i[4] : aux_i == 5'(OpSp);
      packed_q       <= 1'b1;
    end
  end

  word_t pointers_q[16];
  word_t address;

  // The memory decodes the address in this same cycle, so it must not pass the ALU's shifter.
  function automatic word_t scaled_b();
    word_t scaled[4] = '{b_i, b_i << 1, b_i << 2, b_i << 3};
    return scaled[scale_q];
  endfunction

  always_comb begin
    address = 'x;
    if (may_access_o) address = (from_pointer_q ? pointers_q[pointer_q] : a_i) + scaled_b();
  end

  assign may_access_o = accesses_q && live_i;
  assign valid_o      = step_i && may_access_o && !(packed_q ? skipped_bytes_i == '1 : skipped_i);
  assign access_o     = '{
      is_packed: packed_q, skipped: packed_q ? skipped_bytes_i : '0,
      write: write_q, size: size_q, is_signed: signed_q, address: address, data: c_i
  };

  logic [2:0] loads_q;  // bit n: a load was issued n + 1 steps ago

  assign result_o = '{valid: !opens_phase_i && (slack_i ? loads_q[2] : loads_q[1]), value: data_i};

  always_ff @(posedge clk_i) if (step_i) begin
    loads_q <= {opens_phase_i ? 2'b00 : loads_q[1:0], accesses_q && !write_q};
    if (steps_q && live_i) pointers_q[pointer_q] <= address;
  end
endmodule
