// images.h: the configurations in the program, and their share of the SRAM.
#pragma once
#include "compiler/offload/plan.h"

// One start of an image.
typedef struct {
  LLVMValueRef enabled; // the gate's condition: a freeze of a constant
  double worth;         // the cycles that it is likely to save in a run of the program
  bool is_forced;
} ImageUse;

struct Image {
  LLVMValueRef symbol;
  LoopPlace place;
  Mapping mapping;
  const uint8_t *mapped; // the bytes before --mapping replaces any
  size_t mapped_size, size;
  ImageUse *uses;
  unsigned use_count;
  size_t first_remark, remark_count;
  double worth;
};

// Returns the image of a mapped plan, and adds its remarks. Copies of a loop that map alike share
// one.
Image *images_add(Plan *plan);
void images_use(Program *program, Image *image, ImageUse use);

// Keeps those that save the most for their size, and leaves the other loops to the core.
void images_select(Program *program);
