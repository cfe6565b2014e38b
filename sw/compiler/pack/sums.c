#include "compiler/pack/sums.h"
#include "compiler/ir/build.h"
#include "compiler/pack/dots.h"
#include "compiler/tuning/tuning.h"
#include <stdlib.h>
#include <sys/param.h>

// Neighbours in memory come next to each other.

// The load that gives a narrow value its place, or NULL.
static const Expr *load_behind(const Expr *value) {
  for (int depth = 0; value && value->opcode != EXPR_LOAD; depth++)
    value = depth < MAX_LANE_DEPTH && expr_has(value, IS_ARITHMETIC) ? value->in[0] : NULL;
  return value;
}

// Whether `next` is loaded just behind `value`.
static bool precedes(const Expr *value, const Expr *next) {
  const Expr *one = load_behind(value), *other = load_behind(next);
  int32_t distance;
  return one && other && one->in[AT_INDEX] == other->in[AT_INDEX] &&
         term_distance(other->term, one->term, &distance) &&
         distance == (int32_t)one->access->bytes;
}

static bool are_alike(const Summand *one, const Summand *other) {
  return one->kind == other->kind && one->scale == other->scale;
}

// How well a factor would do as the one whose order the lanes keep. Where the other runs backwards,
// that is turned round, so it had better be the one that jammed rows have in common.
static int merit_of(const Packer *packer, const Summands *all, const Summand *summand,
                    const Expr *factor) {
  const Expr *load = load_behind(factor);
  for (const Summand *other = all->items; load && other < all->items + all->count; other++) {
    if (other == summand || !are_alike(summand, other)) continue;
    if (precedes(factor, other->x) || precedes(other->x, factor) || precedes(factor, other->y) ||
        precedes(other->y, factor))
      return 1 + (packer->from->row_loop && term_varies_in(load->term, packer->from->row_loop));
  }
  return 0;
}

static void orient(const Packer *packer, Summands *all) {
  for (Summand *summand = all->items; summand < all->items + all->count; summand++) {
    if (!summand->y) continue;
    int lead =
        merit_of(packer, all, summand, summand->x) - merit_of(packer, all, summand, summand->y);
    const Expr *x = load_behind(summand->x), *y = load_behind(summand->y);
    if (!lead && x && y)
      lead = x->access->memory_class < y->access->memory_class
                 ? 1
                 : -(x->access->memory_class > y->access->memory_class);
    if (lead >= 0) continue;
    Expr *first = summand->y;
    summand->y = summand->x;
    summand->x = first;
  }
}

#define ORDER_BY(one, other)                                                                       \
  if ((one) != (other)) return (one) < (other) ? -1 : 1

static int by_place(const void *left, const void *right) {
  const Summand *one = left, *other = right;
  ORDER_BY(one->scale->id, other->scale->id);
  ORDER_BY(one->kind, other->kind);
  const Expr *first = load_behind(one->x), *second = load_behind(other->x);
  ORDER_BY(first ? first->term->variable->key : 0, second ? second->term->variable->key : 0);
  if (first && second) ORDER_BY((int32_t)first->term->constant, (int32_t)second->term->constant);
  ORDER_BY(one->tail, other->tail);
  ORDER_BY(one->x ? one->x->id : 0, other->x ? other->x->id : 0);
  ORDER_BY(one->y ? one->y->id : 0, other->y ? other->y->id : 0);
  ORDER_BY(one->weight, other->weight);
  return 0;
}

// A sum under way, in the packer's `to`.
typedef struct {
  Packer *packer;
  Expr *chain, *done; // each NULL while it is empty; the first ends in the latest dot product
  unsigned links;
  Expr *subtracted; // a chain too
  unsigned packed;  // summands that share an operation
} Total;

static Expr *plus(Packer *packer, Expr *sum, Expr *part) {
  return sum && part ? build(packer->to, EXPR_ADD, sum, part) : sum ? sum : part;
}

static Expr *or_zero(Packer *packer, Expr *sum) { return sum ? sum : packer_constant(packer, 0); }

static Expr *plus_multiple(Packer *packer, Expr *sum, Expr *part, Expr *scale) {
  if (expr_is(scale, -1)) return build(packer->to, EXPR_SUB, or_zero(packer, sum), part);
  return plus(packer, sum, build(packer->to, EXPR_MUL, part, scale));
}

static Expr *scalar_of(Packer *packer, const Summand *summand) {
  if (summand->kind == SUMMAND_ONE) return packer_constant(packer, 1);
  Expr *x = packer_scalar(packer, summand->x);
  if (!summand->y)
    return summand->kind == SUMMAND_WHOLE
               ? x
               : build_with(packer->to, EXPR_MUL, x, (uint32_t)summand->weight);
  Expr *y = packer_scalar(packer, summand->y);
  if (summand->kind == SUMMAND_PRODUCT) return build(packer->to, EXPR_MUL, x, y);
  if (summand->kind == SUMMAND_HIGH_HALF)
    return build_with(packer->to, EXPR_SRA, build(packer->to, EXPR_MUL, x, y), 16);
  Expr *difference = build(packer->to, EXPR_ABSDIFF, x, y);
  return summand->kind == SUMMAND_DIFFERENCE ? difference
                                             : build(packer->to, EXPR_MUL, difference, difference);
}

static Expr *plus_scalar(Packer *packer, Expr *sum, const Summand *summand, Expr *scale) {
  Expr *with = plus_multiple(packer, sum, scalar_of(packer, summand), scale);
  return build_tail(packer->to, summand->tail, or_zero(packer, sum), with);
}

// Returns whether there is one operation for these.
static bool add_dot(Total *total, const Summand *first, unsigned count) {
  Packer *packer = total->packer;
  if (total->links == MAX_DOT_CHAIN) {
    total->done = plus(packer, total->done, total->chain);
    total->chain = NULL;
    total->links = 0;
  }
  Expr *added = dots_add(packer, or_zero(packer, total->chain), first, count, false);
  Expr *subtracted =
      added ? NULL : dots_add(packer, or_zero(packer, total->subtracted), first, count, true);
  if (added) total->chain = added;
  if (subtracted) total->subtracted = subtracted;
  total->links += added != NULL;
  total->packed += added || subtracted ? count : 0;
  return added || subtracted;
}

// Values that lie nowhere in memory are taken in the order of their trips.
static bool follows(const Summand *summand) {
  return are_alike(summand - 1, summand) &&
         (precedes(summand[-1].x, summand->x) || !load_behind(summand->x));
}

// Takes as many as one operation can, and returns how many.
static unsigned add_some(Total *total, const Summand *first, const Summand *end) {
  unsigned count = 1;
  while (count < WORD_BYTES && first + count < end && follows(first + count)) count++;
  // Every other element, as the real parts of complex numbers are.
  if (count == 1 && first + 1 < end && are_alike(first, first + 1) &&
      dots_are_near(load_behind(first->x), load_behind(first[1].x)))
    count = 2;
  if (count > 2 && add_dot(total, first, count)) return count;
  if (count > 1 && add_dot(total, first, 2)) return 2;
  total->done = plus_scalar(total->packer, total->done, first, packer_constant(total->packer, 1));
  return 1;
}

// Where each trip counts equally often, the count follows from the trips that are left.
static Expr *count_of(Packer *packer, const Summand *first, unsigned count) {
  const Nest *kernel = packer->from;
  unsigned times = count / kernel->unroll;
  if (!first[count - 1].tail) return packer_constant(packer, count);
  for (unsigned n = 0; n < count; n++)
    if (!times || count % kernel->unroll || first[n].tail != n / times) return NULL;
  Term made = term_scale(term_counter(kernel->terms, kernel->trip_loop), kernel->unroll);
  Expr *left =
      build_term(packer->to, term_sub(loop_told_trips(&kernel->loops[kernel->trip_loop]), made));
  return build_with(packer->to, EXPR_MUL, build_with(packer->to, EXPR_MINU, left, kernel->unroll),
                    times);
}

// Of those with one scale, without it.
static Expr *sum_group(Total *total, const Summand *first, const Summand *end) {
  Packer *packer = total->packer;
  while (first < end) {
    unsigned rest = (unsigned)(end - first);
    Expr *count = first->kind == SUMMAND_ONE ? count_of(packer, first, rest) : NULL;
    total->done = plus(packer, total->done, count);
    first += count ? rest : add_some(total, first, end);
  }
  Expr *sum = plus(packer, total->done, total->chain);
  return total->subtracted ? build(packer->to, EXPR_SUB, or_zero(packer, sum), total->subtracted)
                           : sum;
}

// It is at hand at once, so a chain of dot products may begin with it.
static bool comes_early(const Summand *summand) {
  Opcode opcode = summand->x->opcode;
  return !summand->tail && expr_is(summand->scale, 1) &&
         (opcode == EXPR_AFFINE || opcode == EXPR_LOAD || opcode == EXPR_HOLD);
}

// A carried value comes last, so that its recurrence passes one operation.
static Expr *plus_wholes(Packer *packer, Expr *sum, const Summands *wholes) {
  for (int is_carried = 0; is_carried < 2; is_carried++)
    for (const Summand *whole = wholes->items; whole < wholes->items + wholes->count; whole++)
      if ((whole->x->opcode == EXPR_PHI) == is_carried)
        sum = plus_scalar(packer, sum, whole, whole->scale);
  return sum;
}

// NULL if no summands share an operation.
static Expr *packed_sum(Packer *packer, Summands all) {
  Summands narrow = {0}, wholes = {0};
  Expr *start = NULL, *sum = NULL;
  for (const Summand *summand = all.items; summand < all.items + all.count; summand++) {
    Summands *list = summand->kind == SUMMAND_WHOLE ? &wholes : &narrow;
    if (list == &wholes && !start && comes_early(summand))
      start = packer_scalar(packer, summand->x);
    else
      ARENA_PUSH(packer->to->arena, list->items, list->count, *summand);
  }
  if (narrow.count < 2) return NULL;
  orient(packer, &narrow);
  qsort(narrow.items, narrow.count, sizeof *narrow.items, by_place);
  unsigned packed = 0;
  // The group without a scale comes first, since the others' products fuse with adding them to it.
  for (int is_scaled = 0; is_scaled < 2; is_scaled++) {
    for (Summand *first = narrow.items, *end = first; first < narrow.items + narrow.count;
         first = end) {
      while (end < narrow.items + narrow.count && end->scale == first->scale) end++;
      if (expr_is(first->scale, 1) == is_scaled) continue;
      Total total = {packer, .chain = is_scaled ? NULL : start};
      Expr *group = sum_group(&total, first, end);
      sum = is_scaled ? plus_multiple(packer, sum ? sum : start, group, first->scale) : group;
      packed += total.packed;
    }
  }
  return packed ? plus_wholes(packer, sum, &wholes) : NULL;
}

Expr *sums_rewrite(Packer *packer, Expr *value) {
  if (!packer_has(packer, EXPR_DOT4) && !packer_has(packer, EXPR_SAD4)) return NULL;
  Summands wholes = summands_of(packer, value);
  bool has_expanded;
  Expr *best = packed_sum(packer, summands_narrow(packer, wholes, true, &has_expanded));
  if (has_expanded)
    best = packer_cheaper(
        packer, best, packed_sum(packer, summands_narrow(packer, wholes, false, &has_expanded)));
  if (!best) return NULL;
  Expr *scalar = plus_wholes(packer, NULL, &wholes);
  return packer_cheaper(packer, best, scalar) == best ? best : NULL;
}
