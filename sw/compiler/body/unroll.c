#include "compiler/body/unroll.h"
#include "arch/loop_image.h"
#include "compiler/body/build.h"

enum { LONGEST_CHAIN = 4 };

typedef struct Unroller Unroller;

typedef struct {
  Rewrite rewrite;
  Unroller *unroller;
  unsigned index, tail;
  Expr **exited; // by an effect's id: whether an exit before it has been taken; NULL if none can
} Trip;

struct Unroller {
  const Body *from;
  Body *to;
  const Dependences *dependences;
  Trip trips[LOOP_MAX_STEP];
  unsigned factor;
  Expr **updated; // by id: the phi whose next value this is, if it is `phi op something`
  Expr *stops;    // the iteration is left to the core
};

static Expr *in_trip(Unroller *unroller, unsigned trip, Expr *expr) {
  return rewrite_expr(&unroller->trips[trip].rewrite, expr);
}

static Expr *operand_beside(const Expr *update, const Expr *phi) {
  return update->in[update->in[0] == phi];
}

// Nothing but the final result needs the values in between, so trips can be combined first.
static bool is_reduction(const Unroller *unroller, const Expr *update) {
  const Expr *phi = unroller->updated[update->id];
  if (!phi || update->kind > EXPR_SUB) return false;
  unsigned phi_uses = 1, update_uses = 1;
  for (unsigned i = 0; i < unroller->from->result_count; i++)
    phi_uses += unroller->from->results[i] == phi;
  for (unsigned id = update->id; id < unroller->from->expr_count; id++) {
    const Expr *user = unroller->from->exprs[id];
    update_uses += user->kind == EXPR_LAST && user->in[0] == update && user->uses;
  }
  return phi->uses == phi_uses && update->uses == update_uses;
}

static Expr *combine_trips(Unroller *unroller, ExprKind kind, Expr *part, unsigned first,
                           unsigned count) {
  if (count == 1) return in_trip(unroller, first, part);
  // Products are summed in short chains, where each takes only one operation.
  bool is_chain = kind == EXPR_ADD && part->kind == EXPR_MUL && count <= LONGEST_CHAIN;
  unsigned head = is_chain ? count - 1 : (count + 1) / 2;
  Expr *left = combine_trips(unroller, kind, part, first, head);
  Expr *right = combine_trips(unroller, kind, part, first + head, count - head);
  return build_tail(unroller->to, unroller->trips[first + head].tail, left,
                    build(unroller->to, kind, left, right));
}

static Expr *reduce(Unroller *unroller, const Expr *update) {
  Expr *phi = unroller->updated[update->id];
  Expr *all = combine_trips(unroller, update->kind == EXPR_SUB ? EXPR_ADD : update->kind,
                            operand_beside(update, phi), 0, unroller->factor);
  unroller->to->loc = update->loc;
  return build(unroller->to, update->kind, in_trip(unroller, 0, phi), all);
}

static Expr *last_of(Unroller *unroller, Expr *expr) {
  if (unroller->updated[expr->id]) return in_trip(unroller, unroller->factor - 1, expr);
  Expr *last = in_trip(unroller, 0, expr);
  for (unsigned i = 1; i < unroller->factor; i++)
    last = build_tail(unroller->to, unroller->trips[i].tail, last, in_trip(unroller, i, expr));
  return last;
}

static Linear advance(const Trip *trip, Linear linear) {
  Analysis *analysis = trip->unroller->to->analysis;
  return (Linear){term_add(analysis, linear.base, term_scale(analysis, linear.step, trip->index)),
                  term_scale(analysis, linear.step, trip->unroller->factor), linear.row_step};
}

static Expr *guard_unless(Body *body, Expr *guard, Expr *condition) {
  if (!condition) return guard;
  return guard ? build_select(body, condition, build_constant(body, 0), guard)
               : build_not(body, condition);
}

static Expr *guard_of(const Trip *trip, const Expr *access, Expr *guard) {
  Body *body = trip->unroller->to;
  if (access->section != SECTION_INNER) {
    Expr *edge =
        build_leaf(body, access->section == SECTION_BEFORE ? EXPR_ROW_FIRST : EXPR_ROW_LAST);
    return guard ? build_select(body, edge, guard, build_constant(body, 0)) : edge;
  }
  if (access->kind == EXPR_STORE) return guard_unless(body, guard, trip->unroller->stops);
  return access->access->is_safe ? guard : guard_unless(body, guard, trip->exited[access->id]);
}

static Expr *earlier_load(const Unroller *unroller, const Expr *load) {
  if (load->access->lane >= 0 || !dependences_leave_steady(unroller->dependences, load->access))
    return NULL;
  for (unsigned i = 0; i < unroller->to->effect_count; i++) {
    Expr *other = unroller->to->effects[i];
    if (other->kind == EXPR_LOAD && other->linear.base == load->linear.base &&
        other->access->stream == load->access->stream && other->tail <= load->tail &&
        other->in[AT_INDEX] == load->in[AT_INDEX] && other->in[AT_GUARD] == load->in[AT_GUARD] &&
        other->access->bytes == load->access->bytes &&
        other->access->is_signed == load->access->is_signed &&
        dependences_leave_steady(unroller->dependences, other->access))
      return other;
  }
  return NULL;
}

static Expr *copy_access(Trip *trip, const Expr *access) {
  Expr copy = rewrite_inputs(&trip->rewrite, access);
  copy.in[AT_GUARD] = guard_of(trip, access, copy.in[AT_GUARD]);
  copy.linear = advance(trip, access->linear);
  copy.trip = trip->index;
  copy.tail = trip->tail;
  Expr *earlier = access->kind == EXPR_LOAD ? earlier_load(trip->unroller, &copy) : NULL;
  return earlier ? earlier : body_add(trip->unroller->to, copy);
}

// The trips of an iteration share what is left of the row.
static Expr *in_row(Trip *trip, const Expr *expr) {
  Unroller *unroller = trip->unroller;
  Body *body = unroller->to;
  Expr *left = build(body, EXPR_SUB, in_trip(unroller, 0, expr->in[0]),
                     build_linear(body, advance(&unroller->trips[0], expr->linear)));
  Term passed = term_scale(body->analysis, expr->linear.step, trip->index);
  return build(body, EXPR_LT, build_invariant(body, passed), left);
}

static Expr *change(Rewrite *rewrite, Expr *expr) {
  Trip *trip = rewrite->pass;
  Unroller *unroller = trip->unroller;
  bool is_once_a_row =
      (expr->kind == EXPR_PHI || expr_is_access(expr)) && expr->section != SECTION_INNER;
  if (is_once_a_row && trip->index) return in_trip(unroller, 0, expr);
  if (expr_is_access(expr)) return copy_access(trip, expr);
  if (expr->kind == EXPR_IN_ROW) return in_row(trip, expr);
  if (expr->kind == EXPR_LAST) return last_of(unroller, expr->in[0]);
  if (expr->kind == EXPR_PHI)
    return trip->index ? in_trip(unroller, trip->index - 1, expr->next) : NULL;
  if (expr->kind == EXPR_LINEAR) {
    unroller->to->loc = expr->loc;
    return build_linear(unroller->to, advance(trip, expr->linear));
  }
  Expr *phi = unroller->updated[expr->id];
  if (!phi) return NULL;
  if (is_reduction(unroller, expr)) return reduce(unroller, expr);
  Expr *updated = build_again(unroller->to, rewrite_inputs(rewrite, expr));
  if (unroller->from->has_exits) return updated;
  return build_tail(unroller->to, trip->tail, rewrite_expr(rewrite, phi), updated);
}

static void find_updates(Unroller *unroller) {
  for (unsigned id = 0; id < unroller->from->expr_count; id++) {
    Expr *phi = unroller->from->exprs[id];
    if (phi->kind != EXPR_PHI || !phi->uses || phi->section != SECTION_INNER) continue;
    const Expr *next = phi->next;
    bool commutes = expr_is_associative(next->kind);
    if ((commutes || next->kind == EXPR_SUB) && next->in[0] != next->in[1] &&
        (next->in[0] == phi || (commutes && next->in[1] == phi)))
      unroller->updated[next->id] = phi;
  }
}

// Exits come first, because every store waits for them all.
static void copy_exits(Unroller *unroller) {
  Body *body = unroller->to;
  Expr *exited = NULL;
  for (unsigned t = 0; t < unroller->factor; t++) {
    for (unsigned i = 0; i < unroller->from->effect_count; i++) {
      Expr *effect = unroller->from->effects[i];
      unroller->trips[t].exited[effect->id] = exited;
      if (effect->kind != EXPR_EXIT) continue;
      Expr *leaves = in_trip(unroller, t, effect)->in[0];
      exited = exited ? build(body, EXPR_OR, exited, leaves) : leaves;
    }
  }
  if (exited)
    unroller->stops =
        build_select(body, build_leaf(body, EXPR_ROW_LAST), build_constant(body, 1), exited);
}

static void copy_accesses(Unroller *unroller, Section section) {
  for (unsigned t = 0; t < unroller->factor; t++) {
    for (unsigned i = 0; i < unroller->from->effect_count; i++) {
      Expr *effect = unroller->from->effects[i];
      if (effect->uses && effect->section == section) in_trip(unroller, t, effect);
    }
  }
}

static void close_phis(Unroller *unroller) {
  for (unsigned id = 0; id < unroller->from->expr_count; id++) {
    Expr *phi = unroller->from->exprs[id];
    if (phi->kind != EXPR_PHI || !phi->uses) continue;
    // Only a value that runs on into the next row meets a tail and is then used again.
    bool runs_on = phi->section == SECTION_INNER && !phi->restarts;
    in_trip(unroller, 0, phi)->next =
        runs_on ? last_of(unroller, phi->next) : in_trip(unroller, unroller->factor - 1, phi->next);
  }
}

Body *unroll(const Body *body, const Dependences *dependences, unsigned factor, bool has_tail) {
  Unroller unroller = {body, body_create_like(body), dependences, .factor = factor,
                       .updated = ARENA_NEW(body->arena, Expr *, body->expr_count)};
  unroller.to->unroll = factor;
  for (unsigned t = 0; t < factor; t++) {
    Trip *trip = &unroller.trips[t];
    *trip = (Trip){rewrite_begin(body, unroller.to, change, trip), &unroller, t, has_tail ? t : 0,
                   ARENA_NEW(body->arena, Expr *, body->expr_count)};
  }
  find_updates(&unroller);
  copy_exits(&unroller);
  for (Section section = SECTION_BEFORE; section <= SECTION_AFTER; section++)
    copy_accesses(&unroller, section);
  for (unsigned i = 0; i < body->result_count; i++)
    body_add_result(unroller.to, in_trip(&unroller, 0, body->results[i]));
  close_phis(&unroller);
  body_count_uses(unroller.to);
  return unroller.to;
}
