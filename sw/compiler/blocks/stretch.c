#include "compiler/blocks/stretch.h"
#include "compiler/lift/floats.h"
#include "compiler/lift/obstacles.h"
#include "support/pointer_map.h"
#include <sys/param.h>

enum {
  WIDE_SUM_OPERATIONS = 4,
  BIT_COUNT_OPERATIONS = 12,
  QUOTIENT_OPERATIONS = 4,
  WIDE_QUOTIENT_OPERATIONS = 32,
};

Stretches stretches_of(const Program *program, LLVMBasicBlockRef block) {
  Arena *arena = program->arena;
  Stretches found = {0};
  Stretch open = {0};
  EACH_INSTRUCTION(instruction, block) {
    if (!LLVMIsAPHINode(instruction) && !LLVMIsATerminatorInst(instruction) &&
        !llvm_has_mark(instruction, MARK_COPIED_CALL) &&
        !obstacle_of(program, NULL, instruction).reason) {
      ARENA_PUSH(arena, open.items, open.count, instruction);
      continue;
    }
    if (open.count) ARENA_PUSH(arena, found.items, found.count, open);
    open = (Stretch){0};
    if (LLVMIsAAllocaInst(instruction)) found = (Stretches){0}; // it must stay in its block
  }
  return found;
}

static unsigned words_of(LLVMValueRef value) { return (llvm_width(value) + 31) / 32; }

static unsigned access_operations(LLVMValueRef access, LLVMValueRef value) {
  unsigned pieces = llvm_width(value) / (8 * MIN(4, LLVMGetAlignment(access)));
  return pieces > words_of(value) ? 2 * pieces - 1 : words_of(value);
}

unsigned instruction_operations(LLVMValueRef instruction) {
  unsigned words = words_of(instruction);
  if (float_work_of(instruction)) return 1;
  if (LLVMIsACastInst(instruction) || obstacle_is_ignored(instruction)) return 0;
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMPHI:
  case LLVMFreeze:
  case LLVMGetElementPtr: return 0;
  case LLVMLoad: return access_operations(instruction, instruction);
  case LLVMStore: return access_operations(instruction, LLVMGetOperand(instruction, 0));
  case LLVMAdd:
  case LLVMSub: return words > 1 ? WIDE_SUM_OPERATIONS : 1;
  case LLVMUDiv:
  case LLVMSDiv:
  case LLVMURem:
  case LLVMSRem: return words > 1 ? WIDE_QUOTIENT_OPERATIONS : QUOTIENT_OPERATIONS;
  case LLVMCall:
    return llvm_calls(instruction, "llvm.ct") ? words * BIT_COUNT_OPERATIONS : words * words;
  default: return words;
  }
}

unsigned stretch_operations(Stretch stretch) {
  unsigned operations = 0;
  for (unsigned i = 0; i < stretch.count; i++)
    operations += instruction_operations(stretch.items[i]);
  return operations;
}

// How many more words are live after each instruction than before it.
static int *changes_in_live_words(Arena *arena, Stretch stretch) {
  int *changes = ARENA_NEW(arena, int, stretch.count + 1);
  PointerMap change_at = {0};
  for (unsigned i = 0; i < stretch.count; i++)
    pointer_map_put(arena, &change_at, stretch.items[i], &changes[i]);
  for (unsigned i = 0; i < stretch.count; i++) {
    int *last = &changes[i];
    EACH_USE(use, stretch.items[i]) {
      int *user = pointer_map_get(&change_at, LLVMGetUser(use));
      last = MAX(last, user ? user : &changes[stretch.count]);
    }
    changes[i] += (int)words_of(stretch.items[i]);
    *last -= (int)words_of(stretch.items[i]);
  }
  return changes;
}

unsigned stretch_first_piece(Arena *arena, Stretch stretch, unsigned limit) {
  unsigned total = stretch_operations(stretch);
  if (total <= limit) return stretch.count;
  unsigned even = total / howmany(total, limit), longest = MIN(limit, even + even / 4);
  const int *changes = changes_in_live_words(arena, stretch);
  unsigned best = 1, operations = 0;
  int live = 0, fewest = INT32_MAX;
  for (unsigned i = 0; i < stretch.count; i++) {
    operations += instruction_operations(stretch.items[i]);
    live += changes[i];
    if (operations > longest) break;
    if (operations < even - even / 4 || live > fewest) continue;
    fewest = live;
    best = i + 1;
  }
  return best;
}
