#include "compiler/transform/vanishing.h"
#include "compiler/ir/build.h"
#include "compiler/ir/rewrite.h"

enum { MAX_ATOMS = 6, MAX_CONDITION_DEPTH = 8, MAX_PRODUCT_DEPTH = 3, MAX_SUM_DEPTH = 64 };

// Truth tables over the atoms, of where a condition may hold and where it may fail. Beyond the
// first few atoms, either may.
typedef struct {
  uint64_t holds, fails;
} Truth;

static const Truth UNKNOWN = {UINT64_MAX, UINT64_MAX};

// A comparison and its opposite are one atom.
typedef struct {
  Opcode opcode;
  const void *in[2];
} Atom;

typedef struct {
  Atom atoms[MAX_ATOMS];
  unsigned atom_count;
  uint64_t assumed; // where the select takes its other side
} Logic;

static Truth negation_of(Truth truth) { return (Truth){truth.fails, truth.holds}; }

static Truth both(Truth left, Truth right) {
  return (Truth){left.holds & right.holds, left.fails | right.fails};
}

static Truth either(Truth left, Truth right) {
  return negation_of(both(negation_of(left), negation_of(right)));
}

static Truth of_choice(Truth condition, Truth if_true, Truth if_false) {
  return either(both(condition, if_true), both(negation_of(condition), if_false));
}

static Truth of_operation(Opcode opcode, const Truth *in) {
  if (opcode == EXPR_SELECT) return of_choice(in[0], in[1], in[2]);
  if (opcode == EXPR_XOR) return of_choice(in[0], negation_of(in[1]), in[1]);
  return opcode == EXPR_AND ? both(in[0], in[1]) : either(in[0], in[1]);
}

static Truth of_atom(Logic *logic, Atom atom) {
  Opcode opposite = opcode_info(atom.opcode)->opposite;
  if (opcode_has(atom.opcode, HAS_OPPOSITE) && opposite < atom.opcode)
    return negation_of(of_atom(logic, (Atom){opposite, {atom.in[0], atom.in[1]}}));
  unsigned at = 0;
  for (; at < logic->atom_count; at++) {
    const Atom *known = &logic->atoms[at];
    if (known->opcode == atom.opcode && known->in[0] == atom.in[0] && known->in[1] == atom.in[1])
      break;
  }
  if (at == MAX_ATOMS) return UNKNOWN;
  logic->atom_count += at == logic->atom_count;
  logic->atoms[at] = atom;
  uint64_t table = UINT64_MAX / ((1ULL << (1U << at)) + 1);
  return (Truth){table, ~table};
}

static bool is_logical(Opcode opcode) {
  return opcode == EXPR_AND || opcode == EXPR_OR || opcode == EXPR_XOR || opcode == EXPR_SELECT;
}

static Truth of_term(Logic *logic, Term term, unsigned depth) {
  if (!term->part_count) return term->constant ? (Truth){UINT64_MAX, 0} : (Truth){0, UINT64_MAX};
  bool is_operation = term->kind == TERM_OPERATION;
  if (is_operation && opcode_has(term->opcode, HAS_OPPOSITE))
    return of_atom(logic, (Atom){term->opcode, {term->in[0], term->in[1]}});
  bool joins = is_operation && is_logical(term->opcode) && depth;
  for (unsigned i = 0; i < term->in_count; i++) joins &= range_within(term->in[i]->range, 0, 1);
  if (!joins) return of_atom(logic, (Atom){EXPR_AFFINE, {term}});
  Truth in[EXPR_INPUTS] = {0};
  for (unsigned i = 0; i < term->in_count; i++) in[i] = of_term(logic, term->in[i], depth - 1);
  return of_operation(term->opcode, in);
}

static Truth of_condition(Logic *logic, const Expr *condition, unsigned depth) {
  if (condition->opcode == EXPR_AFFINE) return of_term(logic, condition->term, depth);
  if (expr_has(condition, HAS_OPPOSITE))
    return of_atom(logic, (Atom){condition->opcode, {condition->in[0], condition->in[1]}});
  bool joins = is_logical(condition->opcode) && depth;
  for (int i = 0; i < EXPR_INPUTS && condition->in[i]; i++)
    joins &= condition->in[i]->type == TYPE_I1;
  if (!joins) return of_atom(logic, (Atom){EXPR_PHI, {condition}});
  Truth in[EXPR_INPUTS] = {0};
  for (int i = 0; i < EXPR_INPUTS && condition->in[i]; i++)
    in[i] = of_condition(logic, condition->in[i], depth - 1);
  return of_operation(condition->opcode, in);
}

static bool is_ruled_out(Logic logic, const Expr *condition) {
  return condition && !(of_condition(&logic, condition, MAX_CONDITION_DEPTH).holds & logic.assumed);
}

static bool vanishes(const Logic *logic, const Expr *value, unsigned depth) {
  if (value->opcode == EXPR_LOAD) return is_ruled_out(*logic, value->in[AT_GUARD]);
  if (!depth--) return false;
  switch (value->opcode) {
  case EXPR_MUL:
    return vanishes(logic, value->in[0], depth) || vanishes(logic, value->in[1], depth);
  case EXPR_ADD:
  case EXPR_SUB:
    return vanishes(logic, value->in[0], depth) && vanishes(logic, value->in[1], depth);
  case EXPR_SHL:
  case EXPR_SEXT8:
  case EXPR_SEXT16: return vanishes(logic, value->in[0], depth);
  default: return false;
  }
}

static bool comes_to(const Logic *logic, const Expr *sum, const Expr *rest, unsigned depth) {
  if (sum == rest || (expr_is(rest, 0) && vanishes(logic, sum, MAX_PRODUCT_DEPTH))) return true;
  if (!depth || (sum->opcode != EXPR_ADD && sum->opcode != EXPR_SUB)) return false;
  if (vanishes(logic, sum->in[1], MAX_PRODUCT_DEPTH))
    return comes_to(logic, sum->in[0], rest, depth - 1);
  return sum->opcode == EXPR_ADD && vanishes(logic, sum->in[0], MAX_PRODUCT_DEPTH) &&
         comes_to(logic, sum->in[1], rest, depth - 1);
}

// The side of a select that gives its value either way, or NULL.
static Expr *side_for_both(const Expr *select) {
  Logic logic = {0};
  Truth truth = of_condition(&logic, select->in[0], MAX_CONDITION_DEPTH);
  for (int side = 1; side <= 2; side++) {
    logic.assumed = side == 1 ? truth.fails : truth.holds;
    if (comes_to(&logic, select->in[side], select->in[3 - side], MAX_SUM_DEPTH))
      return select->in[side];
  }
  return NULL;
}

static Expr *change(Rewrite *rewrite, Expr *expr) {
  if (expr->opcode != EXPR_SELECT) return NULL;
  Expr copy = rewrite_inputs(rewrite, expr);
  return side_for_both(&copy);
}

Nest *vanishing_simplify(const Nest *nest) {
  EACH_EXPR(expr, nest) {
    if (expr->uses && expr->opcode == EXPR_SELECT && side_for_both(expr))
      return rewrite_nest(nest, change, NULL);
  }
  return NULL;
}
