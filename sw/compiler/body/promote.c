#include "compiler/body/promote.h"
#include "compiler/body/build.h"

typedef struct {
  const Expr *store;
  Expr *phi, *value;
} Variable;

typedef struct {
  Variable *variables;
  unsigned count;
} Variables;

static bool is_at(const Expr *access, const Expr *place) {
  return access->access->stream == place->access->stream &&
         access->access->offset == place->access->offset &&
         access->access->bytes == place->access->bytes;
}

// Whether the store is made in every trip that takes place.
static bool fills_row(const Expr *store) {
  return store->in[AT_GUARD] && store->in[AT_GUARD]->kind == EXPR_IN_ROW;
}

// NULL if every row has trips.
static Expr *row_has_trips(Rewrite *rewrite, const Expr *store) {
  if (!fills_row(store) || store->in[AT_GUARD]->in[0]->kind == EXPR_LINEAR) return NULL;
  return build_with(rewrite->to, EXPR_NE, rewrite_expr(rewrite, store->in[AT_GUARD]->in[0]), 0);
}

static bool is_variable(const Dependences *dependences, const Body *body, const Expr *store) {
  if (store->kind != EXPR_STORE || !(store->access->is_certain || fills_row(store)) ||
      store->access->is_window || store->in[AT_INDEX] || !term_is(store->linear.step, 0))
    return false;
  for (unsigned i = 0; i < body->effect_count; i++) {
    const Expr *other = body->effects[i];
    if (!expr_is_access(other) || !other->uses) continue;
    bool is_related =
        is_at(other, store) || dependences_between(dependences, store->access, other->access);
    if (!is_related) continue;
    if (is_at(other, store)
            ? other->section == SECTION_AFTER
            : other->section != SECTION_BEFORE || other->access->stream != store->access->stream)
      return false;
    // The variable's other accesses may have types that the alias analysis tells apart.
    for (unsigned j = 0; is_at(other, store) && j < body->effect_count; j++)
      if (expr_is_access(body->effects[j]) && !is_at(body->effects[j], store) &&
          dependences_between(dependences, other->access, body->effects[j]->access))
        return false;
  }
  return store->section == SECTION_INNER;
}

static Variable *variable_of(const Variables *variables, const Expr *access) {
  for (unsigned i = 0; expr_is_access(access) && i < variables->count; i++)
    if (access->section == SECTION_INNER && is_at(access, variables->variables[i].store))
      return &variables->variables[i];
  return NULL;
}

static bool is_last_store(const Body *body, const Expr *store) {
  for (unsigned i = 0; i < body->effect_count; i++) {
    const Expr *other = body->effects[i];
    if (other->kind == EXPR_STORE && other->id > store->id && is_at(other, store)) return false;
  }
  return true;
}

static Expr *change(Rewrite *rewrite, Expr *expr) {
  Variable *variable = variable_of(rewrite->pass, expr);
  if (!variable) return NULL;
  Body *body = rewrite->to;
  Expr access = rewrite_inputs(rewrite, expr);
  if (!variable->phi) {
    Expr first = {EXPR_LOAD, .in = {[AT_GUARD] = row_has_trips(rewrite, variable->store)},
                  .linear = expr->linear, .access = variable->store->access};
    variable->value = variable->phi = build_phi(body, body_add(body, first), SECTION_INNER, true);
  }
  if (expr->kind == EXPR_LOAD)
    return build_extend(body, variable->value, 8 * expr->access->bytes, expr->access->is_signed);
  if (fills_row(expr) && expr->access->keeps_value && is_last_store(rewrite->from, expr))
    return variable->value = access.in[AT_VALUE];
  Expr *guard = access.in[AT_GUARD] ? access.in[AT_GUARD] : build_constant(body, 1);
  return variable->value = build_select(body, guard, access.in[AT_VALUE], variable->value);
}

Body *promote_variables(Body *body, const Dependences *dependences) {
  Variables variables = {0};
  for (unsigned i = 0; i < body->effect_count; i++)
    if (!variable_of(&variables, body->effects[i]) &&
        is_variable(dependences, body, body->effects[i]))
      ARENA_PUSH(body->arena, variables.variables, variables.count, {.store = body->effects[i]});
  if (!variables.count) return body;

  Rewrite rewrite = rewrite_begin(body, body_create_like(body), change, &variables);
  Body *promoted = rewrite_all(&rewrite);
  for (unsigned i = 0; i < variables.count; i++) {
    const Variable *variable = &variables.variables[i];
    variable->phi->next = variable->value;
    promoted->loc = variable->store->loc;
    body_add(promoted, (Expr){EXPR_STORE,
                              .in = {[AT_VALUE] = build_unary(promoted, EXPR_LAST, variable->value),
                                     [AT_GUARD] = row_has_trips(&rewrite, variable->store)},
                              .linear = variable->store->linear, .section = SECTION_AFTER,
                              .access = variable->store->access});
  }
  body_count_uses(promoted);
  return promoted;
}
