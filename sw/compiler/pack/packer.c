#include "compiler/ir/build.h"
#include "compiler/pack/loads.h"
#include "compiler/pack/state.h"

enum { BLOCK_RECORDS = 128 };

static void *record_at(Arena *arena, SideTable *table, unsigned id, size_t bytes) {
  while (table->block_count <= id / BLOCK_RECORDS)
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
    ARENA_PUSH(arena, table->blocks, table->block_count, arena_alloc(arena, BLOCK_RECORDS * bytes));
  return table->blocks[id / BLOCK_RECORDS] + id % BLOCK_RECORDS * bytes;
}

Facts *packer_facts(const Packer *packer, const Expr *old) {
  return record_at(packer->to->arena, &packer->state->facts, old->id, sizeof(Facts));
}

Notes *packer_notes(const Packer *packer, const Expr *draft) {
  return record_at(packer->to->arena, &packer->state->notes, draft->id, sizeof(Notes));
}

bool packer_has(const Packer *packer, Opcode opcode) { return packer->state->has[opcode]; }

Expr *packer_constant(Packer *packer, uint32_t value) { return build_constant(packer->to, value); }

Expr *packer_build(Packer *packer, Opcode opcode, Expr *first, Expr *second, Expr *third) {
  Expr expr = {opcode, .in = {first, second, third}};
  for (int i = 0; i < EXPR_INPUTS; i++)
    if (!expr.in[i] && opcode_info(opcode)->inputs[i] != '-') return NULL;
  return packer_has(packer, opcode) ? build_again(packer->to, expr) : NULL;
}

Expr *packer_with(Packer *packer, Opcode opcode, Expr *first, uint32_t second) {
  return packer_build(packer, opcode, first, packer_constant(packer, second), NULL);
}

Expr *packer_copy(Packer *packer, const Expr *value) {
  Expr copy = *value;
  for (int i = 0; i < EXPR_INPUTS; i++) copy.in[i] = packer_scalar(packer, value->in[i]);
  packer->to->loc = value->loc;
  return build_again(packer->to, copy);
}

static Expr *by_rule(Packer *packer, Expr *value) {
  if (value->opcode == EXPR_LOAD) return loads_scalar(packer, value);
  if (value->opcode == EXPR_PHI) {
    Expr *phi = packer_copy(packer, value);
    packer_notes(packer, phi)->old_phi = value;
    return phi;
  }
  Expr *copy = NULL;
  for (ScalarRule *const *rule = packer->state->rules;
       *rule && !copy && value->opcode != EXPR_AFFINE; rule++) {
    packer->to->loc = value->loc;
    copy = (*rule)(packer, value);
  }
  return copy ? copy : packer_copy(packer, value);
}

Expr *packer_scalar(Packer *packer, Expr *value) {
  if (!value) return NULL;
  Facts *facts = packer_facts(packer, value);
  if (facts->scalar) return facts->scalar;
  SrcLoc loc = packer->to->loc;
  Expr *copy = by_rule(packer, value);
  // In another form, a condition might no longer be seen to be one.
  if (value->type == TYPE_I1 && copy->type != TYPE_I1)
    copy = build_with(packer->to, EXPR_AND, copy, 1);
  packer->to->loc = loc;
  return facts->scalar = copy;
}
