#include "compiler/ir/nest.h"
#include <assert.h>
#include <stdlib.h>
#include <sys/param.h>

Nest *nest_create(Arena *arena, TermPool *terms, const Memory *memory) {
  Nest *nest = ARENA_NEW(arena, Nest, 1);
  *nest = (Nest){arena, terms, memory, .unroll = 1, .jam = 1};
  nest_add_loop(nest, (Loop){.trips = term_constant(terms, 1)});
  return nest;
}

Nest *nest_create_like(const Nest *model) {
  Nest *nest = nest_create(model->arena, model->terms, model->memory);
  for (unsigned i = 1; i < model->loop_count; i++) {
    nest_add_loop(nest, model->loops[i]);
    nest->loops[i].begin = nest->loops[i].end = NULL;
  }
  for (unsigned i = 0; i < model->guard_count; i++)
    ARENA_PUSH(nest->arena, nest->guards, nest->guard_count, model->guards[i]);
  for (unsigned i = 0; i < model->table_count; i++)
    ARENA_PUSH(nest->arena, nest->tables, nest->table_count, model->tables[i]);
  for (unsigned i = 0; i < model->array_guard_count; i++)
    ARENA_PUSH(nest->arena, nest->array_guards, nest->array_guard_count, model->array_guards[i]);
  nest->dependences = model->dependences;
  nest->in_flight = model->in_flight;
  nest->floats = model->floats;
  nest->relies_on_restrict = model->relies_on_restrict;
  nest->is_kernel = model->is_kernel;
  nest->row_loop = model->row_loop;
  nest->trip_loop = model->trip_loop;
  nest->unroll = model->unroll;
  nest->jam = model->jam;
  nest->last_group = model->last_group;
  nest->loc = model->loc;
  return nest;
}

unsigned nest_add_loop(Nest *nest, Loop loop) {
  ARENA_PUSH(nest->arena, nest->loops, nest->loop_count, loop);
  return nest->loop_count - 1;
}

static Term groups_in(Term trips, unsigned factor) {
  return trips ? term_offset(term_with(EXPR_UDIV, term_offset(trips, -1), factor), 1) : NULL;
}

void loop_group_trips(Loop *loop, unsigned factor) {
  loop->trips = groups_in(loop->trips, factor);
  loop->strip_trips = groups_in(loop->strip_trips, factor);
}

bool nest_encloses(const Nest *nest, unsigned outer, unsigned inner) {
  assert(inner < nest->loop_count);
  while (inner && inner != outer) inner = nest->loops[inner].parent;
  return inner == outer;
}

unsigned nest_common_loop(const Nest *nest, unsigned one, unsigned other) {
  while (!nest_encloses(nest, one, other)) one = nest->loops[one].parent;
  return one;
}

unsigned nest_children(const Nest *nest, unsigned loop, unsigned *last) {
  unsigned count = 0;
  for (unsigned child = 1; child < nest->loop_count; child++) {
    if (!nest->loops[child].begin || nest->loops[child].parent != loop) continue;
    *last = child;
    count++;
  }
  return count;
}

unsigned nest_outermost(const Nest *nest) {
  unsigned loop = nest->row_loop ? nest->row_loop : nest->trip_loop;
  nest_children(nest, 0, &loop);
  return loop;
}

unsigned nest_innermost(const Nest *nest) {
  unsigned loop = nest->trip_loop;
  while (nest_children(nest, loop, &loop)) {
  }
  return loop;
}

bool nest_has_exits(const Nest *nest) {
  EACH_STATEMENT(statement, nest) {
    if (statement->opcode == EXPR_EXIT) return true;
  }
  return false;
}

bool nest_runs_once(const Nest *nest) {
  for (unsigned loop = 1; loop < nest->loop_count; loop++)
    if (nest->loops[loop].max_trips != 1) return false;
  return nest->loop_count > 1;
}

Alias nest_alias(const Nest *nest, const Access *one, const Access *other) {
  const Memory *memory = nest->memory;
  return (Alias)memory->aliases[one->memory_class * memory->class_count + other->memory_class];
}

Range expr_natural_range(const Expr *expr) {
  Range in[EXPR_INPUTS] = {0};
  for (int i = 0; i < EXPR_INPUTS; i++)
    if (expr->in[i]) in[i] = expr->in[i]->range;
  if (expr_has(expr, IS_ARITHMETIC)) return range_of_operation(expr->opcode, in);
  switch (expr->opcode) {
  case EXPR_AFFINE: return expr->term->range;
  case EXPR_HOLD:
  case EXPR_LAST: return in[0];
  case EXPR_TAIL: return range_union(in[0], in[1]);
  case EXPR_LOAD: return range_of_bits(8 * expr->access->bytes, expr->access->is_signed);
  default: return opcode_info(expr->opcode)->type == TYPE_I1 ? (Range){0, 1} : RANGE_ANY;
  }
}

void expr_confine(Expr *expr, Range range) {
  if (range.low > expr->range.high || range.high < expr->range.low) return; // it is never reached
  expr->range = (Range){MAX(expr->range.low, range.low), MIN(expr->range.high, range.high)};
  if (expr->type == TYPE_I32 && expr_within(expr, 0, 1)) expr->type = TYPE_I1;
}

static uint32_t possible_bits(const Expr *expr, unsigned depth) {
  uint32_t bits = range_bits(expr->range);
  int32_t amount;
  if (expr->opcode == EXPR_AFFINE) return bits & -term_alignment(expr->term);
  if (!depth) return bits;
  switch (expr->opcode) {
  case EXPR_SHL:
    if (!expr_is_constant(expr->in[1], &amount)) return bits;
    return bits & possible_bits(expr->in[0], depth - 1) << (amount & 31);
  case EXPR_AND:
    return bits & possible_bits(expr->in[0], depth - 1) & possible_bits(expr->in[1], depth - 1);
  case EXPR_SELECT:
    return bits & (possible_bits(expr->in[1], depth - 1) | possible_bits(expr->in[2], depth - 1));
  case EXPR_OR:
  case EXPR_XOR:
    return bits & (possible_bits(expr->in[0], depth - 1) | possible_bits(expr->in[1], depth - 1));
  case EXPR_ADD:
  case EXPR_MUL: {
    uint32_t left = possible_bits(expr->in[0], depth - 1),
             right = possible_bits(expr->in[1], depth - 1);
    uint32_t lowest = expr->opcode == EXPR_MUL ? (left & -left) * (right & -right)
                                               : (left | right) & -(left | right);
    return bits & -lowest;
  }
  default: return bits;
  }
}

uint32_t expr_possible_bits(const Expr *expr) { return possible_bits(expr, 3); }

static unsigned deeper(const Nest *nest, unsigned one, unsigned other) {
  return nest_encloses(nest, one, other) ? other : one;
}

static unsigned scope_of(const Nest *nest, const Expr *expr) {
  if (expr->opcode == EXPR_LAST) return nest->loops[expr->loop].parent;
  if (expr->opcode == EXPR_PHI || expr_has(expr, IS_STATEMENT)) return expr->loop;
  if (expr_has(expr, ONLY_IN_KERNEL)) return nest->trip_loop;
  unsigned scope = 0;
  for (uint64_t left = expr->term ? expr->term->counters : 0; left; left &= left - 1)
    scope = deeper(nest, scope, (unsigned)__builtin_ctzll(left));
  for (int i = 0; i < EXPR_INPUTS; i++)
    if (expr->in[i]) scope = deeper(nest, scope, expr->in[i]->scope);
  return scope;
}

static Expr **bucket_of(Nest *nest, const Expr *expr) {
  uint64_t hash = expr->opcode + (expr->term ? expr->term->key : 0);
  for (int i = 0; i < EXPR_INPUTS; i++) hash = hash * 31 + (expr->in[i] ? expr->in[i]->id : 0);
  return &nest->buckets[(hash * 0x9e3779b97f4a7c15U >> 32) % NEST_HASH_BUCKETS];
}

static bool are_equal(const Expr *left, const Expr *right) {
  return left->opcode == right->opcode && left->tail == right->tail && left->term == right->term &&
         left->loop == right->loop && left->in[0] == right->in[0] && left->in[1] == right->in[1] &&
         left->in[2] == right->in[2];
}

// In a tree, a statement belongs to the loop that is open.
static void place_statement(Nest *nest, Expr *statement) {
  ARENA_PUSH(nest->arena, nest->statements, nest->statement_count, statement);
  if (nest->is_kernel) return;
  if (statement->opcode == EXPR_LOOP) {
    nest->loops[statement->loop].parent = nest->open_loop;
    nest->loops[statement->loop].begin = statement;
    nest->open_loop = statement->loop;
    return;
  }
  statement->loop = nest->open_loop;
  if (statement->opcode != EXPR_END) return;
  nest->loops[statement->loop].end = statement;
  nest->open_loop = nest->loops[statement->loop].parent;
}

Expr *nest_add(Nest *nest, Expr expr) {
  bool is_shared = !expr_has(&expr, IS_STATEMENT) && expr.opcode != EXPR_PHI;
  Expr **bucket = bucket_of(nest, &expr);
  for (Expr *other = *bucket; is_shared && other; other = other->same_hash)
    if (are_equal(other, &expr)) return other;

  Expr *added = ARENA_NEW(nest->arena, Expr, 1);
  *added = expr;
  added->id = nest->expr_count;
  added->uses = 0;
  added->next = NULL;
  added->loc = nest->loc;
  added->type = opcode_info(expr.opcode)->type;
  added->range = RANGE_ANY;
  expr_confine(added, expr_natural_range(added));
  ARENA_PUSH(nest->arena, nest->exprs, nest->expr_count, added);
  if (expr_has(added, IS_STATEMENT)) place_statement(nest, added);
  added->scope = scope_of(nest, added);
  if (is_shared) {
    added->same_hash = *bucket;
    *bucket = added;
  }
  return added;
}

void nest_add_result(Nest *nest, Result result) {
  ARENA_PUSH(nest->arena, nest->results, nest->result_count, result);
}

bool nest_add_guard(Nest *nest, GuardKind kind, Term holds) {
  if (!holds->part_count) return holds->constant;
  for (unsigned i = 0; i < nest->guard_count; i++)
    if (nest->guards[i].holds == holds) return true;
  ARENA_PUSH(nest->arena, nest->guards, nest->guard_count, {kind, holds});
  return true;
}

static void use(Expr *expr) {
  if (!expr || expr->uses++) return;
  for (int i = 0; i < EXPR_INPUTS; i++) use(expr->in[i]);
  use(expr->next);
}

void nest_count_uses(Nest *nest) {
  EACH_EXPR(expr, nest) expr->uses = 0;
  EACH_STATEMENT(statement, nest) {
    if (statement->opcode != EXPR_LOAD) use(statement);
  }
  for (unsigned i = 0; i < nest->result_count; i++) use(nest->results[i].value);
}

static bool reaches(const Expr *expr, const Expr *source, bool *seen) {
  if (!expr || expr->id < source->id || seen[expr->id]) return false;
  seen[expr->id] = true;
  return expr == source || reaches(expr->in[0], source, seen) ||
         reaches(expr->in[1], source, seen) || reaches(expr->in[2], source, seen);
}

bool expr_needs(const Nest *nest, const Expr *expr, const Expr *source) {
  bool *seen = calloc(nest->expr_count, sizeof *seen);
  bool found = reaches(expr, source, seen);
  free(seen);
  return found;
}
