#include "compiler/transform/jam.h"
#include "arch/address_map.h"
#include "compiler/analysis/dependences.h"
#include "compiler/ir/build.h"
#include "compiler/ir/rewrite.h"
#include <stdlib.h>

// Each row filters the same words in place, as the sections of a filter do. Side by side, a row
// hands its value straight to the next, and only the last stores.
typedef struct {
  Expr *load, *store; // NULL if the nest is no cascade
} Cascade;

typedef struct {
  Rewrite rewrite;
  unsigned index;
  Expr *exists;   // NULL if the row always does
  Expr *has_trip; // likewise, in the inner loop
  Expr *is_new;   // NULL unless the group before may have made it, and its stores would differ now
  Cascade cascade;
} Row;

static unsigned row_loop_of(const Nest *nest) { return nest->loops[nest_innermost(nest)].parent; }

static bool lets_rows_mix(const Nest *nest, const Expr *first, const Expr *second) {
  const Dependence *dependence = dependences_between(nest, first->access, second->access);
  if (!dependence || dependence->is_distant || !dependence->vector)
    return !dependence || !dependence->is_distant;
  unsigned inner = nest_innermost(nest), end = nest->loops[inner].end->id;
  if (dependence->is_read_after_write) return true; // the rows' stores only move up
  // All the rows' loads still come before any of their stores.
  if (dependence->is_write_after_read)
    return first->opcode == EXPR_LOAD && first->id < end && second->id > end;
  Range rows = dependence_distance(nest, dependence, first->access, row_loop_of(nest));
  return !rows.low && !rows.high;
}

static bool is_plain(const Expr *access) {
  return !access->in[AT_GUARD] && (!access->in[AT_INDEX] || access->access->first_row_shift);
}

static Expr *only_store_in(const Nest *nest, unsigned loop) {
  Expr *found = NULL;
  EACH_STATEMENT(store, nest) {
    if (store->opcode != EXPR_STORE || !store->uses || store->loop != loop) continue;
    if (found) return NULL;
    found = store;
  }
  return found;
}

static bool may_meet(const Nest *nest, const Expr *one, const Expr *other) {
  const Dependence *dependence = dependences_between(nest, one->access, other->access);
  return dependence && (dependence->vector || dependence->is_distant);
}

static Cascade cascade_of(const Nest *nest) {
  unsigned inner = nest_innermost(nest);
  Cascade cascade = {.store = only_store_in(nest, inner)};
  const Expr *store = cascade.store;
  if (!store || !is_plain(store) || nest->loops[inner].ragged.stride ||
      term_varies_in(store->term, row_loop_of(nest)))
    return (Cascade){0};
  EACH_STATEMENT(other, nest) {
    if (other == store || !other->uses || !expr_has(other, IS_ACCESS) ||
        !may_meet(nest, other, store))
      continue;
    if (cascade.load || other->opcode != EXPR_LOAD || other->loop != inner ||
        other->id > store->id || other->term != store->term || !is_plain(other) ||
        other->access->bytes != store->access->bytes)
      return (Cascade){0};
    cascade.load = other;
  }
  if (!cascade.load) return (Cascade){0};
  const Dependence *dependence = dependences_between(nest, cascade.load->access, store->access);
  if (!dependence->vector) return (Cascade){0};
  Range trips = dependence_distance(nest, dependence, cascade.load->access, inner);
  return trips.low || trips.high ? (Cascade){0} : cascade;
}

// The phi whose last value this is, or NULL.
static Expr *carrier_of(const Nest *nest, const Expr *last) {
  EACH_EXPR(phi, nest) {
    if (phi->opcode == EXPR_PHI && phi->uses && phi->loop == last->loop && phi->next == last->in[0])
      return phi;
  }
  return NULL;
}

// A short row must hold its carried values while the others go on. That takes a select for each,
// which only a float's long recurrence repays.
static bool holds_short_rows(const Nest *nest) {
  return nest->floats && nest->loops[nest_innermost(nest)].ragged.stride;
}

// A value may pass from row to row, as the least of their sums does, if no inner loop waits for it.
// That lengthens a recurrence, which again only floats repay.
static bool may_chain_rows(const Nest *nest) {
  unsigned inner = nest_innermost(nest), end = nest->loops[inner].end->id;
  bool *is_chained = ARENA_NEW(nest->arena, bool, nest->expr_count), has_stored = false;
  EACH_EXPR(expr, nest) {
    if (!expr->uses) continue;
    is_chained[expr->id] = expr->opcode == EXPR_PHI && expr->loop == row_loop_of(nest);
    for (int i = 0; i < EXPR_INPUTS; i++)
      is_chained[expr->id] |= expr->in[i] && is_chained[expr->in[i]->id];
    bool is_late_store = expr->opcode == EXPR_STORE && expr->id > end;
    if ((is_chained[expr->id] && !is_late_store &&
         (expr->scope == inner || expr_has(expr, IS_STATEMENT))) ||
        (expr->opcode == EXPR_LOAD && has_stored))
      return false;
    has_stored |= is_late_store;
  }
  EACH_EXPR(expr, nest) {
    if (expr->uses && expr->opcode == EXPR_PHI && expr->loop == inner && is_chained[expr->next->id])
      return false;
  }
  return nest->floats;
}

bool jam_is_legal(const Nest *nest) {
  const Loop *inner = &nest->loops[nest_innermost(nest)];
  if (!inner->parent || nest->table_count ||
      (inner->begin->in[LOOP_ENTERED] && !holds_short_rows(nest)))
    return false;
  EACH_EXPR(expr, nest) {
    if (!expr->uses) continue;
    bool leaves_loop = expr->opcode == EXPR_LAST;
    if (((expr->opcode == EXPR_PHI || leaves_loop) && expr->loop == inner->parent &&
         !may_chain_rows(nest)) ||
        (leaves_loop && expr->loop != inner->parent && inner->ragged.stride &&
         !(holds_short_rows(nest) && carrier_of(nest, expr))) ||
        (expr_has(expr, IS_ACCESS) && expr->access->is_window))
      return false;
  }
  const Expr *handed_on = cascade_of(nest).store;
  EACH_STATEMENT(first, nest) {
    EACH_STATEMENT(second, nest) {
      if (second != handed_on && first->uses && second->uses && expr_has(first, IS_ACCESS) &&
          expr_has(second, IS_ACCESS) && first->id <= second->id &&
          !lets_rows_mix(nest, first, second))
        return false;
    }
  }
  return true;
}

// No data decide where it goes, or whether it is made.
static bool is_regular(const Expr *access) {
  return !access->in[AT_INDEX] &&
         (!access->in[AT_GUARD] || expr_is_invariant(access->in[AT_GUARD]));
}

// Whether a row that is made again stores the same.
static bool rows_repeat(const Nest *nest) {
  EACH_STATEMENT(load, nest) {
    EACH_STATEMENT(store, nest) {
      if (load->opcode == EXPR_LOAD && load->uses && store->opcode == EXPR_STORE &&
          may_meet(nest, load, store))
        return false;
    }
  }
  return true;
}

bool jam_is_cascade(const Nest *nest) { return cascade_of(nest).store; }

bool jam_may_slide(const Nest *nest) {
  const Loop *inner = &nest->loops[nest_innermost(nest)];
  if (inner->ragged.stride || inner->begin->in[LOOP_ENTERED] || cascade_of(nest).store)
    return false;
  bool repeats = rows_repeat(nest);
  EACH_EXPR(expr, nest) {
    bool chains_rows =
        (expr->opcode == EXPR_PHI || expr->opcode == EXPR_LAST) && expr->loop == inner->parent;
    if (expr->uses && (chains_rows || (expr->opcode == EXPR_LOAD && !repeats && !is_regular(expr))))
      return false;
  }
  return true;
}

static bool is_plain_load(const Nest *nest, const Expr *expr) {
  return expr->opcode == EXPR_LOAD && expr->uses && is_regular(expr) &&
         !nest->loops[expr->loop].ragged.stride && dependences_leave_steady(nest, expr->access);
}

// The load that gives the same value in the row before, or NULL.
static Expr *in_row_before(const Nest *nest, const Expr *load) {
  if (!is_plain_load(nest, load)) return NULL;
  Term address = term_add(load->term, term_stride(load->term, row_loop_of(nest)));
  const Expr *begin = nest->loops[nest_innermost(nest)].begin;
  EACH_STATEMENT(other, nest) {
    if (other->term == address && other->loop == load->loop &&
        (other->id < begin->id) == (load->id < begin->id) && is_plain_load(nest, other) &&
        other->in[AT_GUARD] == load->in[AT_GUARD] && other->access->bytes == load->access->bytes &&
        other->access->is_signed == load->access->is_signed)
      return other;
  }
  return NULL;
}

// Its trips may all fall in one bank, but the next row's lie beside them.
static bool walks_down_a_column(const Nest *nest, const Expr *access) {
  int32_t stride, row_stride;
  bool spreads = term_is_constant(term_stride(access->term, access->loop), &stride) &&
                 (!stride || stride % (MAP_ROW_BYTES / 2));
  return !access->in[AT_INDEX] && !spreads &&
         term_is_constant(term_stride(access->term, row_loop_of(nest)), &row_stride) &&
         row_stride && llabs(row_stride) < MAP_ROW_BYTES / 2;
}

bool jam_saves_accesses(const Nest *nest) {
  EACH_STATEMENT(access, nest) {
    if (expr_has(access, IS_ACCESS) && access->uses && access->loop == nest_innermost(nest) &&
        (in_row_before(nest, access) || walks_down_a_column(nest, access)))
      return true;
  }
  return false;
}

// In the last of the group's rows that exists.
static Expr *in_last_row(Row *group, Expr *value) {
  Nest *nest = group->rewrite.to;
  Expr *last = NULL;
  for (Row *row = group; row < group + nest->jam; row++) {
    Expr *own = rewrite_expr(&row->rewrite, value);
    last = row->exists ? build_select(nest, row->exists, own, last) : own;
  }
  return last;
}

static void close_chains(Row *group) {
  EACH_EXPR(phi, group->rewrite.from) {
    if (phi->opcode == EXPR_PHI && phi->uses && phi->loop == row_loop_of(group->rewrite.from))
      rewrite_expr(&group->rewrite, phi)->next = in_last_row(group, phi->next);
  }
}

static void close_phis(Row *row, unsigned loop) {
  const Nest *from = row->rewrite.from;
  if (loop == row_loop_of(from)) {
    if (!row->index) close_chains(row);
    return;
  }
  EACH_EXPR(last, from) {
    if (last->opcode != EXPR_LAST || !last->uses || last->loop != loop || !holds_short_rows(from))
      continue;
    Expr *copy = rewrite_expr(&row->rewrite, carrier_of(from, last));
    copy->next = build_select(row->rewrite.to, row->has_trip,
                              rewrite_expr(&row->rewrite, last->in[0]), copy);
  }
  rewrite_close_phis(&row->rewrite, loop);
}

static Expr *as_loaded(Nest *nest, Expr *stored, const Expr *load) {
  const Access *access = load->access;
  return access->bytes == 4 ? stored
                            : build_extend(nest, stored, 8 * access->bytes, access->is_signed);
}

static Expr *change(Rewrite *rewrite, Expr *expr) {
  Row *row = rewrite->pass;
  Nest *nest = rewrite->to;
  if (expr->opcode == EXPR_PHI && expr->loop == row_loop_of(rewrite->from) && row->index)
    return rewrite_expr(&row[-1].rewrite, expr->next);
  if (expr->opcode == EXPR_LAST && expr->loop == row_loop_of(rewrite->from))
    return build_last(nest, expr->loop, in_last_row(row, expr->in[0]));
  if (expr->opcode == EXPR_LAST && holds_short_rows(rewrite->from))
    return build_last(nest, expr->loop,
                      rewrite_expr(rewrite, carrier_of(rewrite->from, expr))->next);
  if (!expr_has(expr, IS_ACCESS)) return NULL;
  Expr *earlier = row->index ? in_row_before(rewrite->from, expr) : NULL;
  if (earlier) return rewrite_expr(&row[-1].rewrite, earlier);
  if (expr == row->cascade.load && row->index)
    return as_loaded(nest, rewrite_expr(&row[-1].rewrite, row->cascade.store->in[AT_VALUE]), expr);
  Expr copy = rewrite_inputs(rewrite, expr);
  copy.row = row->index;
  if (expr == row->cascade.store) {
    copy.row = 0; // so that it follows the one load
    if (row->index + 1 < nest->jam) {
      if (!row[1].exists) return rewrite_nothing(rewrite);
      copy.in[AT_GUARD] = build_not(nest, row[1].exists);
    }
  }
  copy.in[AT_GUARD] =
      build_both(nest, expr->loop == nest_innermost(rewrite->from) ? row->has_trip : row->exists,
                 copy.in[AT_GUARD]);
  if (expr->opcode == EXPR_STORE)
    copy.in[AT_GUARD] = build_both(nest, row->is_new, copy.in[AT_GUARD]);
  return build_again(nest, copy);
}

// Only the last group can lack rows, and never its first.
static Expr *row_exists(Nest *nest, Term group_start, const Loop *loop, unsigned index) {
  int32_t known;
  if (!index ||
      (term_is_constant(loop->trips, &known) && index <= ((uint32_t)known - 1) % nest->jam))
    return NULL;
  Term rows = loop_told_trips(loop);
  Term later_rows = term_sub(rows, term_with(EXPR_MINU, rows, index));
  return build(nest, EXPR_LTU, build_term(nest, group_start), build_term(nest, later_rows));
}

// The rows of a ragged nest share one value that steps, and each compares it with an invariant.
static Expr *has_trip(Row *group, unsigned index) {
  const Nest *from = group->rewrite.from;
  Nest *nest = group->rewrite.to;
  unsigned inner = nest_innermost(from);
  const Loop *loop = &from->loops[inner];
  if (!loop->ragged.stride) return group[index].exists;
  Term room = rewrite_expr(&group->rewrite, loop->begin->in[LOOP_ROOM])->term;
  Term own_room = rewrite_expr(&group[index].rewrite, loop->begin->in[LOOP_ROOM])->term;
  Term passed = term_mul(loop->ragged.stride, term_counter(nest->terms, inner));
  Expr *in_row = build(nest, EXPR_LT, build_term(nest, term_sub(passed, room)),
                       build_term(nest, term_sub(own_room, room)));
  Expr *entered = rewrite_expr(&group[index].rewrite, loop->begin->in[LOOP_ENTERED]);
  if (!entered) return build_both(nest, group[index].exists, in_row);
  Expr *is_first = build_with(nest, EXPR_EQ, build_term(nest, term_counter(nest->terms, inner)), 0);
  return build_both(nest, build_both(nest, group[index].exists, entered),
                    build(nest, EXPR_OR, in_row, is_first));
}

// How many of a group's rows the one before has made.
static Expr *repeated_rows(Nest *nest, Term counter) {
  Expr *made = build_phi(nest, counter->number, build_constant(nest, 0));
  made->next = build_term(nest, term_offset(counter, nest->jam));
  return build(nest, EXPR_SUB, made, build_term(nest, counter));
}

static Row *open_group(const Nest *nest, Nest *to) {
  unsigned row_loop = row_loop_of(nest);
  Term counter = term_counter(nest->terms, row_loop);
  Term start = to->last_group ? counter : term_scale(counter, to->jam);
  Expr *repeated = to->last_group && !rows_repeat(nest) ? repeated_rows(to, counter) : NULL;
  Row *group = ARENA_NEW(nest->arena, Row, to->jam);
  Cascade cascade = cascade_of(nest);
  for (unsigned i = 0; i < to->jam; i++) {
    group[i] = (Row){rewrite_begin(nest, to, change, &group[i]), i, .cascade = cascade};
    if (!to->last_group) group[i].exists = row_exists(to, start, &nest->loops[row_loop], i);
    if (repeated && i + 1 < to->jam) group[i].is_new = build_with(to, EXPR_LTU, repeated, i + 1);
    group[i].rewrite.atom = counter;
    group[i].rewrite.by = term_offset(start, i);
    group[i].has_trip = has_trip(group, i);
  }
  return group;
}

static Nest *jam(const Nest *nest, unsigned factor, Term last_group) {
  Nest *to = nest_create_like(nest);
  Loop *rows = &to->loops[row_loop_of(nest)];
  to->jam = factor;
  to->last_group = last_group;
  loop_group_trips(rows, factor);
  to->loops[nest_innermost(nest)].ragged = (Ragged){0};
  Row *group = open_group(nest, to);
  EACH_STATEMENT(statement, nest) {
    for (unsigned i = 0; i < factor && statement->uses; i++) {
      if (statement->opcode == EXPR_END) close_phis(&group[i], statement->loop);
      if (statement->opcode == EXPR_LOAD || statement->opcode == EXPR_STORE)
        rewrite_expr(&group[i].rewrite, statement);
    }
    if (!expr_has(statement, IS_ACCESS))
      nest_add(to, (Expr){statement->opcode, .loop = statement->loop});
  }
  for (unsigned i = 0; i < nest->result_count; i++) {
    Result result = nest->results[i];
    result.value = rewrite_expr(&group->rewrite, result.value);
    nest_add_result(to, result);
  }
  nest_count_uses(to);
  return to;
}

Nest *jam_rows(const Nest *nest, unsigned factor) { return jam(nest, factor, NULL); }

Nest *jam_sliding(const Nest *nest, unsigned factor) {
  const Loop *loop = &nest->loops[row_loop_of(nest)];
  Term rows = loop->trips;
  if (!rows->part_count && rows->constant < factor) return NULL;
  bool is_even = !rows->part_count && rows->constant % factor == 0;
  return jam(nest, factor, is_even ? NULL : term_offset(loop_told_trips(loop), -(int64_t)factor));
}
