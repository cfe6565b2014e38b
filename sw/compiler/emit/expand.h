// expand.h: computes terms on the core. It builds on values that the function has at hand, and puts
// what does not change in the loops round the nest ahead of them.
#pragma once
#include "compiler/lift/source.h"
#include "compiler/llvm/program.h"
#include "support/pointer_map.h"

typedef struct {
  Program *program;
  const SourceLoop *loop;
  LLVMBasicBlockRef block; // whose end takes new instructions; it must only move down
  PointerMap values;
} Expander;

// The block from which the loop is entered at present.
LLVMBasicBlockRef expand_preheader(const SourceLoop *loop);

// An i32. A load in the term is made where it is first needed.
LLVMValueRef expand_term(Expander *expander, Term term);
// An i1, which is safe to branch on even if the program never uses the values in it.
LLVMValueRef expand_condition(Expander *expander, Term condition);

// How many of the loops round `loop` hold the place where a term of its nest is computed.
unsigned expand_depth(const SourceLoop *loop, Term term);

// Has a symbol or a counter stand for an i32 from here on.
void expand_bind(Expander *expander, Term atom, LLVMValueRef value);

// An expander that has nothing at hand, and puts all in this block.
Expander expand_alone(Program *program, LLVMBasicBlockRef block);

// For terms that only some paths compute: the copy learns values that the original does not.
Expander expand_fork(const Expander *expander, LLVMBasicBlockRef block);

// At the end of the block.
LLVMBuilderRef expand_builder(const Expander *expander);
