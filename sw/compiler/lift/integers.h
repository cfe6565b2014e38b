// integers.h: integers of up to 64 bits as one or two expressions. The bits above an integer's
// width are arbitrary, except that a condition is 0 or 1, so each operation extends what it must.
#pragma once
#include "compiler/ir/build.h"
#include "compiler/llvm/values.h"

typedef struct {
  Expr *low, *high; // no high word up to 32 bits
  unsigned bits;
} Integer;

Integer integer_constant(Nest *nest, uint64_t value, unsigned bits);
Integer integer_resize(Nest *nest, Integer value, unsigned bits, bool is_signed);
Integer integer_extend(Nest *nest, Integer value, bool is_signed); // to all of its words
bool integer_is_word(Integer value); // of two words, whose high one plainly is the low one's sign
Integer integer_select(Nest *nest, Expr *condition, Integer if_true, Integer if_false);
Expr *integer_compare(Nest *nest, LLVMIntPredicate predicate, Integer left, Integer right);

// For divisions, see division.h.
Integer integer_binary(Nest *nest, LLVMOpcode opcode, Integer left, Integer right);
Integer integer_with(Nest *nest, LLVMOpcode opcode, Integer left, uint64_t right);
