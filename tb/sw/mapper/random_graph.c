#include "random_graph.h"

enum { RECENT = 8, STREAM_BYTES = 128, STREAMS = RANDOM_GRAPH_BYTES / STREAM_BYTES };

typedef struct {
  Arena *arena;
  const Machine *machine;
  Graph graph;
  Dice dice;
  unsigned live_ins;
  unsigned *values, value_count;  // nodes with a result
  unsigned *shared, shared_count; // accesses to the one region that is both read and written
  unsigned streams;
} Builder;

static uint32_t below(Builder *builder, uint32_t range) {
  return dice_below(&builder->dice, range);
}

static Operand constant(uint32_t value) { return (Operand){OPERAND_CONST, value}; }

static Operand any_invariant(Builder *builder) {
  switch (below(builder, 6)) {
  case 0: return constant(0x12345 * (1 + below(builder, 4)));
  case 1:
  case 2: return constant(below(builder, 64) - 32);
  default: return (Operand){OPERAND_LIVE_IN, 1 + below(builder, builder->live_ins)};
  }
}

// Mostly recent results, as in real code.
static Operand any_operand(Builder *builder) {
  if (builder->value_count == 0 || below(builder, 4) == 0) return any_invariant(builder);
  unsigned reach = below(builder, 16) ? RECENT : 4 * RECENT;
  if (reach > builder->value_count) reach = builder->value_count;
  return (Operand){OPERAND_NODE, builder->values[builder->value_count - 1 - below(builder, reach)]};
}

static Operand add(Builder *builder, GraphNode node) {
  unsigned index = builder->graph.node_count;
  ARENA_PUSH(builder->arena, builder->graph.nodes, builder->graph.node_count, node);
  if (op_has_result(node.op))
    ARENA_PUSH(builder->arena, builder->values, builder->value_count, index);
  return (Operand){OPERAND_NODE, index};
}

static void maybe_predicate(Builder *builder, GraphNode *node) {
  if (below(builder, 16) == 0) {
    node->edge = EDGE_TAIL;
    node->tail = below(builder, builder->graph.step);
  }
  if (below(builder, 8)) return;
  node->in[IN_PREDICATE] = below(builder, 4) ? any_operand(builder)
                                             : (Operand){OPERAND_ROW_FIRST + below(builder, 2), 0};
  node->skip_on_zero = below(builder, 2);
}

// Half of the time, if the machine has it; otherwise OP_NOP.
static Op maybe_extended(Builder *builder, Op first, Op last) {
  if (!builder->machine->extensions[op_extension(last)] || below(builder, 2)) return OP_NOP;
  Op op = first + below(builder, last + 1 - first);
  return machine_cells_that_do(builder->machine, op) ? op : OP_NOP;
}

static void add_arithmetic(Builder *builder) {
  GraphNode node = {.op = OP_MOV + below(builder, OP_GEU + 1 - OP_MOV), .shift = below(builder, 4)};
  if (builder->machine->multipliers && below(builder, 6) == 0)
    node.op = OP_MULADD + below(builder, 3);
  Op extended = maybe_extended(builder, OP_PADD8, OP_LP - 1);
  if (extended) node = (GraphNode){.op = extended};
  for (int input = IN_A; input <= IN_C; input++) {
    if (op_info(node.op)->reads >> input & 1) node.in[input] = any_operand(builder);
  }
  maybe_predicate(builder, &node);
  if (below(builder, 32) == 0)
    node = (GraphNode){.op = OP_CONST, .in[IN_B] = constant(dice_word(&builder->dice))};
  add(builder, node);
}

static void pack_stream(Builder *builder, GraphNode *node) {
  node->op = op_has_result(node->op) ? OP_LP_STEP : OP_SP_STEP;
  node->offset += (int32_t)below(builder, 4);
  node->in[IN_B] = constant(3);
  node->pinned = false;
  if (below(builder, 2)) {
    node->edge = EDGE_TAIL;
    node->tail = below(builder, builder->graph.step) + PACKED_TAIL_HALVES * below(builder, 2);
  }
  if (below(builder, 2)) return;
  node->in[IN_PREDICATE] = constant(packed_mask_of_bytes(below(builder, 16)) & 0x01010101);
  node->skip_on_zero = below(builder, 2);
}

// The last stream's bytes are the shared region.
static void add_stream(Builder *builder) {
  GraphNode node = {.op = OP_LB_STEP + below(builder, 8)};
  if (builder->streams == STREAMS / 2) return;
  node.offset = (int32_t)(STREAM_BYTES * builder->streams++);
  node.in[IN_A] = (Operand){OPERAND_LIVE_IN, 1};
  node.in[IN_B] = constant(op_access_bytes(node.op));
  if (!op_has_result(node.op)) node.in[IN_C] = any_operand(builder);
  node.pinned = below(builder, 8) == 0;
  node.lane = below(builder, machine_lanes(builder->machine));
  maybe_predicate(builder, &node);
  if (maybe_extended(builder, OP_LP_STEP, OP_LP_STEP)) pack_stream(builder, &node);
  add(builder, node);
}

static void add_order(Builder *builder, GraphOrder order) {
  ARENA_PUSH(builder->arena, builder->graph.orders, builder->graph.order_count, order);
}

static void add_shared_access(Builder *builder) {
  if (builder->shared_count == 4) return;
  GraphNode mask = {.op = OP_AND, .in = {any_operand(builder), constant(4)}};
  GraphNode place = {.op = OP_OR, .in = {add(builder, mask), constant(RANDOM_GRAPH_BYTES - 8)}};
  GraphNode node = {.op = OP_LB + below(builder, 8),
                    .in = {{OPERAND_LIVE_IN, 1}, add(builder, place)}};
  if (!op_has_result(node.op)) node.in[IN_C] = any_operand(builder);
  unsigned index = add(builder, node).value;
  for (unsigned n = 0; n < builder->shared_count; n++) {
    add_order(builder, (GraphOrder){builder->shared[n], index, below(builder, 2), 0});
    add_order(builder, (GraphOrder){index, builder->shared[n], below(builder, 2), 1});
  }
  ARENA_PUSH(builder->arena, builder->shared, builder->shared_count, index);
}

static void add_exit(Builder *builder) {
  GraphNode mask = {.op = OP_AND, .in = {any_operand(builder), constant(15)}};
  add(builder, (GraphNode){.op = OP_EXIT_EQ, .in = {add(builder, mask), constant(3)}});
}

// Turns an operand into a result of the iteration before, from a node nearby.
static void add_recurrence(Builder *builder) {
  unsigned reader = below(builder, builder->value_count), writer = reader + below(builder, 4);
  GraphNode *node = &builder->graph.nodes[builder->values[reader]];
  bool shapes_address = node->op == OP_AND || node->op == OP_OR;
  if (writer >= builder->value_count || node->edge || node->op == OP_CONST || shapes_address ||
      op_is_memory(node->op)) {
    return;
  }
  int input = below(builder, 2) ? IN_B : IN_A;
  node->edge = (below(builder, 2) ? EDGE_FIRST_A : EDGE_ROW_A) + input;
  node->in[IN_EDGE] = node->in[input];
  node->in[input] = (Operand){OPERAND_CARRIED, builder->values[writer]};
}

Graph random_graph(Arena *arena, const Machine *machine, uint32_t seed, unsigned nodes,
                   unsigned live_ins) {
  Builder builder = {.arena = arena, .machine = machine, .dice = {seed}, .live_ins = live_ins};
  Graph *graph = &builder.graph;
  static const Repeat repeats[] = {REPEAT_COUNTED, REPEAT_COUNTED, REPEAT_ROWS, REPEAT_ONCE};
  graph->repeat = repeats[below(&builder, 4)];
  graph->step = 1 + below(&builder, 3);
  graph->slack = below(&builder, 2);
  graph->rows_register = live_ins + 1;
  bool exits = below(&builder, 4) == 0, shares = below(&builder, 4) == 0;
  while (graph->node_count < nodes || builder.value_count == 0) {
    unsigned choice = below(&builder, 20);
    if (choice < 4) {
      add_stream(&builder);
    } else if (choice == 4 && exits) {
      add_exit(&builder);
      exits = below(&builder, 2);
    } else if (choice < 7 && shares) {
      add_shared_access(&builder);
    } else {
      add_arithmetic(&builder);
    }
  }
  for (unsigned n = below(&builder, 2 + nodes / 8); n > 0; n--) add_recurrence(&builder);
  for (unsigned n = below(&builder, 4); n > 0; n--) {
    GraphLiveOut out = {builder.values[below(&builder, builder.value_count)], 2 * n};
    ARENA_PUSH(arena, graph->live_outs, graph->live_out_count, out);
  }
  return *graph;
}
