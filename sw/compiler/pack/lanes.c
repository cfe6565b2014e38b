#include "compiler/pack/lanes.h"
#include "compiler/ir/build.h"
#include <sys/param.h>

enum { LOOK_AHEAD = 2 };

Expr *lanes_first(const Lanes *lanes) {
  EACH_LANE(k, lanes) return lanes->values[k];
  return NULL;
}

Lanes lanes_input(const Lanes *lanes, int input) {
  Lanes inputs = *lanes;
  EACH_LANE(k, lanes) inputs.values[k] = lanes->values[k]->in[input];
  return inputs;
}

Lanes lanes_half(const Lanes *of_bytes, unsigned half) {
  unsigned k = 2 * half;
  return (Lanes){2,
                 {of_bytes->values[k], of_bytes->values[k + 1]},
                 {of_bytes->tails[k], of_bytes->tails[k + 1]}};
}

Lanes lanes_all(const Lanes *model, Expr *value) {
  Lanes lanes = *model;
  EACH_LANE(k, model) lanes.values[k] = value;
  return lanes;
}

bool lanes_have_opcode(const Lanes *lanes, Opcode opcode) {
  EACH_LANE(k, lanes) {
    if (lanes->values[k]->opcode != opcode) return false;
  }
  return true;
}

bool lanes_are_invariant(const Lanes *lanes) {
  EACH_LANE(k, lanes) {
    if (!expr_is_invariant(lanes->values[k])) return false;
  }
  return true;
}

bool lanes_are_uniform(const Lanes *lanes) {
  EACH_LANE(k, lanes) {
    if (lanes->values[k] != lanes_first(lanes)) return false;
  }
  return true;
}

bool lanes_fit(const Packer *packer, const Lanes *lanes, unsigned bytes, bool is_signed) {
  EACH_LANE(k, lanes) {
    if (!packer_fits(packer, lanes->values[k], bytes, is_signed)) return false;
  }
  return true;
}

bool lanes_fit_alike(const Packer *packer, const Lanes *left, const Lanes *right, bool *is_signed) {
  unsigned bytes = left->bytes;
  *is_signed = !lanes_fit(packer, left, bytes, false) || !lanes_fit(packer, right, bytes, false);
  return lanes_fit(packer, left, bytes, *is_signed) && lanes_fit(packer, right, bytes, *is_signed);
}

Expr *lanes_stripped(Expr *value, unsigned bytes) {
  uint32_t wanted = UINT32_MAX >> (32 - 8 * bytes);
  int32_t mask;
  while ((value->opcode == EXPR_SEXT8 && bytes == 1) ||
         (value->opcode == EXPR_SEXT16 && bytes <= 2) ||
         (value->opcode == EXPR_OR && !(wanted & expr_possible_bits(value->in[1]))) ||
         (value->opcode == EXPR_AND && expr_is_constant(value->in[1], &mask) &&
          !(wanted & ~(uint32_t)mask)))
    value = value->in[0];
  return value;
}

// The higher, the better the two would go in neighbouring lanes.
static unsigned likeness(const Expr *one, const Expr *other, unsigned depth) {
  if (one->opcode != other->opcode) return 0;
  if (one->opcode == EXPR_LOAD && one != other) {
    if (one->term->variable != other->term->variable) return 1 + (one->access == other->access);
    return 3 + 2 * (one->access == other->access) +
           (other->term->constant - one->term->constant == one->access->bytes);
  }
  if (one == other || one->opcode == EXPR_AFFINE) return 2 + (one == other);
  if (!depth || !expr_has(one, IS_ARITHMETIC)) return 1;
  unsigned straight = 0, crossed = 0;
  for (int i = 0; i < EXPR_INPUTS && one->in[i]; i++) {
    straight += likeness(one->in[i], other->in[i], depth - 1);
    if (expr_has(one, IS_COMMUTATIVE)) crossed += likeness(one->in[i], other->in[!i], depth - 1);
  }
  return 1 + MAX(straight, crossed);
}

// The builder turns some products into shifts, and drops an operation with its identity.
static bool view_as(Packer *packer, Expr *value, Opcode opcode, bool may_pad, Expr **in) {
  Nest *kernel = packer->from;
  in[0] = value->in[0];
  in[1] = value->in[1];
  if (value->opcode == opcode) return true;
  if (opcode == EXPR_MUL && value->opcode == EXPR_SHL && expr_is_invariant(in[1])) {
    in[1] = build(kernel, EXPR_SHL, build_constant(kernel, 1), in[1]);
    return true;
  }
  if (!may_pad) return false;
  in[0] = value;
  in[1] = build_constant(kernel, opcode_info(opcode)->identity);
  return true;
}

bool lanes_split(Packer *packer, const Lanes *lanes, Opcode opcode, Lanes *left, Lanes *right) {
  bool may_pad = false;
  EACH_LANE(k, lanes) {
    const Expr *value = lanes->values[k];
    may_pad |= value->opcode == opcode && opcode_has(opcode, IS_ASSOCIATIVE) &&
               expr_is_invariant(value->in[1]);
  }
  *left = *right = *lanes;
  Expr *before[2] = {0};
  EACH_LANE(k, lanes) {
    Expr *in[2];
    if (!view_as(packer, lanes->values[k], opcode, may_pad, in)) return false;
    bool swaps =
        before[0] && opcode_has(opcode, IS_COMMUTATIVE) &&
        likeness(before[0], in[1], LOOK_AHEAD) + likeness(before[1], in[0], LOOK_AHEAD) >
            likeness(before[0], in[0], LOOK_AHEAD) + likeness(before[1], in[1], LOOK_AHEAD);
    before[0] = left->values[k] = in[swaps];
    before[1] = right->values[k] = in[!swaps];
  }
  return true;
}
