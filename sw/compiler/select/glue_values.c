#include "compiler/select/glue_values.h"
#include "compiler/ir/build.h"

static Operand operand_of(Glue *glue, Term fixed) {
  Selection *handover = &glue->glued->handover;
  if (!fixed->part_count) return (Operand){OPERAND_CONST, fixed->constant};
  unsigned index = 0;
  while (index < handover->live_in_count && handover->live_ins[index] != fixed) index++;
  if (index == glue->registers->count) {
    glue->refusal = "its loops need more inputs than there are registers";
    return (Operand){0};
  }
  if (index == handover->live_in_count) handover->live_ins[handover->live_in_count++] = fixed;
  return (Operand){OPERAND_LIVE_IN, glue->registers->numbers[index]};
}

void glue_set_first(Glue *glue, unsigned variable, Term first) {
  Operand operand = operand_of(glue, first);
  glue->glued->compound.variables[variable].has_first = true;
  glue->glued->compound.variables[variable].first = operand;
}

unsigned glue_add_variable(Glue *glue, Range range, Term first) {
  Compound *compound = &glue->glued->compound;
  Term name = term_symbol(glue->pieces->nest->terms, (Symbol){.range = RANGE_ANY});
  ARENA_PUSH(glue->tree->arena, compound->variables, compound->variable_count, {0});
  ARENA_PUSH(glue->tree->arena, glue->variables, glue->variable_count, {name, .range = range});
  if (first) glue_set_first(glue, glue->variable_count - 1, first);
  return glue->variable_count - 1;
}

static unsigned remember(Glue *glue, PointerMap *map, const void *key, unsigned variable) {
  unsigned *number = ARENA_NEW(glue->tree->arena, unsigned, 1);
  *number = variable;
  pointer_map_put(glue->tree->arena, map, key, number);
  return variable;
}

// 0, which is a counter, if there is none.
static unsigned recall(const PointerMap *map, const void *key) {
  const unsigned *number = pointer_map_get(map, key);
  return number ? *number : 0;
}

void glue_bind(Glue *glue, const Expr *value, unsigned variable) {
  remember(glue, &glue->of_value, value, variable);
}

Expr *glue_read(const Glue *glue, Piece *piece, unsigned variable) {
  Expr *value =
      nest_add(piece->nest, (Expr){EXPR_VARIABLE, .term = glue->variables[variable].name});
  expr_confine(value, glue->variables[variable].range);
  return value;
}

void glue_write(Piece *piece, unsigned variable, Expr *value) {
  nest_add_result(piece->nest, (Result){.value = value});
  ARENA_PUSH(piece->nest->arena, piece->writes, piece->write_count, variable);
}

// For a term that is fixed or steps evenly; otherwise 0.
static unsigned variable_of_term(Glue *glue, Term term) {
  unsigned variable = recall(&glue->of_term, term);
  Progression progression;
  if (variable || !variation_progresses(&glue->outline->variation, term, &progression))
    return variable;
  variable = glue_add_variable(glue, term->range, progression.first);
  glue->variables[variable].term = term;
  if (progression.first != term) {
    glue->variables[variable].progression = ARENA_NEW(glue->tree->arena, Progression, 1);
    *glue->variables[variable].progression = progression;
  }
  return remember(glue, &glue->of_term, term, variable);
}

static Expr *with_type_of(Nest *nest, Expr *copy, Range range) {
  return range_within(range, 0, 1) && copy->type != TYPE_I1 ? build_with(nest, EXPR_AND, copy, 1)
                                                            : copy;
}

static Expr *expand_sum(Glue *glue, Piece *piece, Term sum) {
  Term even = term_constant(sum->pool, sum->constant);
  Expr *rest = build_constant(piece->nest, 0);
  for (const TermPart *part = sum->parts; part < sum->parts + sum->part_count; part++) {
    if (variation_progresses(&glue->outline->variation, part->factor, &(Progression){0}))
      even = term_add(even, term_scale(part->factor, part->coefficient));
    else
      rest = build(piece->nest, EXPR_ADD, rest,
                   build_with(piece->nest, EXPR_MUL, glue_term(glue, piece, part->factor),
                              part->coefficient));
  }
  if (even != sum) return build(piece->nest, EXPR_ADD, rest, glue_term(glue, piece, even));
  glue->refusal = "an address or a count is too intricate to step";
  return rest;
}

static Expr *expand_operation(Glue *glue, Piece *piece, Term term) {
  Expr operation = {.opcode = term->opcode};
  for (unsigned i = 0; i < term->in_count; i++)
    operation.in[i] = glue_term(glue, piece, term->in[i]);
  if (!expr_has(&operation, ONLY_ON_CORE)) return build_again(piece->nest, operation);
  glue->refusal = "counting an inner loop's trips takes a division";
  return operation.in[0];
}

// The multiple of a fixed variable that `term` is, or NULL.
static Expr *as_multiple(Glue *glue, Piece *piece, Term term) {
  for (unsigned n = 0; n < glue->variable_count; n++) {
    Term unit = glue->variables[n].term;
    if (!unit || !unit->part_count || unit->part_count != term->part_count) continue;
    int64_t factor = (int64_t)(int32_t)term->parts->coefficient / (int32_t)unit->parts->coefficient;
    if (term_scale(unit, factor) == term)
      return build_with(piece->nest, EXPR_MUL, glue_read(glue, piece, n), (uint32_t)factor);
  }
  return NULL;
}

// A variable of its own takes an input, but the rows of a bundle lie at even distances.
static Expr *beside_a_variable(Glue *glue, Piece *piece, Term term) {
  for (unsigned n = 0; n < glue->variable_count && !recall(&glue->of_term, term); n++) {
    GlueVariable near = glue->variables[n];
    Term distance = near.term ? term_sub(term, near.term) : NULL;
    if (!distance || !near.term->part_count || !(glue->is_frugal || near.progression)) continue;
    Expr *offset = NULL;
    if (!distance->part_count) {
      offset = build_constant(piece->nest, distance->constant);
    } else if (glue->is_frugal && distance->part_count < term->part_count &&
               distance->part_count <= near.term->part_count && !distance->has_address &&
               variation_is_fixed(&glue->outline->variation, distance)) {
      offset = as_multiple(glue, piece, distance);
      if (!offset) offset = glue_read(glue, piece, variable_of_term(glue, distance));
    }
    if (offset) return build(piece->nest, EXPR_ADD, glue_read(glue, piece, n), offset);
  }
  return NULL;
}

static Expr *expand(Glue *glue, Piece *piece, Term term) {
  const Variation *variation = &glue->outline->variation;
  if (!term->part_count) return build_constant(piece->nest, term->constant);
  Expr *beside = beside_a_variable(glue, piece, term);
  if (beside) return beside;
  unsigned variable = variable_of_term(glue, term);
  if (variable) return glue_read(glue, piece, variable);
  if (term->kind == TERM_SUM) return expand_sum(glue, piece, term);
  if (term->kind == TERM_OPERATION) return expand_operation(glue, piece, term);
  if (term->kind == TERM_LOAD) {
    Access *access = ARENA_NEW(piece->nest->arena, Access, 1);
    *access = (Access){.bytes = term->number, .is_signed = term->is_signed};
    Expr load = {EXPR_LOAD, .in = {[AT_GUARD] = piece->entered}, .access = access};
    return glue_access(glue, piece, load, term->in[0]);
  }
  Expr *product = build_constant(piece->nest, 1);
  for (unsigned i = 0; i < term->in_count; i++)
    product = build(piece->nest, EXPR_MUL, product, glue_term(glue, piece, term->in[i]));
  for (unsigned i = 0; i < variation->value_count; i++)
    if (variation->values[i].symbol == term)
      return glue_value(glue, piece, variation->values[i].value);
  return product;
}

Expr *glue_term(Glue *glue, Piece *piece, Term term) {
  Expr *value = pointer_map_get(&piece->expansions, term);
  if (value) return value;
  value = with_type_of(piece->nest, expand(glue, piece, term), term->range);
  pointer_map_put(piece->nest->arena, &piece->expansions, term, value);
  return value;
}

// Neighbouring accesses share a variable.
Expr *glue_access(Glue *glue, Piece *piece, Expr access, Term address) {
  Expr *base = glue_term(glue, piece, address->variable), *index = access.in[AT_INDEX];
  access.in[AT_INDEX] = index ? build(piece->nest, EXPR_ADD, base, index) : base;
  access.loop = 0; // a piece has none of the tree's loops
  access.term = term_constant(piece->nest->terms, address->constant);
  return build_access(piece->nest, access);
}

static unsigned variable_holding(Glue *glue, Piece *piece, Expr *value) {
  if (value->opcode == EXPR_VARIABLE) {
    unsigned variable = value->term->number;
    if (!glue->variables[variable].is_from_kernel) return variable;
  }
  for (unsigned i = 0; i < piece->write_count; i++)
    if (piece->nest->results[i].value == value && piece->writes[i] >= COMPOUND_COUNTERS)
      return piece->writes[i];
  unsigned variable = glue_add_variable(glue, value->range, NULL);
  glue_write(piece, variable, value);
  return variable;
}

unsigned glue_variable_for(Glue *glue, Piece *piece, Term term) {
  unsigned variable = glue->is_frugal ? 0 : variable_of_term(glue, term);
  return variable ? variable : variable_holding(glue, piece, glue_term(glue, piece, term));
}

static Expr *are_all_at(Glue *glue, Piece *piece, unsigned level, bool is_last) {
  const Outline *outline = glue->outline;
  if (level == outline->control_count) return build_constant(piece->nest, 1);
  unsigned loop = outline->control[level];
  Term trips = glue->tree->loops[loop].trips;
  Term trip = is_last ? term_offset(trips, -1) : term_constant(trips->pool, 0);
  return build(
      piece->nest, EXPR_AND, are_all_at(glue, piece, level + 1, is_last),
      glue_term(glue, piece, term_apply(EXPR_EQ, outline->variation.counters[loop], trip)));
}

Expr *glue_begins(Glue *glue, Piece *piece, unsigned level) {
  return are_all_at(glue, piece, level, false);
}

Expr *glue_ends(Glue *glue, Piece *piece, unsigned level) {
  return are_all_at(glue, piece, level, true);
}

unsigned glue_level_of(const Glue *glue, unsigned loop) {
  unsigned level = 0;
  while (glue->outline->control[level] != loop) level++;
  return level;
}

bool glue_presets(const Expr *phi) { return expr_is_invariant(phi->in[0]); }

unsigned glue_variable_of_phi(Glue *glue, const Expr *phi) {
  unsigned variable = recall(&glue->of_term, phi);
  if (variable) return variable;
  Term first = glue_presets(phi) ? phi->in[0]->term : term_constant(glue->tree->terms, 0);
  return remember(glue, &glue->of_term, phi,
                  glue_add_variable(glue, range_union(phi->range, first->range), first));
}

static Expr *compute(Glue *glue, Piece *piece, Expr *expr) {
  unsigned variable = recall(&glue->of_value, expr);
  if (variable) return glue_read(glue, piece, variable);
  if (expr->opcode == EXPR_AFFINE)
    return glue_term(glue, piece, variation_of_term(&glue->outline->variation, expr->term));
  for (Piece *earlier = glue->pieces; earlier < piece; earlier++) {
    if (!earlier->copies[expr->id]) continue;
    glue_bind(glue, expr, variable_holding(glue, earlier, earlier->copies[expr->id]));
    return compute(glue, piece, expr);
  }
  if (expr->opcode == EXPR_LAST) return glue_value(glue, piece, expr->in[0]);
  if (expr->opcode == EXPR_PHI) {
    Expr *carried = glue_read(glue, piece, glue_variable_of_phi(glue, expr));
    return glue_presets(expr)
               ? carried
               : build_select(piece->nest,
                              glue_begins(glue, piece, glue_level_of(glue, expr->loop)),
                              glue_value(glue, piece, expr->in[0]), carried);
  }
  Expr copy = *expr;
  for (int i = 0; i < EXPR_INPUTS; i++) copy.in[i] = glue_value(glue, piece, expr->in[i]);
  piece->nest->loc = expr->loc;
  return build_again(piece->nest, copy);
}

Expr *glue_value(Glue *glue, Piece *piece, Expr *in_tree) {
  if (!in_tree) return NULL;
  if (!piece->copies[in_tree->id])
    piece->copies[in_tree->id] =
        with_type_of(piece->nest, compute(glue, piece, in_tree), in_tree->range);
  return piece->copies[in_tree->id];
}
