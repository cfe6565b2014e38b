#include "compiler/lift/rare_paths.h"
#include "compiler/lift/flow.h"
#include "compiler/lift/obstacles.h"
#include "compiler/llvm/frequency.h"
#include "compiler/tuning/tuning.h"
#include <string.h>

typedef struct {
  Arena *arena;
  Analysis *analysis;
  LlvmLoop *loop;
  LLVMBasicBlockRef *blocks;
  unsigned block_count;
  RarePaths *rare;
} Finder;

static bool is_rare(const Finder *finder, LLVMBasicBlockRef block) {
  return pointer_map_get(&finder->rare->blocks, block);
}

// Returns whether that is news.
static bool mark_rare(const Finder *finder, LLVMBasicBlockRef block) {
  if (is_rare(finder, block)) return false;
  pointer_map_put(finder->arena, &finder->rare->blocks, block, block);
  return true;
}

static bool has_common_predecessor(const Finder *finder, LLVMBasicBlockRef block) {
  EACH_USE(use, LLVMBasicBlockAsValue(block)) {
    LLVMValueRef branch = LLVMGetUser(use);
    if (LLVMIsAInstruction(branch) && !is_rare(finder, LLVMGetInstructionParent(branch)))
      return true;
  }
  return false;
}

static bool has_common_successor(const Finder *finder, LLVMBasicBlockRef block) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
    LLVMBasicBlockRef target = LLVMGetSuccessor(branch, i);
    if (loop_contains(finder->loop, target) && !is_rare(finder, target)) return true;
  }
  return false;
}

static bool has_common_exit(const Finder *finder, LlvmLoop *inner) {
  for (unsigned i = 0; i < finder->block_count; i++) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(finder->blocks[i]);
    if (!loop_contains(inner, finder->blocks[i]) || is_rare(finder, finder->blocks[i])) continue;
    for (unsigned n = 0; n < LLVMGetNumSuccessors(branch); n++) {
      LLVMBasicBlockRef target = LLVMGetSuccessor(branch, n);
      if (!loop_contains(inner, target) && loop_contains(finder->loop, target) &&
          !is_rare(finder, target))
        return true;
    }
  }
  return false;
}

static bool is_on_common_path(const Finder *finder, LLVMBasicBlockRef block) {
  LlvmLoop *holder = analysis_loop_at(finder->analysis, block);
  if (holder != finder->loop && block == loop_header(holder) &&
      (is_rare(finder, loop_preheader(holder)) || is_rare(finder, loop_latch(holder)) ||
       !has_common_exit(finder, holder)))
    return false;
  return has_common_predecessor(finder, block) && has_common_successor(finder, block);
}

// What only a rare block leads to, or what leads only to one, is rare too. Returns whether a way
// round the loop is left.
static bool spread(const Finder *finder) {
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (unsigned i = 0; i < 2 * finder->block_count; i++) {
      LLVMBasicBlockRef block =
          finder->blocks[i < finder->block_count ? i : 2 * finder->block_count - 1 - i];
      if (!is_rare(finder, block) && !is_on_common_path(finder, block))
        has_changed |= mark_rare(finder, block);
    }
    if (is_rare(finder, finder->blocks[0]) || is_rare(finder, loop_latch(finder->loop)))
      return false;
  }
  return true;
}

static unsigned instructions_in(LLVMBasicBlockRef block) {
  unsigned count = 0;
  EACH_INSTRUCTION(instruction, block) count += !obstacle_is_ignored(instruction);
  return count;
}

// Most values are positive (Ball and Larus), and a bound that is loaded again is seldom 0.
static bool tests_for_any(LlvmLoop *loop, LLVMValueRef test) {
  LLVMValueRef count = LLVMGetOperand(test, 0), least = LLVMIsAConstantInt(LLVMGetOperand(test, 1));
  if (!least || llvm_bits(least) > 64 || LLVMConstIntGetZExtValue(least) > 1) return false;
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
  return predicate == (LLVMIsNull(least) ? LLVMIntSGT : LLVMIntSLT) ||
         (LLVMIsALoadInst(count) && !llvm_is_in(loop, llvm_pointer(count)));
}

bool rare_paths_is_zero_trip_test(Analysis *analysis, LLVMValueRef test, LlvmLoop *inner) {
  if (!LLVMIsAICmpInst(test)) return false;
  if (tests_for_any(loop_parent(inner), test)) return true;
  if (!loop_exit_is_computable(analysis, inner, loop_latch(inner))) return false;
  for (unsigned i = 0; i < 2; i++) {
    if (LLVMIsAConstant(LLVMGetOperand(test, i))) continue;
    EACH_USE(use, LLVMGetOperand(test, i)) {
      LLVMValueRef user = LLVMGetUser(use);
      if (LLVMGetInstructionParent(user) == loop_preheader(inner) ||
          (llvm_is_in(inner, user) && (LLVMIsAICmpInst(user) || LLVMIsAPHINode(user))))
        return true;
    }
  }
  return false;
}

// NULL unless a test that may change from trip to trip decides whether the node runs.
static LLVMValueRef deciding_test(const Finder *finder, const Flow *flow, unsigned node) {
  const FlowNode *before = &flow->nodes[flow_nearest_dominator(flow, node)];
  if (before->child || node_set_has(before->post_dominators, node)) return NULL;
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(before->block);
  LLVMValueRef test =
      LLVMIsABranchInst(branch) ? LLVMGetCondition(branch) : LLVMGetOperand(branch, 0);
  return llvm_is_in(finder->loop, test) ? test : NULL;
}

// The innermost branches come first. Returns whether there is any.
static bool mark_costly(const Finder *finder) {
  Flow flow;
  if (flow_find_common(finder->arena, finder->analysis, finder->loop, true, &finder->rare->blocks,
                       NULL, &flow)
          .reason)
    return false;
  bool has_any = false;
  for (unsigned node = flow.node_count; --node;) {
    LLVMValueRef test = deciding_test(finder, &flow, node);
    unsigned inside = 0, outside = 0;
    for (const FlowNode *other = flow.nodes; test && other < flow.nodes + flow.node_count;
         other++) {
      bool is_inside = node_set_has(other->dominators, node);
      if (is_inside && other->child &&
          rare_paths_is_zero_trip_test(finder->analysis, test, other->child))
        test = NULL;
      else if (is_inside && other->child)
        has_any |= mark_rare(finder, other->block);
      if (!is_rare(finder, other->block))
        *(is_inside ? &inside : &outside) += instructions_in(other->block);
    }
    if (test && inside > outside && inside >= MIN_COSTLY_BRANCH)
      has_any |= mark_rare(finder, flow.nodes[node].block);
  }
  return has_any;
}

// The core gets a second copy of the loop, in which no label of the program may stand again.
static bool can_be_copied(LLVMValueRef instruction) {
  if (LLVMIsATerminatorInst(instruction))
    return LLVMIsABranchInst(instruction) || LLVMIsASwitchInst(instruction);
  if (!LLVMIsACallInst(instruction) || !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
    return true;
  size_t length;
  const char *text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(instruction), &length);
  return !memchr(text, ':', length);
}

static void note_call(RarePaths *rare, LLVMValueRef call) {
  static const char *const of_frame[] = {"llvm.returnaddress", "llvm.frameaddress", "llvm.stack",
                                         "llvm.va_",           "llvm.read_",        "llvm.write_"};
  rare->has_call |= !llvm_calls(call, "llvm.") || llvm_calls(call, "llvm.mem");
  rare->needs_own_frame |= LLVMIsAInlineAsm(LLVMGetCalledValue(call)) != NULL;
  for (size_t i = 0; i < sizeof of_frame / sizeof *of_frame; i++)
    rare->needs_own_frame |= llvm_calls(call, of_frame[i]);
}

// It goes on while something is below a small constant, as one that refills a bit buffer does.
static bool is_short(LlvmLoop *loop) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(loop_latch(loop));
  LLVMValueRef test =
      LLVMIsABranchInst(branch) && LLVMIsConditional(branch) ? LLVMGetCondition(branch) : NULL;
  LLVMValueRef bound = LLVMIsAICmpInst(test) ? LLVMIsAConstantInt(LLVMGetOperand(test, 1)) : NULL;
  if (!bound || llvm_bits(bound) > 64 || LLVMConstIntGetZExtValue(bound) > MAX_REENTRY_BREAK_EVEN)
    return false;
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
  return LLVMGetSuccessor(branch, 0) == loop_header(loop)
             ? predicate == LLVMIntSLT || predicate == LLVMIntULT
             : predicate == LLVMIntSGT || predicate == LLVMIntUGT;
}

static bool is_fit_to_part(const Finder *finder) {
  for (unsigned i = 0; i < finder->block_count; i++) {
    if (!loop_preheader(analysis_loop_at(finder->analysis, finder->blocks[i]))) return false;
    finder->rare->loop_instructions += instructions_in(finder->blocks[i]);
    EACH_INSTRUCTION(instruction, finder->blocks[i]) {
      if (!can_be_copied(instruction)) return false;
      if (LLVMIsACallInst(instruction)) note_call(finder->rare, instruction);
    }
  }
  return finder->rare->loop_instructions <= MAX_NEST_INSTRUCTIONS;
}

static void list_entries(const Finder *finder) {
  RarePaths *rare = finder->rare;
  for (unsigned i = 0; i < finder->block_count; i++) {
    LLVMBasicBlockRef block = finder->blocks[i];
    if (!is_rare(finder, block)) continue;
    if (has_common_predecessor(finder, block)) {
      ARENA_PUSH(finder->arena, rare->entries, rare->entry_count, block);
      if (frequency_is_measured(finder->loop) &&
          analysis_loop_at(finder->analysis, block) == finder->loop)
        rare->measured_share += frequency_in_trip(finder->loop, block);
    }
    EACH_INSTRUCTION(instruction, block) {
      if (!rare->line) rare->line = instruction_loc(instruction).line;
    }
  }
}

const RarePaths *rare_paths_find(const Program *program, Analysis *analysis, LlvmLoop *loop,
                                 Rarity rarity) {
  Arena *arena = program->arena;
  if (loop_block_count(loop) == 1) return NULL;
  Finder finder = {arena,
                   analysis,
                   loop,
                   llvm_blocks_of(arena, analysis, loop),
                   loop_block_count(loop),
                   ARENA_NEW(arena, RarePaths, 1)};
  if (!is_fit_to_part(&finder)) return NULL;
  for (unsigned i = 0; i < finder.block_count; i++) {
    EACH_INSTRUCTION(instruction, finder.blocks[i]) {
      if (obstacle_of(program, loop, instruction).reason) mark_rare(&finder, finder.blocks[i]);
    }
  }
  if (!spread(&finder) || (rarity == RARE_COSTLY && !(mark_costly(&finder) && spread(&finder))))
    return NULL;
  list_entries(&finder);
  finder.rare->is_short = is_short(loop);
  return finder.rare->entry_count ? finder.rare : NULL;
}
