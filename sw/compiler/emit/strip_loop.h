// strip_loop.h: the function that runs a version strip by strip, as arch/staging.h has it. It
// starts the same image as the launch does, with other pointers and trips. It is called with the
// array claimed, and returns 0 if it has left the loop undone.
#pragma once
#include "compiler/emit/emitter.h"
#include "compiler/emit/handover.h"

// The symbols and loads that the function needs of the launch.
typedef struct {
  Term *atoms;
  unsigned count;
  uint64_t code_bytes; // estimated, with the call
} StripInputs;

StripInputs strip_loop_inputs(const Version *version);

// Whether Staging.values has room for them.
bool strip_loop_fits(const Version *version, StripInputs inputs);

// The function finds the inputs in Staging.values, and then the image, unless their `values` are
// constants. It leaves the results after those.
LLVMValueRef strip_loop_define(const Emitter *emitter, const Start *start, StripInputs inputs,
                               const LLVMValueRef *values, LLVMValueRef caller);

// The address of Staging.values[index].
LLVMValueRef strip_loop_value(const Program *program, unsigned index);
