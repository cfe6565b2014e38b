#include "compiler/lift/lift.h"
#include "compiler/lift/core_cost.h"
#include "compiler/lift/fixed_point.h"
#include "compiler/lift/obstacles.h"
#include "compiler/llvm/frequency.h"
#include "compiler/transform/short_circuit.h"
#include "compiler/tuning/tuning.h"

typedef struct {
  Values values;
  Nest *nest;
  Analysis *analysis;
  const PointerMap *handles;
  const PointerMap *rare;  // the blocks that are left out, or NULL
  const PointerMap *fatal; // those after the nest to which a branch is a `check`, or NULL
  Refusal refusal;
} Lifter;

// One loop, while its trip is lifted.
typedef struct Level Level;
struct Level {
  Lifter *lifter;
  LlvmLoop *loop;
  unsigned number;
  bool is_root;
  Flow flow;
  Expr **reached;   // [given * nodes + node]: the condition for a node, given that a dominator runs
  Level **children; // by node
  Expr **leaves;    // by edge: for an exit, that the trip takes it
};

static Expr *branch_condition(Level *level, const FlowEdge *edge) {
  Values *values = &level->lifter->values;
  Nest *nest = values->nest;
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(edge->source);
  if (LLVMIsABranchInst(branch)) {
    if (!LLVMIsConditional(branch) || LLVMGetSuccessor(branch, 0) == LLVMGetSuccessor(branch, 1))
      return build_constant(nest, 1);
    Expr *condition = values_get(values, LLVMGetCondition(branch)).low;
    return LLVMGetSuccessor(branch, 0) == edge->target ? condition : build_not(nest, condition);
  }
  Integer chosen = values_get(values, LLVMGetOperand(branch, 0));
  bool is_default = LLVMGetSwitchDefaultDest(branch) == edge->target;
  Expr *any = build_constant(nest, 0);
  for (unsigned i = 1; i < LLVMGetNumSuccessors(branch); i++) {
    if ((LLVMGetSuccessor(branch, i) == edge->target) == is_default) continue;
    Integer label = values_get(values, LLVMGetOperand(branch, 2 * i));
    any = build(nest, EXPR_OR, any, integer_compare(nest, LLVMIntEQ, chosen, label));
  }
  return is_default ? build_not(nest, any) : any;
}

// The exit of the branch that also repeats the loop, or NULL.
static const FlowEdge *latch_exit(const Level *level) {
  LLVMBasicBlockRef latch = loop_latch(level->loop);
  const FlowEdge *found = NULL;
  for (const FlowEdge *edge = level->flow.edges; edge < level->flow.edges + level->flow.edge_count;
       edge++) {
    if (edge->to != EDGE_LEAVES || edge->source != latch) continue;
    if (found) return NULL;
    found = edge;
  }
  return found;
}

// Of an inner loop, which has ended. It simplifies as the side exits are ruled out.
static Expr *took_no_side_exit(const Level *child) {
  Nest *nest = child->lifter->nest;
  Expr *any = build_constant(nest, 0);
  for (unsigned i = 0; i < child->flow.edge_count; i++)
    if (child->leaves[i] && &child->flow.edges[i] != latch_exit(child))
      any = build(nest, EXPR_OR, any, build_last(nest, child->number, child->leaves[i]));
  return build_not(nest, any);
}

// Given that its node runs.
static Expr *edge_condition(Level *level, const FlowEdge *edge) {
  Nest *nest = level->lifter->nest;
  const Level *child = level->children[edge->from];
  bool is_discarding = level->is_root && edge->to == EDGE_LEAVES;
  if (level->flow.nodes[edge->from].ways_on == 1 && !is_discarding) return build_constant(nest, 1);
  if (!child) return branch_condition(level, edge);
  unsigned own = 0;
  while (child->flow.edges[own].source != edge->source ||
         child->flow.edges[own].target != edge->target)
    own++;
  if (&child->flow.edges[own] == latch_exit(child)) return took_no_side_exit(child);
  return build_last(nest, child->number, child->leaves[own]);
}

static Expr *reached(Level *level, unsigned given, unsigned node);

static Expr *edge_taken(Level *level, unsigned given, const FlowEdge *edge) {
  Expr *source = reached(level, given, edge->from);
  return build(level->lifter->nest, EXPR_AND, source, edge_condition(level, edge));
}

static Expr *reached(Level *level, unsigned given, unsigned node) {
  const Flow *flow = &level->flow;
  Nest *nest = level->lifter->nest;
  if (node_set_has(flow->nodes[given].post_dominators, node)) return build_constant(nest, 1);
  Expr **known = &level->reached[given * flow->node_count + node];
  if (*known) return *known;
  unsigned dominator = flow_nearest_dominator(flow, node);
  if (dominator != given) {
    Expr *first = reached(level, given, dominator);
    return *known = build(nest, EXPR_AND, first, reached(level, dominator, node));
  }
  Expr *any = build_constant(nest, 0);
  for (const FlowEdge *edge = flow->edges; edge < flow->edges + flow->edge_count; edge++)
    if (edge->to == (int)node) any = build(nest, EXPR_OR, any, edge_taken(level, given, edge));
  return *known = any;
}

static Integer merge(Level *level, LLVMValueRef phi, unsigned node) {
  const Flow *flow = &level->flow;
  unsigned dominator = flow_nearest_dominator(flow, node);
  Values *values = &level->lifter->values;
  if (!flow->nodes[dominator].child)
    pointer_map_put(values->nest->arena, &values->forks, flow->nodes[node].block,
                    flow->nodes[dominator].block);
  Integer merged = fixed_point_lift(values, phi);
  if (merged.low) return merged;
  for (const FlowEdge *edge = flow->edges; edge < flow->edges + flow->edge_count; edge++) {
    if (edge->to != (int)node) continue;
    Integer value = values_get(values, llvm_incoming(phi, edge->source));
    merged = merged.low ? integer_select(level->lifter->nest, edge_taken(level, dominator, edge),
                                         value, merged)
                        : value;
  }
  return merged;
}

static Expr *carried_word(Level *level, LLVMValueRef phi, unsigned word, Expr *first) {
  Lifter *lifter = level->lifter;
  Expr *carried = build_phi(lifter->nest, level->number, first);
  Range range = invariants_range(lifter->analysis, phi, word);
  // An inner loop may not be entered, and LLVM's range then need not hold the first value.
  if (llvm_bits(phi) == 1 || llvm_bits(phi) == 32)
    expr_confine(carried, level->is_root ? range : range_union(range, first->range));
  if (level->is_root) carried->term = invariants_entry(&lifter->values.invariants, phi, word);
  return carried;
}

static Integer carried(Level *level, LLVMValueRef phi) {
  Lifter *lifter = level->lifter;
  Nest *nest = lifter->nest;
  Integer value = values_get(&lifter->values, llvm_incoming(phi, loop_preheader(level->loop)));
  int32_t stride;
  if (llvm_bits(phi) > 1 && !value.high &&
      analysis_constant_stride(lifter->analysis, phi, level->loop, &stride)) {
    Term gained = term_scale(term_counter(nest->terms, level->number), stride);
    value.low = build(nest, EXPR_ADD, value.low, build_term(nest, gained));
    return value;
  }
  value.low = carried_word(level, phi, 0, value.low);
  if (value.high) value.high = carried_word(level, phi, 1, value.high);
  return value;
}

static void close_phis(Level *level) {
  Values *values = &level->lifter->values;
  EACH_PHI(phi, loop_header(level->loop)) {
    Integer value = values_get(values, phi);
    if (value.low->opcode != EXPR_PHI || value.low->loop != level->number) continue;
    Integer next = values_get(values, llvm_incoming(phi, loop_latch(level->loop)));
    value.low->next = next.low;
    if (value.high) value.high->next = next.high;
  }
}

static void lift_checks(Level *level, unsigned node) {
  const Lifter *lifter = level->lifter;
  LLVMBasicBlockRef block = level->flow.nodes[node].block;
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  for (unsigned i = 0; lifter->fatal && i < LLVMGetNumSuccessors(branch); i++) {
    FlowEdge edge = {node, EDGE_LEAVES, block, LLVMGetSuccessor(branch, i)};
    if (!pointer_map_get(lifter->fatal, edge.target)) continue;
    Expr *fails = branch_condition(level, &edge);
    nest_add(lifter->nest, (Expr){EXPR_CHECK, .in = {fails, reached(level, 0, node)}});
  }
}

static void lift_block(Level *level, unsigned node) {
  Lifter *lifter = level->lifter;
  EACH_INSTRUCTION(instruction, level->flow.nodes[node].block) {
    lifter->values.classes.declares_scopes |= llvm_calls(instruction, "llvm.experimental.noalias");
    if (LLVMIsATerminatorInst(instruction) || obstacle_is_ignored(instruction)) continue;
    if (instruction_loc(instruction).line) lifter->nest->loc = instruction_loc(instruction);
    Integer value;
    if (LLVMIsAPHINode(instruction))
      value = node ? merge(level, instruction, node) : carried(level, instruction);
    else
      value = instruction_lift(&lifter->values, instruction, reached(level, 0, node), level->loop);
    values_define(&lifter->values, instruction, value);
  }
  lift_checks(level, node);
}

// If LLVM can count a loop in 32 bits, a wider counter that steps by one meets its bound as soon as
// its low word does.
static Expr *narrowed_test(Level *level, const FlowEdge *edge) {
  Values *values = &level->lifter->values;
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(edge->source), test = LLVMGetCondition(branch);
  int32_t stride;
  if (llvm_bits(LLVMGetOperand(test, 0)) <= 32 ||
      llvm_is_in(level->loop, LLVMGetOperand(test, 1)) ||
      LLVMGetICmpPredicate(test) !=
          (LLVMGetSuccessor(branch, 0) == edge->target ? LLVMIntEQ : LLVMIntNE) ||
      !analysis_constant_stride(level->lifter->analysis, LLVMGetOperand(test, 0), level->loop,
                                &stride) ||
      stride % 2 == 0)
    return NULL;
  Expr *counter = values_get(values, LLVMGetOperand(test, 0)).low;
  return build(values->nest, EXPR_EQ, counter, values_get(values, LLVMGetOperand(test, 1)).low);
}

// The exit at the end of a loop that has no other, if one comparison decides it and LLVM can count
// it. It might count on a check to stop a counter that would wrap.
static bool is_computable(const Level *level, const FlowEdge *edge) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(edge->source);
  return !level->lifter->fatal && edge->source == loop_latch(level->loop) &&
         LLVMIsABranchInst(branch) && LLVMIsAICmpInst(LLVMGetCondition(branch)) &&
         loop_exit_is_computable(level->lifter->analysis, level->loop, edge->source);
}

// NULL if there are others, or if it is not at the end.
static const FlowEdge *only_exit(const Level *level) {
  const FlowEdge *found = NULL;
  for (const FlowEdge *edge = level->flow.edges; edge < level->flow.edges + level->flow.edge_count;
       edge++) {
    if (edge->to != EDGE_LEAVES) continue;
    if (found || edge->source != loop_latch(level->loop)) return NULL;
    found = edge;
  }
  return found;
}

// Of the nodes from `first` to `last`, as one statement.
static void lift_exits(Level *level, unsigned first, unsigned last) {
  Nest *nest = level->lifter->nest;
  Expr exit = {EXPR_EXIT, .in = {build_constant(nest, 0)}};
  for (unsigned i = 0; i < level->flow.edge_count; i++) {
    const FlowEdge *edge = &level->flow.edges[i];
    if (edge->to != EDGE_LEAVES || edge->from < first || edge->from > last) continue;
    exit.never_wraps = edge == only_exit(level) && is_computable(level, edge);
    exit.is_at_latch = level->is_root && edge == latch_exit(level) && !only_exit(level);
    level->leaves[i] = exit.never_wraps ? narrowed_test(level, edge) : NULL;
    if (!level->leaves[i]) level->leaves[i] = edge_taken(level, 0, edge);
    exit.in[0] = build(nest, EXPR_OR, exit.in[0], level->leaves[i]);
  }
  if (!expr_is(exit.in[0], 0) && !nest->loops[level->number].trips) nest_add(nest, exit);
}

static Loop describe(const Level *level) {
  const Lifter *lifter = level->lifter;
  Tally *core_cost = ARENA_NEW(lifter->nest->arena, Tally, 1);
  *core_cost = core_cost_of_trip(lifter->analysis, &level->flow);
  Loop loop = {.has_side_exits = level->is_root && !only_exit(level),
               .keeps_rolled = llvm_keeps_rolled(level->loop),
               .max_trips = loop_max_trips(lifter->analysis, level->loop),
               .core_cycles = tally_cycles(*core_cost),
               .core_cost = core_cost,
               .handle = pointer_map_get(lifter->handles, level->loop)};
  unsigned trips = only_exit(level) ? loop_constant_trips(lifter->analysis, level->loop) : 0;
  if (trips) loop.trips = term_constant(lifter->nest->terms, trips);
  if (loop.max_trips > INT32_MAX / 2) loop.max_trips = 0;
  frequency_of_trips(lifter->analysis, level->loop, loop.likely_trips);
  loop.is_measured = frequency_is_measured(level->loop);
  loop.skipped_share = frequency_of_skipping(level->loop);
  return loop;
}

// Returns NULL after a refusal.
static Level *lift_loop(Lifter *lifter, LlvmLoop *loop, Expr *entered) {
  Nest *nest = lifter->nest;
  Level *level = ARENA_NEW(nest->arena, Level, 1);
  *level = (Level){lifter, loop, .is_root = !nest->open_loop};
  lifter->refusal = flow_find_common(nest->arena, lifter->analysis, loop, level->is_root,
                                     lifter->rare, lifter->fatal, &level->flow);
  if (nest->loop_count == MAX_NEST_LOOPS) lifter->refusal = (Refusal){"it holds too many loops"};
  if (lifter->refusal.reason) return NULL;
  unsigned count = level->flow.node_count;
  level->reached = ARENA_NEW(nest->arena, Expr *, count * count);
  level->children = ARENA_NEW(nest->arena, Level *, count);
  level->leaves = ARENA_NEW(nest->arena, Expr *, level->flow.edge_count);
  level->number = nest_add_loop(nest, describe(level));
  nest->loc = loop_place(loop).loc;
  build_again(nest, (Expr){EXPR_LOOP, .in = {entered}, .loop = level->number});
  for (unsigned node = 0; node < count; node++) {
    LlvmLoop *child = level->flow.nodes[node].child;
    if (child) level->children[node] = lift_loop(lifter, child, reached(level, 0, node));
    if (lifter->refusal.reason) return NULL;
    if (!child) lift_block(level, node);
    if (level->is_root) lift_exits(level, node, node);
  }
  if (!level->is_root) lift_exits(level, 0, count - 1);
  close_phis(level);
  nest_add(nest, (Expr){.opcode = EXPR_END});
  return level;
}

static void add_results(Nest *nest, ResultRole role, LLVMValueRef phi, Integer value) {
  Expr *words[] = {value.low, value.high};
  for (unsigned word = 0; word < 2 && words[word]; word++) {
    Origin *origin = ARENA_NEW(nest->arena, Origin, 1);
    *origin = (Origin){phi, .word = word};
    nest_add_result(nest, (Result){words[word], role, origin});
  }
}

// Which of the two sets is needed shows only once the loop has been counted.
static void lift_results(Level *root) {
  Values *values = &root->lifter->values;
  EACH_PHI(phi, loop_header(root->loop)) {
    add_results(values->nest, RESULT_TO_RESUME, phi,
                *(Integer *)pointer_map_get(&values->definitions, phi));
  }
  const FlowEdge *exit = latch_exit(root);
  if (!exit) return;
  EACH_PHI(phi, exit->target) {
    LLVMValueRef value = llvm_incoming(phi, exit->source);
    if (LLVMGetFirstUse(phi) && llvm_is_in(root->loop, value))
      add_results(values->nest, RESULT_AT_EXIT, phi, values_get(values, value));
  }
}

// The latch's comes first.
static void list_exits(Arena *arena, const Level *root, SourceLoop *source) {
  for (unsigned left = root->flow.edge_count; left--;) {
    const FlowEdge *edge = &root->flow.edges[left];
    bool is_new = edge->to == EDGE_LEAVES && !loop_contains(root->loop, edge->target);
    for (unsigned i = 0; i < source->exit_count; i++) is_new &= source->exits[i] != edge->target;
    if (is_new) ARENA_PUSH(arena, source->exits, source->exit_count, edge->target);
  }
}

static bool is_too_large(const SourceLoop *source) {
  unsigned instructions = 0;
  for (unsigned i = 0; i < source->block_count; i++) {
    EACH_INSTRUCTION(instruction, source->blocks[i]) instructions++;
  }
  return instructions > MAX_NEST_INSTRUCTIONS;
}

static Nest *lift(const Program *program, Analysis *analysis, LlvmLoop *root,
                  const PointerMap *handles, SourceLoop *source, const PointerMap *rare,
                  const PointerMap *fatal, Refusal *refusal) {
  Arena *arena = program->arena;
  if (!source->terms) source->terms = term_pool_create(arena);
  Memory *memory = ARENA_NEW(arena, Memory, 1);
  Nest *nest = nest_create(arena, source->terms, memory);
  Lifter lifter = {{nest, .invariants = {nest, analysis, root, .source = source},
                    .has_saturation = program->has_saturation},
                   nest,
                   analysis,
                   .handles = handles,
                   .rare = rare,
                   .fatal = fatal};
  lifter.values.classes = (Classes){&lifter.values.invariants, .memory = memory};
  Level *level = lift_loop(&lifter, root, NULL);
  *refusal = lifter.refusal;
  if (!level) return NULL;
  if (nest->expr_count > MAX_NEST_EXPRS || nest->statement_count > MAX_NEST_STATEMENTS) {
    *refusal = (Refusal){"its body is too large"};
    return NULL;
  }
  lift_results(level);
  classes_finish(&lifter.values.classes);
  list_exits(arena, level, source);
  nest_count_uses(nest);
  Nest *shorter = short_circuit_remove(nest);
  return shorter ? shorter : nest;
}

Nest *lift_nest(const Program *program, Analysis *analysis, LlvmLoop *root,
                const PointerMap *handles, SourceLoop *source, Refusal *refusal) {
  Arena *arena = program->arena;
  source->blocks = llvm_blocks_of(arena, analysis, root);
  source->block_count = loop_block_count(root);
  *refusal = obstacle_in(program, analysis, root);
  if (!refusal->reason && is_too_large(source)) *refusal = (Refusal){"its body is too large"};
  return refusal->reason ? NULL
                         : lift(program, analysis, root, handles, source, NULL, NULL, refusal);
}

Nest *lift_common_path(const Program *program, Analysis *analysis, LlvmLoop *root,
                       const PointerMap *handles, SourceLoop *source, const PointerMap *rare) {
  return lift(program, analysis, root, handles, source, rare, NULL, &(Refusal){0});
}

static bool is_successor(LLVMBasicBlockRef block, LLVMBasicBlockRef target) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
    if (LLVMGetSuccessor(branch, i) == target) return true;
  return false;
}

Nest *lift_with_checks(const Program *program, Analysis *analysis, LlvmLoop *root,
                       const PointerMap *handles, SourceLoop *source) {
  PointerMap fatal = {0};
  bool has_any = false;
  for (unsigned i = 0; i < source->exit_count; i++) {
    LLVMBasicBlockRef exit = source->exits[i];
    // What follows the nest's end may well be exit(0).
    if (!llvm_never_returns(exit) || is_successor(loop_latch(root), exit)) continue;
    pointer_map_put(program->arena, &fatal, exit, exit);
    has_any = true;
  }
  return has_any ? lift(program, analysis, root, handles, source, NULL, &fatal, &(Refusal){0})
                 : NULL;
}
