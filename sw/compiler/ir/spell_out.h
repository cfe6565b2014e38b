// spell_out.h: the rounding and saturating operations in plain ones, for the core and for machines
// that lack them.
#pragma once
#include "compiler/ir/nest.h"

static inline bool spell_out_knows(Opcode opcode) {
  return opcode >= EXPR_MULQ && opcode <= EXPR_SUB_SAT;
}

Expr *spell_out(Nest *nest, Opcode opcode, Expr *left, Expr *right);
