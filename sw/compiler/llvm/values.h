// values.h: shorthand for walking and reading LLVM's IR.
#pragma once
#include "compiler/llvm/analysis.h"
#include "support/arena.h"

// Clang's loop pragmas that <trefoil.h> borrows for its markers.
#define MARK_OFFLOAD "llvm.loop.pipeline.initiationinterval"
#define MARK_NO_OFFLOAD "llvm.loop.pipeline.disable"

// On a call whose work a copy of the function has done; see driver/pure_calls.h.
#define MARK_COPIED_CALL "trefoil.copied.call"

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

const char *llvm_name(LLVMValueRef value);

const char *llvm_callee(LLVMValueRef instruction); // "" unless it calls a function by name
bool llvm_calls(LLVMValueRef instruction, const char *name_prefix);
bool llvm_is_hint(LLVMValueRef instruction); // a call that only informs the optimiser
bool llvm_is_in(LlvmLoop *loop, LLVMValueRef value);
unsigned llvm_bits(LLVMValueRef value); // of an integer or pointer; 0 for any other type
bool llvm_is_float(LLVMValueRef value);
unsigned llvm_width(LLVMValueRef value); // as llvm_bits(), but a float has 32
LLVMValueRef llvm_pointer(LLVMValueRef load_or_store);
LLVMValueRef llvm_incoming(LLVMValueRef phi, LLVMBasicBlockRef from);
void llvm_set_incoming(LLVMValueRef phi, LLVMBasicBlockRef from, LLVMValueRef value);
unsigned llvm_attribute_kind(const char *name);
bool llvm_has_attribute(LLVMValueRef function, const char *name);

// A mark is metadata without contents.
bool llvm_has_mark(LLVMValueRef instruction, const char *name);
void llvm_set_mark(LLVMValueRef instruction, const char *name, bool is_set);

// In reverse post-order, so the header comes first; loop_block_count() says how many.
LLVMBasicBlockRef *llvm_blocks_of(Arena *arena, Analysis *analysis, LlvmLoop *loop);
// Whether a branch to this block leaves the loop for somewhere that a valid program can go.
bool llvm_is_exit(LlvmLoop *loop, LLVMBasicBlockRef target);
// Whether it leads straight to a call that does not return, as a failed assertion does.
bool llvm_never_returns(LLVMBasicBlockRef block);
bool llvm_keeps_rolled(LlvmLoop *loop); // a marker or a pragma forbids unrolling it fully
