#include "compiler/llvm/edit.h"
#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/ProfDataUtils.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

using llvm::BasicBlock;
using llvm::unwrap;
using llvm::wrap;

LLVMBasicBlockRef edit_split_end(LLVMBasicBlockRef block) {
  return wrap(unwrap(block)->splitBasicBlock(unwrap(block)->getTerminator()));
}

static llvm::Value *copy_of(llvm::ValueToValueMapTy &copies, llvm::Value *value) {
  llvm::Value *copy = copies.lookup(value);
  return copy ? copy : value;
}

LLVMBasicBlockRef edit_split_before(LLVMValueRef instruction) {
  auto *first = unwrap<llvm::Instruction>(instruction);
  return wrap(first->getParent()->splitBasicBlock(first));
}

LLVMBasicBlockRef edit_branch_before(LLVMValueRef instruction, LLVMValueRef condition) {
  return wrap(
      SplitBlockAndInsertIfThen(unwrap(condition), unwrap<llvm::Instruction>(instruction), false)
          ->getParent());
}

void edit_version_loop(const LLVMBasicBlockRef *blocks, unsigned count, LLVMBasicBlockRef preheader,
                       LLVMValueRef condition) {
  llvm::SmallVector<BasicBlock *> clones;
  llvm::ValueToValueMapTy copies;
  for (unsigned i = 0; i < count; i++) {
    clones.push_back(
        CloneBasicBlock(unwrap(blocks[i]), copies, "", unwrap(preheader)->getParent()));
    copies[unwrap(blocks[i])] = clones.back();
  }
  remapInstructionsInBlocks(clones, copies);
  for (unsigned i = 0; i < count; i++)
    for (BasicBlock *target : successors(unwrap(blocks[i])))
      if (!copies.count(target))
        for (llvm::PHINode &phi : target->phis())
          phi.addIncoming(copy_of(copies, phi.getIncomingValueForBlock(unwrap(blocks[i]))),
                          clones[i]);
  ReplaceInstWithInst(unwrap(preheader)->getTerminator(),
                      llvm::BranchInst::Create(unwrap(blocks[0]), clones[0], unwrap(condition)));
}

LLVMBasicBlockRef edit_peel_trip(const LLVMBasicBlockRef *blocks, unsigned count,
                                 LLVMBasicBlockRef preheader, LLVMBasicBlockRef latch) {
  BasicBlock *header = unwrap(blocks[0]), *before = unwrap(preheader);
  BasicBlock *after = unwrap(edit_split_end(preheader));
  llvm::SmallVector<BasicBlock *> originals, clones;
  llvm::ValueToValueMapTy copies;
  for (unsigned i = 0; i < count; i++) {
    originals.push_back(unwrap(blocks[i]));
    clones.push_back(CloneBasicBlock(originals.back(), copies));
    clones.back()->insertInto(header->getParent(), after);
    copies[originals.back()] = clones.back();
  }
  for (llvm::PHINode &phi : header->phis()) {
    auto *clone = llvm::cast<llvm::PHINode>(copies[&phi]);
    copies[&phi] = phi.getIncomingValueForBlock(after);
    clone->eraseFromParent();
  }
  remapInstructionsInBlocks(clones, copies);
  llvm::SmallVector<llvm::MDNode *> scopes;
  identifyNoAliasScopesToClone(originals, scopes);
  cloneAndAdaptNoAliasScopes(scopes, clones, header->getContext(), "peeled");

  for (unsigned i = 0; i < count; i++)
    for (BasicBlock *target : successors(originals[i]))
      if (!copies.count(target))
        for (llvm::PHINode &phi : target->phis())
          phi.addIncoming(copy_of(copies, phi.getIncomingValueForBlock(originals[i])), clones[i]);
  for (llvm::PHINode &phi : header->phis())
    phi.setIncomingValueForBlock(after,
                                 copy_of(copies, phi.getIncomingValueForBlock(unwrap(latch))));
  llvm::Instruction *repeat = llvm::cast<BasicBlock>(copies[unwrap(latch)])->getTerminator();
  repeat->replaceSuccessorWith(clones[0], after);
  repeat->setMetadata(llvm::LLVMContext::MD_loop, nullptr);
  before->getTerminator()->setSuccessor(0, clones[0]);
  return wrap(after);
}

bool edit_inline(LLVMValueRef call) {
  llvm::InlineFunctionInfo info;
  return InlineFunction(*unwrap<llvm::CallBase>(call), info).isSuccess();
}

LLVMValueRef edit_copy_function(LLVMValueRef function) {
  llvm::ValueToValueMapTy copies;
  llvm::Function *copy = CloneFunction(unwrap<llvm::Function>(function), copies);
  copy->setLinkage(llvm::GlobalValue::InternalLinkage);
  return wrap(copy);
}

void edit_branch_weights(LLVMValueRef branch, uint32_t if_true, uint32_t if_false) {
  setBranchWeights(*unwrap<llvm::Instruction>(branch), {if_true, if_false}, false);
}

struct Tracker {
  llvm::WeakTrackingVH value;
};

Tracker *tracker_open(LLVMValueRef value) { return new Tracker{unwrap(value)}; }

LLVMValueRef tracker_value(const Tracker *tracker) {
  return wrap(static_cast<llvm::Value *>(tracker->value));
}

void tracker_close(Tracker *tracker) { delete tracker; }
