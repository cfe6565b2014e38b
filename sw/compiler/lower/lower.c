#include "compiler/lower/lower.h"
#include "compiler/lower/accesses.h"
#include "compiler/lower/intrinsics.h"
#include "compiler/lower/obstacles.h"
#include "compiler/lower/ragged.h"
#include "compiler/lower/relays.h"
#include "support/pointer_map.h"

typedef struct {
  Integer value;
  Section section;
  LLVMValueRef keeper; // in a ragged nest: the phi by which it stays as it is beyond the row's end
} Definition;

typedef struct {
  Body *body;
  const Region *region;
  PointerMap definitions;
  Expr **reached; // [from * blocks + to]: the condition for `to`, given that its dominator runs
  Expr *in_row;   // NULL unless the nest is ragged
} Lowering;

static bool needs_load(const Body *body, const Expr *expr) {
  for (unsigned i = 0; i < body->effect_count; i++)
    if (body->effects[i]->kind == EXPR_LOAD && body->effects[i]->section == SECTION_BEFORE &&
        expr_needs(body, expr, body->effects[i]))
      return true;
  return false;
}

// A value as a later section of the row sees it.
static Expr *carry_over(Lowering *lowering, Expr *expr, Section from, Section to) {
  Body *body = lowering->body;
  if (!expr || from == to) return expr;
  if (from == SECTION_BEFORE)
    return needs_load(body, expr) ? build_unary(body, EXPR_HOLD, expr) : expr;
  if (expr->kind != EXPR_LINEAR) return build_unary(body, EXPR_LAST, expr);
  Analysis *analysis = body->analysis;
  Linear last = expr->linear;
  Term repeats = term_offset(analysis, lowering->region->trips, -1);
  last.base = term_add(analysis, last.base, term_mul(analysis, last.step, repeats));
  last.step = term_constant(analysis, 0);
  return build_linear(body, last);
}

static Expr *as_linear(Lowering *lowering, LLVMValueRef value, LLVMBasicBlockRef block) {
  const Region *region = lowering->region;
  Linear linear;
  if (ir_bits(value) > 32 ||
      !analysis_linear(region->analysis, value, block, region->inner, region->outer, &linear))
    return NULL;
  return ir_bits(value) > 1 || linear_is_invariant(linear) ? build_linear(lowering->body, linear)
                                                           : NULL;
}

static Integer invariant_of(Lowering *lowering, LLVMValueRef value) {
  Body *body = lowering->body;
  unsigned bits = ir_bits(value);
  if (LLVMIsUndef(value)) return integer_constant(body, 0, bits);
  // Seeing through an extension saves multiplications.
  if (bits > 32 && (LLVMIsAZExtInst(value) || LLVMIsASExtInst(value)))
    return integer_resize(body, invariant_of(lowering, LLVMGetOperand(value, 0)), bits,
                          LLVMIsASExtInst(value));
  Expr *low = as_linear(lowering, value, loop_header(lowering->region->nest));
  if (!low) low = build_invariant(body, term_of_word(body->analysis, value, 0));
  return (Integer){
      low, bits > 32 ? build_invariant(body, term_of_word(body->analysis, value, 1)) : NULL, bits};
}

static Integer value_of(Lowering *lowering, LLVMValueRef value, Section section) {
  Definition *definition = pointer_map_get(&lowering->definitions, value);
  if (!definition) return invariant_of(lowering, value);
  if (lowering->in_row && definition->section == SECTION_INNER && section == SECTION_AFTER &&
      !definition->keeper) {
    Integer latest = definition->value;
    latest.low = ragged_latest(lowering->body, lowering->in_row, latest.low);
    if (latest.high) latest.high = ragged_latest(lowering->body, lowering->in_row, latest.high);
    *definition = (Definition){latest, SECTION_INNER, value};
  }
  return (Integer){carry_over(lowering, definition->value.low, definition->section, section),
                   carry_over(lowering, definition->value.high, definition->section, section),
                   definition->value.bits};
}

static Expr *branch_condition(Lowering *lowering, const RegionBlock *from, LLVMBasicBlockRef to) {
  Body *body = lowering->body;
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(from->block);
  if (LLVMIsABranchInst(branch)) {
    Expr *condition = value_of(lowering, LLVMGetCondition(branch), from->section).low;
    return LLVMGetSuccessor(branch, 0) == to ? condition : build_not(body, condition);
  }
  Integer chosen = value_of(lowering, LLVMGetOperand(branch, 0), from->section);
  bool is_default = LLVMGetSwitchDefaultDest(branch) == to;
  Expr *any = build_constant(body, 0);
  for (unsigned i = 1; i < LLVMGetNumSuccessors(branch); i++) {
    if ((LLVMGetSuccessor(branch, i) == to) == is_default) continue;
    Integer label = invariant_of(lowering, LLVMGetOperand(branch, 2 * i));
    any = build(body, EXPR_OR, any, integer_compare(body, LLVMIntEQ, chosen, label));
  }
  return is_default ? build_not(body, any) : any;
}

static unsigned nearest_dominator(const Region *region, unsigned index) {
  unsigned nearest = index - 1;
  while (!block_set_has(region->blocks[index].dominators, nearest)) nearest--;
  return nearest;
}

static Expr *reached(Lowering *lowering, unsigned given, unsigned index);

static Expr *edge_taken(Lowering *lowering, unsigned given, unsigned from, unsigned to) {
  const RegionBlock *blocks = lowering->region->blocks;
  Expr *source = reached(lowering, given, from);
  if (blocks[from].successors == block_set_of(to)) return source;
  return build(lowering->body, EXPR_AND, source,
               branch_condition(lowering, &blocks[from], blocks[to].block));
}

static Expr *reached(Lowering *lowering, unsigned given, unsigned index) {
  const Region *region = lowering->region;
  Body *body = lowering->body;
  if (block_set_has(region->blocks[given].followers, index)) return build_constant(body, 1);
  Expr **known = &lowering->reached[given * region->block_count + index];
  if (*known) return *known;
  unsigned dominator = nearest_dominator(region, index);
  if (dominator != given)
    return *known = build(body, EXPR_AND, reached(lowering, given, dominator),
                          reached(lowering, dominator, index));
  Expr *any = build_constant(body, 0);
  for (unsigned from = given; from < index; from++)
    if (block_set_has(region->blocks[from].successors, index))
      any = build(body, EXPR_OR, any, edge_taken(lowering, given, from, index));
  return *known = any;
}

static Integer defined_as(const Lowering *lowering, LLVMValueRef instruction) {
  return ((const Definition *)pointer_map_get(&lowering->definitions, instruction))->value;
}

static bool is_carried(const Lowering *lowering, LLVMValueRef phi) {
  return defined_as(lowering, phi).low->kind == EXPR_PHI;
}

static Integer last_of_carried(Lowering *lowering, LLVMValueRef phi) {
  Integer value = defined_as(lowering, phi);
  value.low = build_unary(lowering->body, EXPR_LAST, value.low->next);
  if (value.high) value.high = build_unary(lowering->body, EXPR_LAST, value.high->next);
  return value;
}

static Integer unless_beyond_row(Lowering *lowering, LLVMValueRef phi, Integer next) {
  Integer value = defined_as(lowering, phi);
  next.low = ragged_next(lowering->body, lowering->in_row, value.low, next.low);
  if (next.high) next.high = ragged_next(lowering->body, lowering->in_row, value.high, next.high);
  return next;
}

static Integer merge(Lowering *lowering, LLVMValueRef phi, unsigned index) {
  const Region *region = lowering->region;
  Section section = region->blocks[index].section;
  unsigned dominator = nearest_dominator(region, index);
  LLVMValueRef carrier = relays_carrier(region, phi);
  if (carrier && is_carried(lowering, carrier)) return last_of_carried(lowering, carrier);
  Integer merged = {0};
  for (unsigned from = dominator; from < index; from++) {
    if (!block_set_has(region->blocks[from].successors, index)) continue;
    Integer value = value_of(lowering, ir_incoming(phi, region->blocks[from].block), section);
    merged = merged.low
                 ? integer_select(lowering->body, edge_taken(lowering, dominator, from, index),
                                  value, merged)
                 : value;
  }
  return merged;
}

static Integer carried(Lowering *lowering, LLVMValueRef phi, Section section) {
  const Region *region = lowering->region;
  Body *body = lowering->body;
  LLVMValueRef relay = section == SECTION_INNER ? relays_outer_phi(region, phi) : NULL;
  bool restarts = section == SECTION_INNER && !relay;
  Loop *starter = restarts ? region->inner : region->nest;
  Integer first =
      value_of(lowering, ir_incoming(relay ? relay : phi, loop_preheader(starter)), SECTION_BEFORE);
  Integer value = {build_phi(body, first.low, section, restarts),
                   first.high ? build_phi(body, first.high, section, restarts) : NULL, first.bits};
  if (first.bits == 1) value.low->range = (Range){0, 1};
  if (first.bits == 32) value.low->range = analysis_range(body->analysis, phi);
  return value;
}

static LLVMValueRef keeper_of(const Lowering *lowering, LLVMValueRef value) {
  const Definition *definition = pointer_map_get(&lowering->definitions, value);
  return definition ? definition->keeper : NULL;
}

// A carried value stops changing where it is computed, so that all its users share that.
static void keep_beyond_row(Lowering *lowering, LLVMValueRef instruction, Definition *definition) {
  Loop *inner = lowering->region->inner;
  EACH_PHI(phi, loop_header(inner)) {
    if (ir_incoming(phi, loop_latch(inner)) != instruction || !is_carried(lowering, phi)) continue;
    *definition =
        (Definition){unless_beyond_row(lowering, phi, definition->value), SECTION_INNER, phi};
    return;
  }
}

static void close_phis(Lowering *lowering, Loop *loop, Section section) {
  Body *body = lowering->body;
  EACH_PHI(phi, loop_header(loop)) {
    if (!is_carried(lowering, phi)) continue;
    LLVMValueRef incoming = ir_incoming(phi, loop_latch(loop));
    Integer value = defined_as(lowering, phi), next = value_of(lowering, incoming, section);
    if (section == SECTION_INNER && lowering->in_row && keeper_of(lowering, incoming) != phi)
      next = unless_beyond_row(lowering, phi, next);
    if (section == SECTION_AFTER)
      next = integer_select(body, build_leaf(body, EXPR_ROW_LAST), next, value);
    value.low->next = next.low;
    if (value.high) value.high->next = next.high;
  }
}

static Expr *element_address(Lowering *lowering, LLVMValueRef instruction, Section section) {
  Body *body = lowering->body;
  int room = LLVMGetNumOperands(instruction);
  LLVMValueRef *indices = ARENA_NEW(body->arena, LLVMValueRef, room);
  uint32_t *scales = ARENA_NEW(body->arena, uint32_t, room), constant;
  unsigned count = analysis_element_offset(body->analysis, instruction, &constant, indices, scales);
  Expr *address = value_of(lowering, LLVMGetOperand(instruction, 0), section).low;
  address = build_with(body, EXPR_ADD, address, constant);
  for (unsigned i = 0; i < count; i++) {
    Integer index = integer_resize(body, value_of(lowering, indices[i], section), 32, true);
    address = build(body, EXPR_ADD, address, build_with(body, EXPR_MUL, index.low, scales[i]));
  }
  return address;
}

static AccessSite site_of(Lowering *lowering, LLVMValueRef instruction, unsigned index, Expr *at) {
  const Region *region = lowering->region;
  Expr *guard = lowering->in_row && region->blocks[index].section == SECTION_INNER
                    ? build(lowering->body, EXPR_AND, lowering->in_row,
                            reached(lowering, region->first_inner, index))
                    : reached(lowering, 0, index);
  bool is_guarded = !expr_is(guard, 1);
  return (AccessSite){instruction, at, is_guarded ? guard : NULL,
                      lowering->region->blocks[index].section,
                      .is_certain = !is_guarded && !lowering->region->has_exits};
}

static Integer compute(Lowering *lowering, LLVMValueRef instruction, unsigned index) {
  enum { MOST_OPERANDS = 4 };
  Body *body = lowering->body;
  Section section = lowering->region->blocks[index].section;
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (opcode == LLVMGetElementPtr)
    return (Integer){element_address(lowering, instruction, section), NULL, 32};

  Integer in[MOST_OPERANDS] = {0};
  unsigned count = (unsigned)LLVMGetNumOperands(instruction) - (opcode == LLVMCall);
  for (unsigned i = 0; i < count; i++)
    in[i] = value_of(lowering, LLVMGetOperand(instruction, i), section);
  AccessSite site;
  switch (opcode) {
  case LLVMLoad:
    site = site_of(lowering, instruction, index, in[0].low);
    return access_load(body, &site);
  case LLVMStore:
    site = site_of(lowering, instruction, index, in[1].low);
    site.keeps_value =
        section == SECTION_INNER && keeper_of(lowering, LLVMGetOperand(instruction, 0));
    access_store(body, &site, in[0]);
    return (Integer){0};
  case LLVMCall:
    if (intrinsic_is_known(instruction)) return intrinsic_lower(body, instruction, in);
    site = site_of(lowering, instruction, index, in[0].low);
    Expr *stored = ir_calls(instruction, WINDOW_STORE_NAME) ? in[2].low : NULL;
    return (Integer){access_window(body, &site, in[1].low, stored, in[count - 1].low), NULL, 32};
  case LLVMICmp:
    return (Integer){integer_compare(body, LLVMGetICmpPredicate(instruction), in[0], in[1]), NULL,
                     1};
  case LLVMSelect: return integer_select(body, in[0].low, in[1], in[2]);
  default:
    if (count == 2) return integer_binary(body, opcode, in[0], in[1]);
    return integer_resize(body, in[0], ir_bits(instruction), opcode == LLVMSExt);
  }
}

static void define(Lowering *lowering, LLVMValueRef instruction, unsigned index) {
  const Region *region = lowering->region;
  const RegionBlock *block = &region->blocks[index];
  if (instruction_loc(instruction).line) lowering->body->loc = instruction_loc(instruction);
  Definition *definition = ARENA_NEW(lowering->body->arena, Definition, 1);
  definition->section = block->section;
  bool is_header = !index || block->block == loop_header(region->inner);
  Expr *linear = ir_bits(instruction) ? as_linear(lowering, instruction, block->block) : NULL;
  if (linear)
    definition->value = (Integer){linear, NULL, ir_bits(instruction)};
  else if (!LLVMIsAPHINode(instruction))
    definition->value = compute(lowering, instruction, index);
  else if (is_header)
    definition->value = carried(lowering, instruction, block->section);
  else
    definition->value = merge(lowering, instruction, index);
  if (lowering->in_row && block->section == SECTION_INNER &&
      !(is_header && LLVMIsAPHINode(instruction)))
    keep_beyond_row(lowering, instruction, definition);
  pointer_map_put(lowering->body->arena, &lowering->definitions, instruction, definition);
}

static void add_exit(Lowering *lowering, unsigned index) {
  Body *body = lowering->body;
  const RegionBlock *block = &lowering->region->blocks[index];
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block->block);
  Expr *leaves = build_constant(body, 0);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
    if (region_is_exit(lowering->region, LLVMGetSuccessor(branch, i)))
      leaves = build(body, EXPR_OR, leaves,
                     branch_condition(lowering, block, LLVMGetSuccessor(branch, i)));
  leaves = build(body, EXPR_AND, reached(lowering, 0, index), leaves);
  body_add(body, (Expr){.kind = EXPR_EXIT, .in = {leaves}, .section = SECTION_INNER});
}

static OutputWord output_word(Body *body, Expr *expr) {
  if (expr->kind == EXPR_LINEAR) return (OutputWord){-1, expr->linear};
  body_add_result(body, expr);
  return (OutputWord){.result = (int)body->result_count - 1};
}

static Integer output_value(Lowering *lowering, LLVMValueRef phi) {
  const Region *region = lowering->region;
  LLVMValueRef at_end = ir_incoming(phi, loop_latch(region->nest));
  if (!region->resumes) return value_of(lowering, at_end, SECTION_AFTER);
  Integer at_start = value_of(lowering, phi, SECTION_INNER);
  if (region->has_exits || at_start.low->kind == EXPR_LINEAR) return at_start;
  return value_of(lowering, at_end, SECTION_AFTER);
}

static Lowered collect_outputs(Lowering *lowering) {
  const Region *region = lowering->region;
  Body *body = lowering->body;
  Lowered lowered = {body, .trips_result = -1};
  EACH_PHI(phi, region->resumes ? loop_header(region->inner) : region->exit) {
    if (!LLVMGetFirstUse(phi)) continue;
    Integer value = output_value(lowering, phi);
    Output output = {phi, {output_word(body, value.low)}};
    if (value.high) output.words[1] = output_word(body, value.high);
    ARENA_PUSH(body->arena, lowered.outputs, lowered.output_count, output);
  }
  if (region->has_exits) {
    Term zero = term_constant(body->analysis, 0);
    lowered.trips_result = (int)body->result_count;
    body_add_result(body,
                    build_linear(body, (Linear){zero, term_constant(body->analysis, 1), zero}));
  }
  return lowered;
}

Lowered lower_region(Arena *arena, const Region *region, const Hoisted *hoisted) {
  Body *body = body_create(arena, region->analysis);
  body->has_rows = region->outer;
  body->has_exits = region->has_exits;
  body->loc = loop_place(region->inner).loc;
  Lowering lowering = {
      body, region, .reached = ARENA_NEW(arena, Expr *, region->block_count * region->block_count)};
  for (unsigned i = 0; i < hoisted->load_count; i++) {
    LLVMValueRef load = hoisted->loads[i];
    access_load(body, &(AccessSite){load, invariant_of(&lowering, ir_pointer(load)).low, NULL,
                                    SECTION_INNER, .is_certain = true, .is_hoisted = true});
  }
  for (unsigned i = 0; i < region->block_count; i++) {
    if (!region->blocks[i].dominators) continue;
    if (i == region->first_inner && region_is_ragged(region))
      lowering.in_row = ragged_in_row(body, &region->length, reached(&lowering, 0, i));
    EACH_INSTRUCTION(instruction, region->blocks[i].block) {
      if (!LLVMIsATerminatorInst(instruction) && !ir_is_hint(instruction))
        define(&lowering, instruction, i);
    }
    if (region->blocks[i].tests_exit) add_exit(&lowering, i);
    if (region->blocks[i].block == loop_latch(region->inner))
      close_phis(&lowering, region->inner, SECTION_INNER);
  }
  if (region->outer) close_phis(&lowering, region->outer, SECTION_AFTER);
  Lowered lowered = collect_outputs(&lowering);
  body_count_uses(body);
  return lowered;
}
