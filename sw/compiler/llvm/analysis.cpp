#include "compiler/llvm/analysis.h"
#include "compiler/llvm/places.h"
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/LoopIterator.h>
#include <llvm/Analysis/MemoryBuiltins.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using llvm::dyn_cast;
using llvm::SCEV;
using llvm::unwrap;
using llvm::wrap;

struct Analysis {
  const llvm::DataLayout &layout;
  llvm::TargetLibraryInfoImpl library_facts;
  llvm::TargetLibraryInfo library;
  llvm::AssumptionCache assumptions;
  llvm::DominatorTree dominators;
  std::optional<llvm::PostDominatorTree> post_dominators;
  llvm::LoopInfo loops;
  llvm::SmallVector<llvm::Loop *, 4> preorder;
  llvm::ScalarEvolution evolution;
  llvm::BasicAAResult by_address;
  llvm::TypeBasedAAResult by_type;
  llvm::AAResults aliases;

  explicit Analysis(llvm::Function &function)
      : layout(function.getDataLayout()),
        library_facts(llvm::Triple(function.getParent()->getTargetTriple())),
        library(library_facts, &function), assumptions(function), dominators(function),
        loops(dominators), preorder(loops.getLoopsInPreorder()),
        evolution(function, library, assumptions, dominators, loops),
        by_address(layout, function, library, assumptions, &dominators), aliases(library) {
    aliases.addAAResult(by_address);
    aliases.addAAResult(by_type);
  }
};

static llvm::Loop *open(LlvmLoop *loop) { return reinterpret_cast<llvm::Loop *>(loop); }
static LlvmLoop *seal(llvm::Loop *loop) { return reinterpret_cast<LlvmLoop *>(loop); }

Analysis *analysis_open(LLVMValueRef function) {
  return new Analysis(*unwrap<llvm::Function>(function));
}

void analysis_close(Analysis *analysis) { delete analysis; }

LLVMBasicBlockRef analysis_post_dominator(Analysis *analysis, LLVMBasicBlockRef block) {
  if (!analysis->post_dominators) analysis->post_dominators.emplace(*unwrap(block)->getParent());
  const llvm::DomTreeNode *next = analysis->post_dominators->getNode(unwrap(block))->getIDom();
  return next ? wrap(next->getBlock()) : nullptr;
}

bool analysis_is_library_function(Analysis *analysis, LLVMValueRef function) {
  llvm::LibFunc which;
  return analysis->library.getLibFunc(unwrap(function)->getName(), which);
}

unsigned analysis_loop_count(Analysis *analysis) {
  return static_cast<unsigned>(analysis->preorder.size());
}

LlvmLoop *analysis_loop(Analysis *analysis, unsigned index) {
  return seal(analysis->preorder[index]);
}

LlvmLoop *analysis_loop_at(Analysis *analysis, LLVMBasicBlockRef block) {
  return seal(analysis->loops.getLoopFor(unwrap(block)));
}

LlvmLoop *loop_parent(LlvmLoop *loop) { return seal(open(loop)->getParentLoop()); }

unsigned loop_child_count(LlvmLoop *loop) {
  return static_cast<unsigned>(open(loop)->getSubLoops().size());
}

LlvmLoop *loop_child(LlvmLoop *loop, unsigned index) {
  return seal(open(loop)->getSubLoops()[index]);
}

unsigned loop_depth(LlvmLoop *loop) { return open(loop)->getLoopDepth(); }

bool loop_contains(LlvmLoop *loop, LLVMBasicBlockRef block) {
  return open(loop)->contains(unwrap(block));
}

LLVMBasicBlockRef loop_header(LlvmLoop *loop) { return wrap(open(loop)->getHeader()); }

LLVMBasicBlockRef loop_preheader(LlvmLoop *loop) {
  return open(loop)->isLoopSimplifyForm() ? wrap(open(loop)->getLoopPreheader()) : nullptr;
}

LLVMBasicBlockRef loop_latch(LlvmLoop *loop) { return wrap(open(loop)->getLoopLatch()); }

unsigned loop_block_count(LlvmLoop *loop) { return open(loop)->getNumBlocks(); }

void loop_blocks(Analysis *analysis, LlvmLoop *loop, LLVMBasicBlockRef *blocks) {
  llvm::LoopBlocksRPO order(open(loop));
  order.perform(&analysis->loops);
  for (llvm::BasicBlock *block : order) *blocks++ = wrap(block);
}

SrcLoc instruction_loc(LLVMValueRef instruction) {
  const auto *at = unwrap<llvm::Instruction>(instruction);
  const llvm::DILocation *location = at->getDebugLoc();
  return location && location->getLine() ? places_of(location, at->getFunction()).loc : SrcLoc{};
}

LoopPlace loop_place(LlvmLoop *loop) {
  llvm::Loop::LocRange range = open(loop)->getLocRange();
  if (!range.getStart()) return {};
  LoopPlace place = places_of(range.getStart(), open(loop)->getHeader()->getParent());
  if (range.getEnd() && open(loop)->getLoopID() && !place.library)
    place.end_line = range.getEnd().getLine();
  return place;
}

bool loop_has_option(LlvmLoop *loop, const char *name) {
  return findOptionMDForLoop(open(loop), name);
}

void loop_add_option(LlvmLoop *loop, const char *name) {
  addStringMetadataToLoop(open(loop), name, 1);
}

unsigned loop_constant_trips(Analysis *analysis, LlvmLoop *loop) {
  return analysis->evolution.getSmallConstantTripCount(open(loop));
}

unsigned loop_max_trips(Analysis *analysis, LlvmLoop *loop) {
  return analysis->evolution.getSmallConstantMaxTripCount(open(loop));
}

bool loop_trips_vary(Analysis *analysis, LlvmLoop *loop) {
  const SCEV *count = analysis->evolution.getSymbolicMaxBackedgeTakenCount(open(loop));
  const llvm::Loop *parent = open(loop)->getParentLoop();
  return parent && !llvm::isa<llvm::SCEVCouldNotCompute>(count) &&
         !analysis->evolution.isLoopInvariant(count, parent);
}

bool loop_exit_is_computable(Analysis *analysis, LlvmLoop *loop, LLVMBasicBlockRef exiting) {
  const SCEV *count = analysis->evolution.getExitCount(open(loop), unwrap(exiting));
  return !llvm::isa<llvm::SCEVCouldNotCompute>(count) &&
         analysis->evolution.getUnsignedRangeMax(count).getActiveBits() <= 32;
}

bool analysis_is_affine(Analysis *analysis, LLVMValueRef value) {
  return llvm::isa<llvm::SCEVAddRecExpr>(analysis->evolution.getSCEV(unwrap(value)));
}

bool analysis_constant_stride(Analysis *analysis, LLVMValueRef value, LlvmLoop *loop,
                              int32_t *stride) {
  const auto *series = dyn_cast<llvm::SCEVAddRecExpr>(analysis->evolution.getSCEV(unwrap(value)));
  if (!series || series->getLoop() != open(loop)) return false;
  const auto *step = dyn_cast<llvm::SCEVConstant>(series->getStepRecurrence(analysis->evolution));
  if (step) *stride = static_cast<int32_t>(step->getAPInt().getSExtValue());
  return step;
}

void analysis_range(Analysis *analysis, LLVMValueRef word, int64_t *low, int64_t *high) {
  llvm::ConstantRange range =
      analysis->evolution.getSignedRange(analysis->evolution.getSCEV(unwrap(word)));
  if (range.isEmptySet()) range = range.inverse();
  *low = range.getSignedMin().getSExtValue();
  *high = range.getSignedMax().getSExtValue();
}

static bool scopes_exclude(const llvm::Instruction *first, const llvm::Instruction *second) {
  const llvm::MDNode *scopes = first->getMetadata(llvm::LLVMContext::MD_alias_scope);
  const llvm::MDNode *excluded = second->getMetadata(llvm::LLVMContext::MD_noalias);
  return scopes && excluded && all_of(scopes->operands(), [&](const llvm::MDOperand &scope) {
           return any_of(excluded->operands(),
                         [&](const llvm::MDOperand &other) { return other.get() == scope.get(); });
         });
}

static llvm::MemoryLocation all_of_object(LLVMValueRef access) {
  LLVMValueRef pointer = wrap(getLoadStorePointerOperand(unwrap(access)));
  return llvm::MemoryLocation::getBeforeOrAfter(unwrap(analysis_object(pointer)));
}

static bool is_restricted(const llvm::MemoryLocation &object) {
  const auto *argument = dyn_cast<llvm::Argument>(object.Ptr);
  return argument && argument->hasNoAliasAttr();
}

Overlap analysis_overlap(Analysis *analysis, LLVMValueRef first, LLVMValueRef second,
                         bool trusts_scopes) {
  const auto *one = unwrap<llvm::Instruction>(first), *other = unwrap<llvm::Instruction>(second);
  llvm::MemoryLocation left = all_of_object(first), right = all_of_object(second);
  llvm::BatchAAResults batch(analysis->aliases);
  batch.enableCrossIterationMode();
  if (batch.alias(left, right) == llvm::AliasResult::NoAlias)
    return is_restricted(left) || is_restricted(right) ? OVERLAP_NOT_BY_RESTRICT : OVERLAP_NEVER;
  if (isNoModRef(batch.getModRefInfoMask(left)) || isNoModRef(batch.getModRefInfoMask(right)))
    return OVERLAP_NEVER; // a constant
  if (trusts_scopes && (scopes_exclude(one, other) || scopes_exclude(other, one)))
    return OVERLAP_NOT_BY_RESTRICT;
  left.AATags.TBAA = one->getAAMetadata().TBAA;
  right.AATags.TBAA = other->getAAMetadata().TBAA;
  llvm::SimpleAAQueryInfo query(analysis->aliases);
  return analysis->by_type.alias(left, right, query, nullptr) == llvm::AliasResult::NoAlias
             ? OVERLAP_NOT_BY_TYPE
             : OVERLAP_POSSIBLE;
}

bool analysis_may_touch(Analysis *analysis, LLVMValueRef access, LLVMValueRef object) {
  llvm::BatchAAResults batch(analysis->aliases);
  batch.enableCrossIterationMode();
  return batch.alias(all_of_object(access), llvm::MemoryLocation::getBeforeOrAfter(
                                                unwrap(object))) != llvm::AliasResult::NoAlias;
}

Touch analysis_touch(Analysis *analysis, LLVMValueRef instruction, LLVMValueRef access,
                     bool by_type) {
  llvm::MemoryLocation place = llvm::MemoryLocation::get(unwrap<llvm::Instruction>(access));
  llvm::ModRefInfo touch = analysis->aliases.getModRefInfo(
      unwrap<llvm::Instruction>(instruction), by_type ? place : place.getWithoutAATags());
  return {isRefSet(touch), isModSet(touch)};
}

bool analysis_escapes(LLVMValueRef variable) {
  return PointerMayBeCaptured(unwrap(variable), true, true, UINT_MAX);
}

LLVMValueRef analysis_object(LLVMValueRef pointer) {
  llvm::SmallVector<const llvm::Value *, 4> objects;
  getUnderlyingObjects(unwrap(pointer), objects, nullptr, 0);
  return wrap(objects.size() == 1 ? objects[0] : getUnderlyingObject(unwrap(pointer), 0));
}

uint32_t analysis_object_bytes(Analysis *analysis, LLVMValueRef object) {
  uint64_t bytes;
  if (!llvm::isa<llvm::GlobalVariable, llvm::AllocaInst>(unwrap(object))) return 0;
  return getObjectSize(unwrap(object), bytes, analysis->layout, &analysis->library)
             ? static_cast<uint32_t>(bytes)
             : 0;
}

bool analysis_read_constant(LLVMValueRef object, uint8_t *bytes, uint32_t count) {
  const auto *variable = dyn_cast<llvm::GlobalVariable>(unwrap(object));
  const llvm::Constant *data = variable ? ReadByteArrayFromGlobal(variable, 0) : nullptr;
  for (unsigned i = 0; data && i < count; i++)
    bytes[i] =
        static_cast<uint8_t>(data->getAggregateElement(i)->getUniqueInteger().getZExtValue());
  return data;
}

unsigned analysis_alignment(Analysis *analysis, LLVMValueRef pointer) {
  return 1U << std::min(2U, analysis->evolution.getMinTrailingZeros(
                                analysis->evolution.getSCEV(unwrap(pointer))));
}

bool analysis_can_speculate(LLVMValueRef instruction) {
  return isSafeToSpeculativelyExecute(unwrap<llvm::Instruction>(instruction));
}

unsigned analysis_element_offset(Analysis *analysis, LLVMValueRef address, uint32_t *constant,
                                 LLVMValueRef *indices, uint32_t *scales) {
  llvm::MapVector<llvm::Value *, llvm::APInt> scaled;
  llvm::APInt offset(32, 0);
  unwrap<llvm::GEPOperator>(address)->collectOffset(analysis->layout, 32, scaled, offset);
  *constant = static_cast<uint32_t>(offset.getZExtValue());
  for (const auto &[index, scale] : scaled) {
    *indices++ = wrap(index);
    *scales++ = static_cast<uint32_t>(scale.getZExtValue());
  }
  return static_cast<unsigned>(scaled.size());
}
