#include "compiler/transform/wide_sums.h"
#include "compiler/ir/build.h"
#include "compiler/ir/rewrite.h"
#include <sys/param.h>

enum { MAX_ADDENDS = 8, MAX_HIGH_PARTS = 2 * MAX_ADDENDS + 1, HALF_BITS = 16 };
// Each leaves out at most 2^16. That is a little fewer than fit, since packing rounds their number
// up.
enum { MAX_SPLIT_ADDENDS = 65000 };

typedef struct {
  Expr *value;
  bool is_subtracted;
} Addend;

typedef struct {
  Addend items[MAX_HIGH_PARTS];
  unsigned count;
} Addends;

typedef struct {
  Expr *low, *high; // the phis
  Addends addends;  // each is signed
  bool is_split;
  bool is_signed; // the sum itself, or what the high halves leave out of it
  uint32_t max_trips;
  Expr *total, *halves; // the new sums, at the end of a trip
} WideSum;

static bool flatten(Expr *value, bool is_subtracted, unsigned depth, Addends *parts) {
  if (depth && (value->opcode == EXPR_ADD || value->opcode == EXPR_SUB))
    return flatten(value->in[0], is_subtracted, depth - 1, parts) &&
           flatten(value->in[1], is_subtracted != (value->opcode == EXPR_SUB), depth - 1, parts);
  if (parts->count == MAX_HIGH_PARTS) return false;
  parts->items[parts->count++] = (Addend){value, is_subtracted};
  return true;
}

// Removes the part that is this operation, if there is one. A NULL `right` is the constant 31.
static bool take(Addends *parts, bool is_subtracted, Opcode opcode, const Expr *left,
                 const Expr *right) {
  for (Addend *part = parts->items; part < parts->items + parts->count; part++) {
    const Expr *value = part->value;
    if (part->is_subtracted != is_subtracted || value->opcode != opcode || value->in[0] != left ||
        (right ? value->in[1] != right : !expr_is(value->in[1], 31)))
      continue;
    *part = parts->items[--parts->count];
    return true;
  }
  return false;
}

static bool is_half(const Expr *value) { return expr_within(value, INT16_MIN, INT16_MAX); }

static bool is_product_of_halves(const Expr *value) {
  return value->opcode == EXPR_MUL && is_half(value->in[0]) && is_half(value->in[1]);
}

static bool is_narrow(const Expr *addend) {
  return is_product_of_halves(addend) || expr_within(addend, -(1 << 17), 1 << 17);
}

static bool take_extension(Addends *parts, Addend addend) {
  const Expr *value = addend.value;
  if (take(parts, addend.is_subtracted, EXPR_SRA, value, NULL)) return true;
  return (is_product_of_halves(value) &&
          take(parts, addend.is_subtracted, EXPR_MULH, value->in[0], value->in[1])) ||
         value->range.low >= 0;
}

// Each step of the low word must account for its carry and its sign among the high word's parts.
static bool match(const Nest *nest, WideSum *sum) {
  Addends parts = {0};
  if (!flatten(sum->high->next, false, MAX_HIGH_PARTS, &parts)) return false;
  for (Expr *after = sum->low->next, *before; after != sum->low; after = before) {
    bool subtracts = after->opcode == EXPR_SUB;
    if ((!subtracts && after->opcode != EXPR_ADD) || sum->addends.count == MAX_ADDENDS)
      return false;
    bool swaps = !subtracts && !expr_needs(nest, after->in[0], sum->low);
    Addend addend = {after->in[!swaps], subtracts};
    before = after->in[swaps];
    bool carries = subtracts ? take(&parts, true, EXPR_LTU, before, addend.value)
                             : take(&parts, false, EXPR_LTU, after, addend.value) ||
                                   take(&parts, false, EXPR_LTU, after, before);
    if (!carries || !is_narrow(addend.value) || !take_extension(&parts, addend)) return false;
    sum->addends.items[sum->addends.count++] = addend;
  }
  return sum->addends.count && parts.count == 1 && parts.items->value == sum->high &&
         !parts.items->is_subtracted;
}

static void choose_form(const Loop *loop, WideSum *sum) {
  Range trip = {0, 0};
  bool subtracts = false;
  for (unsigned i = 0; i < sum->addends.count; i++) {
    Addend addend = sum->addends.items[i];
    Range range = addend.value->range;
    if (addend.is_subtracted) range = (Range){-range.high, -range.low};
    trip = (Range){trip.low + MIN(range.low, 0), trip.high + MAX(range.high, 0)};
    subtracts |= addend.is_subtracted;
  }
  uint32_t in_one_word =
      (uint32_t)((trip.low ? INT32_MAX : UINT32_MAX) / MAX(1, MAX(-trip.low, trip.high)));
  uint32_t in_two = MAX_SPLIT_ADDENDS / MAX(1, sum->addends.count) / (1 + subtracts);
  sum->is_split = in_one_word < in_two / 2 && !(loop->max_trips && loop->max_trips <= in_one_word);
  sum->is_signed = sum->is_split ? subtracts : trip.low < 0;
  sum->max_trips = sum->is_split ? in_two : in_one_word;
}

static Expr *add_up(Rewrite *rewrite, const WideSum *sum, bool of_halves) {
  Nest *nest = rewrite->to;
  Expr *phi = build_phi(nest, sum->low->loop, build_constant(nest, 0)), *total = phi;
  phi->is_rough = of_halves;
  for (unsigned i = sum->addends.count; i--;) {
    Addend addend = sum->addends.items[i];
    Expr *value = rewrite_expr(rewrite, addend.value);
    if (of_halves) value = build_with(nest, EXPR_SRA, value, HALF_BITS);
    total = build(nest, addend.is_subtracted ? EXPR_SUB : EXPR_ADD, total, value);
  }
  return phi->next = total;
}

static Expr *high_word_of(Nest *nest, const WideSum *sum, Expr *total) {
  Expr *zero = build_constant(nest, 0);
  if (!sum->is_split) return sum->is_signed ? build_with(nest, EXPR_SRA, total, 31) : zero;
  Expr *halves = build_last(nest, sum->low->loop, sum->halves);
  Expr *rest = build(nest, EXPR_SUB, total, build_with(nest, EXPR_SHL, halves, HALF_BITS));
  Expr *high = build(nest, EXPR_ADD, build(nest, EXPR_LTU, total, rest),
                     build_with(nest, EXPR_SRA, halves, HALF_BITS));
  return build(nest, EXPR_ADD, high, sum->is_signed ? build_with(nest, EXPR_SRA, rest, 31) : zero);
}

static Expr *change(Rewrite *rewrite, Expr *expr) {
  WideSum *sum = rewrite->pass;
  Nest *nest = rewrite->to;
  if (expr->loop != sum->low->loop) return NULL;
  if (expr->opcode == EXPR_END) {
    sum->total = add_up(rewrite, sum, false);
    if (sum->is_split) sum->halves = add_up(rewrite, sum, true);
  }
  if (expr->opcode != EXPR_LAST ||
      (expr->in[0] != sum->low->next && expr->in[0] != sum->high->next))
    return NULL;
  Expr *total = build_last(nest, expr->loop, sum->total),
       *first = rewrite_expr(rewrite, sum->low->in[0]), *low = build(nest, EXPR_ADD, first, total);
  if (expr->in[0] == sum->low->next) return low;
  Expr *high = build(nest, EXPR_ADD, rewrite_expr(rewrite, sum->high->in[0]),
                     high_word_of(nest, sum, total));
  return expr_is(first, 0) ? high : build(nest, EXPR_ADD, high, build(nest, EXPR_LTU, low, total));
}

// Returns NULL if anything else needs the sum while the loop runs.
static Nest *narrowed(const Nest *nest, WideSum *sum) {
  const Loop *loop = &nest->loops[sum->low->loop];
  choose_form(loop, sum);
  Rewrite rewrite = rewrite_begin(nest, NULL, change, sum);
  Nest *to = rewrite_all(&rewrite);
  bool fits = (loop->max_trips && loop->max_trips <= sum->max_trips) ||
              nest_add_guard(to, GUARD_COUNT,
                             term_with(EXPR_LTU, term_offset(loop->trips, -1), sum->max_trips));
  return fits && !rewrite.copies[sum->low->id]->uses && !rewrite.copies[sum->high->id]->uses ? to
                                                                                             : NULL;
}

Nest *wide_sums_narrow(const Nest *nest) {
  unsigned loop = nest_innermost(nest);
  if (!nest->loops[loop].trips || nest_has_exits(nest)) return NULL;
  EACH_EXPR(high, nest) {
    if (high->opcode != EXPR_PHI || !high->uses || high->loop != loop) continue;
    EACH_EXPR(low, nest) {
      if (low->opcode != EXPR_PHI || !low->uses || low->loop != loop || low == high) continue;
      WideSum sum = {low, .high = high};
      Nest *changed = match(nest, &sum) ? narrowed(nest, &sum) : NULL;
      if (changed) return changed;
    }
  }
  return NULL;
}
