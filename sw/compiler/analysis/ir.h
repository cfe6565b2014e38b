// ir.h: shorthand for walking LLVM's IR, and for the terms of analysis.h.
#pragma once
#include "compiler/analysis/analysis.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared
#define EACH_FUNCTION(function, module)                                                            \
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;                             \
       function = LLVMGetNextFunction(function))
#define EACH_BLOCK(block, function)                                                                \
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;                          \
       block = LLVMGetNextBasicBlock(block))
#define EACH_INSTRUCTION(instruction, block)                                                       \
  for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;                     \
       instruction = LLVMGetNextInstruction(instruction))
#define EACH_PHI(phi, block)                                                                       \
  for (LLVMValueRef phi = LLVMGetFirstInstruction(block); LLVMIsAPHINode(phi);                     \
       phi = LLVMGetNextInstruction(phi))
#define EACH_USE(use, value)                                                                       \
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
// NOLINTEND(bugprone-macro-parentheses)

const char *ir_name(LLVMValueRef value);

const char *ir_callee(LLVMValueRef instruction); // "" unless it calls a function by name
bool ir_calls(LLVMValueRef instruction, const char *name_prefix);
bool ir_is_hint(LLVMValueRef instruction); // a call that only informs the optimiser
bool ir_is_in(Loop *loop, LLVMValueRef value);
unsigned ir_bits(LLVMValueRef value); // of an integer or pointer; 0 for any other type
LLVMValueRef ir_pointer(LLVMValueRef load_or_store);
LLVMValueRef ir_incoming(LLVMValueRef phi, LLVMBasicBlockRef from);
void ir_set_incoming(LLVMValueRef phi, LLVMBasicBlockRef from, LLVMValueRef value);
unsigned ir_attribute_kind(const char *name);
bool ir_has_attribute(LLVMValueRef function, const char *name);

static inline bool term_is(Term term, int32_t wanted) {
  int32_t value;
  return term_is_constant(term, &value) && value == wanted;
}

static inline Term term_add(Analysis *analysis, Term left, Term right) {
  return term_apply(analysis, TERM_ADD, left, right);
}

static inline Term term_sub(Analysis *analysis, Term left, Term right) {
  return term_apply(analysis, TERM_SUB, left, right);
}

static inline Term term_mul(Analysis *analysis, Term left, Term right) {
  return term_apply(analysis, TERM_MUL, left, right);
}

static inline Term term_offset(Analysis *analysis, Term term, int64_t offset) {
  return term_add(analysis, term, term_constant(analysis, (uint32_t)offset));
}

static inline Term term_scale(Analysis *analysis, Term term, int64_t factor) {
  return term_mul(analysis, term, term_constant(analysis, (uint32_t)factor));
}

// Whether left - right is a constant.
static inline bool term_distance(Analysis *analysis, Term left, Term right, int32_t *distance) {
  return term_is_constant(term_sub(analysis, left, right), distance);
}
