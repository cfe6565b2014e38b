#include "compiler/lower/hoist.h"
#include "support/pointer_map.h"

enum { MOST_LOADS = 12 }; // each takes a register and a check

typedef struct {
  Arena *arena;
  Analysis *analysis;
  Loop *nest;
  LLVMBasicBlockRef *blocks;
  unsigned block_count;
  LLVMBuilderRef builder;
  PointerMap bets; // clones that depend on a hoisted load
  Hoisted hoisted;
} Hoister;

static void redirect(Hoister *hoister, LLVMValueRef original, LLVMValueRef replacement) {
  Hoisted *hoisted = &hoister->hoisted;
  for (LLVMUseRef use; (use = LLVMGetFirstUse(original));) {
    LLVMValueRef user = LLVMGetUser(use);
    unsigned operand = 0;
    while (LLVMGetOperand(user, operand) != original) operand++;
    LLVMSetOperand(user, operand, replacement);
    ARENA_PUSH(hoister->arena, hoisted->redirected, hoisted->redirected_count,
               {user, original, operand});
  }
}

static void clone_ahead(Hoister *hoister, LLVMValueRef instruction) {
  LLVMValueRef clone = LLVMInstructionClone(instruction);
  instruction_drop_assumptions(clone);
  LLVMInsertIntoBuilder(hoister->builder, clone);
  ARENA_PUSH(hoister->arena, hoister->hoisted.clones, hoister->hoisted.clone_count, clone);
  pointer_map_put(hoister->arena, &hoister->bets, clone, clone);
  redirect(hoister, instruction, clone);
}

static bool is_stored_to(const Hoister *hoister, LLVMValueRef pointer) {
  EACH_USE(use, pointer) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAStoreInst(user) && ir_is_in(hoister->nest, user)) return true;
  }
  return false;
}

static bool leaves(const Hoister *hoister, LLVMBasicBlockRef block) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
    if (!loop_contains(hoister->nest, LLVMGetSuccessor(branch, i))) return true;
  return false;
}

static bool always_runs(const Hoister *hoister, LLVMBasicBlockRef block) {
  for (unsigned i = 0; i < hoister->block_count; i++) {
    LLVMBasicBlockRef other = hoister->blocks[i];
    if ((other == loop_latch(hoister->nest) || leaves(hoister, other)) &&
        !analysis_dominates(hoister->analysis, block, other))
      return false;
  }
  return true;
}

static bool can_hoist_load(const Hoister *hoister, LLVMValueRef load) {
  LLVMValueRef pointer = ir_pointer(load);
  // A pointer that is itself a bet may be stale, and lead nowhere.
  return hoister->hoisted.load_count < MOST_LOADS && !pointer_map_get(&hoister->bets, pointer) &&
         !is_stored_to(hoister, pointer) &&
         (analysis_can_speculate(load) || always_runs(hoister, LLVMGetInstructionParent(load)));
}

static bool has_invariant_operands(const Hoister *hoister, LLVMValueRef instruction) {
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
    if (ir_is_in(hoister->nest, LLVMGetOperand(instruction, (unsigned)i))) return false;
  return true;
}

static bool hoist_instruction(Hoister *hoister, LLVMValueRef instruction) {
  if (!LLVMGetFirstUse(instruction) || !has_invariant_operands(hoister, instruction)) return false;
  if (LLVMIsALoadInst(instruction)) {
    if (!can_hoist_load(hoister, instruction)) return false;
    ARENA_PUSH(hoister->arena, hoister->hoisted.loads, hoister->hoisted.load_count, instruction);
  } else if (!analysis_can_speculate(instruction)) {
    return false;
  }
  clone_ahead(hoister, instruction);
  return true;
}

// LLVM merges a value that was loaded before with the same one loaded again.
static bool hoist_phi(Hoister *hoister, LLVMValueRef phi) {
  if (!LLVMGetFirstUse(phi) || ir_bits(phi) > 32) return false;
  LLVMValueRef bet = NULL;
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMValueRef value = LLVMGetIncomingValue(phi, i);
    if (value != phi && (ir_is_in(hoister->nest, value) || LLVMIsAConstant(value))) return false;
    if (pointer_map_get(&hoister->bets, value))
      bet = value;
    else if (value != phi && !LLVMIsALoadInst(value) && !LLVMIsAPHINode(value))
      return false;
  }
  if (!bet) return false;
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMValueRef value = LLVMGetIncomingValue(phi, i);
    if (value != phi && value != bet)
      ARENA_PUSH(hoister->arena, hoister->hoisted.equalities, hoister->hoisted.equality_count,
                 {value, bet});
  }
  redirect(hoister, phi, bet);
  return true;
}

Hoisted hoist_loads(Arena *arena, Analysis *analysis, Loop *nest) {
  LLVMValueRef ahead = LLVMGetBasicBlockTerminator(loop_preheader(nest));
  Hoister hoister = {.arena = arena, .analysis = analysis, .nest = nest};
  hoister.block_count = loop_block_count(nest);
  hoister.blocks = ARENA_NEW(arena, LLVMBasicBlockRef, hoister.block_count);
  loop_blocks(analysis, nest, hoister.blocks);
  hoister.builder = LLVMCreateBuilderInContext(LLVMGetTypeContext(LLVMTypeOf(ahead)));
  LLVMPositionBuilderBefore(hoister.builder, ahead);
  for (bool changed = true; changed;) {
    changed = false;
    for (unsigned i = 0; i < hoister.block_count; i++) {
      EACH_INSTRUCTION(instruction, hoister.blocks[i]) {
        changed |= LLVMIsAPHINode(instruction) ? hoist_phi(&hoister, instruction)
                                               : hoist_instruction(&hoister, instruction);
      }
    }
  }
  LLVMDisposeBuilder(hoister.builder);
  return hoister.hoisted;
}

void hoist_undo(Hoisted *hoisted) {
  while (hoisted->redirected_count) {
    Redirected use = hoisted->redirected[--hoisted->redirected_count];
    LLVMSetOperand(use.user, use.operand, use.original);
  }
  while (hoisted->clone_count) {
    LLVMValueRef clone = hoisted->clones[--hoisted->clone_count];
    if (!LLVMGetFirstUse(clone)) LLVMInstructionEraseFromParent(clone);
  }
}
