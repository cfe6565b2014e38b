#include "compiler/offload/overlap.h"
#include "compiler/offload/instructions.h"

enum { MOST_BLOCKS = 64, FEWEST_INSTRUCTIONS = 12 }; // less work would not repay the moves

typedef struct {
  Program *program;
  Analysis *analysis;
  const Launch *launch;
  LLVMBasicBlockRef from;                 // where the wait stands
  LLVMValueRef phis[SELECTION_REGISTERS]; // of the exit, for each result
  PointerMap *taken;                      // blocks in which another loop is in flight
  LLVMBasicBlockRef blocks[MOST_BLOCKS];
  unsigned block_count, work;
} Sinker;

static bool needs_result(const Sinker *sinker, LLVMValueRef instruction) {
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
    for (unsigned r = 0; r < sinker->launch->result_count; r++)
      if (LLVMGetOperand(instruction, (unsigned)i) == sinker->phis[r]) return true;
  return false;
}

static bool is_independent(const Sinker *sinker, LLVMValueRef instruction) {
  if (needs_result(sinker, instruction)) return false;
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMLoad:
  case LLVMStore:
    if (LLVMGetVolatile(instruction) || LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic)
      return false;
    for (unsigned i = 0; i < sinker->launch->access_count; i++) {
      LLVMValueRef access = sinker->launch->accesses[i];
      if ((LLVMIsAStoreInst(access) || LLVMIsAStoreInst(instruction)) &&
          analysis_may_overlap(sinker->analysis, access, instruction, NULL))
        return false;
    }
    return true;
  case LLVMCall:
    return ir_is_hint(instruction) ||
           (ir_calls(instruction, "llvm.") && analysis_can_speculate(instruction));
  case LLVMBr:
  case LLVMSwitch:
  case LLVMPHI:
  case LLVMUDiv:
  case LLVMSDiv:
  case LLVMURem:
  case LLVMSRem: return true;
  default: return analysis_can_speculate(instruction);
  }
}

static LLVMValueRef first_obstacle(const Sinker *sinker, LLVMBasicBlockRef block, unsigned *work) {
  EACH_INSTRUCTION(instruction, block) {
    if (!is_independent(sinker, instruction)) return instruction;
    ++*work;
  }
  return NULL;
}

static bool is_listed(const Sinker *sinker, LLVMBasicBlockRef block) {
  for (unsigned i = 0; i < sinker->block_count; i++)
    if (sinker->blocks[i] == block) return true;
  return false;
}

// Lists the blocks from `block` up to `end`. Returns false if any of them stops the wait.
static bool cross(Sinker *sinker, LLVMBasicBlockRef block, LLVMBasicBlockRef end) {
  if (block == end || is_listed(sinker, block)) return true;
  if (sinker->block_count == MOST_BLOCKS || pointer_map_get(sinker->taken, block) ||
      !analysis_dominates(sinker->analysis, sinker->launch->exit, block) ||
      first_obstacle(sinker, block, &sinker->work))
    return false;
  sinker->blocks[sinker->block_count++] = block;
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
    if (!cross(sinker, LLVMGetSuccessor(branch, i), end)) return false;
  return true;
}

// The furthest block that every path from the exit reaches without an obstacle, and only once.
static LLVMBasicBlockRef furthest_block(Sinker *sinker) {
  LLVMBasicBlockRef exit = sinker->launch->exit, best = exit;
  Loop *level = analysis_loop_at(sinker->analysis, exit);
  Sinker kept = *sinker;
  for (LLVMBasicBlockRef end = exit; (end = analysis_post_dominator(sinker->analysis, end));) {
    if (!analysis_dominates(sinker->analysis, exit, end) || pointer_map_get(sinker->taken, end) ||
        (level && !loop_contains(level, end)))
      break;
    if (analysis_loop_at(sinker->analysis, end) != level) continue;
    sinker->block_count = sinker->work = 0;
    if (!cross(sinker, exit, end)) break;
    LLVMValueRef obstacle = first_obstacle(sinker, end, &sinker->work);
    if (obstacle && LLVMIsAPHINode(obstacle)) break;
    kept = *sinker;
    best = end;
  }
  *sinker = kept;
  return best;
}

// Each result must go straight to one phi of the exit.
static bool find_phis(Sinker *sinker) {
  const Launch *launch = sinker->launch;
  LLVMValueRef jump = LLVMGetBasicBlockTerminator(sinker->from);
  if (LLVMGetNumSuccessors(jump) != 1 || LLVMGetSuccessor(jump, 0) != launch->exit) return false;
  for (unsigned i = 0; i < launch->result_count; i++) {
    LLVMUseRef use = LLVMGetFirstUse(launch->results[i]);
    if (!use || LLVMGetNextUse(use) || !LLVMIsAPHINode(LLVMGetUser(use))) return false;
    sinker->phis[i] = LLVMGetUser(use);
  }
  return true;
}

// Paths on which the loop ran on the core meet a wait that does nothing.
static void move_wait(const Sinker *sinker, LLVMValueRef before) {
  const Launch *launch = sinker->launch;
  LLVMValueRef results[SELECTION_REGISTERS];
  for (unsigned i = 0; i < launch->result_count; i++)
    results[i] = LLVMGetPoison(sinker->program->word);
  LLVMPositionBuilderBefore(sinker->program->builder, before);
  LLVMValueRef wait = instructions_wait(sinker->program, results, launch->result_count);
  for (unsigned i = 0; i < launch->result_count; i++) {
    LLVMReplaceAllUsesWith(sinker->phis[i], results[i]);
    LLVMSetOperand(wait, i, sinker->phis[i]);
    ir_set_incoming(sinker->phis[i], sinker->from, program_word(sinker->program, 0));
    if (launch->results[i] != launch->wait) LLVMInstructionEraseFromParent(launch->results[i]);
  }
  LLVMInstructionEraseFromParent(launch->wait);
}

static void sink(Sinker *sinker) {
  if (!find_phis(sinker) || pointer_map_get(sinker->taken, sinker->launch->exit)) return;
  LLVMBasicBlockRef end = furthest_block(sinker);
  LLVMValueRef before = first_obstacle(sinker, end, &sinker->work);
  if (!before) before = LLVMGetBasicBlockTerminator(end);
  if (LLVMIsAPHINode(before) || sinker->work < FEWEST_INSTRUCTIONS) return;
  for (unsigned i = 0; i < sinker->block_count; i++)
    pointer_map_put(sinker->program->arena, sinker->taken, sinker->blocks[i], sinker->taken);
  pointer_map_put(sinker->program->arena, sinker->taken, end, sinker->taken);
  move_wait(sinker, before);
}

void overlap_waits(Program *program, LLVMValueRef function, const Launch *launches,
                   unsigned count) {
  if (!count || program->options->single_phase) return;
  Analysis *analysis = analysis_open(function);
  PointerMap taken = {0};
  for (unsigned i = 0; i < count; i++)
    sink(&(Sinker){program, analysis, &launches[i], LLVMGetInstructionParent(launches[i].wait),
                   .taken = &taken});
  analysis_close(analysis);
}
