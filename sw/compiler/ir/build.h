// build.h: makes expressions, and simplifies them as it does. Constants end up on the right, and
// whatever is affine or invariant becomes a term.
#pragma once
#include "compiler/ir/nest.h"

Expr *build_term(Nest *nest, Term term);
Expr *build_constant(Nest *nest, uint32_t value);
Expr *build_leaf(Nest *nest, Opcode opcode);
Expr *build(Nest *nest, Opcode opcode, Expr *left, Expr *right); // NULL if there is no `right`
Expr *build_three(Nest *nest, Opcode opcode, Expr *first, Expr *second, Expr *third);
Expr *build_with(Nest *nest, Opcode opcode, Expr *left, uint32_t right);
Expr *build_not(Nest *nest, Expr *condition);
Expr *build_float_negation(Nest *nest, Expr *value);
Expr *build_select(Nest *nest, Expr *condition, Expr *if_true, Expr *if_false);
Expr *build_extend(Nest *nest, Expr *value, unsigned bits, bool is_signed);
Expr *build_tail(Nest *nest, unsigned tail, Expr *skipped, Expr *done);
Expr *build_last(Nest *nest, unsigned loop, Expr *value);
Expr *build_phi(Nest *nest, unsigned loop, Expr *first); // the caller gives it its `next`

// The conjunction of two guards, where NULL stands for one that always holds.
Expr *build_both(Nest *nest, Expr *guard, Expr *other);

// Adds a load or store. Until the dependences are known, what is affine in its index moves to its
// term. One that can never happen is not added, and gives 0.
Expr *build_access(Nest *nest, Expr access);

// Adds a copy of an expression from another nest, whose inputs have been replaced.
Expr *build_again(Nest *nest, Expr expr);
