#include "compiler/transform/unclip.h"
#include "compiler/ir/build.h"
#include "compiler/ir/rewrite.h"

// The loop's variable runs from `start`, the greater of `first` and `lowest`, up to the lesser of
// first + size and lowest + room. A place is the variable less `first`.
typedef struct {
  Rewrite outside, inside;
  unsigned loop;
  const Expr *exit;
  Expr *start;
  Term first, lowest, size, room;
  Term symbol; // for `start`, which must cancel inside the loop
  Expr *is_live;
  bool has_failed;
} Unclipper;

// The two terms of which the value is the least or the greatest. LLVM moves sums out of those.
static bool read_extreme(const Expr *value, Opcode opcode, Term sides[2]) {
  if (value->opcode == EXPR_SUB && expr_is(value->in[0], 0) &&
      read_extreme(value->in[1], opcode == EXPR_MIN ? EXPR_MAX : EXPR_MIN, sides)) {
    for (int i = 0; i < 2; i++) sides[i] = term_scale(sides[i], -1);
    return true;
  }
  if (value->opcode != opcode) return false;
  for (int i = 0; i < 2; i++) {
    if (value->in[i]->opcode != EXPR_AFFINE) return false;
    sides[i] = value->in[i]->term;
  }
  return true;
}

static bool rises(Term term) {
  for (const TermPart *part = term->parts; part < term->parts + term->part_count; part++)
    if (part->factor->counters) return (int32_t)part->coefficient > 0;
  return false;
}

// A window moves up the picture, which tells the two pairs of ends apart.
static bool pair_ends(Unclipper *clip, const Term starts[2], const Term ends[2]) {
  bool swaps = !rises(term_sub(starts[0], starts[1]));
  clip->first = starts[swaps];
  clip->lowest = starts[!swaps];
  swaps = !term_is_invariant(term_sub(ends[0], clip->first));
  clip->size = term_sub(ends[swaps], clip->first);
  clip->room = term_sub(ends[!swaps], clip->lowest);
  return term_is_invariant(clip->size) && term_is_invariant(clip->room) &&
         !term_is_invariant(term_sub(clip->first, clip->lowest));
}

static bool implies_order(const Expr *entered, const Expr *start, const Expr *end) {
  if (entered->opcode == EXPR_AND)
    return implies_order(entered->in[0], start, end) || implies_order(entered->in[1], start, end);
  return entered->opcode == EXPR_LT && entered->in[0] == start && entered->in[1] == end;
}

static bool read_ends(Unclipper *clip) {
  const Nest *nest = clip->outside.from;
  const Expr *test = clip->exit->in[0], *entered = nest->loops[clip->loop].begin->in[LOOP_ENTERED];
  if (!entered || (test->opcode != EXPR_EQ && test->opcode != EXPR_GE)) return false;
  bool swaps = test->opcode == EXPR_EQ && test->in[0]->scope != clip->loop;
  const Expr *next = test->in[swaps], *end = test->in[!swaps];
  Term starts[2], ends[2];
  clip->start = next->in[0];
  return next->opcode == EXPR_ADD && next->in[1]->opcode == EXPR_AFFINE &&
         next->in[1]->term == term_offset(term_counter(nest->terms, clip->loop), 1) &&
         implies_order(entered, clip->start, end) && read_extreme(clip->start, EXPR_MAX, starts) &&
         read_extreme(end, EXPR_MIN, ends) && pair_ends(clip, starts, ends);
}

static Expr *change_inside(Rewrite *rewrite, Expr *expr) {
  Unclipper *clip = rewrite->pass;
  if (expr == clip->start) return build_term(rewrite->to, clip->symbol);
  if (expr->scope != clip->loop)
    return expr_has(expr, IS_ARITHMETIC) && expr_needs(rewrite->from, expr, clip->start)
               ? NULL
               : rewrite_expr(&clip->outside, expr);
  if (expr->opcode == EXPR_PHI) return rewrite_copy(&clip->outside, expr);
  if (!expr_has(expr, IS_ACCESS)) return NULL;
  Expr copy = rewrite_inputs(rewrite, expr);
  copy.in[AT_GUARD] = build_both(rewrite->to, clip->is_live, copy.in[AT_GUARD]);
  copy.access = ARENA_NEW(rewrite->to->arena, Access, 1);
  *copy.access = *expr->access;
  copy.access->cannot_fault = copy.access->follows_trip = false;
  return build_again(rewrite->to, copy);
}

static Expr *open_loop(Unclipper *clip, const Expr *begin) {
  Nest *to = clip->outside.to;
  Term variable = term_add(clip->first, term_counter(to->terms, clip->loop));
  clip->is_live = build(to, EXPR_LTU, build_term(to, term_sub(variable, clip->lowest)),
                        build_term(to, clip->room));
  return rewrite_copy(&clip->outside, begin);
}

static void close_phis(Unclipper *clip) {
  EACH_EXPR(phi, clip->outside.from) {
    if (phi->opcode != EXPR_PHI || !phi->uses || phi->loop != clip->loop) continue;
    Expr *copy = rewrite_expr(&clip->inside, phi), *next = rewrite_expr(&clip->inside, phi->next);
    copy->next = build_select(clip->outside.to, clip->is_live, next, copy);
  }
}

// Only what is carried outlasts the idle trips.
static Expr *last_of(Unclipper *clip, const Expr *last) {
  EACH_EXPR(phi, clip->outside.from) {
    if (phi->opcode == EXPR_PHI && phi->uses && phi->loop == clip->loop && phi->next == last->in[0])
      return build_last(clip->outside.to, clip->loop, rewrite_expr(&clip->inside, phi)->next);
  }
  clip->has_failed = true;
  return rewrite_nothing(&clip->outside);
}

static Expr *change_outside(Rewrite *rewrite, Expr *expr) {
  Unclipper *clip = rewrite->pass;
  if (expr->opcode == EXPR_LAST && expr->loop == clip->loop) return last_of(clip, expr);
  if (expr == clip->exit) return rewrite_nothing(rewrite);
  if (expr->loop != clip->loop) return NULL;
  if (expr->opcode == EXPR_LOOP) return open_loop(clip, expr);
  if (expr->opcode != EXPR_END) return rewrite_expr(&clip->inside, expr);
  close_phis(clip);
  return NULL;
}

Nest *unclip_loop(const Nest *nest, unsigned loop) {
  Unclipper clip = {.loop = loop, .outside.from = nest};
  EACH_STATEMENT(exit, nest) {
    if (exit->opcode == EXPR_EXIT && exit->loop == loop) clip.exit = exit;
  }
  if (!clip.exit || !read_ends(&clip)) return NULL;
  clip.symbol = term_symbol(nest->terms, (Symbol){"start", .range = RANGE_ANY});
  clip.outside = rewrite_begin(nest, NULL, change_outside, &clip);
  Nest *to = clip.outside.to;
  clip.inside = rewrite_begin(nest, to, change_inside, &clip);
  clip.inside.atom = term_counter(nest->terms, loop);
  clip.inside.by = term_sub(term_add(clip.inside.atom, clip.first), clip.symbol);
  to->loops[loop].trips = clip.size;
  to->loops[loop].max_trips = 0;
  rewrite_all(&clip.outside);
  EACH_EXPR(expr, to) {
    clip.has_failed |= expr->uses && expr->term && term_contains(expr->term, clip.symbol);
  }
  return clip.has_failed ? NULL : to;
}
