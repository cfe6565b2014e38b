// instructions.h: the loop instructions as inline assembly, with their values in the registers that
// the configuration names. All build where the program's builder stands.
//
// A start and its wait are one statement, so no pass can put anything between them. Only
// overlap.h parts them, once the last pass has run.
#pragma once
#include "compiler/llvm/program.h"
#include "compiler/select/select.h"

// What one start and its wait exchange with the core.
typedef struct {
  unsigned number; // among the program's launches
  const Registers *registers;
  unsigned live_in_count, result_count;
  bool releases; // the wait gives the claim up
} Handover;

// Gives true if the array was free and is now claimed. `loop` is as in checkpoints.h.
LLVMValueRef instructions_claim(Program *program, unsigned loop, const char *image);
void instructions_release(Program *program);

// An i1: whether the core rounds as the cells do.
LLVMValueRef instructions_rounds_to_nearest(Program *program);

// `inputs` are the image, the trips and the live-ins.
void instructions_run(Program *program, const Handover *handover, LLVMValueRef *inputs,
                      LLVMValueRef *results);
// Calls a function without arguments between the two.
void instructions_run_beside(Program *program, const Handover *handover, LLVMValueRef *inputs,
                             LLVMValueRef *results, LLVMValueRef function);
// The number of the launch that an instruction runs, or -1. Its result i is member i + 1.
int instructions_launch_of(LLVMValueRef instruction);

// The two halves. Unless `started` is 1 the wait does nothing, and `results` keep their values.
void instructions_start(Program *program, const Handover *handover, LLVMValueRef *inputs);
LLVMValueRef instructions_wait(Program *program, const Handover *handover, LLVMValueRef started,
                               LLVMValueRef *results);
