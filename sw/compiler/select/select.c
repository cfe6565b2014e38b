#include "compiler/select/select.h"
#include "arch/address_map.h"
#include "arch/packed.h"
#include "compiler/select/patterns.h"
#include "compiler/tuning/tuning.h"

// An affine value that is already at hand.
typedef struct {
  Term term;
  Operand operand;
} Known;

// An operand that is to be a phi's next value, once that has a node.
typedef struct {
  unsigned node, input;
  Expr *phi;
} Carry;

typedef struct {
  const Machine *machine;
  const Registers *registers;
  const Nest *nest;
  Selection selection;
  Operand *operands; // by id
  bool *is_selected, *is_exit;
  Known *known;
  Carry *carries;
  unsigned known_count, carry_count;
  SrcLoc loc;
} Selector;

static Operand operand_of(Selector *selector, Expr *expr);

static Operand constant(int64_t value) { return (Operand){OPERAND_CONST, (uint32_t)value}; }

static Operand next_node(const Selector *selector, OperandKind opcode) {
  return (Operand){opcode, selector->selection.graph.node_count};
}

static Operand add_node(Selector *selector, GraphNode node) {
  Graph *graph = &selector->selection.graph;
  Operand added = next_node(selector, OPERAND_NODE);
  node.loc = selector->loc;
  ARENA_PUSH(selector->nest->arena, graph->nodes, graph->node_count, node);
  return added;
}

static Operand in_register(Selector *selector, Term term) {
  Selection *selection = &selector->selection;
  unsigned index = 0;
  while (index < selection->live_in_count && selection->live_ins[index] != term) index++;
  if (index == selection->live_in_count) selection->live_ins[selection->live_in_count++] = term;
  return (Operand){OPERAND_LIVE_IN, selector->registers->numbers[index]};
}

static Operand invariant(Selector *selector, Term term) {
  Selection *selection = &selector->selection;
  int32_t value;
  if (term_is_constant(term, &value)) return constant(value);
  if (selection->live_in_count < selector->registers->count - 1) return in_register(selector, term);
  GraphNode load = {OP_LW,
                    .in = {in_register(selector, NULL), constant(4L * selection->spilled_count)}};
  ARENA_PUSH(selector->nest->arena, selection->spilled, selection->spilled_count, term);
  return add_node(selector, load);
}

// The known value that is nearest to `term` by a constant which fits an immediate, or NULL.
static const Known *known_near(const Selector *selector, Term term, int32_t *offset) {
  const Known *found = NULL;
  for (const Known *known = selector->known; known < selector->known + selector->known_count;
       known++) {
    int32_t distance;
    if (!term_distance(term, known->term, &distance) || !context_fits_imm((uint32_t)distance) ||
        (found && distance))
      continue;
    found = known;
    *offset = distance;
  }
  return found;
}

static Operand affine_value(Selector *selector, Term term);

// A value that steps is a sum that adds to itself.
static Operand stepping_value(Selector *selector, Term term) {
  const Nest *nest = selector->nest;
  bool by_rows = !term_varies_in(term, nest->trip_loop);
  unsigned loop = by_rows ? nest->row_loop : nest->trip_loop;
  GraphNode node = {OP_ADD, .edge = by_rows ? EDGE_FIRST_A : EDGE_ROW_A};
  node.in[IN_EDGE] =
      affine_value(selector, term_in_trip(term, loop, term_constant(nest->terms, UINT32_MAX)));
  node.in[IN_B] = affine_value(selector, term_stride(term, loop));
  node.in[IN_A] = next_node(selector, OPERAND_CARRIED);
  if (by_rows) node.in[IN_PREDICATE] = (Operand){OPERAND_ROW_FIRST, 0};
  node.skip_on_zero = by_rows;
  return add_node(selector, node);
}

// The rows of a block lie at even distances, so one input serves them all. Returns false if no
// value at hand lies an input, or a few doublings of one, below the term.
static bool find_neighbour(Selector *selector, Term term, GraphNode *node) {
  const Known *end = selector->known + selector->known_count;
  for (const Known *near = selector->known; near < end; near++) {
    Term distance = term_sub(term, near->term);
    if (distance->part_count != 1 || distance->constant || distance->counters ||
        distance->has_address || __builtin_popcount(distance->parts->coefficient) != 1)
      continue;
    *node = (GraphNode){OP_ADD, .in = {near->operand},
                        .shift = (unsigned)__builtin_ctz(distance->parts->coefficient)};
    node->in[IN_B] = affine_value(selector, distance->parts->factor);
    return true;
  }
  return false;
}

// Where the last group of rows overlaps the one before, values do not step evenly.
static Operand sliding_value(Selector *selector, Term term) {
  const Nest *nest = selector->nest;
  Term counter = term_counter(nest->terms, nest->row_loop);
  if (term == counter) {
    Operand even = stepping_value(selector, term_scale(counter, nest->jam));
    return add_node(selector,
                    (GraphNode){OP_MINU, .in = {even, affine_value(selector, nest->last_group)}});
  }
  Term stride = term_stride(term, nest->row_loop);
  GraphNode node = {.op = OP_ADD};
  if (find_neighbour(selector, term, &node)) return add_node(selector, node);
  node.in[IN_A] = affine_value(selector, term_sub(term, term_mul(stride, counter)));
  node.in[IN_B] = affine_value(selector, counter);
  if (!stride->part_count && __builtin_popcount(stride->constant) == 1) {
    node.shift = (unsigned)__builtin_ctz(stride->constant);
  } else {
    node.op = OP_MULADD;
    node.in[IN_C] = affine_value(selector, stride);
  }
  return add_node(selector, node);
}

static Operand affine_value(Selector *selector, Term term) {
  int32_t offset = 0;
  const Known *near = known_near(selector, term, &offset);
  if (near && !offset) return near->operand;
  Operand operand;
  if (term_is_invariant(term))
    operand = invariant(selector, term);
  else if (near)
    operand = add_node(selector, (GraphNode){OP_ADD, .in = {near->operand, constant(offset)}});
  else if (selector->nest->last_group && !term_varies_in(term, selector->nest->trip_loop))
    operand = sliding_value(selector, term);
  else
    operand = stepping_value(selector, term);
  ARENA_PUSH(selector->nest->arena, selector->known, selector->known_count, {term, operand});
  return operand;
}

static Expr *selected_opposite(const Selector *selector, const Expr *comparison) {
  for (unsigned id = 0; id < selector->nest->expr_count; id++) {
    Expr *other = selector->nest->exprs[id];
    if (other->opcode == opcode_info(comparison->opcode)->opposite &&
        other->in[0] == comparison->in[0] && other->in[1] == comparison->in[1] &&
        selector->is_selected[id])
      return other;
  }
  return NULL;
}

// Has the node act only if bit 0 of `condition` equals `wanted`.
static void predicate(Selector *selector, GraphNode *node, Expr *condition, bool wanted) {
  Expr *opposite =
      expr_has(condition, HAS_OPPOSITE) ? selected_opposite(selector, condition) : NULL;
  bool has_one = (condition->opcode == EXPR_XOR || condition->opcode == EXPR_AND) &&
                 expr_is(condition->in[1], 1);
  bool tests_bit = (condition->opcode == EXPR_EQ || condition->opcode == EXPR_NE) &&
                   expr_is(condition->in[1], 0) && expr_within(condition->in[0], 0, 1);
  if (opposite && !selector->is_selected[condition->id])
    predicate(selector, node, opposite, !wanted);
  else if (has_one)
    predicate(selector, node, condition->in[0], wanted == (condition->opcode == EXPR_AND));
  else if (tests_bit)
    predicate(selector, node, condition->in[0], wanted == (condition->opcode == EXPR_NE));
  else {
    OperandKind flag = condition->opcode == EXPR_ROW_FIRST ? OPERAND_ROW_FIRST : OPERAND_ROW_LAST;
    node->in[IN_PREDICATE] =
        expr_has(condition, IS_ROW_FLAG) ? (Operand){flag, 0} : operand_of(selector, condition);
    node->skip_on_zero = wanted;
  }
}

// The input whose phi the node can start by itself, or -1.
static int absorbed_input(const GraphNode *node, Expr *const *inputs) {
  int best = -1;
  for (int i = IN_A; node->edge == EDGE_NONE && i <= IN_C; i++)
    if (inputs[i] && inputs[i]->opcode == EXPR_PHI &&
        (best < 0 || inputs[best]->next->opcode == EXPR_PHI))
      best = i;
  return best;
}

// Inputs that are NULL keep what the node has.
static Operand add_with_inputs(Selector *selector, GraphNode node, Expr *a, Expr *b, Expr *c) {
  Expr *const inputs[] = {a, b, c};
  int absorbed = nest_runs_once(selector->nest) ? -1 : absorbed_input(&node, inputs);
  for (int i = IN_A; i <= IN_C; i++)
    if (inputs[i] && i != absorbed) node.in[i] = operand_of(selector, inputs[i]);
  if (absorbed >= 0) {
    Expr *phi = inputs[absorbed];
    node.in[IN_EDGE] = operand_of(selector, phi->in[0]);
    node.edge = (EdgeMode)((phi->runs_on ? EDGE_FIRST_A : EDGE_ROW_A) + absorbed);
    ARENA_PUSH(selector->nest->arena, selector->carries, selector->carry_count,
               {selector->selection.graph.node_count, (unsigned)absorbed, phi});
  }
  return add_node(selector, node);
}

static Operand add_pattern(Selector *selector, GraphNode node, Pattern pattern) {
  node.op = pattern.op;
  node.shift = pattern.shift;
  return add_with_inputs(selector, node, pattern.a, pattern.b, pattern.c);
}

// An operation that nothing else needs can be skipped itself, in place of a move.
static Pattern skippable(Expr *done, Expr *skipped) {
  Pattern pattern = done->uses == 1 ? pattern_of(done, skipped) : (Pattern){.op = OP_NOP};
  return pattern.op ? pattern : (Pattern){OP_MOV, skipped, done, NULL, 0};
}

static Operand select_choice(Selector *selector, Expr *expr) {
  Pattern if_true = skippable(expr->in[1], expr->in[2]),
          if_false = skippable(expr->in[2], expr->in[1]);
  bool wanted = if_true.op != OP_MOV || if_false.op == OP_MOV;
  GraphNode node = {0};
  predicate(selector, &node, expr->in[0], wanted);
  return add_pattern(selector, node, wanted ? if_true : if_false);
}

static Op access_op(const Expr *expr) {
  unsigned bytes = expr->access->bytes;
  if (expr->access->is_packed) return expr->opcode == EXPR_STORE ? OP_SP : OP_LP;
  if (expr->opcode == EXPR_STORE) return bytes == 1 ? OP_SB : bytes == 2 ? OP_SH : OP_SW;
  if (bytes == 4) return OP_LW;
  return (Op)((bytes == 1 ? OP_LB : OP_LH) + !expr->access->is_signed);
}

// A machine with too few lanes names the lane in the address.
static void choose_lane(const Selector *selector, const Expr *expr, GraphNode *node,
                        Term *address) {
  const Access *access = expr->access;
  if (access->is_window) node->copies = access->copies;
  if (!access->names_lane && !access->is_private) return;
  node->lane = access->is_private ? expr->trip * MACHINE_LANES / access->copies : access->lane;
  node->pinned = machine_lanes(selector->machine) == MACHINE_LANES;
  if (node->pinned) return;
  *address = term_offset(*address, WINDOW_NAMED_LANE | node->lane << WINDOW_LANE_SHIFT);
  node->lane = 0;
}

static Operand select_indexed(Selector *selector, GraphNode node, const Expr *expr, Term address) {
  Expr *base = NULL, *index = expr->in[AT_INDEX];
  if (term_is(address, 0) && index->opcode == EXPR_ADD) {
    bool swaps = index->in[0]->opcode == EXPR_SHL;
    base = index->in[swaps];
    index = index->in[!swaps];
  } else {
    node.in[IN_A] = affine_value(selector, address);
  }
  int32_t scale;
  if (index->opcode == EXPR_SHL && expr_is_constant(index->in[1], &scale) && scale < 4 &&
      !op_is_grouped(node.op)) {
    node.shift = (unsigned)scale;
    index = index->in[0];
  }
  return add_with_inputs(selector, node, base, index, expr->in[AT_VALUE]);
}

// Accesses with one index lie at known distances, which their operands do not show.
static void join_group(const Selector *selector, const Expr *expr, GraphNode *node) {
  const Nest *nest = selector->nest;
  for (unsigned i = 0; !expr->access->is_window && !node->group; i++) {
    const Expr *first = nest->statements[i];
    if (expr_has(first, IS_ACCESS) && first->in[AT_INDEX] == expr->in[AT_INDEX] &&
        term_distance(expr->term, first->term, &node->place))
      node->group = i + 1;
  }
}

// Which bytes a packed access takes.
static void choose_bytes(Selector *selector, const Expr *expr, GraphNode *node) {
  unsigned trip_bytes = expr->access->trip_bytes;
  node->edge = trip_bytes ? EDGE_TAIL : EDGE_NONE;
  node->tail = trip_bytes == 2 ? expr->tail | PACKED_TAIL_HALVES : expr->tail;
  Expr *guard = expr->in[AT_GUARD];
  if (!guard) return;
  if (expr_has(guard, IS_ROW_FLAG)) {
    predicate(selector, node, guard, true);
    return;
  }
  bool is_negation = guard->opcode == EXPR_XOR && expr_is(guard->in[1], -1);
  node->in[IN_PREDICATE] = operand_of(selector, is_negation ? guard->in[0] : guard);
  node->skip_on_zero = !is_negation;
}

static Operand select_access(Selector *selector, const Expr *expr) {
  GraphNode node = {access_op(expr), .edge = expr->tail ? EDGE_TAIL : EDGE_NONE,
                    .tail = expr->tail};
  Term address = expr->term;
  choose_lane(selector, expr, &node, &address);
  if (expr->access->is_packed)
    choose_bytes(selector, expr, &node);
  else if (expr->in[AT_GUARD])
    predicate(selector, &node, expr->in[AT_GUARD], true);
  if (expr->in[AT_INDEX]) {
    join_group(selector, expr, &node);
    return select_indexed(selector, node, expr, address);
  }

  unsigned loop = selector->nest->trip_loop;
  Term row = term_in_trip(address, loop, term_constant(address->pool, 0));
  int32_t offset = 0;
  const Known *near = known_near(selector, row, &offset);
  node.in[IN_A] = near ? near->operand : affine_value(selector, row);
  node.in[IN_B] = constant(offset);
  if (term_varies_in(address, loop)) {
    node.op = op_stepping(node.op);
    node.offset = offset;
    node.in[IN_B] = affine_value(selector, term_stride(address, loop));
  }
  return add_with_inputs(selector, node, NULL, NULL, expr->in[AT_VALUE]);
}

static Operand select_hold(Selector *selector, const Expr *expr) {
  GraphNode node = {OP_MOV, .in = {[IN_B] = operand_of(selector, expr->in[0])},
                    .skip_on_zero = true};
  node.in[IN_A] = next_node(selector, OPERAND_CARRIED);
  node.in[IN_PREDICATE] = (Operand){OPERAND_ROW_FIRST, 0};
  node.edge = EDGE_FIRST_A;
  return add_node(selector, node);
}

// Of a block. A live-in takes a static register near each use, so a busy one travels as a result.
static Operand select_input(Selector *selector, const Expr *phi) {
  Operand input = operand_of(selector, phi->in[0]);
  if (input.kind != OPERAND_LIVE_IN || phi->uses <= MAX_STATIC_INPUT_USES) return input;
  return add_node(selector, (GraphNode){OP_MOV, .in = {[IN_B] = input}});
}

static Operand select_expr(Selector *selector, Expr *expr) {
  GraphNode node = {.op = OP_MOV};
  switch (expr->opcode) {
  case EXPR_AFFINE: return affine_value(selector, expr->term);
  case EXPR_VARIABLE: return invariant(selector, expr->term);
  case EXPR_PHI:
    if (nest_runs_once(selector->nest)) return select_input(selector, expr);
    return add_with_inputs(selector, node, NULL, expr, NULL);
  case EXPR_ROW_FIRST:
  case EXPR_ROW_LAST:
    predicate(selector, &node, expr, true);
    node.in[IN_B] = constant(1);
    return add_node(selector, node);
  case EXPR_HOLD: return select_hold(selector, expr);
  case EXPR_TAIL:
    node = (GraphNode){.edge = EDGE_TAIL, .tail = expr->tail};
    return add_pattern(selector, node, skippable(expr->in[1], expr->in[0]));
  case EXPR_LOAD:
  case EXPR_STORE: return select_access(selector, expr);
  case EXPR_EXIT:
    if (expr_has(expr->in[0], IS_COMPARISON)) return operand_of(selector, expr->in[0]);
    return add_with_inputs(selector, (GraphNode){.op = OP_EXIT_NE}, expr->in[0], NULL, NULL);
  case EXPR_SELECT: return select_choice(selector, expr);
  default: {
    Pattern pattern = pattern_of(expr, NULL);
    if (selector->is_exit[expr->id]) pattern.op = (Op)(pattern.op + (OP_EXIT_EQ - OP_EQ));
    return add_pattern(selector, node, pattern);
  }
  }
}

static Operand operand_of(Selector *selector, Expr *expr) {
  if (selector->is_selected[expr->id]) return selector->operands[expr->id];
  SrcLoc outer = selector->loc;
  selector->loc = expr->loc;
  Operand operand = select_expr(selector, expr);
  selector->loc = outer;
  selector->is_selected[expr->id] = true;
  selector->selection.node_of[expr->id] = operand.value;
  return selector->operands[expr->id] = operand;
}

static unsigned node_of(Selector *selector, Expr *expr) {
  Operand operand = operand_of(selector, expr);
  if (operand.kind == OPERAND_NODE) return operand.value;
  return add_node(selector, (GraphNode){OP_MOV, .in = {[IN_B] = operand}}).value;
}

static void deliver_results(Selector *selector, const unsigned *nodes) {
  Selection *selection = &selector->selection;
  Graph *graph = &selection->graph;
  for (unsigned i = 0; i < selector->nest->result_count; i++) {
    if (i < selector->registers->count) {
      ARENA_PUSH(selector->nest->arena, graph->live_outs, graph->live_out_count,
                 {nodes[i], selector->registers->numbers[i]});
      continue;
    }
    Operand place = constant(4L * (selection->spilled_count + selection->spilled_results++));
    add_node(
        selector,
        (GraphNode){OP_SW, .in = {in_register(selector, NULL), place, {OPERAND_NODE, nodes[i]}}});
  }
}

Selection select_graph(const Machine *machine, const Registers *registers, const Nest *nest) {
  Arena *arena = nest->arena;
  Selector selector = {machine,
                       registers,
                       nest,
                       .operands = ARENA_NEW(arena, Operand, nest->expr_count),
                       .is_selected = ARENA_NEW(arena, bool, nest->expr_count),
                       .is_exit = ARENA_NEW(arena, bool, nest->expr_count),
                       .loc = nest->loc};
  Graph *graph = &selector.selection.graph;
  selector.selection.node_of = ARENA_NEW(arena, unsigned, nest->expr_count);
  Term rows = nest->row_loop ? loop_told_trips(&nest->loops[nest->row_loop]) : NULL;
  graph->repeat = rows ? REPEAT_ROWS : REPEAT_COUNTED;
  graph->step = nest->unroll;
  if (rows) graph->rows_register = in_register(&selector, rows).value;

  for (unsigned i = 0; i < nest->statement_count; i++)
    if (nest->statements[i]->opcode == EXPR_EXIT &&
        expr_has(nest->statements[i]->in[0], IS_COMPARISON))
      selector.is_exit[nest->statements[i]->in[0]->id] = true;
  for (unsigned i = 0; i < nest->statement_count; i++)
    if (nest->statements[i]->uses) operand_of(&selector, nest->statements[i]);
  unsigned *results = ARENA_NEW(arena, unsigned, nest->result_count);
  for (unsigned i = 0; i < nest->result_count; i++)
    results[i] = node_of(&selector, nest->results[i].value);
  for (unsigned i = 0; i < selector.carry_count; i++) {
    Carry carry = selector.carries[i];
    unsigned next = node_of(&selector, carry.phi->next);
    graph->nodes[carry.node].in[carry.input] = (Operand){OPERAND_CARRIED, next};
  }
  deliver_results(&selector, results);
  return selector.selection;
}
