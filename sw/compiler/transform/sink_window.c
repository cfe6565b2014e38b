// The loops' brackets and the sum's three phis stay where they are. Only the counts and the
// counters change places.
#include "compiler/transform/sink_window.h"
#include "compiler/ir/build.h"
#include "compiler/ir/rewrite.h"
#include "compiler/transform/all_trips.h"
#include "compiler/tuning/tuning.h"

enum { ROWS, COLUMNS, CHANNELS, LOOPS };

typedef struct {
  unsigned first; // the number of the outermost
  Expr *phis[LOOPS], *entered, *exit;
} Window;

static bool is_last(const Expr *value, const Expr *phi) {
  return value->opcode == EXPR_LAST && value->loop == phi->loop && value->in[0] == phi->next;
}

// One value passes through all three loops, and nothing else leaves them.
static bool read_parts(const Nest *nest, Window *window) {
  EACH_EXPR(expr, nest) {
    if (!expr->uses || expr->loop < window->first) continue;
    unsigned level = expr->loop - window->first;
    if (expr->opcode == EXPR_PHI) {
      if (window->phis[level]) return false;
      window->phis[level] = expr;
    } else if (expr->opcode == EXPR_LAST) {
      if (!window->phis[level] || !is_last(expr, window->phis[level])) return false;
    } else if (expr->opcode == EXPR_EXIT) {
      window->exit = expr;
    } else if (expr->opcode == EXPR_LOOP) {
      if (expr->in[LOOP_ENTERED] && level != CHANNELS) return false;
      window->entered = expr->in[LOOP_ENTERED];
    } else if (expr->opcode == EXPR_STORE || expr->opcode == EXPR_CHECK ||
               (expr->opcode == EXPR_LOAD && level != CHANNELS)) {
      return false;
    }
  }
  return window->phis[ROWS] && window->phis[COLUMNS] && window->phis[CHANNELS] && window->exit;
}

static bool hands_value_on(const Window *window) {
  Expr *const *phis = window->phis;
  const Expr *after = phis[COLUMNS]->next;
  if (window->entered) {
    if (after->opcode != EXPR_SELECT || after->in[0] != window->entered ||
        after->in[2] != phis[COLUMNS])
      return false;
    after = after->in[1];
  }
  return is_last(after, phis[CHANNELS]) && is_last(phis[ROWS]->next, phis[COLUMNS]) &&
         phis[CHANNELS]->in[0] == phis[COLUMNS] && phis[COLUMNS]->in[0] == phis[ROWS] &&
         phis[ROWS]->uses == 1 && phis[COLUMNS]->uses == (window->entered ? 2 : 1);
}

static bool may_reorder(const Nest *nest, const Window *window) {
  const Expr *sum = window->phis[CHANNELS], *next = sum->next;
  return (term_is(nest->loops[window->first + ROWS].trips, 1) &&
          term_is(nest->loops[window->first + COLUMNS].trips, 1)) ||
         (next->opcode == EXPR_ADD && sum->uses == 1 && next->uses == 2 &&
          (next->in[0] == sum || next->in[1] == sum));
}

static bool counts_alone(const Window *window) {
  const Expr *test = window->exit->in[0];
  for (int i = 0; i < 2; i++)
    if (!expr_has(test, IS_COMPARISON) || test->in[i]->opcode != EXPR_AFFINE ||
        test->in[i]->term->counters & ~(1ULL << (window->first + CHANNELS)))
      return false;
  return true;
}

static unsigned moved(const Window *window, unsigned level) {
  return window->first + (level + 1) % LOOPS;
}

static Term permuted(const Window *window, Term term) {
  Term result = term;
  for (unsigned level = 0; level < LOOPS; level++) {
    Term from = term_counter(term->pool, window->first + level);
    Term to = term_counter(term->pool, moved(window, level));
    result =
        term_add(result, term_mul(term_stride(term, window->first + level), term_sub(to, from)));
  }
  return result;
}

static Expr *change(Rewrite *rewrite, Expr *expr) {
  const Window *window = rewrite->pass;
  Nest *to = rewrite->to;
  const Expr *sum = window->phis[CHANNELS];
  if (expr == window->exit) return rewrite_nothing(rewrite);
  if (expr == window->phis[COLUMNS]->next && window->entered)
    return rewrite_expr(rewrite, expr->in[1]);
  if (expr->opcode == EXPR_LOOP && expr->loop == sum->loop)
    return nest_add(to, (Expr){EXPR_LOOP, .loop = expr->loop});
  if (expr->opcode == EXPR_END && expr->loop == window->first)
    nest_add(to, (Expr){EXPR_EXIT, .in = {rewrite_expr(rewrite, window->exit->in[0])}});

  Expr copy = rewrite_inputs(rewrite, expr);
  if (copy.term) copy.term = permuted(window, copy.term);
  bool is_guarded = window->entered && expr->opcode == EXPR_LOAD && expr->loop == sum->loop;
  if (is_guarded) {
    copy.in[AT_GUARD] = build_both(to, rewrite_expr(rewrite, window->entered), copy.in[AT_GUARD]);
    copy.access = ARENA_NEW(to->arena, Access, 1);
    *copy.access = *expr->access;
    copy.access->cannot_fault = copy.access->follows_trip = false;
  }
  if (expr->opcode == EXPR_PHI && expr->loop >= window->first) copy.range = RANGE_ANY;
  Expr *built = build_again(to, copy);
  if (expr != sum->next || !window->entered) return built;
  return build_select(to, rewrite_expr(rewrite, window->entered), built,
                      rewrite_expr(rewrite, (Expr *)sum));
}

// What the core spends on each pixel of the window is now outside all three.
static void permute_loops(const Nest *from, Nest *to, const Window *window) {
  const Loop *loops = &from->loops[window->first];
  for (unsigned level = 0; level < LOOPS; level++) {
    to->loops[moved(window, level)] = loops[level];
    to->loops[moved(window, level)].begin = to->loops[moved(window, level)].end = NULL;
    to->loops[moved(window, level)].parent = moved(window, level) - 1;
    to->loops[moved(window, level)].core_cycles = level == ROWS ? CORE_COUNTING_CYCLES : 0;
  }
  to->loops[window->first + CHANNELS].core_cycles =
      loops[CHANNELS].core_cycles + CORE_COUNTING_CYCLES;
  to->loops[window->first - 1].core_cycles +=
      loops[ROWS].trips->constant *
      (loops[ROWS].core_cycles + loops[COLUMNS].trips->constant * loops[COLUMNS].core_cycles);
}

Nest *sink_window(const Nest *nest, unsigned rows) {
  Window window = {.first = rows};
  Variation trips;
  if (!read_parts(nest, &window) || !hands_value_on(&window) || !may_reorder(nest, &window) ||
      !counts_alone(&window) || !all_trips_open(nest, &trips))
    return NULL;
  Rewrite rewrite = rewrite_begin(nest, NULL, change, &window);
  permute_loops(nest, rewrite.to, &window);
  // The loop may have been skipped for having no channels.
  Term has_channels = term_with(EXPR_GE, trips.tree->loops[rows + CHANNELS].trips, 1);
  return all_trips_require(&trips, rewrite.to, has_channels) ? rewrite_all(&rewrite) : NULL;
}
