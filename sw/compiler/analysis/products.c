#include "compiler/analysis/products.h"
#include <sys/param.h>

// Of an element, less a zero point or another element; otherwise 0.
static unsigned factor_bytes(const Expr *factor) {
  if (factor->opcode == EXPR_LOAD) return factor->access->bytes;
  if (factor->opcode == EXPR_SEXT16) return factor_bytes(factor->in[0]);
  if (factor->opcode != EXPR_ADD && factor->opcode != EXPR_SUB) return 0;
  for (int i = 0; i < 2; i++) {
    const Expr *element = factor->in[i];
    if (element->opcode == EXPR_LOAD && element->scope == factor->scope)
      return element->access->bytes;
  }
  return 0;
}

static unsigned product_bytes(const Expr *left, const Expr *right) {
  unsigned one = factor_bytes(left), other = factor_bytes(right);
  return one && other ? MAX(one, other) : 0;
}

static bool is_product(const Expr *expr) {
  return expr->opcode == EXPR_MUL || expr->opcode == EXPR_ABSDIFF || expr->opcode == EXPR_FMUL ||
         expr->opcode == EXPR_FPRODUCT || expr->opcode == EXPR_FMUL_FUSABLE;
}

static unsigned added_bytes(const Expr *sum) {
  if (sum->opcode == EXPR_FMADD) return product_bytes(sum->in[1], sum->in[2]);
  bool adds = sum->opcode == EXPR_ADD || sum->opcode == EXPR_SUB || sum->opcode == EXPR_FADD ||
              sum->opcode == EXPR_FSUB || sum->opcode == EXPR_FSUM;
  for (int i = 0; adds && i < 2; i++) {
    const Expr *part = sum->in[i];
    unsigned bytes = is_product(part) ? product_bytes(part->in[0], part->in[1]) : 0;
    if (bytes) return bytes;
  }
  return 0;
}

unsigned products_element_bytes(const Nest *nest, unsigned loop) {
  unsigned narrowest = 0;
  EACH_EXPR(sum, nest) {
    unsigned bytes = sum->uses && nest_encloses(nest, loop, sum->scope) ? added_bytes(sum) : 0;
    if (bytes && (!narrowest || bytes < narrowest)) narrowest = bytes;
  }
  return narrowest;
}

bool products_are_carried(const Nest *nest, unsigned loop) {
  EACH_EXPR(sum, nest) {
    if (!sum->uses || !nest_encloses(nest, loop, sum->scope) || !added_bytes(sum)) continue;
    EACH_EXPR(phi, nest) {
      if (phi->opcode != EXPR_PHI || phi->loop != loop || !phi->uses) continue;
      bool takes_sum = expr_needs(nest, sum->in[0], phi) != expr_needs(nest, sum->in[1], phi);
      if (takes_sum && expr_needs(nest, phi->next, sum)) return true;
    }
  }
  return false;
}
