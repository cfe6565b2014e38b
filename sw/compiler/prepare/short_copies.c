#include "compiler/prepare/short_copies.h"
#include "compiler/lift/intrinsics.h"
#include "compiler/lift/obstacles.h"
#include "compiler/llvm/edit.h"
#include "compiler/tuning/tuning.h"

typedef struct {
  LLVMBasicBlockRef *blocks, preheader;
  LLVMValueRef *calls, length;
  unsigned block_count, call_count;
} CopyingLoop;

static bool is_copy_or_fill(LLVMValueRef instruction) {
  return (llvm_calls(instruction, "llvm.memcpy.p") || llvm_calls(instruction, "llvm.memset.p")) &&
         LLVMIsNull(LLVMGetOperand(instruction, 3));
}

// Returns false unless the loop is small, and calls nothing but copies and fills of one length.
static bool read_loop(Arena *arena, Analysis *analysis, LlvmLoop *loop, CopyingLoop *found) {
  *found = (CopyingLoop){llvm_blocks_of(arena, analysis, loop), loop_preheader(loop),
                         .block_count = loop_block_count(loop)};
  if (loop_has_option(loop, MARK_NO_OFFLOAD) || loop_has_option(loop, MARK_OFFLOAD)) return false;
  unsigned size = 0;
  for (unsigned i = 0; i < found->block_count; i++) {
    EACH_INSTRUCTION(call, found->blocks[i]) {
      size++;
      if (!LLVMIsACallInst(call) || obstacle_is_ignored(call) || intrinsic_is_known(call)) continue;
      if (!is_copy_or_fill(call) || (found->length && found->length != LLVMGetOperand(call, 2)))
        return false;
      found->length = LLVMGetOperand(call, 2);
      ARENA_PUSH(arena, found->calls, found->call_count, call);
    }
  }
  return found->length && found->preheader && size <= MAX_VERSIONED_INSTRUCTIONS &&
         !LLVMIsAConstant(found->length) && llvm_bits(found->length) == 32 &&
         !llvm_is_in(loop, found->length);
}

static void expand(Program *program, LLVMValueRef call) {
  LLVMBuilderRef builder = program->builder;
  LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetModuleContext(program->module));
  LLVMBasicBlockRef before = LLVMGetInstructionParent(call), body = edit_split_before(call);
  LLVMBasicBlockRef after = edit_split_before(call), sources[] = {before, body};
  LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(body));
  LLVMPositionBuilderBefore(builder, call); // for its place in the source
  LLVMPositionBuilderAtEnd(builder, body);
  LLVMValueRef index = LLVMBuildPhi(builder, program->word, ""), value = LLVMGetOperand(call, 1);
  if (llvm_calls(call, "llvm.memcpy"))
    value = LLVMBuildLoad2(builder, byte,
                           LLVMBuildInBoundsGEP2(builder, byte, value, &index, 1, ""), "");
  LLVMBuildStore(builder, value,
                 LLVMBuildInBoundsGEP2(builder, byte, LLVMGetOperand(call, 0), &index, 1, ""));
  LLVMValueRef indices[] = {program_word(program, 0),
                            LLVMBuildNUWAdd(builder, index, program_word(program, 1), "")};
  LLVMAddIncoming(index, indices, sources, 2);
  LLVMBuildCondBr(builder,
                  LLVMBuildICmp(builder, LLVMIntEQ, indices[1], LLVMGetOperand(call, 2), ""), after,
                  body);
  LLVMInstructionEraseFromParent(call);
}

static void version(Program *program, const CopyingLoop *loop) {
  LLVMBuilderRef builder = program->builder;
  LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(loop->preheader));
  // The loop need not reach a call, and the length may then be undefined.
  LLVMValueRef length = LLVMBuildFreeze(builder, loop->length, "");
  LLVMValueRef is_short = LLVMBuildICmp(
      builder, LLVMIntULT, LLVMBuildAdd(builder, length, program_word(program, UINT32_MAX), ""),
      program_word(program, MAX_SHORT_COPY_BYTES), "");
  edit_version_loop(loop->blocks, loop->block_count, loop->preheader, is_short);
  for (unsigned i = 0; i < loop->call_count; i++) {
    LLVMSetOperand(loop->calls[i], 2, length);
    expand(program, loop->calls[i]);
  }
}

static bool has_copy_of_unknown_length(LLVMValueRef function) {
  EACH_BLOCK(block, function) {
    EACH_INSTRUCTION(call, block) {
      if (is_copy_or_fill(call) && !LLVMIsAConstant(LLVMGetOperand(call, 2))) return true;
    }
  }
  return false;
}

bool short_copies_version(Program *program) {
  CopyingLoop *loops = NULL, next;
  unsigned count = 0;
  EACH_FUNCTION(function, program->module) {
    if (!has_copy_of_unknown_length(function) || llvm_has_attribute(function, "optsize") ||
        llvm_has_attribute(function, "optnone"))
      continue;
    Analysis *analysis = analysis_open(function);
    for (unsigned i = 0; i < analysis_loop_count(analysis); i++) {
      LlvmLoop *loop = analysis_loop(analysis, i);
      if (loop_child_count(loop) || !read_loop(program->arena, analysis, loop, &next)) continue;
      LlvmLoop *parent = loop_parent(loop);
      CopyingLoop nest;
      bool is_nest = parent && loop_child_count(parent) == 1 &&
                     read_loop(program->arena, analysis, parent, &nest);
      ARENA_PUSH(program->arena, loops, count, is_nest ? nest : next);
    }
    analysis_close(analysis);
  }
  for (unsigned i = 0; i < count; i++) version(program, &loops[i]);
  return count;
}
