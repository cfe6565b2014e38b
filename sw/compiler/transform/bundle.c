#include "compiler/transform/bundle.h"
#include "compiler/ir/build.h"
#include "compiler/ir/rewrite.h"
#include "compiler/transform/reorder.h"
#include "compiler/tuning/tuning.h"
#include <math.h>

typedef struct Bundle Bundle;

typedef struct {
  Rewrite rewrite;
  Bundle *bundle;
  unsigned index;
  Expr *exists; // NULL if the row always does
} Row;

struct Bundle {
  const Nest *from;
  unsigned loop, factor;
  Row *rows; // the first also copies what lies outside the loop
};

// A bundle runs a loop that its rows may all skip. That is cheap beside one as long which none can.
static bool may_always_run(const Nest *tree, const Expr *begin) {
  EACH_STATEMENT(other, tree) {
    if (other->opcode == EXPR_LOOP && !other->in[LOOP_ENTERED] &&
        tree->loops[other->loop].parent == tree->loops[begin->loop].parent &&
        tree->loops[other->loop].trips == tree->loops[begin->loop].trips)
      return true;
  }
  return false;
}

static bool carries_only_within_rows(const Nest *tree) {
  unsigned root = nest_outermost(tree);
  bool carries = false;
  EACH_EXPR(expr, tree) {
    if (!expr->uses) continue;
    if (expr->opcode == EXPR_LOOP && !may_always_run(tree, expr)) return false;
    if (expr->opcode == EXPR_LOOP && expr->loop != root && tree->loops[expr->loop].parent != root)
      return false;
    if ((expr->opcode == EXPR_PHI || expr->opcode == EXPR_LAST) && expr->loop == root) return false;
    carries |= expr->opcode == EXPR_PHI;
  }
  return carries;
}

// Whether the loops inside can go on without waiting for what the row before has left.
static bool frees_rows(const Nest *tree, unsigned loop) {
  unsigned child = 0;
  nest_children(tree, loop, &child);
  bool *is_chained = ARENA_NEW(tree->arena, bool, tree->expr_count);
  EACH_EXPR(expr, tree) {
    if (!expr->uses || !nest_encloses(tree, loop, expr->scope)) continue;
    is_chained[expr->id] = expr->opcode == EXPR_PHI && expr->loop == loop;
    for (int i = 0; i < EXPR_INPUTS; i++)
      is_chained[expr->id] |= expr->in[i] && is_chained[expr->in[i]->id];
    bool is_early = expr_has(expr, IS_STATEMENT) && expr->id < tree->loops[child].end->id;
    if (is_chained[expr->id] && (expr->scope != loop || is_early)) return false;
  }
  EACH_EXPR(expr, tree) {
    const Expr *handed = expr->opcode == EXPR_LAST ? expr->in[0] : expr->next;
    if (expr->uses && handed && expr->loop != loop && nest_encloses(tree, loop, expr->loop) &&
        is_chained[handed->id])
      return false;
  }
  return true;
}

// Whether all rows are sure to compute the same.
static bool is_uniform(const Nest *tree, const Expr *expr, unsigned loop) {
  if (!expr || !nest_encloses(tree, loop, expr->scope)) return true;
  if (expr->opcode == EXPR_AFFINE) return !term_varies_in(expr->term, loop);
  for (int i = 0; i < EXPR_INPUTS; i++)
    if (!expr_has(expr, IS_ARITHMETIC) || !is_uniform(tree, expr->in[i], loop)) return false;
  return true;
}

static bool is_same_in_all_rows(const Nest *tree, const Expr *load, unsigned loop) {
  return load->opcode == EXPR_LOAD && load->uses && !term_varies_in(load->term, loop) &&
         is_uniform(tree, load->in[AT_INDEX], loop) && is_uniform(tree, load->in[AT_GUARD], loop);
}

static bool is_shared(const Nest *analysed, const Expr *load, unsigned loop) {
  EACH_STATEMENT(store, analysed) {
    if (store->opcode == EXPR_STORE && reorder_meet_across(analysed, load, store, 0)) return false;
  }
  return is_same_in_all_rows(analysed, load, loop) &&
         is_uniform(analysed, analysed->loops[load->loop].begin->in[LOOP_ENTERED], loop);
}

// Between two brackets the rows keep their order, trip by trip.
static bool rows_may_mix(const Nest *nest, unsigned root) {
  EACH_STATEMENT(first, nest) {
    bool is_parted = false;
    EACH_STATEMENT(second, nest) {
      if (!first->uses || !expr_has(first, IS_ACCESS) || second->id < first->id) continue;
      is_parted |= !expr_has(second, IS_ACCESS);
      if (!second->uses || !expr_has(second, IS_ACCESS) ||
          !nest_encloses(nest, root, nest_common_loop(nest, first->loop, second->loop)) ||
          !reorder_meet_across(nest, first, second, root))
        continue;
      if (is_parted || root != nest_outermost(nest)) return false;
      if (first->loop != root && (nest->loops[first->loop].parent != root ||
                                  reorder_meet_across(nest, first, second, first->loop)))
        return false;
    }
  }
  return true;
}

static Expr *in_last_row(const Bundle *bundle, Expr *value) {
  Expr *last = NULL;
  for (Row *row = bundle->rows; row < bundle->rows + bundle->factor; row++) {
    Expr *own = rewrite_expr(&row->rewrite, value);
    last = row->exists ? build_select(row->rewrite.to, row->exists, own, last) : own;
  }
  return last;
}

// The test that decides for each row whether it enters the loop; or NULL.
static Expr *own_entry(const Bundle *bundle, const Expr *begin) {
  Expr *entered = begin->in[LOOP_ENTERED];
  return is_uniform(bundle->from, entered, bundle->loop) ? NULL : entered;
}

static Expr *copy_access(Row *row, Expr *access) {
  const Bundle *bundle = row->bundle;
  Rewrite *rewrite = &row->rewrite;
  if (row->index &&
      (access->opcode == EXPR_HOISTED || is_shared(bundle->from, access, bundle->loop)))
    return rewrite_expr(&bundle->rows->rewrite, access);
  Expr copy = rewrite_inputs(rewrite, access);
  copy.access = reorder_access(bundle->from, access, row->index);
  if (access->opcode != EXPR_HOISTED) {
    Expr *entered =
        rewrite_expr(rewrite, own_entry(bundle, bundle->from->loops[access->loop].begin));
    copy.in[AT_GUARD] =
        build_both(rewrite->to, build_both(rewrite->to, row->exists, entered), copy.in[AT_GUARD]);
  }
  return build_again(rewrite->to, copy);
}

static Expr *change(Rewrite *rewrite, Expr *expr) {
  Row *row = rewrite->pass;
  const Bundle *bundle = row->bundle;
  if (row->index && !nest_encloses(bundle->from, bundle->loop, expr->scope))
    return rewrite_expr(&bundle->rows->rewrite, expr);
  if (expr->opcode == EXPR_LOOP && own_entry(bundle, expr)) {
    rewrite->to->loc = expr->loc;
    return nest_add(rewrite->to, (Expr){EXPR_LOOP, .loop = expr->loop});
  }
  if (expr->opcode == EXPR_PHI && expr->loop == bundle->loop && row->index)
    return rewrite_expr(&row[-1].rewrite, expr->next);
  if (expr->opcode == EXPR_LAST && expr->loop == bundle->loop)
    return build_last(rewrite->to, expr->loop, in_last_row(bundle, expr->in[0]));
  return expr_has(expr, IS_ACCESS) ? copy_access(row, expr) : NULL;
}

static void count_bundles(const Bundle *bundle, Nest *to) {
  unsigned factor = bundle->factor;
  Loop *rows = &to->loops[bundle->loop];
  // Unless the rows are known, the last bundle is taken to be half empty.
  double filled = rows->trips->part_count
                      ? factor - 0.5
                      : rows->trips->constant / ceil((double)rows->trips->constant / factor);
  rows->bundled_rows = rows->trips;
  loop_group_trips(rows, factor);
  rows->max_trips = rows->max_trips ? (rows->max_trips - 1) / factor + 1 : 0;
  for (int i = 0; i < SCENARIOS; i++) rows->likely_trips[i] = ceil(rows->likely_trips[i] / factor);
  EACH_STATEMENT(begin, bundle->from) {
    if (begin->opcode != EXPR_LOOP || !nest_encloses(bundle->from, bundle->loop, begin->loop))
      continue;
    to->loops[begin->loop].core_cycles *=
        filled * (own_entry(bundle, begin) ? CORE_SIDE_PATH_SHARE : 1);
  }
}

static void close_phis(const Bundle *bundle, Row *row, unsigned loop) {
  if (loop != bundle->loop) {
    rewrite_close_phis(&row->rewrite, loop);
    return;
  }
  EACH_EXPR(phi, bundle->from) {
    if (phi->opcode != EXPR_PHI || !phi->uses || phi->loop != loop) continue;
    // Row by row, so that each finds the accesses of the one before it made.
    rewrite_expr(&row->rewrite, phi->next);
    if (row->index + 1 == bundle->factor)
      rewrite_expr(&bundle->rows->rewrite, phi)->next = in_last_row(bundle, phi->next);
  }
}

static void copy_statements(const Bundle *bundle) {
  const Nest *nest = bundle->from;
  unsigned first = 0;
  for (unsigned at = 0; at < nest->statement_count; at++) {
    Expr *bracket = nest->statements[at];
    if (expr_has(bracket, IS_ACCESS)) continue;
    unsigned ending =
        bracket->opcode == EXPR_END ? bracket->loop : nest->loops[bracket->loop].parent;
    unsigned rows = nest_encloses(nest, bundle->loop, ending) ? bundle->factor : 1;
    for (Row *row = bundle->rows; row < bundle->rows + rows; row++) {
      EACH_EXPR_IN(access, nest->statements + first, at - first) {
        if (access->uses) rewrite_expr(&row->rewrite, access);
      }
      if (bracket->opcode == EXPR_END) close_phis(bundle, row, bracket->loop);
    }
    rewrite_expr(&bundle->rows->rewrite, bracket);
    first = at + 1;
  }
}

// With fewer rows than `fewest`, the loops inside do better by themselves.
static Nest *bundle_loop(const Nest *tree, unsigned loop, unsigned factor, unsigned fewest) {
  const Nest *nest = reorder_analyse(tree);
  if (!nest || !rows_may_mix(nest, loop)) return NULL;
  Nest *to = reorder_frame(nest, factor);
  Term rows = nest->loops[loop].trips, counter = term_counter(nest->terms, loop);
  if (!nest_add_guard(to, GUARD_ENTRY, term_with(EXPR_GE, rows, fewest))) return NULL;
  Bundle bundle = {nest, loop, factor, ARENA_NEW(nest->arena, Row, factor)};
  count_bundles(&bundle, to);
  for (unsigned i = 0; i < factor; i++) {
    Row *row = &bundle.rows[i];
    *row = (Row){rewrite_begin(nest, to, change, row), &bundle, .index = i};
    row->rewrite.atom = counter;
    row->rewrite.by = term_offset(term_scale(counter, factor), i);
    if (i && (rows->part_count || i > (rows->constant - 1) % factor))
      row->exists = build(to, EXPR_LTU, build_term(to, row->rewrite.by),
                          build_term(to, loop_told_trips(&nest->loops[loop])));
  }
  copy_statements(&bundle);
  for (unsigned i = 0; i < nest->result_count; i++) {
    Result result = nest->results[i];
    result.value = rewrite_expr(&bundle.rows->rewrite, result.value);
    nest_add_result(to, result);
  }
  nest_count_uses(to);
  return to;
}

Nest *bundle_rows(const Nest *tree, unsigned factor) {
  return carries_only_within_rows(tree) ? bundle_loop(tree, nest_outermost(tree), factor, factor)
                                        : NULL;
}

Nest *bundle_for_reuse(const Nest *tree, unsigned loop, unsigned factor) {
  unsigned inner = nest_innermost(tree);
  bool shares = false;
  if (!tree->loops[loop].begin || loop == inner) return NULL;
  EACH_STATEMENT(statement, tree) {
    if (statement->opcode == EXPR_LOOP && !is_uniform(tree, statement->in[LOOP_ENTERED], loop))
      return NULL;
    shares |= statement->loop == inner && is_same_in_all_rows(tree, statement, loop);
  }
  return shares && frees_rows(tree, loop) ? bundle_loop(tree, loop, factor, 2) : NULL;
}
