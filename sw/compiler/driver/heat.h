// heat.h: how much a run uses each function and each object. It is a profile's count where there is
// one, and otherwise a guess from the loops and calls around the uses.
#pragma once
#include "compiler/llvm/program.h"
#include "support/pointer_map.h"

// Stale once the program's control flow changes.
typedef struct {
  Arena *arena;
  PointerMap calls, blocks; // of each function in a run, and of each block in a call
  PointerMap parameters;    // their Reach in one call
} Heat;

// What is done through a pointer, and through all that are derived from it.
typedef struct {
  double accesses;
  double passes;  // over the whole object, which is taken for any use that cannot be followed
  bool escapes;   // some such use may keep the pointer
  bool meets_asm; // which may need it to be in the SRAM, as a loop's image
} Reach;

Heat heat_open(const Program *program);

double heat_of_block(const Heat *heat, LLVMBasicBlockRef block);  // its runs
double heat_of_function(const Heat *heat, LLVMValueRef function); // those of its mean instruction
Reach heat_of_pointer(Heat *heat, LLVMValueRef pointer);          // a global, or a call's result
