#include "compiler/ir/build.h"
#include "arch/binary32.h"
#include "compiler/ir/spell_out.h"

enum { MAX_FOLDED_SIZE = 48 }; // a longer formula of invariants is left to the array
enum { SPLIT_DEPTH = 6 };

Expr *build_term(Nest *nest, Term term) {
  return nest_add(nest, (Expr){EXPR_AFFINE, .term = term});
}

Expr *build_constant(Nest *nest, uint32_t value) {
  return build_term(nest, term_constant(nest->terms, value));
}

Expr *build_leaf(Nest *nest, Opcode opcode) { return nest_add(nest, (Expr){.opcode = opcode}); }

Expr *build_phi(Nest *nest, unsigned loop, Expr *first) {
  return nest_add(nest, (Expr){EXPR_PHI, .in = {first}, .loop = loop});
}

Expr *build_with(Nest *nest, Opcode opcode, Expr *left, uint32_t right) {
  return build(nest, opcode, left, build_constant(nest, right));
}

static bool is_foldable(const Expr *expr) {
  return expr_is_invariant(expr) && expr->term->size <= MAX_FOLDED_SIZE;
}

Expr *build_extend(Nest *nest, Expr *value, unsigned bits, bool is_signed) {
  Range wanted = range_of_bits(bits, is_signed);
  if (expr_within(value, wanted.low, wanted.high)) return value;
  if (is_foldable(value)) return build_term(nest, term_extend(value->term, bits, is_signed));
  if (!is_signed) return build_with(nest, EXPR_AND, value, (1U << bits) - 1);
  if (bits == 8 || bits == 16)
    return nest_add(nest, (Expr){bits == 8 ? EXPR_SEXT8 : EXPR_SEXT16, .in = {value}});
  return build_with(nest, EXPR_SRA, build_with(nest, EXPR_SHL, value, 32 - bits), 32 - bits);
}

static bool is_condition(const Expr *expr) { return expr->type == TYPE_I1; }

static bool is_negation(const Expr *expr) {
  return expr->opcode == EXPR_XOR && expr_is(expr->in[1], 1) && is_condition(expr->in[0]);
}

Expr *build_not(Nest *nest, Expr *condition) { return build_with(nest, EXPR_XOR, condition, 1); }

Expr *build_select(Nest *nest, Expr *condition, Expr *if_true, Expr *if_false) {
  int32_t known;
  if (expr_is_constant(condition, &known)) return known ? if_true : if_false;
  if (if_true == if_false) return if_true;
  if (is_negation(condition)) return build_select(nest, condition->in[0], if_false, if_true);
  if (is_foldable(condition) && is_foldable(if_true) && is_foldable(if_false))
    return build_term(nest,
                      term_operation(EXPR_SELECT, condition->term, if_true->term, if_false->term));
  // A row's flag is at hand only as a predicate.
  if (!expr_has(condition, IS_ROW_FLAG) && is_condition(if_true) && is_condition(if_false)) {
    if (expr_is(if_false, 0)) return build(nest, EXPR_AND, condition, if_true);
    if (expr_is(if_true, 1)) return build(nest, EXPR_OR, condition, if_false);
  }
  return nest_add(nest, (Expr){EXPR_SELECT, .in = {condition, if_true, if_false}});
}

Expr *build_both(Nest *nest, Expr *guard, Expr *other) {
  if (!guard || !other) return guard ? guard : other;
  return build_select(nest, guard, other, build_constant(nest, 0));
}

Expr *build_tail(Nest *nest, unsigned tail, Expr *skipped, Expr *done) {
  if (!tail || skipped == done) return done;
  if (nest->floats && expr_negated_float(skipped) && expr_negated_float(done))
    return build_float_negation(nest, build_tail(nest, tail, skipped->in[0], done->in[0]));
  return nest_add(nest, (Expr){EXPR_TAIL, .in = {skipped, done}, .tail = tail});
}

Expr *build_last(Nest *nest, unsigned loop, Expr *value) {
  const Loop *left = &nest->loops[loop];
  if (!nest->is_kernel) {
    if (!nest_encloses(nest, loop, value->scope)) return value;
    if (value->opcode == EXPR_AFFINE && left->trips && !left->ragged.stride && !left->resumes)
      return build_term(nest, term_in_trip(value->term, loop, term_offset(left->trips, -1)));
    // An induction variable that starts from a value of an outer loop.
    if (value->opcode == EXPR_ADD && value->in[1]->opcode == EXPR_AFFINE &&
        !nest_encloses(nest, loop, value->in[0]->scope))
      return build(nest, EXPR_ADD, value->in[0], build_last(nest, loop, value->in[1]));
  } else if (value->opcode == EXPR_AFFINE && !term_varies_in(value->term, loop)) {
    return value;
  }
  return nest_add(nest, (Expr){EXPR_LAST, .in = {value}, .loop = loop});
}

static Term fold_terms(Opcode opcode, const Expr *left, const Expr *right) {
  int32_t amount;
  if (opcode == EXPR_ADD) return term_add(left->term, right->term);
  if (opcode == EXPR_SUB) return term_sub(left->term, right->term);
  if (opcode == EXPR_SHL && expr_is_constant(right, &amount))
    return term_scale(left->term, 1U << (amount & 31));
  if (opcode == EXPR_XOR && expr_is(right, -1)) return term_sub(right->term, left->term);
  if (is_foldable(left) && is_foldable(right)) return term_apply(opcode, left->term, right->term);
  if (opcode == EXPR_MUL && is_foldable(right) && left->term->size <= 4 * MAX_FOLDED_SIZE)
    return term_mul(left->term, right->term);
  return NULL;
}

static Expr *fold_product(Nest *nest, Expr *left, uint32_t factor) {
  if (!factor) return build_constant(nest, 0);
  if (factor == UINT32_MAX) return build(nest, EXPR_SUB, build_constant(nest, 0), left);
  if (__builtin_popcount(factor) == 1)
    return build_with(nest, EXPR_SHL, left, (uint32_t)__builtin_ctz(factor));
  return NULL;
}

static Expr *fold_shift(Nest *nest, Opcode opcode, Expr *value, uint32_t amount) {
  if (amount > 31) return build_with(nest, opcode, value, amount & 31);
  if (!amount) return value;
  int32_t inner;
  if (!expr_has(value, IS_ARITHMETIC) || !value->in[1] || !expr_is_constant(value->in[1], &inner))
    return NULL;
  if (value->opcode == opcode && (uint32_t)inner + amount < 32)
    return build_with(nest, opcode, value->in[0], (uint32_t)inner + amount);
  // A cell shifts and masks in one operation, in that order.
  if (opcode == EXPR_SHR && value->opcode == EXPR_AND)
    return build_with(nest, EXPR_AND, build_with(nest, opcode, value->in[0], amount),
                      (uint32_t)inner >> amount);
  return NULL;
}

static Expr *fold_with_constant(Nest *nest, Opcode opcode, Expr *left, uint32_t right) {
  int32_t inner;
  if (opcode_has(opcode, IS_ASSOCIATIVE)) {
    if (right == opcode_info(opcode)->identity) return left;
    if (left->opcode == opcode && expr_is_constant(left->in[1], &inner))
      return build_with(nest, opcode, left->in[0],
                        opcode_evaluate(opcode, (uint32_t)inner, right, 0));
  }
  if (opcode_has(opcode, IS_SHIFT)) return fold_shift(nest, opcode, left, right);
  switch (opcode) {
  case EXPR_SUB: return build_with(nest, EXPR_ADD, left, -right);
  case EXPR_MUL: return fold_product(nest, left, right);
  case EXPR_MULH:
  case EXPR_MULHU: return right ? NULL : build_constant(nest, 0);
  case EXPR_AND:
    if (!(expr_possible_bits(left) & right)) return build_constant(nest, 0);
    if (right == 1 && !is_condition(left)) return NULL; // the mask gives it its type
    return expr_possible_bits(left) & ~right ? NULL : left;
  case EXPR_OR: return expr_possible_bits(left) & ~right ? NULL : build_constant(nest, right);
  case EXPR_XOR:
    if (right != 1 || !expr_has(left, HAS_OPPOSITE)) return NULL;
    return build(nest, opcode_info(left->opcode)->opposite, left->in[0], left->in[1]);
  case EXPR_NE: return !right && is_condition(left) ? left : NULL;
  case EXPR_EQ: return !right && is_condition(left) ? build_not(nest, left) : NULL;
  default: return NULL;
  }
}

// A value as something that is not affine, which may be NULL, plus a term.
typedef struct {
  Expr *rest;
  Term term;
} Sum;

static Sum as_sum(const Nest *nest, Expr *expr) {
  if (expr->opcode == EXPR_AFFINE) return (Sum){NULL, expr->term};
  if (expr->opcode == EXPR_ADD && expr->in[1]->opcode == EXPR_AFFINE)
    return (Sum){expr->in[0], expr->in[1]->term};
  return (Sum){expr, term_constant(nest->terms, 0)};
}

// In a tree these show the induction variables. In a kernel they would undo a regrouping.
static Expr *fold_offsets(Nest *nest, Opcode opcode, Expr *left, Expr *right) {
  if (nest->is_kernel) return NULL;
  Sum one = as_sum(nest, left), other = as_sum(nest, right);
  if (opcode == EXPR_ADD && !other.rest && one.rest != left)
    return build(nest, opcode, one.rest, build_term(nest, term_add(one.term, other.term)));
  if (opcode == EXPR_SUB && !other.rest && one.rest && one.rest->opcode == EXPR_PHI)
    return build(nest, EXPR_ADD, left, build_term(nest, term_scale(other.term, -1)));
  if ((opcode == EXPR_EQ || opcode == EXPR_NE || opcode == EXPR_SUB) && one.rest &&
      one.rest == other.rest)
    return build(nest, opcode, build_term(nest, one.term), build_term(nest, other.term));
  return NULL;
}

// The higher, the further to the right.
static int rank_of(const Expr *expr) {
  if (expr->opcode != EXPR_AFFINE) return 0;
  return 1 + term_is_invariant(expr->term) + !expr->term->part_count;
}

static bool are_opposites(const Expr *left, const Expr *right) {
  if (expr_has(left, HAS_OPPOSITE) && right->opcode == opcode_info(left->opcode)->opposite)
    return left->in[0] == right->in[0] && left->in[1] == right->in[1];
  return (is_negation(left) && left->in[0] == right) ||
         (is_negation(right) && right->in[0] == left);
}

Expr *build_float_negation(Nest *nest, Expr *value) {
  return build_with(nest, EXPR_XOR, value, BINARY32_SIGN);
}

// Of a power of two whose reciprocal is a normal number too; otherwise 0.
static uint32_t exact_reciprocal(const Expr *divisor) {
  int32_t bits;
  if (!expr_is_constant(divisor, &bits)) return 0;
  uint32_t size = (uint32_t)bits & ~BINARY32_SIGN;
  bool has_one = size && !(size & ~BINARY32_INFINITY) && size < 2 * BINARY32_ONE;
  return has_one ? 2 * BINARY32_ONE - (uint32_t)bits : 0;
}

// Hardly any identity holds: x + 0 loses the sign of -0, and x * 1 the payload of a NaN.
static Expr *build_float(Nest *nest, Expr expr) {
  Expr *left = expr.in[0], *right = expr.in[1];
  Term in[EXPR_INPUTS] = {0};
  bool is_invariant = true;
  for (int i = 0; i < EXPR_INPUTS && expr.in[i]; i++) {
    is_invariant &= is_foldable(expr.in[i]);
    in[i] = expr.in[i]->term;
  }
  if (is_invariant) return build_term(nest, term_operation(expr.opcode, in[0], in[1], in[2]));
  if (!right) return nest_add(nest, (Expr){expr.opcode, .in = {left}});
  if (expr.opcode == EXPR_FDIV && exact_reciprocal(right))
    return build_with(nest, EXPR_FMUL, left, exact_reciprocal(right));
  if (expr.opcode == EXPR_FSUM && expr_negated_float(left) && expr_negated_float(right))
    return build_float_negation(nest, build(nest, EXPR_FSUM, left->in[0], right->in[0]));
  return nest_add(nest, (Expr){expr.opcode, .in = {left, right, expr.in[2]}});
}

static Expr *build_packed(Nest *nest, Expr expr) {
  uint32_t values[EXPR_INPUTS] = {0};
  bool is_constant = true, is_invariant = true;
  for (int i = 0; i < EXPR_INPUTS && expr.in[i]; i++) {
    is_constant &= expr_is_constant(expr.in[i], (int32_t *)&values[i]);
    is_invariant &= is_foldable(expr.in[i]);
  }
  if (is_constant)
    return build_constant(nest, opcode_evaluate(expr.opcode, values[0], values[1], values[2]));
  if (is_invariant && spell_out_knows(expr.opcode))
    return spell_out(nest, expr.opcode, expr.in[0], expr.in[1]);
  bool rounds = expr.opcode == EXPR_SRA_ROUND || expr.opcode == EXPR_SRA_AWAY;
  return rounds && expr_is(expr.in[1], 0) ? expr.in[0] : nest_add(nest, expr);
}

Expr *build_three(Nest *nest, Opcode opcode, Expr *first, Expr *second, Expr *third) {
  return build_again(nest, (Expr){opcode, .in = {first, second, third}});
}

Expr *build(Nest *nest, Opcode opcode, Expr *left, Expr *right) {
  if (opcode_has(opcode, IS_COMMUTATIVE) &&
      (rank_of(left) != rank_of(right) ? rank_of(left) > rank_of(right) : left->id > right->id))
    return build(nest, opcode, right, left);
  if (opcode_has(opcode, IS_FLOAT)) return build_float(nest, (Expr){opcode, .in = {left, right}});
  if (opcode_has(opcode, IS_PACKED)) return build_packed(nest, (Expr){opcode, .in = {left, right}});

  bool are_terms = left->opcode == EXPR_AFFINE && right->opcode == EXPR_AFFINE;
  Term term = are_terms ? fold_terms(opcode, left, right) : NULL;
  if (term) return build_term(nest, term);
  int32_t constant;
  Expr *folded = fold_offsets(nest, opcode, left, right);
  if (!folded && expr_is_constant(right, &constant))
    folded = fold_with_constant(nest, opcode, left, (uint32_t)constant);
  if (folded) return folded;
  if ((opcode == EXPR_AND || opcode == EXPR_OR) && left == right) return left;
  if ((opcode == EXPR_AND || opcode == EXPR_OR) && are_opposites(left, right))
    return build_constant(nest, opcode == EXPR_OR);
  if (opcode_has(opcode, IS_SHIFT)) {
    if (expr_is(left, 0)) return left;
    if (right->opcode == EXPR_AND && expr_is(right->in[1], 31)) right = right->in[0];
  }
  Expr expr = {opcode, .in = {left, right}};
  Range range = expr_natural_range(&expr);
  return range.low == range.high ? build_constant(nest, (uint32_t)range.low) : nest_add(nest, expr);
}

// Separates what steps evenly from what depends on data.
static Sum split(Nest *nest, Expr *address, unsigned depth) {
  if (address->opcode == EXPR_AFFINE) return (Sum){NULL, address->term};
  Sum whole = {address, term_constant(nest->terms, 0)};
  int32_t amount;
  if (depth && address->opcode == EXPR_SHL && expr_is_constant(address->in[1], &amount)) {
    Sum scaled = split(nest, address->in[0], depth - 1);
    if (!scaled.rest) return whole;
    return (Sum){build(nest, EXPR_SHL, scaled.rest, address->in[1]),
                 term_scale(scaled.term, 1U << amount)};
  }
  if (!depth || address->opcode != EXPR_ADD) return whole;
  Sum left = split(nest, address->in[0], depth - 1), right = split(nest, address->in[1], depth - 1);
  Expr *rest = left.rest ? left.rest : right.rest;
  if (left.rest && right.rest) rest = build(nest, EXPR_ADD, left.rest, right.rest);
  return (Sum){rest, term_add(left.term, right.term)};
}

// A sum of multiples of values, and a term.
typedef struct {
  const Expr *values[1 << SPLIT_DEPTH];
  uint32_t factors[1 << SPLIT_DEPTH];
  unsigned count;
  Term term;
} Combination;

static void combine(Combination *sum, const Expr *expr, uint32_t factor, unsigned depth) {
  int32_t constant;
  if (expr->opcode == EXPR_AFFINE) {
    sum->term = term_add(sum->term, term_scale(expr->term, factor));
  } else if (depth && (expr->opcode == EXPR_ADD || expr->opcode == EXPR_SUB)) {
    combine(sum, expr->in[0], factor, depth - 1);
    combine(sum, expr->in[1], expr->opcode == EXPR_SUB ? -factor : factor, depth - 1);
  } else if (depth && (expr->opcode == EXPR_SHL || expr->opcode == EXPR_MUL) &&
             expr_is_constant(expr->in[1], &constant)) {
    factor *= expr->opcode == EXPR_SHL ? 1U << (constant & 31) : (uint32_t)constant;
    combine(sum, expr->in[0], factor, depth - 1);
  } else {
    unsigned at = 0;
    while (at < sum->count && sum->values[at] != expr) at++;
    sum->count += at == sum->count;
    sum->values[at] = expr;
    sum->factors[at] += factor;
  }
}

// In `taps[k - first]`, where k starts at `first`, the data cancel.
static Expr *without_cancelled(Nest *nest, Expr *index) {
  if (index->opcode != EXPR_ADD && index->opcode != EXPR_SHL) return index;
  Combination sum = {.term = term_constant(nest->terms, 0)};
  combine(&sum, index, 1, SPLIT_DEPTH);
  for (unsigned i = 0; i < sum.count; i++)
    if (sum.factors[i]) return index;
  return build_term(nest, sum.term);
}

Expr *build_access(Nest *nest, Expr access) {
  if (access.in[AT_GUARD] && expr_is(access.in[AT_GUARD], 0)) return access.in[AT_GUARD];
  int32_t always = access.access->is_packed ? EVERY_BYTE : 1;
  if (access.in[AT_GUARD] && expr_is(access.in[AT_GUARD], always)) access.in[AT_GUARD] = NULL;
  if (access.in[AT_INDEX] && !nest->dependences) {
    Sum address = split(nest, without_cancelled(nest, access.in[AT_INDEX]), SPLIT_DEPTH);
    access.in[AT_INDEX] = address.rest;
    access.term = term_add(access.term, address.term);
  }
  return nest_add(nest, access);
}

Expr *build_again(Nest *nest, Expr expr) {
  switch (expr.opcode) {
  case EXPR_LAST: return build_last(nest, expr.loop, expr.in[0]);
  case EXPR_SEXT8: return build_extend(nest, expr.in[0], 8, true);
  case EXPR_SEXT16: return build_extend(nest, expr.in[0], 16, true);
  case EXPR_SELECT: return build_select(nest, expr.in[0], expr.in[1], expr.in[2]);
  case EXPR_FMADD: return build_float(nest, expr);
  case EXPR_LOOP:
    if (expr.in[LOOP_ENTERED] && expr_is(expr.in[LOOP_ENTERED], 1)) expr.in[LOOP_ENTERED] = NULL;
    return nest_add(nest, expr);
  case EXPR_PHI:
  case EXPR_LOAD:
  case EXPR_STORE: {
    Expr *copy = expr.opcode == EXPR_PHI ? nest_add(nest, expr) : build_access(nest, expr);
    if (expr.opcode != EXPR_STORE) expr_confine(copy, expr.range);
    return copy;
  }
  default:
    if (expr_has(&expr, IS_PACKED) && opcode_info(expr.opcode)->inputs[2] != '-')
      return build_packed(nest, expr);
    return expr_has(&expr, IS_ARITHMETIC) ? build(nest, expr.opcode, expr.in[0], expr.in[1])
                                          : nest_add(nest, expr);
  }
}
