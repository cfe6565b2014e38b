#include "compiler/pack/ranges.h"
#include "compiler/pack/state.h"
#include <sys/param.h>

enum { MAX_VARIABLES = 6, MAX_DEPTH = 8, MAX_WIDTH = 1 << 19 };

// A polynomial of the first degree in each variable has its extremes where each is at an end.
typedef struct {
  const Packer *packer;
  const void *variables[MAX_VARIABLES];
  unsigned count, corner;
  bool has_product, has_failed;
} Corners;

typedef struct {
  int64_t value;
  unsigned variables; // a bit for each
} Point;

static Point variable(Corners *corners, const void *name, Range range) {
  unsigned at = 0;
  while (at < corners->count && corners->variables[at] != name) at++;
  if (at == MAX_VARIABLES || range.high - range.low > MAX_WIDTH) {
    corners->has_failed = true;
    return (Point){0};
  }
  corners->count += at == corners->count;
  corners->variables[at] = name;
  return (Point){corners->corner >> at & 1 ? range.high : range.low, 1U << at};
}

static Point sum_of(Corners *corners, Point left, int64_t factor, Point right) {
  Point sum = {left.value + factor * right.value, left.variables | right.variables};
  if (sum.value == (int32_t)sum.value) return sum;
  corners->has_failed = true;
  return (Point){0};
}

// Flipping all the bits that a number can have subtracts it.
static bool is_complement(Range range, int32_t mask) {
  return mask > 0 && !((uint32_t)mask & ((uint32_t)mask + 1)) && range_within(range, 0, mask);
}

static Point term_at(Corners *corners, Term term) {
  int32_t mask;
  if (term_is_operation(term, EXPR_XOR) && term_is_constant(term->in[1], &mask) &&
      is_complement(term->in[0]->range, mask))
    return sum_of(corners, (Point){mask, 0}, -1, term_at(corners, term->in[0]));
  if (term->kind != TERM_SUM) return variable(corners, term, term->range);
  Point sum = {(int32_t)term->constant, 0};
  for (const TermPart *part = term->parts; part < term->parts + term->part_count; part++)
    sum = sum_of(corners, sum, (int32_t)part->coefficient, term_at(corners, part->factor));
  return sum;
}

static Point expr_at(Corners *corners, const Expr *expr, unsigned depth) {
  Opcode opcode = expr->opcode;
  Expr *const *in = expr->in;
  int32_t constant;
  if (opcode == EXPR_AFFINE) return term_at(corners, expr->term);
  if (depth && (opcode == EXPR_ADD || opcode == EXPR_SUB || opcode == EXPR_MUL)) {
    Point left = expr_at(corners, in[0], depth - 1), right = expr_at(corners, in[1], depth - 1);
    if (opcode != EXPR_MUL) return sum_of(corners, left, opcode == EXPR_ADD ? 1 : -1, right);
    corners->has_product |= left.variables && right.variables;
    corners->has_failed |= (left.variables & right.variables) != 0;
    return sum_of(corners, (Point){0, left.variables}, left.value, right);
  }
  if (depth && opcode == EXPR_SHL && expr_is_constant(in[1], &constant))
    return sum_of(corners, (Point){0}, 1L << (constant & 31), expr_at(corners, in[0], depth - 1));
  if (depth && opcode == EXPR_XOR && expr_is_constant(in[1], &constant) &&
      is_complement(packer_range(corners->packer, in[0]), constant))
    return sum_of(corners, (Point){constant, 0}, -1, expr_at(corners, in[0], depth - 1));
  return variable(corners, expr, packer_range(corners->packer, expr));
}

static Range by_corners(const Packer *packer, const Expr *sum) {
  Corners corners = {.packer = packer};
  Range range = {INT32_MAX, INT32_MIN};
  for (; corners.corner < 1U << corners.count; corners.corner++) {
    int64_t value = expr_at(&corners, sum, MAX_DEPTH).value;
    if (corners.has_failed || !corners.has_product) return RANGE_ANY;
    range = range_union(range, (Range){value, value});
  }
  return range;
}

static Range common(Range one, Range other) {
  Range both = {MAX(one.low, other.low), MIN(one.high, other.high)};
  return both.low <= both.high ? both : one;
}

static Range from_inputs(const Packer *packer, const Expr *expr) {
  Range in[EXPR_INPUTS] = {0};
  for (int i = 0; i < EXPR_INPUTS; i++)
    if (expr->in[i]) in[i] = packer_range(packer, expr->in[i]);
  if (expr->opcode == EXPR_PHI || expr->opcode == EXPR_HOLD) return common(expr->range, in[0]);
  if (expr->opcode == EXPR_TAIL) return common(expr->range, range_union(in[0], in[1]));
  if (!expr_has(expr, IS_ARITHMETIC)) return expr->range;
  bool extends = expr->opcode == EXPR_SEXT8 || expr->opcode == EXPR_SEXT16;
  Range range = range_of_operation(expr->opcode, in);
  if (extends && range_within(in[0], range.low, range.high)) range = in[0];
  range = common(expr->range, range);
  int64_t width = range.high - range.low;
  bool is_near_half = width > UINT16_MAX && width < MAX_WIDTH;
  return is_near_half && (expr->opcode == EXPR_ADD || expr->opcode == EXPR_SUB)
             ? common(range, by_corners(packer, expr))
             : range;
}

Range packer_range(const Packer *packer, const Expr *value) {
  Facts *facts = packer_facts(packer, value);
  if (!facts->has_range) facts->range = from_inputs(packer, value);
  facts->has_range = true;
  return facts->range;
}

bool packer_fits(const Packer *packer, const Expr *value, unsigned bytes, bool is_signed) {
  Range lane = range_of_bits(8 * bytes, is_signed);
  return range_within(packer_range(packer, value), lane.low, lane.high);
}

// Out to the next end of a lane.
static Range widened(Range range, Range wanted) {
  static const int32_t lows[] = {0, INT8_MIN, INT16_MIN, INT32_MIN},
                       highs[] = {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX, INT32_MAX};
  for (const int32_t *low = lows; range.low > wanted.low; low++) range.low = MIN(range.low, *low);
  for (const int32_t *high = highs; range.high < wanted.high; high++)
    range.high = MAX(range.high, *high);
  return range;
}

void ranges_find(Packer *packer) {
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    EACH_EXPR(expr, packer->from) {
      if (expr->opcode != EXPR_PHI) packer_facts(packer, expr)->has_range = false;
    }
    EACH_EXPR(phi, packer->from) {
      if (phi->opcode != EXPR_PHI || !phi->uses) continue;
      Range old = packer_range(packer, phi),
            wanted = range_union(packer_range(packer, phi->in[0]), packer_range(packer, phi->next));
      Range range = common(phi->range, widened(old, wanted));
      has_changed |= range.low != old.low || range.high != old.high;
      packer_facts(packer, phi)->range = range;
    }
  }
}
