#include "compiler/driver/block_hints.h"
#include "arch/block_hint.h"
#include "compiler/driver/words.h"
#include "compiler/llvm/counts.h"
#include "compiler/tuning/tuning.h"
#include <llvm-c/DebugInfo.h>
#include <stdlib.h>

typedef struct {
  LLVMValueRef call;
  double accesses;
  bool is_complete; // they are all that its blocks get
  size_t order;
} Allocation;

static int by_accesses(const void *left, const void *right) {
  const Allocation *one = left, *other = right;
  if (one->accesses != other->accesses) return one->accesses < other->accesses ? -1 : 1;
  return one->order < other->order ? -1 : 1;
}

static bool allocates(LLVMValueRef instruction) {
  return is_among(llvm_callee(instruction), "malloc calloc aligned_alloc memalign ") &&
         LLVMIsDeclaration(LLVMGetCalledValue(instruction));
}

static void announce(const Program *program, LLVMValueRef call, BlockHint hint) {
  LLVMValueRef flag = LLVMGetNamedGlobal(program->module, BLOCK_HINT_NAME);
  if (!flag) flag = LLVMAddGlobal(program->module, program->word, BLOCK_HINT_NAME);
  LLVMPositionBuilderBefore(program->builder, call);
  LLVMSetVolatile(LLVMBuildStore(program->builder, program_word(program, hint), flag), true);
}

void block_hints_put(const Program *program, Heat *heat) {
  Allocation *allocations = NULL;
  size_t count = 0;
  double all_accesses = 0;
  EACH_FUNCTION(function, program->module) {
    if (!LLVMIsDeclaration(function) && !counts_are_attached(function) &&
        LLVMGetSubprogram(function))
      return;
    EACH_BLOCK(block, function) {
      double runs = counts_of_block(block);
      EACH_INSTRUCTION(instruction, block) {
        if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) all_accesses += runs;
        if (runs <= 0 || !allocates(instruction)) continue;
        Reach reach = heat_of_pointer(heat, instruction);
        bool is_complete = !reach.escapes && reach.passes <= MAX_UNSEEN_USES_OF_COLD_BLOCK * runs;
        ARENA_PUSH(program->arena, allocations, count,
                   {instruction, reach.accesses, is_complete, count});
      }
    }
  }
  if (!count) return;
  qsort(allocations, count, sizeof *allocations, by_accesses);
  double allowed = SHARE_OF_COLD_BLOCKS * all_accesses;
  for (const Allocation *site = allocations; site < allocations + count; site++) {
    if (site->accesses >= SHARE_OF_HOT_BLOCK * all_accesses) {
      announce(program, site->call, BLOCK_HOT);
    } else if (site->is_complete && site->accesses <= allowed) {
      allowed -= site->accesses;
      announce(program, site->call, BLOCK_COLD);
    }
  }
}
