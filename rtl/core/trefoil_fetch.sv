// Chooses the next instruction's address, and predicts branches from the instruction in decode.
//
// Contract: jal and backward branches are taken here, at no cost; whoever finds that wrong
//           redirects, and the new instruction is in decode in the next cycle.
// Outside:  for a word of outside memory, it first puts a load into decode, with far_o. The word comes
//           back from commit, so such an instruction takes four cycles or more.
// Debug:    while the core is halted, decode gets only what the debug module injects.
// Timing:   code_data_i is the word at the address of the last cycle with code_read_o.
// Reset:    synchronous; the first instruction is the first word of the code memory.
module trefoil_fetch
  import trefoil_pkg::*;
  import trefoil_core_pkg::*;
#(
  parameter int unsigned CodeKib    = 256,
  parameter bit          HasOutside = 1'b1
) (
  input  logic         clk_i,
  input  logic         rst_i,

  input  logic         advance_i,      // execute takes the instruction in decode
  input  logic         redirect_i,
  input  logic [31:2]  redirect_pc_i,

  output logic         code_read_o,
  output logic [19:2]  code_address_o,
  input  instruction_t code_data_i,

  input  logic         far_done_i,
  input  logic         far_fault_i,
  input  word_t        far_data_i,

  input  logic         halted_i,
  input  logic         inject_i,
  input  word_t        injected_i,

  output logic         valid_o,
  output word_t        pc_o,
  output instruction_t instruction_o,
  output logic         far_o,
  output logic         fault_o         // there is no word at pc_o
);
  logic [31:2] pc_d, pc_q;
  logic [31:2] jump_target, branch_target, settled;
  logic        started_q, predicts, jumps, loops;

  logic  is_far, far_asked_q, far_come_q, far_fault_q;
  word_t far_word_q;

  assign is_far        = HasOutside && pc_q[31:28] == trefoil_memory_pkg::RegionOutside;
  assign far_o         = is_far && !far_come_q && !halted_i;
  assign valid_o       = halted_i ? inject_i : started_q && !(far_o && far_asked_q);
  assign instruction_o = !is_far && !halted_i ? code_data_i :
                         halted_i ? injected_i : far_come_q ? far_word_q : LoadOfNothing;

  always_ff @(posedge clk_i) begin
    if (advance_i) far_asked_q <= 1'b1;
    if (far_done_i) {far_come_q, far_fault_q, far_word_q} <= {1'b1, far_fault_i, far_data_i};
    if (code_read_o) {far_asked_q, far_come_q} <= '0;
  end

  // An offset's bit 1 is dropped, because a jump that has it set traps in execute.
  logic unused_offset_bits;
  assign unused_offset_bits = instruction_o[21] ^ instruction_o[8];

  // The instruction arrives late, so both targets are added up while it is being recognised.
  assign jump_target   = pc_q + {{12{instruction_o[31]}}, instruction_o[19:12], instruction_o[20],
                                 instruction_o[30:22]};
  assign branch_target = pc_q + {20'hfffff, instruction_o[7], instruction_o[30:25], instruction_o[11:9]};
  assign jumps         = instruction_o.opcode == OpcodeJal;
  assign loops         = instruction_o.opcode == OpcodeBranch && instruction_o[31];

  assign predicts       = started_q && !redirect_i;
  assign settled        = redirect_i ? redirect_pc_i : pc_q + 30'(started_q);
  assign pc_d           = predicts && jumps ? jump_target : predicts && loops ? branch_target : settled;
  assign code_read_o    = redirect_i || advance_i && !far_o || !started_q;
  assign code_address_o = pc_d[19:2];

  always_ff @(posedge clk_i) begin
    started_q <= !rst_i;
    if (rst_i)            pc_q <= CodeBase[31:2];
    else if (code_read_o) pc_q <= pc_d;
  end

  assign pc_o    = {pc_q, 2'b00};
  assign fault_o = !halted_i && (is_far ? far_come_q && far_fault_q :
                                 pc_q[31:20] != CodeBase[31:20] || 32'(pc_q[19:10]) >= CodeKib);

`ifdef TREFOIL_ASSERT
  logic        redirected_q;
  logic [31:2] redirect_pc_q;

  always_ff @(posedge clk_i) begin
    redirected_q  <= !rst_i && redirect_i;
    redirect_pc_q <= redirect_pc_i;
    if (!rst_i && redirected_q) begin
      a_redirect_takes_a_cycle: assert ((valid_o || halted_i) && pc_q == redirect_pc_q);
    end
  end
`endif
endmodule
