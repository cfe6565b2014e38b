#include "compiler/analysis/ir.h"
#include <string.h>

const char *ir_name(LLVMValueRef value) {
  size_t length;
  const char *name = LLVMGetValueName2(value, &length);
  return length ? name : "";
}

const char *ir_callee(LLVMValueRef instruction) {
  if (!LLVMIsACallInst(instruction)) return "";
  LLVMValueRef callee = LLVMGetCalledValue(instruction);
  return LLVMIsAFunction(callee) ? ir_name(callee) : "";
}

bool ir_calls(LLVMValueRef instruction, const char *name_prefix) {
  return strncmp(ir_callee(instruction), name_prefix, strlen(name_prefix)) == 0;
}

bool ir_is_hint(LLVMValueRef instruction) {
  static const char *const hints[] = {
      "llvm.assume",   "llvm.dbg.",       "llvm.experimental.noalias",
      "llvm.prefetch", "llvm.sideeffect", "llvm.donothing"};
  for (size_t i = 0; i < sizeof hints / sizeof *hints; i++)
    if (ir_calls(instruction, hints[i])) return true;
  return false;
}

bool ir_is_in(Loop *loop, LLVMValueRef value) {
  return LLVMIsAInstruction(value) && loop_contains(loop, LLVMGetInstructionParent(value));
}

unsigned ir_bits(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (LLVMGetTypeKind(type) == LLVMPointerTypeKind) return 32;
  return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
}

LLVMValueRef ir_pointer(LLVMValueRef load_or_store) {
  return LLVMGetOperand(load_or_store, LLVMIsAStoreInst(load_or_store) ? 1 : 0);
}

LLVMValueRef ir_incoming(LLVMValueRef phi, LLVMBasicBlockRef from) {
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
    if (LLVMGetIncomingBlock(phi, i) == from) return LLVMGetIncomingValue(phi, i);
  return NULL;
}

void ir_set_incoming(LLVMValueRef phi, LLVMBasicBlockRef from, LLVMValueRef value) {
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
    if (LLVMGetIncomingBlock(phi, i) == from) LLVMSetOperand(phi, i, value);
}

unsigned ir_attribute_kind(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool ir_has_attribute(LLVMValueRef function, const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                                     ir_attribute_kind(name));
}
