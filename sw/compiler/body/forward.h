// forward.h: where a trip loads what a recent one stored, hands the value over in registers, which
// takes the store and the load out of the recurrence.
#pragma once
#include "compiler/body/dependences.h"

// An element that a first trip reads, and that the core must load in place of `value`.
typedef struct {
  LLVMValueRef value;
  Term address;
  const Access *access;
} Preload;

typedef struct {
  Preload *items;
  unsigned count;
} Preloads;

// Needs the uses counted. Builds the preloads' stand-ins where `builder` stands, ahead of the loop.
Body *forward_stores(Body *body, const Dependences *dependences, Term trips, LLVMBuilderRef builder,
                     Preloads *preloads);
