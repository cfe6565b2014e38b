// formula.h: the integer arithmetic that leads up to one of LLVM's values, as a small graph. It
// reaches out of the loop, where LLVM has put what does not change, and reads the phi of a branch
// as a select.
#pragma once
#include "compiler/lift/instructions.h"

enum { MAX_FORMULA_NODES = 48, NO_NODE = MAX_FORMULA_NODES };

typedef uint64_t FormulaSet; // a bit for each node

typedef enum {
  FORMULA_LEAF,
  FORMULA_CONSTANT,
  FORMULA_INSTRUCTION, // of `opcode`
  FORMULA_EXTREME,     // in[0] if it compares with in[1] by `predicate`, otherwise in[1]
  FORMULA_MAGNITUDE,
} FormulaKind;

typedef struct {
  FormulaKind kind;
  LLVMValueRef value; // NULL for an inner branch of a phi
  unsigned bits;
  LLVMOpcode opcode;
  LLVMIntPredicate predicate;
  bool never_overflows; // a signed sum or difference that would is poison
  int64_t constant;     // sign-extended
  unsigned in[3], in_count;
} FormulaNode;

typedef struct {
  FormulaNode nodes[MAX_FORMULA_NODES]; // the root, and then the nearest first
  unsigned count;
} Formula;

void formula_read(Formula *formula, const Values *values, LLVMValueRef root);

// Whether the node follows from the given ones and constants.
bool formula_follows_from(const Formula *formula, unsigned node, FormulaSet given);

// Whether the node is poison on every path once shifts of `bits` bits by `amount` are.
bool formula_needs_shift(const Formula *formula, unsigned node, unsigned amount, unsigned bits);

static inline FormulaSet formula_set_of(unsigned node) { return (FormulaSet)1 << node; }

static inline bool formula_is(const FormulaNode *node, LLVMOpcode opcode) {
  return node->kind == FORMULA_INSTRUCTION && node->opcode == opcode;
}

static inline bool formula_is_shift(const FormulaNode *node) {
  return formula_is(node, LLVMShl) || formula_is(node, LLVMLShr) || formula_is(node, LLVMAShr);
}
