#include "compiler/driver/pure_calls.h"
#include "compiler/lift/obstacles.h"
#include "compiler/llvm/edit.h"
#include "compiler/tuning/tuning.h"

#define MARK_COPIED_RESULT "trefoil.copied.result"
// On the branches with which a copy checks its assertions, as the call will again.
#define MARK_COPIED_CHECK "trefoil.copied.check"

// For the branch of an assertion, the number of the successor in which it holds; otherwise -1.
static int passing_side(LLVMValueRef branch) {
  if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch)) return -1;
  if (llvm_never_returns(LLVMGetSuccessor(branch, 0))) return 1;
  return llvm_never_returns(LLVMGetSuccessor(branch, 1)) ? 0 : -1;
}

static bool has_loop(LLVMValueRef function) {
  Analysis *analysis = analysis_open(function);
  bool has_any = analysis_loop_count(analysis);
  analysis_close(analysis);
  return has_any;
}

// It stores nothing, unless on the way to aborting.
static bool is_small_and_pure(const Program *program, LLVMValueRef function) {
  if (LLVMIsDeclaration(function) || LLVMGetLinkage(function) == LLVMWeakAnyLinkage ||
      llvm_has_attribute(function, "optnone"))
    return false;
  unsigned size = 0;
  EACH_BLOCK(block, function) {
    if (llvm_never_returns(block) && block != LLVMGetEntryBasicBlock(function)) continue;
    EACH_INSTRUCTION(instruction, block) {
      if (++size > MAX_PURE_CALL_INSTRUCTIONS || LLVMIsAStoreInst(instruction) ||
          LLVMIsAUnreachableInst(instruction) || llvm_calls(instruction, "__trefoil_") ||
          obstacle_of(program, NULL, instruction).reason)
        return false;
    }
  }
  return !has_loop(function);
}

// With a single caller it was not kept apart to save room. That wish gives way only to a whole
// nest.
static bool is_meant_apart(LLVMValueRef function, LlvmLoop *loop) {
  return !LLVMGetNextUse(LLVMGetFirstUse(function)) && !loop_child_count(loop);
}

static bool may_copy(const Program *program, LlvmLoop *loop, LLVMValueRef call) {
  return *llvm_callee(call) && !is_meant_apart(LLVMGetCalledValue(call), loop) &&
         LLVMGetFirstUse(call) && llvm_width(call) &&
         LLVMGetCalledFunctionType(call) == LLVMGlobalGetValueType(LLVMGetCalledValue(call)) &&
         is_small_and_pure(program, LLVMGetCalledValue(call));
}

static void mark_checks(LLVMValueRef function, bool is_marked) {
  EACH_BLOCK(block, function) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    if (passing_side(end) >= 0) llvm_set_mark(end, MARK_COPIED_CHECK, is_marked);
  }
}

// The freeze keeps the copy's result just ahead of the call, also when a loop is cloned.
static void copy(const Program *program, LLVMValueRef call) {
  LLVMValueRef twin = LLVMInstructionClone(call), function = LLVMGetCalledValue(call);
  LLVMPositionBuilderBefore(program->builder, call);
  LLVMInsertIntoBuilder(program->builder, twin);
  LLVMValueRef result = LLVMBuildFreeze(program->builder, twin, "");
  llvm_set_mark(result, MARK_COPIED_RESULT, true);
  LLVMReplaceAllUsesWith(call, result);
  mark_checks(function, true);
  llvm_set_mark(call, MARK_COPIED_CALL, edit_inline(twin));
  mark_checks(function, false);
}

static bool copy_calls_in(const Program *program, LLVMValueRef function) {
  LLVMValueRef *calls = NULL;
  unsigned count = 0;
  Analysis *analysis = analysis_open(function);
  EACH_BLOCK(block, function) {
    LlvmLoop *loop = analysis_loop_at(analysis, block);
    if (!loop) continue;
    EACH_INSTRUCTION(call, block) {
      // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
      if (may_copy(program, loop, call)) ARENA_PUSH(program->arena, calls, count, call);
    }
  }
  analysis_close(analysis);
  for (unsigned i = 0; i < count; i++) copy(program, calls[i]);
  return count;
}

void pure_calls_copy(Program *program) {
  bool has_any = false;
  EACH_FUNCTION(function, program->module) {
    if (!LLVMIsDeclaration(function) && !llvm_has_attribute(function, "optnone"))
      has_any |= copy_calls_in(program, function);
  }
  if (has_any) program_run_passes(program, "function(loop-simplify,lcssa)");
}

static void restore(LLVMValueRef instruction) {
  if (llvm_has_mark(instruction, MARK_COPIED_CALL)) {
    llvm_set_mark(instruction, MARK_COPIED_CALL, false);
    LLVMValueRef result = LLVMGetPreviousInstruction(instruction);
    if (result && llvm_has_mark(result, MARK_COPIED_RESULT))
      LLVMReplaceAllUsesWith(result, instruction);
  } else if (llvm_has_mark(instruction, MARK_COPIED_CHECK) && passing_side(instruction) >= 0) {
    LLVMTypeRef flag = LLVMTypeOf(LLVMGetCondition(instruction));
    LLVMSetCondition(instruction, LLVMConstInt(flag, passing_side(instruction) == 0, false));
  }
}

void pure_calls_restore(const Program *program) {
  EACH_FUNCTION(function, program->module) {
    EACH_BLOCK(block, function) { EACH_INSTRUCTION(instruction, block) restore(instruction); }
  }
}
