// edit.h: changes to LLVM's IR that its C interface does not offer.
#pragma once
#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Moves a block's terminator to a new block after it, which is returned.
LLVMBasicBlockRef edit_split_end(LLVMBasicBlockRef block);

// Moves the instruction and all that follow it to a new block, which is returned.
LLVMBasicBlockRef edit_split_before(LLVMValueRef instruction);

// Returns a new block that runs ahead of the instruction if the condition holds.
LLVMBasicBlockRef edit_branch_before(LLVMValueRef instruction, LLVMValueRef condition);

// Has a copy of a loop run in its place unless the condition holds. The blocks are as below.
void edit_version_loop(const LLVMBasicBlockRef *blocks, unsigned count, LLVMBasicBlockRef preheader,
                       LLVMValueRef condition);

// Puts a copy of one trip between a loop and its preheader, and returns the new preheader. The
// header is the first of the blocks, and every value that leaves them must pass a phi.
LLVMBasicBlockRef edit_peel_trip(const LLVMBasicBlockRef *blocks, unsigned count,
                                 LLVMBasicBlockRef preheader, LLVMBasicBlockRef latch);

// Whatever the attributes say. Returns false if LLVM cannot.
bool edit_inline(LLVMValueRef call);

// The copy is internal to the module.
LLVMValueRef edit_copy_function(LLVMValueRef function);

void edit_branch_weights(LLVMValueRef branch, uint32_t if_true, uint32_t if_false);

// Follows a value through LLVM's passes, which may replace it. Gives NULL once it is deleted.
typedef struct Tracker Tracker;
Tracker *tracker_open(LLVMValueRef value);
LLVMValueRef tracker_value(const Tracker *tracker);
void tracker_close(Tracker *tracker);

#ifdef __cplusplus
}
#endif
