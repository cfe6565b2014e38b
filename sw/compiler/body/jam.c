#include "compiler/body/jam.h"
#include "arch/address_map.h"
#include "compiler/body/build.h"
#include <stdlib.h>

typedef struct {
  Rewrite rewrite;
  const Dependences *dependences;
  unsigned index, factor;
  Expr *exists; // NULL if it always does
} Row;

static bool is_plain_load(const Dependences *dependences, const Expr *expr) {
  return expr->kind == EXPR_LOAD && expr->uses && !expr->in[AT_INDEX] && !expr->in[AT_GUARD] &&
         dependences_leave_steady(dependences, expr->access);
}

// The load that gives the same value in the row before, or NULL.
static Expr *in_row_before(const Body *body, const Dependences *dependences, const Expr *load) {
  if (!is_plain_load(dependences, load)) return NULL;
  Term base = term_add(body->analysis, load->linear.base, load->linear.row_step);
  for (unsigned i = 0; i < body->effect_count; i++) {
    Expr *other = body->effects[i];
    if (is_plain_load(dependences, other) && other->linear.base == base &&
        other->linear.step == load->linear.step &&
        other->linear.row_step == load->linear.row_step && other->section == load->section &&
        other->access->bytes == load->access->bytes &&
        other->access->is_signed == load->access->is_signed)
      return other;
  }
  return NULL;
}

// Its trips may all fall in one bank, but the next row's lie beside them.
static bool walks_down_a_column(const Expr *access) {
  int32_t step, row_step;
  bool spreads =
      term_is_constant(access->linear.step, &step) && (!step || step % (MAP_ROW_BYTES / 2));
  return !access->in[AT_INDEX] && !spreads &&
         term_is_constant(access->linear.row_step, &row_step) && row_step &&
         llabs(row_step) < MAP_ROW_BYTES / 2;
}

static bool gives_each_row_a_place(const Dependences *dependences, const Stream *stream) {
  int32_t row_step;
  return stream && !stream->is_indexed && term_is(stream->linear.step, 0) &&
         term_is_constant(stream->linear.row_step, &row_step) &&
         llabs(row_step) >= stream_span(stream) && dependences_isolate(dependences, stream);
}

bool jam_suits(const Body *body, const Dependences *dependences) {
  if (!body->has_rows || body->has_exits || body->result_count) return false;
  bool gains = false;
  for (unsigned id = 0; id < body->expr_count; id++) {
    const Expr *expr = body->exprs[id];
    if (!expr->uses) continue;
    if (expr->kind == EXPR_PHI && (expr->section != SECTION_INNER || !expr->restarts)) return false;
    if (!expr_is_access(expr)) continue;
    if (expr->access->is_window) return false;
    bool is_steady = expr->kind == EXPR_LOAD && dependences_leave_steady(dependences, expr->access);
    if (!is_steady && (expr->section == SECTION_INNER ||
                       !gives_each_row_a_place(dependences, expr->access->stream)))
      return false;
    gains |= expr->section == SECTION_INNER &&
             (in_row_before(body, dependences, expr) || walks_down_a_column(expr));
  }
  return gains;
}

static Linear in_row(const Row *row, Linear linear) {
  Analysis *analysis = row->rewrite.to->analysis;
  return (Linear){
      term_add(analysis, linear.base, term_scale(analysis, linear.row_step, row->index)),
      linear.step, term_scale(analysis, linear.row_step, row->factor)};
}

static Expr *change(Rewrite *rewrite, Expr *expr) {
  Row *row = rewrite->pass;
  Body *body = rewrite->to;
  if (expr->kind == EXPR_LINEAR) {
    body->loc = expr->loc;
    return build_linear(body, in_row(row, expr->linear));
  }
  if (!expr_is_access(expr)) return NULL;
  Expr *earlier = row->index ? in_row_before(rewrite->from, row->dependences, expr) : NULL;
  if (earlier) return rewrite_expr(&row[-1].rewrite, earlier);
  Expr copy = rewrite_inputs(rewrite, expr), *guard = copy.in[AT_GUARD];
  copy.linear = in_row(row, expr->linear);
  if (row->exists)
    copy.in[AT_GUARD] =
        guard ? build_select(body, row->exists, guard, build_constant(body, 0)) : row->exists;
  return body_add(body, copy);
}

// Only the last group can lack rows, and never its first.
static Expr *row_exists(Body *body, unsigned index, unsigned factor, Term rows) {
  Analysis *analysis = body->analysis;
  int32_t known;
  if (!index || (term_is_constant(rows, &known) && index <= ((uint32_t)known - 1) % factor))
    return NULL;
  Term zero = term_constant(analysis, 0);
  Term before = term_apply(analysis, TERM_UMIN, rows, term_constant(analysis, index));
  Expr *first_row = build_linear(body, (Linear){zero, zero, term_constant(analysis, factor)});
  return build(body, EXPR_LTU, first_row, build_invariant(body, term_sub(analysis, rows, before)));
}

Body *jam(const Body *body, const Dependences *dependences, unsigned factor, Term *rows) {
  Analysis *analysis = body->analysis;
  Body *to = body_create_like(body);
  to->loc = body->effects[0]->loc;
  Row *group = ARENA_NEW(body->arena, Row, factor);
  for (unsigned i = 0; i < factor; i++)
    group[i] = (Row){rewrite_begin(body, to, change, &group[i]), dependences, i, factor,
                     row_exists(to, i, factor, *rows)};
  for (unsigned e = 0; e < body->effect_count; e++)
    for (unsigned i = 0; i < factor && body->effects[e]->uses; i++)
      rewrite_expr(&group[i].rewrite, body->effects[e]);
  for (unsigned id = 0; id < body->expr_count; id++) {
    Expr *phi = body->exprs[id];
    for (unsigned i = 0; i < factor && phi->kind == EXPR_PHI && phi->uses; i++)
      rewrite_expr(&group[i].rewrite, phi)->next = rewrite_expr(&group[i].rewrite, phi->next);
  }
  body_count_uses(to);
  Term whole = term_apply(analysis, TERM_UDIV, term_offset(analysis, *rows, -1),
                          term_constant(analysis, factor));
  *rows = term_offset(analysis, whole, 1);
  return to;
}
