// integers.h: integers of up to 64 bits as one or two expressions. The bits above an integer's
// width are arbitrary, except that a condition is 0 or 1, so each operation extends what it must.
#pragma once
#include "compiler/body/build.h"

typedef struct {
  Expr *low, *high; // no high word up to 32 bits
  unsigned bits;
} Integer;

Integer integer_constant(Body *body, uint64_t value, unsigned bits);
Integer integer_resize(Body *body, Integer value, unsigned bits, bool is_signed);
Integer integer_extend(Body *body, Integer value, bool is_signed); // to all of its words
Integer integer_select(Body *body, Expr *condition, Integer if_true, Integer if_false);
Expr *integer_compare(Body *body, LLVMIntPredicate predicate, Integer left, Integer right);

// Division needs a constant divisor and at most 32 bits.
Integer integer_binary(Body *body, LLVMOpcode opcode, Integer left, Integer right);
Integer integer_with(Body *body, LLVMOpcode opcode, Integer left, uint64_t right);
