// build.h: makes expressions, and simplifies them as it does. Constants end up on the right.
#pragma once
#include "compiler/body/body.h"

Expr *build_linear(Body *body, Linear linear);
Expr *build_invariant(Body *body, Term term);
Expr *build_constant(Body *body, uint32_t value);
Expr *build_leaf(Body *body, ExprKind kind);
Expr *build_unary(Body *body, ExprKind kind, Expr *value);
Expr *build(Body *body, ExprKind kind, Expr *left, Expr *right);
Expr *build_with(Body *body, ExprKind kind, Expr *left, uint32_t right);
Expr *build_not(Body *body, Expr *condition);
Expr *build_select(Body *body, Expr *condition, Expr *if_true, Expr *if_false);
Expr *build_tail(Body *body, unsigned tail, Expr *skipped, Expr *done);
Expr *build_extend(Body *body, Expr *value, unsigned bits, bool is_signed);
Expr *build_phi(Body *body, Expr *first, Section section, bool restarts);

// Adds a copy of an expression from another body, whose inputs have been replaced.
Expr *build_again(Body *body, Expr expr);

Linear linear_add(Analysis *analysis, Linear left, Linear right);
Linear linear_scale(Analysis *analysis, Linear linear, Term factor);
