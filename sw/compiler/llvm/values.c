#include "compiler/llvm/values.h"
#include <string.h>

const char *llvm_name(LLVMValueRef value) {
  size_t length;
  const char *name = LLVMGetValueName2(value, &length);
  return length ? name : "";
}

const char *llvm_callee(LLVMValueRef instruction) {
  if (!LLVMIsACallInst(instruction)) return "";
  LLVMValueRef callee = LLVMGetCalledValue(instruction);
  return LLVMIsAFunction(callee) ? llvm_name(callee) : "";
}

bool llvm_calls(LLVMValueRef instruction, const char *name_prefix) {
  return strncmp(llvm_callee(instruction), name_prefix, strlen(name_prefix)) == 0;
}

bool llvm_is_hint(LLVMValueRef instruction) {
  static const char *const hints[] = {
      "llvm.assume",   "llvm.dbg.",       "llvm.experimental.noalias",
      "llvm.prefetch", "llvm.sideeffect", "llvm.donothing"};
  for (size_t i = 0; i < sizeof hints / sizeof *hints; i++)
    if (llvm_calls(instruction, hints[i])) return true;
  return false;
}

bool llvm_is_in(LlvmLoop *loop, LLVMValueRef value) {
  return LLVMIsAInstruction(value) && loop_contains(loop, LLVMGetInstructionParent(value));
}

unsigned llvm_bits(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (LLVMGetTypeKind(type) == LLVMPointerTypeKind) return 32;
  return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
}

bool llvm_is_float(LLVMValueRef value) {
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMFloatTypeKind;
}

unsigned llvm_width(LLVMValueRef value) { return llvm_is_float(value) ? 32 : llvm_bits(value); }

LLVMValueRef llvm_pointer(LLVMValueRef load_or_store) {
  return LLVMGetOperand(load_or_store, LLVMIsAStoreInst(load_or_store) ? 1 : 0);
}

LLVMValueRef llvm_incoming(LLVMValueRef phi, LLVMBasicBlockRef from) {
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
    if (LLVMGetIncomingBlock(phi, i) == from) return LLVMGetIncomingValue(phi, i);
  return NULL;
}

void llvm_set_incoming(LLVMValueRef phi, LLVMBasicBlockRef from, LLVMValueRef value) {
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
    if (LLVMGetIncomingBlock(phi, i) == from) LLVMSetOperand(phi, i, value);
}

unsigned llvm_attribute_kind(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool llvm_has_attribute(LLVMValueRef function, const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                                     llvm_attribute_kind(name));
}

static unsigned kind_of_mark(LLVMValueRef instruction, const char *name) {
  return LLVMGetMDKindIDInContext(LLVMGetTypeContext(LLVMTypeOf(instruction)), name,
                                  (unsigned)strlen(name));
}

bool llvm_has_mark(LLVMValueRef instruction, const char *name) {
  return LLVMHasMetadata(instruction) &&
         LLVMGetMetadata(instruction, kind_of_mark(instruction, name));
}

void llvm_set_mark(LLVMValueRef instruction, const char *name, bool is_set) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(instruction));
  LLVMSetMetadata(instruction, kind_of_mark(instruction, name),
                  is_set ? LLVMMDNodeInContext(context, NULL, 0) : NULL);
}

LLVMBasicBlockRef *llvm_blocks_of(Arena *arena, Analysis *analysis, LlvmLoop *loop) {
  LLVMBasicBlockRef *blocks = ARENA_NEW(arena, LLVMBasicBlockRef, loop_block_count(loop));
  loop_blocks(analysis, loop, blocks);
  return blocks;
}

bool llvm_is_exit(LlvmLoop *loop, LLVMBasicBlockRef target) {
  return !loop_contains(loop, target) && !LLVMIsAUnreachableInst(LLVMGetFirstInstruction(target));
}

bool llvm_never_returns(LLVMBasicBlockRef block) {
  enum { MAX_JUMPS = 8 }; // each loop that is left adds one
  LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
  for (int jumps = 0; jumps < MAX_JUMPS && LLVMGetNumSuccessors(end) == 1; jumps++)
    end = LLVMGetBasicBlockTerminator(LLVMGetSuccessor(end, 0));
  return LLVMIsAUnreachableInst(end);
}

bool llvm_keeps_rolled(LlvmLoop *loop) {
  static const char *const wishes[] = {MARK_OFFLOAD, MARK_NO_OFFLOAD, "llvm.loop.unroll.disable",
                                       "llvm.loop.unroll.count"};
  for (size_t i = 0; i < sizeof wishes / sizeof *wishes; i++)
    if (loop_has_option(loop, wishes[i])) return true;
  return false;
}
