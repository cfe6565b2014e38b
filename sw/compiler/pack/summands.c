#include "compiler/pack/summands.h"
#include "compiler/ir/build.h"
#include <sys/param.h>

unsigned summands_lane_bytes(const Packer *packer, const Expr *value) {
  unsigned bytes = 1;
  while (bytes < WORD_BYTES && !packer_fits(packer, value, bytes, true) &&
         !packer_fits(packer, value, bytes, false))
    bytes *= 2;
  return bytes;
}

static void push(Packer *packer, Summands *all, Summand summand) {
  ARENA_PUSH(packer->to->arena, all->items, all->count, summand);
}

// In `tail(left, left + right)`, which unrolling makes: `right`, and whether it is subtracted.
static Expr *added_in_tail(const Expr *tail, bool *is_subtracted) {
  const Expr *left = tail->in[0], *done = tail->in[1];
  if (tail->opcode != EXPR_TAIL || done->uses != 1) return NULL;
  *is_subtracted = done->opcode == EXPR_SUB;
  if (done->opcode != EXPR_ADD && done->opcode != EXPR_SUB) return NULL;
  if (done->in[0] == left) return done->in[1];
  return done->in[1] == left && !*is_subtracted ? done->in[0] : NULL;
}

// What a constant multiplies, or NULL.
static Expr *scaled_by_constant(const Expr *value, uint32_t *factor) {
  int32_t constant;
  if ((value->opcode != EXPR_SHL && value->opcode != EXPR_MUL) ||
      !expr_is_constant(value->in[1], &constant))
    return NULL;
  *factor = value->opcode == EXPR_SHL ? 1U << (constant & 31) : (uint32_t)constant;
  return value->in[0];
}

// A part that others use too stays whole. `uses` are those that this sum accounts for.
static void gather(Packer *packer, Summands *all, Expr *value, uint32_t factor, unsigned tail,
                   unsigned uses) {
  bool is_own = value->uses <= uses, is_subtracted = value->opcode == EXPR_SUB;
  Expr *late = is_own && value->opcode == EXPR_TAIL ? added_in_tail(value, &is_subtracted) : NULL;
  uint32_t constant;
  Expr *scaled = scaled_by_constant(value, &constant);
  if (late) {
    gather(packer, all, value->in[0], factor, tail, 2);
    gather(packer, all, late, is_subtracted ? -factor : factor, MAX(tail, value->tail), 1);
  } else if (is_own && (value->opcode == EXPR_ADD || value->opcode == EXPR_SUB)) {
    gather(packer, all, value->in[0], factor, tail, 1);
    gather(packer, all, value->in[1], is_subtracted ? -factor : factor, tail, 1);
  } else if (scaled) {
    gather(packer, all, scaled, factor * constant, tail, is_own);
  } else {
    push(packer, all,
         (Summand){SUMMAND_WHOLE, value, .scale = packer_constant(packer, factor), .tail = tail});
  }
}

Summands summands_of(Packer *packer, Expr *sum) {
  Summands all = {0};
  bool adds = sum->opcode == EXPR_ADD || sum->opcode == EXPR_SUB ||
              (sum->opcode == EXPR_TAIL && added_in_tail(sum, &(bool){0}));
  if (adds) gather(packer, &all, sum, 1, 0, sum->uses);
  return all;
}

// Whether all trips of an iteration have the same.
static bool is_uniform(const Packer *packer, const Expr *value) {
  if (value->opcode == EXPR_AFFINE) return !term_varies_in(value->term, packer->from->trip_loop);
  if (value->opcode == EXPR_LOAD)
    return !term_varies_in(value->term, packer->from->trip_loop) && !value->in[AT_INDEX];
  return value->opcode == EXPR_HOLD;
}

// A factor, as one or two narrow elements and an offset.
typedef struct {
  Expr *elements[2];
  bool is_subtracted[2];
  unsigned count;
  Expr *offset; // of `to`, or NULL
} Factor;

static bool is_narrow(const Packer *packer, const Expr *value) {
  return summands_lane_bytes(packer, value) < WORD_BYTES;
}

static Expr *negative(Packer *packer, Expr *value) {
  return build(packer->to, EXPR_SUB, packer_constant(packer, 0), value);
}

// Has no element if the value is neither narrow nor such a sum.
static Factor factor_of(Packer *packer, Expr *value, bool expands) {
  Factor whole = {{value}, .count = is_narrow(packer, value)}, parts = {0};
  if (!expands || (value->opcode != EXPR_ADD && value->opcode != EXPR_SUB)) return whole;
  for (int i = 0; i < 2; i++) {
    Expr *part = value->in[i];
    bool is_subtracted = i && value->opcode == EXPR_SUB;
    if (is_uniform(packer, part) && !parts.offset) {
      parts.offset = packer_scalar(packer, part);
      if (is_subtracted) parts.offset = negative(packer, parts.offset);
    } else if (is_narrow(packer, part)) {
      parts.is_subtracted[parts.count] = is_subtracted;
      parts.elements[parts.count++] = part;
    } else {
      return whole;
    }
  }
  return parts;
}

// The same product may come twice, as in a square.
static void add(Packer *packer, Summands *all, unsigned first, Summand summand) {
  for (Summand *other = all->items + first; first < all->count; other++, first++) {
    if (summand.kind == SUMMAND_PRODUCT && other->kind == SUMMAND_PRODUCT &&
        other->x == summand.y && other->y == summand.x) {
      other->scale = build(packer->to, EXPR_ADD, other->scale, summand.scale);
      return;
    }
  }
  push(packer, all, summand);
}

// A constant that fits a lane is a weight. Any other scale waits until the lanes are summed.
static Summand weighted(Packer *packer, Expr *element, Expr *scale, unsigned tail) {
  int32_t weight;
  int64_t most = summands_lane_bytes(packer, element) == 1 ? UINT8_MAX : UINT16_MAX;
  if (expr_is_constant(scale, &weight) && weight >= -most && weight <= most)
    return (Summand){SUMMAND_WEIGHTED, element, NULL, weight, packer_constant(packer, 1), tail};
  return (Summand){SUMMAND_WEIGHTED, element, NULL, 1, scale, tail};
}

static Expr *signed_scale(Packer *packer, Expr *scale, bool is_subtracted) {
  return is_subtracted ? negative(packer, scale) : scale;
}

// The elements of one factor, times the other's offset.
static void add_offset(Packer *packer, Summands *all, const Summand *whole, const Factor *factor,
                       Expr *offset) {
  for (unsigned i = 0; offset && i < factor->count; i++) {
    Expr *scale = build(packer->to, EXPR_MUL, whole->scale, offset);
    push(packer, all,
         weighted(packer, factor->elements[i],
                  signed_scale(packer, scale, factor->is_subtracted[i]), whole->tail));
  }
}

// A uniform factor that is wider than the other's lanes multiplies their sum instead.
static Factor beside(Packer *packer, Expr *value, Factor factor, const Expr *other) {
  if (!is_uniform(packer, value) || is_uniform(packer, other) || factor.count) return factor;
  return (Factor){.offset = packer_scalar(packer, value)};
}

static bool add_product(Packer *packer, Summands *all, const Summand *whole, bool expands) {
  Expr *const *in = whole->x->in;
  Factor left = beside(packer, in[0], factor_of(packer, in[0], expands), in[1]),
         right = beside(packer, in[1], factor_of(packer, in[1], expands), in[0]);
  if ((!left.count && !left.offset) || (!right.count && !right.offset)) return false;
  unsigned first = all->count;
  for (unsigned n = 0; n < left.count * right.count; n++) {
    unsigned i = n / right.count, j = n % right.count;
    Expr *scale =
        signed_scale(packer, whole->scale, left.is_subtracted[i] != right.is_subtracted[j]);
    add(packer, all, first,
        (Summand){SUMMAND_PRODUCT, left.elements[i], right.elements[j], 0, scale, whole->tail});
  }
  add_offset(packer, all, whole, &left, right.offset);
  add_offset(packer, all, whole, &right, left.offset);
  if (left.offset && right.offset) {
    Expr *both = build(packer->to, EXPR_MUL, left.offset, right.offset);
    push(packer, all,
         (Summand){SUMMAND_ONE, .scale = build(packer->to, EXPR_MUL, whole->scale, both),
                   .tail = whole->tail});
  }
  return true;
}

static bool are_bytes_alike(const Packer *packer, const Expr *pair) {
  for (int is_signed = 0; is_signed < 2; is_signed++)
    if (packer_fits(packer, pair->in[0], 1, is_signed) &&
        packer_fits(packer, pair->in[1], 1, is_signed))
      return true;
  return false;
}

static bool add_difference(Packer *packer, Summands *all, const Summand *whole) {
  const Expr *value = whole->x;
  bool is_square = value->opcode == EXPR_MUL && value->in[0] == value->in[1];
  const Expr *pair = is_square ? value->in[0] : value;
  if (!(pair->opcode == EXPR_ABSDIFF || (is_square && pair->opcode == EXPR_SUB)) ||
      !packer_has(packer, is_square ? EXPR_PABSDIFFU8 : EXPR_SAD4) ||
      !are_bytes_alike(packer, pair))
    return false;
  push(packer, all,
       (Summand){is_square ? SUMMAND_SQUARED_DIFFERENCE : SUMMAND_DIFFERENCE, pair->in[0],
                 pair->in[1], 0, whole->scale, whole->tail});
  return true;
}

static bool add_high_half(Packer *packer, Summands *all, const Summand *whole) {
  const Expr *value = whole->x, *product = value->in[0];
  if (value->opcode != EXPR_SRA || !expr_is(value->in[1], 16) || product->opcode != EXPR_MUL)
    return false;
  push(packer, all,
       (Summand){SUMMAND_HIGH_HALF, product->in[0], product->in[1], 0, whole->scale, whole->tail});
  return true;
}

static bool has_sum_as_factor(const Expr *product) {
  for (int i = 0; i < 2; i++)
    if (product->in[i]->opcode == EXPR_ADD || product->in[i]->opcode == EXPR_SUB) return true;
  return false;
}

Summands summands_narrow(Packer *packer, Summands wholes, bool expands, bool *has_expanded) {
  Summands all = {0};
  bool is_rough = false;
  for (unsigned n = 0; n < wholes.count; n++) is_rough |= wholes.items[n].x->is_rough;
  *has_expanded = false;
  for (const Summand *whole = wholes.items; whole < wholes.items + wholes.count; whole++) {
    Expr *value = whole->x;
    if (add_difference(packer, &all, whole) || (is_rough && add_high_half(packer, &all, whole)))
      continue;
    if (value->opcode == EXPR_MUL && add_product(packer, &all, whole, expands)) {
      *has_expanded |= expands && has_sum_as_factor(value);
    } else if (is_narrow(packer, value) && value->opcode != EXPR_AFFINE &&
               value->opcode != EXPR_PHI) {
      push(packer, &all, weighted(packer, value, whole->scale, whole->tail));
    } else {
      push(packer, &all, *whole);
    }
  }
  return all;
}
