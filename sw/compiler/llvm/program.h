// program.h: the whole program as one LLVM module, with what the passes over it share.
#pragma once
#include "compiler/llvm/values.h"
#include <llvm-c/TargetMachine.h>

typedef struct Marks Marks; // see marks.h

// Why the array may not compute with floats, and why it may not divide them; NULL if it may.
typedef struct {
  const char *arithmetic, *division;
} FloatBars;

typedef struct {
  Arena *arena;
  LLVMModuleRef module;
  LLVMTargetMachineRef target;
  LLVMBuilderRef builder;
  LLVMTypeRef word, pointer;
  char level;         // of optimisation: '0' to '3', 's' or 'z'
  const char *errors; // NULL, or lines that fail the compilation
  Marks *marks;
  bool has_zfinx;
  bool has_saturation; // some cell of the array has that feature
  FloatBars float_bars;
} Program;

Program program_begin(Arena *arena, LLVMModuleRef module, LLVMTargetMachineRef target, char level);
void program_end(Program *program);

void program_fail(Program *program, const char *line); // NULL is no failure
void program_verify(Program *program);

// `passes` is a pipeline as `opt` takes it.
void program_run_passes(Program *program, const char *passes);

static inline LLVMValueRef program_word(const Program *program, uint32_t value) {
  return LLVMConstInt(program->word, value, false);
}
