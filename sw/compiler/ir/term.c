#include "compiler/ir/term.h"
#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { FIRST_BUCKETS = 128, MAX_SIZE = 1 << 20, KIND_SHIFT = 60 };
enum { MAX_PRODUCT_PARTS = 16, MAX_DEGREE = 4 }; // beyond these, a factor stays in its brackets

struct TermPool {
  Arena *arena;
  Term *symbols;
  unsigned symbol_count;
  Term *buckets;
  size_t bucket_count, count; // the former is a power of two
};

TermPool *term_pool_create(Arena *arena) {
  TermPool *pool = ARENA_NEW(arena, TermPool, 1);
  *pool = (TermPool){arena, .buckets = ARENA_NEW(arena, Term, FIRST_BUCKETS),
                     .bucket_count = FIRST_BUCKETS};
  return pool;
}

unsigned term_symbol_count(const TermPool *pool) { return pool->symbol_count; }
Term term_symbol_at(const TermPool *pool, unsigned number) { return pool->symbols[number]; }

static uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
  return hash ^ hash >> 29;
}

static uint64_t key_of(const struct TermNode *node) {
  uint64_t hash = node->number;
  if (node->kind != TERM_SYMBOL && node->kind != TERM_COUNTER)
    hash = mix(mix(mix(hash, node->opcode), node->constant), node->is_signed);
  for (unsigned i = 0; i < node->in_count; i++) hash = mix(hash, node->in[i]->key);
  for (unsigned i = 0; i < node->part_count; i++)
    hash = mix(mix(hash, node->parts[i].factor->key), node->parts[i].coefficient);
  return (uint64_t)node->kind << KIND_SHIFT | (hash & ((1ULL << KIND_SHIFT) - 1));
}

static bool are_equal(Term known, const struct TermNode *node) {
  if (known->key != node->key || known->number != node->number || known->opcode != node->opcode ||
      known->constant != node->constant || known->is_signed != node->is_signed ||
      known->in_count != node->in_count ||
      (node->kind == TERM_SUM && known->part_count != node->part_count))
    return false;
  for (unsigned i = 0; i < node->in_count; i++)
    if (known->in[i] != node->in[i]) return false;
  for (unsigned i = 0; i < node->part_count; i++)
    if (known->parts[i].factor != node->parts[i].factor ||
        known->parts[i].coefficient != node->parts[i].coefficient)
      return false;
  return true;
}

static Range range_of_sum(const struct TermNode *sum) {
  Range total = {(int32_t)sum->constant, (int32_t)sum->constant};
  for (unsigned i = 0; i < sum->part_count; i++) {
    int64_t coefficient = (int32_t)sum->parts[i].coefficient;
    Range factor = sum->parts[i].factor->range;
    Range part = range_wrapped(MIN(coefficient * factor.low, coefficient * factor.high),
                               MAX(coefficient * factor.low, coefficient * factor.high));
    total = (Range){total.low + part.low, total.high + part.high};
  }
  return range_wrapped(total.low, total.high);
}

static Range range_of_node(const struct TermNode *node) {
  Range in[EXPR_INPUTS] = {{1, 1}};
  switch (node->kind) {
  case TERM_SYMBOL: return node->symbol.range;
  case TERM_COUNTER: return RANGE_ANY;
  case TERM_LOAD: return range_of_bits(8 * node->number, node->is_signed);
  case TERM_SUM: return range_of_sum(node);
  case TERM_PRODUCT:
    for (unsigned i = 0; i < node->in_count; i++) {
      in[1] = node->in[i]->range;
      in[0] = range_of_operation(EXPR_MUL, in);
    }
    return in[0];
  default:
    for (unsigned i = 0; i < node->in_count; i++) in[i] = node->in[i]->range;
    return range_of_operation(node->opcode, in);
  }
}

static void inherit(struct TermNode *node, Term from) {
  node->counters |= from->counters;
  node->has_load |= from->has_load;
  node->has_address |= from->has_address && node->kind != TERM_LOAD;
  node->size = MIN(node->size + from->size, MAX_SIZE);
}

static void *copy_of(Arena *arena, const void *items, size_t bytes) {
  return bytes ? memcpy(arena_alloc(arena, bytes), items, bytes) : NULL;
}

static Term sum_of(TermPool *pool, const TermPart *parts, unsigned count, uint32_t constant);

static Term *bucket_of(const TermPool *pool, uint64_t key) {
  return &pool->buckets[mix(0, key) & (pool->bucket_count - 1)];
}

static void insert(TermPool *pool, struct TermNode *node) {
  Term *bucket = bucket_of(pool, node->key);
  node->same_hash = *bucket;
  *bucket = node;
}

static void double_buckets(TermPool *pool) {
  const Term *old = pool->buckets, *end = old + pool->bucket_count;
  pool->bucket_count *= 2;
  pool->buckets = ARENA_NEW(pool->arena, Term, pool->bucket_count);
  for (; old < end; old++) {
    for (Term node = *old, next; node; node = next) {
      next = node->same_hash;
      insert(pool, (struct TermNode *)node);
    }
  }
}

static Term intern(TermPool *pool, struct TermNode node) {
  node.key = key_of(&node);
  for (Term known = *bucket_of(pool, node.key); known; known = known->same_hash)
    if (are_equal(known, &node)) return known;
  if (++pool->count > pool->bucket_count) double_buckets(pool);

  struct TermNode *added = copy_of(pool->arena, &node, sizeof node);
  added->pool = pool;
  added->in =
      (const Term *)copy_of(pool->arena, (const void *)node.in, node.in_count * sizeof(Term));
  added->size = 1;
  added->range = range_of_node(&node);
  for (unsigned i = 0; i < node.in_count; i++) inherit(added, node.in[i]);
  for (unsigned i = 0; i < node.part_count; i++) inherit(added, node.parts[i].factor);
  TermPart itself = {added, 1};
  if (node.kind != TERM_SUM) added->part_count = 1;
  added->parts = copy_of(pool->arena, node.kind == TERM_SUM ? node.parts : &itself,
                         added->part_count * sizeof itself);
  insert(pool, added);
  added->variable = node.constant ? sum_of(pool, node.parts, node.part_count, 0) : added;
  return added;
}

static Term sum_of(TermPool *pool, const TermPart *parts, unsigned count, uint32_t constant) {
  if (count == 1 && parts->coefficient == 1 && !constant) return parts->factor;
  return intern(pool, (struct TermNode){TERM_SUM, parts, count, .constant = constant});
}

Term term_symbol(TermPool *pool, Symbol symbol) {
  Term term = intern(pool, (struct TermNode){TERM_SYMBOL, .number = pool->symbol_count,
                                             .symbol = symbol, .has_address = symbol.is_address});
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
  ARENA_PUSH(pool->arena, pool->symbols, pool->symbol_count, term);
  return term;
}

Term term_constant(TermPool *pool, uint32_t value) { return sum_of(pool, NULL, 0, value); }

Term term_counter(TermPool *pool, unsigned loop) {
  return intern(pool, (struct TermNode){TERM_COUNTER, .number = loop, .counters = 1ULL << loop});
}

Term term_load(Term address, unsigned bytes, bool is_signed) {
  return intern(address->pool,
                (struct TermNode){TERM_LOAD, .in = &address, .in_count = 1, .number = bytes,
                                  .is_signed = is_signed && bytes < 4, .has_load = true,
                                  .has_address = bytes == 4});
}

// left + factor * right
static Term add_multiple(Term left, Term right, uint32_t factor) {
  TermPart parts[left->part_count + right->part_count + 1];
  unsigned count = 0;
  for (unsigned l = 0, r = 0; l < left->part_count || r < right->part_count;) {
    bool takes_left =
        r == right->part_count ||
        (l < left->part_count && left->parts[l].factor->key <= right->parts[r].factor->key);
    TermPart part = takes_left ? left->parts[l++] : (TermPart){right->parts[r].factor, 0};
    if (r < right->part_count && right->parts[r].factor == part.factor)
      part.coefficient += factor * right->parts[r++].coefficient;
    if (part.coefficient) parts[count++] = part;
  }
  return sum_of(left->pool, parts, count, left->constant + factor * right->constant);
}

Term term_add(Term left, Term right) { return add_multiple(left, right, 1); }
Term term_sub(Term left, Term right) { return add_multiple(left, right, UINT32_MAX); }

Term term_offset(Term term, int64_t offset) {
  return sum_of(term->pool, term->parts, term->part_count, term->constant + (uint32_t)offset);
}

Term term_scale(Term term, int64_t factor) {
  return add_multiple(term_constant(term->pool, 0), term, (uint32_t)factor);
}

static unsigned degree_of(Term factor) {
  return factor->kind == TERM_PRODUCT ? factor->in_count : 1;
}

static int by_key(const void *left, const void *right) {
  uint64_t one = (*(const Term *)left)->key, other = (*(const Term *)right)->key;
  return (one > other) - (one < other);
}

static Term product_of(Term left, Term right) {
  unsigned count = 0;
  Term factors[degree_of(left) + degree_of(right)];
  for (int side = 0; side < 2; side++, left = right)
    for (unsigned i = 0; i < degree_of(left); i++)
      factors[count++] = left->kind == TERM_PRODUCT ? left->in[i] : left;
  qsort((void *)factors, count, sizeof(Term), by_key);
  return intern(left->pool, (struct TermNode){TERM_PRODUCT, .in = factors, .in_count = count});
}

static Term bracketed_if_large(Term invariant, Term other) {
  bool is_large =
      invariant->part_count > 1 && invariant->part_count * other->part_count > MAX_PRODUCT_PARTS;
  for (unsigned i = 0; i < invariant->part_count; i++)
    is_large |= degree_of(invariant->parts[i].factor) > MAX_DEGREE;
  if (!is_large || !term_is_invariant(invariant)) return invariant;
  Term in[] = {invariant, term_constant(invariant->pool, 0)};
  return intern(invariant->pool,
                (struct TermNode){TERM_OPERATION, .in = in, .in_count = 2, .opcode = EXPR_ADD});
}

Term term_mul(Term left, Term right) {
  assert(term_is_invariant(left) || term_is_invariant(right));
  if (!left->part_count) return term_scale(right, left->constant);
  if (!right->part_count) return term_scale(left, right->constant);
  right = bracketed_if_large(right, left);
  left = bracketed_if_large(left, right);
  Term sum = add_multiple(term_scale(left, right->constant), right->variable, left->constant);
  for (const TermPart *l = left->parts; l < left->parts + left->part_count; l++)
    for (const TermPart *r = right->parts; r < right->parts + right->part_count; r++)
      sum = add_multiple(sum, product_of(l->factor, r->factor), l->coefficient * r->coefficient);
  return sum;
}

static Term decide_extreme(Opcode opcode, Term left, Term right) {
  bool is_unsigned = opcode == EXPR_MINU || opcode == EXPR_MAXU;
  bool wants_less = opcode == EXPR_MIN || opcode == EXPR_MINU;
  Range one = is_unsigned ? range_unsigned(left->range) : left->range;
  Range other = is_unsigned ? range_unsigned(right->range) : right->range;
  if (left == right || one.high <= other.low) return wants_less ? left : right;
  if (other.high <= one.low) return wants_less ? right : left;
  return NULL;
}

static Term fold_with_constant(Opcode opcode, Term left, uint32_t right) {
  uint32_t bits = range_bits(left->range) & -term_alignment(left);
  if (opcode_has(opcode, IS_ASSOCIATIVE) && right == opcode_info(opcode)->identity) return left;
  if (opcode_has(opcode, IS_SHIFT) && right % 32 == 0) return left;
  switch (opcode) {
  case EXPR_SHL: return term_scale(left, 1U << right % 32);
  case EXPR_UDIV:
    if (right <= 1) return left;
    return right & (right - 1) ? NULL : term_with(EXPR_SHR, left, (uint32_t)__builtin_ctz(right));
  case EXPR_AND:
    if (!(bits & right)) return term_constant(left->pool, 0);
    return bits & ~right ? NULL : left;
  case EXPR_XOR:
    if (right == UINT32_MAX) return term_offset(term_scale(left, -1), -1);
    if (right != 1 || left->kind != TERM_OPERATION) return NULL;
    if (left->opcode == EXPR_XOR && term_is(left->in[1], 1)) return left->in[0];
    if (!opcode_has(left->opcode, HAS_OPPOSITE)) return NULL;
    return term_apply(opcode_info(left->opcode)->opposite, left->in[0], left->in[1]);
  case EXPR_NE: return !right && bits <= 1 ? left : NULL;
  default: return NULL;
  }
}

static Term fold(Opcode opcode, const Term *in) {
  if (opcode_has(opcode, IS_FLOAT)) return NULL;
  int32_t constant;
  switch (opcode) {
  case EXPR_ADD: return term_add(in[0], in[1]);
  case EXPR_SUB: return term_sub(in[0], in[1]);
  case EXPR_MUL: return term_mul(in[0], in[1]);
  case EXPR_SELECT:
    if (in[1] == in[2]) return in[1];
    return term_is_constant(in[0], &constant) ? in[constant ? 1 : 2] : NULL;
  case EXPR_SEXT8: return range_within(in[0]->range, INT8_MIN, INT8_MAX) ? in[0] : NULL;
  case EXPR_SEXT16: return range_within(in[0]->range, INT16_MIN, INT16_MAX) ? in[0] : NULL;
  case EXPR_MIN:
  case EXPR_MAX:
  case EXPR_MINU:
  case EXPR_MAXU: return decide_extreme(opcode, in[0], in[1]);
  case EXPR_EQ:
  case EXPR_NE:
    if (term_distance(in[0], in[1], &constant))
      return term_constant(in[0]->pool, opcode_evaluate(opcode, (uint32_t)constant, 0, 0));
    break;
  case EXPR_AND:
  case EXPR_OR:
    if (in[0] == in[1]) return in[0];
    if (in[0]->range.low >= 0 && in[0]->range.high <= 1 && term_is(in[1], 1))
      return in[opcode == EXPR_OR];
    break;
  default:
    if (in[0] == in[1] && opcode_has(opcode, IS_COMPARISON))
      return term_constant(in[0]->pool, opcode_evaluate(opcode, 0, 0, 0));
  }
  return term_is_constant(in[1], &constant) ? fold_with_constant(opcode, in[0], in[1]->constant)
                                            : NULL;
}

Term term_operation(Opcode opcode, Term first, Term second, Term third) {
  // The order of the others is kept, since a guard tries its alternatives from the left.
  if (opcode_has(opcode, IS_COMMUTATIVE) && !first->part_count && second->part_count)
    return term_apply(opcode, second, first);
  Term in[EXPR_INPUTS] = {first, second, third};
  TermPool *pool = first->pool;
  uint32_t values[EXPR_INPUTS] = {0};
  unsigned count = 0, constants = 0;
  for (; count < EXPR_INPUTS && in[count]; count++) {
    assert(term_is_invariant(in[count]));
    constants += !in[count]->part_count;
    values[count] = in[count]->constant;
  }
  if (constants == count)
    return term_constant(pool, opcode_evaluate(opcode, values[0], values[1], values[2]));
  Term term = fold(opcode, in);
  if (!term)
    term = intern(pool,
                  (struct TermNode){TERM_OPERATION, .in = in, .in_count = count, .opcode = opcode});
  return term->range.low == term->range.high ? term_constant(pool, (uint32_t)term->range.low)
                                             : term;
}

Term term_apply(Opcode opcode, Term left, Term right) {
  return term_operation(opcode, left, right, NULL);
}

Term term_with(Opcode opcode, Term left, uint32_t right) {
  return term_apply(opcode, left, term_constant(left->pool, right));
}

Term term_extend(Term term, unsigned bits, bool is_signed) {
  Range wanted = range_of_bits(bits, is_signed);
  if (range_within(term->range, wanted.low, wanted.high)) return term;
  if (!is_signed) return term_with(EXPR_AND, term, (1U << bits) - 1);
  if (bits == 8 || bits == 16) return term_apply(bits == 8 ? EXPR_SEXT8 : EXPR_SEXT16, term, NULL);
  return term_with(EXPR_SRA, term_with(EXPR_SHL, term, 32 - bits), 32 - bits);
}

Term term_not(Term condition) { return term_with(EXPR_XOR, condition, 1); }

bool term_contains(Term term, Term atom) {
  if (atom->kind == TERM_COUNTER) return term->counters & atom->counters;
  if (term == atom || term->size <= atom->size) return term == atom;
  for (unsigned i = 0; i < term->in_count; i++)
    if (term_contains(term->in[i], atom)) return true;
  for (unsigned i = 0; term->kind == TERM_SUM && i < term->part_count; i++)
    if (term_contains(term->parts[i].factor, atom)) return true;
  return false;
}

Term term_replace(Term term, Term atom, Term by) {
  if (term == atom) return by;
  if (!term_contains(term, atom)) return term;
  Term result = term_constant(term->pool, term->kind == TERM_PRODUCT ? 1 : term->constant);
  Term in[EXPR_INPUTS] = {0};
  switch (term->kind) {
  case TERM_LOAD:
    return term_load(term_replace(term->in[0], atom, by), term->number, term->is_signed);
  case TERM_OPERATION:
    for (unsigned i = 0; i < term->in_count; i++) in[i] = term_replace(term->in[i], atom, by);
    return term_operation(term->opcode, in[0], in[1], in[2]);
  case TERM_PRODUCT:
    for (unsigned i = 0; i < term->in_count; i++)
      result = term_mul(result, term_replace(term->in[i], atom, by));
    return result;
  default:
    for (const TermPart *part = term->parts; part < term->parts + term->part_count; part++)
      result = add_multiple(result, term_replace(part->factor, atom, by), part->coefficient);
    return result;
  }
}

Term term_in_trip(Term term, unsigned loop, Term trip) {
  return term_replace(term, term_counter(term->pool, loop), trip);
}

Term term_stride(Term term, unsigned loop) {
  Term stride = term_constant(term->pool, 0), one = term_constant(term->pool, 1);
  for (const TermPart *part = term->parts; part < term->parts + term->part_count; part++)
    if (term_varies_in(part->factor, loop))
      stride = add_multiple(stride, term_in_trip(part->factor, loop, one), part->coefficient);
  return stride;
}

uint32_t term_alignment(Term term) {
  uint32_t bits = term->constant | 1U << 31;
  for (unsigned i = 0; i < term->part_count; i++) bits |= term->parts[i].coefficient;
  return bits & -bits;
}
