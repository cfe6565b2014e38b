// The execute stage: holds the operands, computes, resolves branches and sends accesses.
//
// Contract: an instruction leaves only when commit has room, so whatever it sets going here is
//           certain to reach commit with no older trap ahead of it.
// Hazards:  a result from this stage is forwarded to the instruction behind it. Any other reaches
//           the operands through bypass_i, which they watch for as long as they wait here. That
//           covers late results, and the array's live-outs a cycle after their writes.
//           A float's result comes a stage later still, through write_back_i, which is the older.
// Claim:    it is taken and given up here, so that its result is forwarded like a sum. No older
//           instruction can still change loop_in_flight_i when one leaves.
// Order:    an access is ordered if it follows the hint, which no interrupt parts from it, or if it
//           lies in the ordered code.
// Debug:    a halt displaces an instruction as an interrupt does. While a trigger watches data, an
//           access stays a cycle longer, so that no comparison lies on its path to the memories.
//           The debugger's accesses are ordered, and so is the first after them, which may have been
//           parted from its hint.
module trefoil_execute
  import trefoil_pkg::*;
  import trefoil_float_pkg::*;
  import trefoil_core_pkg::*;
  import trefoil_debug_pkg::*;
#(
  parameter bit Zfinx = 1'b1
) (
  input  logic         clk_i,
  input  logic         rst_i,

  input  logic         decode_valid_i,
  input  word_t        decode_pc_i,
  input  instruction_t decode_instruction_i,
  input  decoded_t     decoded_i,
  input  logic         decode_is_ordered_i,
  input  word_t        read_data_i[core_reads(Zfinx)],
  output logic         decode_taken_o,

  input  crf_write_t   bypass_i,
  input  crf_write_t   write_back_i,
  input  logic         array_writes_i,
  input  reg_index_t   array_index_i,
  input  logic         interrupt_i,
  input  irq_e         interrupt_cause_i,
  input  word_t        stack_limit_i,
  input  logic [2:0]   frm_i,
  input  logic         commit_ready_i,
  input  logic         commit_done_i,   // the instruction in commit leaves, or there is none
  input  logic         flush_i,

  input  logic         loop_in_flight_i,
  input  logic         wait_releases_i, // a wait.release ends in commit
  output logic         claimed_o,

  input  debug_control_t debug_i,
  input  logic         halted_i,
  input  logic         code_hit_i,      // a trigger's, on the instruction in decode
  input  logic         data_hit_i,      // on access_o
  output logic         issues_o,        // an instruction leaves

  output logic         redirect_o,
  output logic [31:2]  redirect_pc_o,
  output logic         access_valid_o,
  output access_t      access_o,
  output order_e       order_o,
  output executed_t    executed_o,      // the commit stage's register
  output unit_reply_t  unit_o,          // of the unit that it uses
  output float_flags_t flags_o,         // that it raises, unless it is a KindFloat
  output float_result_t float_o         // of the KindFloat in write-back
);
  logic         occupied_q;
  decoded_t     decoded_q;
  word_t        pc_q, rs1_q;
  word_t        rs2_q;      // or the immediate of an OP-IMM
  instruction_t instruction_q;
  logic         starved_q;  // an operand is still on its way through a bypass

  kind_e      kind;
  logic [2:0] funct3;
  logic       could_leave, leaves, write_back_fills;
  logic       unwatched_q, triggered_q;

  assign write_back_fills = executed_o.is_float || (write_back_i.valid && executed_o.rd != '0);

  assign kind           = decoded_q.kind;
  assign funct3         = instruction_q.funct3;
  assign could_leave    = occupied_q && commit_ready_i && !starved_q &&
                          !(decoded_q.drains && write_back_fills);
  assign leaves         = could_leave && !unwatched_q;
  assign issues_o       = leaves && kind != KindFarFetch;
  assign decode_taken_o = decode_valid_i && (!occupied_q || leaves);

  logic hinted_q, in_ordered_code_q, is_data_access, interrupted, halts, breaks;

  assign is_data_access = kind inside {KindLoad, KindStore};
  assign halts          = (debug_i.halts || triggered_q) && kind != KindFarFetch;
  assign breaks         = debug_i.halts_at_ebreak && kind == KindEbreak;
  assign interrupted    = halts || interrupt_i && kind != KindFarFetch && !(hinted_q && is_data_access);
  assign order_o        = kind == KindFence ? OrderFence :
                          is_data_access && (hinted_q || in_ordered_code_q) ? OrderAccess : OrderNone;

  always_ff @(posedge clk_i) begin
    if (decode_taken_o) in_ordered_code_q <= decode_is_ordered_i;
    if (leaves && kind != KindFarFetch) hinted_q <= instruction_q == OrderedHint && !interrupted;
    if (halted_i) hinted_q <= 1'b1;
    if (rst_i) hinted_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (decode_taken_o) begin
      unwatched_q <= debug_i.watches && decoded_i.kind inside {KindLoad, KindStore};
      triggered_q <= code_hit_i;
    end else if (could_leave && unwatched_q) begin
      unwatched_q <= 1'b0;
      triggered_q <= triggered_q || data_hit_i;
    end
  end

  halt_cause_e halt_cause;
  logic        is_taken, unused_debug;

  assign halt_cause   = debug_i.has_stepped ? HaltStep : debug_i.halts ? HaltRequest :
                        triggered_q ? HaltTrigger : HaltEbreak;
  assign is_taken     = loop_in_flight_i || debug_i.refuses_claims;
  assign unused_debug = ^{debug_i.withdraws_wait, debug_i.withdraws_call, debug_i.masks_interrupts};

  // Arithmetic.
  logic  register_form, condition;
  word_t alu_result, sum, address, relative, following, result;

  assign register_form = instruction_q.opcode[5];  // set in OP and BRANCH, clear in OP-IMM
  assign address       = rs1_q + decoded_q.immediate;
  assign relative      = pc_q + decoded_q.immediate;
  assign following     = pc_q + 32'd4;

  trefoil_alu u_alu (
    .funct3_i    (funct3),
    .subtract_i  (register_form && instruction_q.funct7[5]),
    .arithmetic_i(instruction_q.funct7[5]),
    .a_i         (rs1_q),
    .b_i         (rs2_q),
    .result_o    (alu_result),
    .sum_o       (sum),
    .condition_o (condition)
  );

  unit_request_t requests[NumUnits];
  unit_reply_t   replies[NumUnits];
  logic          lacks_rounding, unit_starts, float_starts, is_quick_float;
  float_result_t quick_float;

  assign lacks_rounding = decoded_q.reads_frm && frm_i > LastRounding;
  assign unit_starts    = leaves && !interrupted && kind == KindUnit && !lacks_rounding;
  assign float_starts   = Zfinx && leaves && !interrupted && kind == KindFloat && !lacks_rounding;
  assign is_quick_float = Zfinx && kind == KindQuickFloat;

  for (genvar u = 0; u < NumUnits; u++) begin : g_request
    assign requests[u] = '{valid: unit_starts && decoded_q.unit == unit_e'(u), operation: funct3[1:0]};
  end

  trefoil_multiplier u_multiplier (
    .clk_i,
    .request_i(requests[UnitMultiplier]),
    .a_i      (rs1_q),
    .b_i      (rs2_q),
    .reply_o  (replies[UnitMultiplier])
  );

  trefoil_divider u_divider (
    .clk_i,
    .rst_i,
    .request_i (requests[UnitDivider]),
    .dividend_i(rs1_q),
    .divisor_i (rs2_q),
    .reply_o   (replies[UnitDivider])
  );

  if (Zfinx) begin : g_floats
    word_t        rs3_q;
    float_flags_t divider_flags;

    always_ff @(posedge clk_i) begin
      if (decode_taken_o) rs3_q <= operand(decode_instruction_i.funct7[6:2], read_data_i[2]);
      else                rs3_q <= newest(decoded_q.rs3, rs3_q);
    end

    trefoil_core_floats u_floats (
      .clk_i,
      .rst_i,
      .instruction_i  (instruction_q),
      .rounding_i     (decoded_q.reads_frm ? frm_i : funct3),
      .rs1_i          (rs1_q),
      .rs2_i          (rs2_q),
      .rs3_i          (rs3_q),
      .is_quick_i     (is_quick_float),
      .quick_o        (quick_float),
      .starts_i       (float_starts),
      .pipelined_o    (float_o),
      .divides_i      (requests[UnitFloatDivider].valid),
      .divider_o      (replies[UnitFloatDivider]),
      .divider_flags_o(divider_flags)
    );

    assign flags_o = executed_o.uses_unit ? divider_flags : executed_o.flags;
  end else begin : g_no_floats
    logic unused;
    assign unused                          = ^requests[UnitFloatDivider];
    assign {quick_float, float_o, flags_o} = '0;
    assign replies[UnitFloatDivider]       = '{done: 1'b1, result: '0};
  end

  // A unit with nothing to do is done, so the path to the memories need not choose among them.
  always_comb begin
    unit_o = '{done: 1'b1, result: replies[executed_o.unit].result};
    for (int unsigned u = 0; u < NumUnits; u++) unit_o.done &= replies[u].done;
  end

  always_comb begin
    unique case (kind)
      KindAlu:                        result = alu_result;
      KindLui:                        result = decoded_q.immediate;
      KindAuipc:                      result = relative;
      KindJal, KindJalr:              result = following;
      KindLoad, KindStore, KindStart: result = address;
      KindClaim:                      result = 32'(claimed_o || is_taken);
      default:                        result = is_quick_float ? quick_float.value : rs1_q;
    endcase
  end

  // Control flow. Fetch has already taken jal, and any branch with a negative offset.
  logic  backward, jumps;
  word_t target;

  assign backward      = decoded_q.immediate[31];
  assign jumps         = kind inside {KindJal, KindJalr} || (kind == KindBranch && condition);
  assign target        = kind == KindJalr ? {address[31:1], 1'b0} : relative;
  assign redirect_o    = leaves && (kind == KindJalr || (kind == KindBranch && condition != backward));
  assign redirect_pc_o = kind == KindBranch && backward ? following[31:2] : target[31:2];

  // Memory.
  assign access_valid_o = leaves && !interrupted && uses_data_port(kind);
  assign access_o       = '{
    is_packed: 1'b0,
    skipped:   '0,
    write:     kind == KindStore,
    size:      funct3[1:0],
    is_signed: !funct3[2],
    address:   address,
    data:      rs2_q
  };

  // The exceptions that need no answer from anyone else.
  logic   raises;
  cause_e cause;
  word_t  first;

  always_comb begin
    raises = 1'b1;
    cause  = CauseIllegal;
    first  = result;
    if (kind == KindAlu) begin
      raises = decoded_q.rd == StackPointer && funct3 == '0 && sum < stack_limit_i;
      cause  = CauseStackOverflow;
    end else if (kind == KindFetchFault) begin
      cause = CauseFetchAccess;
      first = pc_q;
    end else if (kind == KindEcall) begin
      cause = CauseEcall;
      first = '0;
    end else if (kind == KindIllegal || lacks_rounding) begin
      first = instruction_q;
    end else if (jumps && target[1]) begin
      cause = CauseFetchMisaligned;
      first = target;
    end else begin
      raises = 1'b0;
    end
  end

  function automatic word_t newest(reg_index_t index, word_t stored);
    if (bypass_i.valid && bypass_i.index == index) return bypass_i.data;
    return write_back_i.valid && write_back_i.index == index ? write_back_i.data : stored;
  endfunction

  function automatic logic produced_here(reg_index_t index);
    return occupied_q && decoded_q.rd != '0 && decoded_q.rd == index;
  endfunction

  // Taken straight from the instruction's fields, whether or not they name registers.
  function automatic word_t operand(reg_index_t index, word_t stored);
    return produced_here(index) ? result : newest(index, stored);
  endfunction

  function automatic logic awaits_float(reg_index_t index);
    return executed_o.is_float && executed_o.rd != '0 && executed_o.rd == index;
  endfunction

  // For the instruction in decode: whether the register will still be missing in the next cycle.
  function automatic logic comes_late(reg_index_t index);
    return produced_here(index) ? result_is_late(kind) : awaits_float(index);
  endfunction

  // Likewise for the one that waits here, if commit's instruction leaves.
  function automatic logic stays_late(reg_index_t index);
    return (array_writes_i && array_index_i == index) || awaits_float(index);
  endfunction

  always_ff @(posedge clk_i) begin
    if (decode_taken_o) begin
      occupied_q    <= 1'b1;
      decoded_q     <= decoded_i;
      pc_q          <= decode_pc_i;
      instruction_q <= decode_instruction_i;
      rs1_q         <= operand(decode_instruction_i.rs1, read_data_i[0]);
      rs2_q         <= decode_instruction_i.opcode == OpcodeOpImm ?
                       32'(signed'(decode_instruction_i[31:20])) :
                       operand(decode_instruction_i.rs2, read_data_i[1]);
      starved_q     <= comes_late(decoded_i.rs1) || comes_late(decoded_i.rs2) ||
                       (Zfinx && comes_late(decoded_i.rs3));
    end else begin
      if (leaves) occupied_q <= 1'b0;
      rs1_q <= newest(decoded_q.rs1, rs1_q);
      rs2_q <= newest(decoded_q.rs2, rs2_q);
      if (commit_done_i) begin
        starved_q <= stays_late(decoded_q.rs1) || stays_late(decoded_q.rs2) ||
                     (decoded_q.rs3 != '0 && stays_late(decoded_q.rs3));
      end
    end
    if (rst_i || flush_i || redirect_o) occupied_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (leaves && !interrupted) begin
      if (kind == KindClaim && !is_taken) claimed_o <= 1'b1;
      if (kind == KindRelease)            claimed_o <= 1'b0;
    end
    if (rst_i || wait_releases_i) claimed_o <= 1'b0;
  end

  logic proceeds;
  assign proceeds = !interrupted && !raises;

  always_ff @(posedge clk_i) begin
    if (leaves) begin
      executed_o <= '{
        kind:        halts || breaks ? KindHalt : interrupted ? KindInterrupt : raises ? KindException : kind,
        is_quick:    proceeds && retires_at_once(kind),
        is_access:   access_valid_o,
        uses_unit:   unit_starts,
        is_float:    float_starts,
        unit:        decoded_q.unit,
        rd:          decoded_q.rd,
        cause:       halts || breaks ? 5'(halt_cause) :
                     interrupted ? 5'(interrupt_cause_i) : 5'(cause),
        flags:       quick_float.flags,
        pc:          pc_q,
        instruction: instruction_q,
        first:       first,
        second:      rs2_q
      };
    end
    if (rst_i || (commit_done_i && !leaves)) begin
      executed_o.kind      <= KindEmpty;
      executed_o.is_quick  <= 1'b1;
      executed_o.is_access <= 1'b0;
      executed_o.uses_unit <= 1'b0;
      executed_o.is_float  <= 1'b0;
      executed_o.rd        <= '0;
    end
  end

`ifdef TREFOIL_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    a_holds_an_instruction: assert (
        !occupied_q || kind != KindEmpty && (kind != KindFarFetch || decoded_q.rd == '0));
    a_floats_are_marked: assert (!occupied_q ||
        decoded_q.drains == (Zfinx && kind inside {KindCsr, KindEbreak, KindStart, KindWait}) &&
        (!decoded_q.reads_frm || kind inside {KindFloat, KindUnit, KindIllegal, KindFetchFault}));
    a_leaves_only_with_room: assert (!leaves || commit_done_i && !flush_i);
    a_units_work_only_for_commit: assert (unit_o.done || executed_o.uses_unit);
    a_claim_changes_in_order: assert (!(leaves && wait_releases_i));
  end
`endif
endmodule
