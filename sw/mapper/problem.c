#include "mapper/problem.h"

static CellSet first_cells(unsigned count) { return cell_bit(count) - 1; }

CellSet statics_homes(const Statics *statics, Operand held) {
  CellSet homes = 0;
  for (unsigned cell = 0; cell < MACHINE_MAX_CELLS; cell++)
    for (unsigned n = 0; n < statics->count[cell]; n++)
      if (operand_equal(statics->held[cell][n], held)) homes |= cell_bit(cell);
  return homes;
}

static unsigned add_task(Problem *problem, Op op) {
  Task task = {.word.op = (uint16_t)op, .node = NONE, .access = NONE, .span = 1};
  for (unsigned cell = 0; cell < machine_cells(problem->machine); cell++) {
    if (machine_can_do(problem->machine, cell, op)) task.cells |= cell_bit(cell);
  }
  if (op_has_result(op)) task.span = task.latency = (int)machine_latency(op, problem->slack);
  if (op_info(op)->unit == UNIT_EXIT) task.span = MACHINE_EXIT_LATENCY;
  ARENA_PUSH(problem->arena, problem->tasks, problem->task_count, task);
  return problem->task_count - 1;
}

static void add_link(Problem *problem, Link link) {
  IndexList *reader = &problem->tasks[link.to].links;
  IndexList *writer = link.from == NONE ? &problem->invariants[link.invariant].links
                                        : &problem->tasks[link.from].links;
  ARENA_PUSH(problem->arena, reader->items, reader->count, problem->link_count);
  if (writer != reader) {
    ARENA_PUSH(problem->arena, writer->items, writer->count, problem->link_count);
  }
  ARENA_PUSH(problem->arena, problem->links, problem->link_count, link);
}

static void add_dependence(Problem *problem, unsigned from, unsigned to, int latency,
                           int distance) {
  bool by_lane = latency == 0 && op_is_memory(problem->tasks[from].word.op) &&
                 op_is_memory(problem->tasks[to].word.op);
  add_link(problem, (Link){(int)from, NONE, to, NONE, latency, distance, by_lane});
}

static void add_flow(Problem *problem, unsigned from, unsigned to, int input, int distance) {
  add_link(problem,
           (Link){(int)from, NONE, to, input, problem->tasks[from].latency, distance, false});
}

// A phase that owns the CRF fetches its invariants; a kernel finds them in static registers, and
// glue only in those that hold them already.
static int find_invariant(Problem *problem, Operand origin) {
  for (unsigned n = 0; n < problem->invariant_count; n++) {
    if (operand_equal(problem->invariants[n].origin, origin)) return (int)n;
  }
  unsigned columns = problem->machine->columns;
  CellSet everywhere = first_cells(machine_cells(problem->machine));
  Invariant invariant = {.origin = origin};
  if (problem->is_glue && origin.kind == OPERAND_LIVE_IN) {
    invariant.homes = statics_homes(problem->shared, origin);
  } else if (!problem->owns_crf && !problem->is_glue) {
    invariant.homes = everywhere;
    invariant.held = problem->shared ? statics_homes(problem->shared, origin) : 0;
  } else if (origin.kind == OPERAND_LIVE_IN) {
    invariant.direct =
        first_cells(columns < MACHINE_CRF_READ_PORTS ? columns : MACHINE_CRF_READ_PORTS);
  } else if (origin.kind == OPERAND_CONST && context_fits_imm(origin.value)) {
    invariant.direct = everywhere;
  }
  ARENA_PUSH(problem->arena, problem->invariants, problem->invariant_count, invariant);
  return (int)problem->invariant_count - 1;
}

static void add_invariant_flow(Problem *problem, Operand origin, unsigned to, int input) {
  add_link(problem, (Link){NONE, find_invariant(problem, origin), to, input, 0, 0, false});
}

// Gives the word's imm to a constant, if it is free or holds that constant already.
static bool take_imm(Task *task, uint32_t value) {
  if (!context_fits_imm(value) || (task->uses_imm && context_imm(&task->word) != value)) {
    return false;
  }
  task->uses_imm = true;
  task->word.imm = value & 0xfff;
  return true;
}

static void add_operand(Problem *problem, unsigned to, int input, Operand operand) {
  Task *task = &problem->tasks[to];
  uint16_t *source = graph_input_field(&task->word, input);
  switch (operand.kind) {
  case OPERAND_NODE: add_flow(problem, operand.value, to, input, 0); break;
  case OPERAND_CARRIED: add_flow(problem, operand.value, to, input, 1); break;
  case OPERAND_ROW_FIRST: *source = SRC_ROW_FIRST; break;
  case OPERAND_ROW_LAST: *source = SRC_ROW_LAST; break;
  case OPERAND_LIVE_IN: add_invariant_flow(problem, operand, to, input); break;
  case OPERAND_CONST:
    if (operand.value != 0 && input != IN_PREDICATE && take_imm(task, operand.value)) {
      *source = SRC_IMM;
    } else if (operand.value != 0) {
      add_invariant_flow(problem, operand, to, input);
    }
  }
}

static void add_node(Problem *problem, const GraphNode *node) {
  unsigned index = add_task(problem, node->op);
  Task *task = &problem->tasks[index];
  task->node = (int)index;
  for (unsigned n = 0; n < problem->banks.count; n++) {
    if (problem->banks.accesses[n].node == index) task->access = (int)n;
  }
  if (node->op == OP_CONST) {
    context_set_constant(&task->word, node->in[IN_B].value);
    task->uses_imm = true;
    return;
  }
  task->word.skip_on_zero = node->skip_on_zero;
  task->word.edge = (uint16_t)node->edge;
  if (node->edge == EDGE_TAIL) task->word.edge_arg = (uint16_t)node->tail;
  if (op_is_stepping(node->op)) {
    take_imm(task, (uint32_t)node->offset);
  } else {
    task->word.aux = (uint16_t)node->shift;
  }
  for (unsigned cell = 0; node->pinned && cell < machine_cells(problem->machine); cell++) {
    if (machine_lane_of(problem->machine, cell) != (int)node->lane) task->cells &= ~cell_bit(cell);
  }
}

static unsigned add_put(Problem *problem, unsigned crf_register) {
  unsigned put = add_task(problem, OP_PUT);
  problem->tasks[put].word.aux = (uint16_t)crf_register;
  return put;
}

static unsigned add_set(Problem *problem, unsigned counter) {
  unsigned set = add_task(problem, OP_SET);
  problem->tasks[set].word.aux = (uint16_t)counter;
  return set;
}

static unsigned add_keeper(Problem *problem, Operand kept) {
  unsigned keeper = add_task(problem, OP_NOP);
  problem->tasks[keeper].kept = kept;
  return keeper;
}

static bool reads_only_at_first(const GraphNode *node, int input) {
  return input == IN_EDGE && node->edge <= EDGE_FIRST_C;
}

// In a single phase, a put may overwrite a live-in that later iterations still need. Such a
// live-in is read once and then circulates; held[r] is the task that carries register r.
static void hold_overwritten_live_ins(Problem *problem, const Graph *graph, int *held) {
  uint32_t written = 0;
  for (unsigned n = 0; n < graph->live_out_count; n++) {
    written |= 1U << graph->live_outs[n].crf_register;
  }
  for (unsigned n = 0; n < graph->node_count; n++) {
    const GraphNode *node = &graph->nodes[n];
    for (int input = 0; input < graph_input_count(node); input++) {
      Operand operand = node->in[input];
      if (operand.kind != OPERAND_LIVE_IN || !(written >> operand.value & 1) ||
          reads_only_at_first(node, input) || held[operand.value] != NONE) {
        continue;
      }
      unsigned holder = add_task(problem, OP_MOV);
      problem->tasks[holder].word.edge = EDGE_FIRST_B;
      add_flow(problem, holder, holder, IN_B, 1);
      add_invariant_flow(problem, operand, holder, IN_EDGE);
      held[operand.value] = (int)holder;
    }
  }
}

static void add_operands(Problem *problem, const Graph *graph) {
  int held[GRAPH_CRF_REGISTERS];
  for (unsigned n = 0; n < GRAPH_CRF_REGISTERS; n++) held[n] = NONE;
  if (problem->owns_crf) hold_overwritten_live_ins(problem, graph, held);
  for (unsigned n = 0; n < graph->node_count; n++) {
    for (int input = 0; input < graph_input_count(&graph->nodes[n]); input++) {
      Operand operand = graph->nodes[n].in[input];
      if (input == IN_PREDICATE && graph_predicate_is_folded(&graph->nodes[n])) {
        problem->tasks[n].word.skip_on_zero ^= operand.value & 1;
        continue;
      }
      if (problem->owns_crf && operand.kind == OPERAND_LIVE_IN && held[operand.value] != NONE) {
        operand = (Operand){OPERAND_NODE, (uint32_t)held[operand.value]};
      }
      add_operand(problem, n, input, operand);
    }
  }
}

static void write_after_reads(Problem *problem, unsigned write, unsigned live_in) {
  int invariant = find_invariant(problem, (Operand){OPERAND_LIVE_IN, live_in});
  IndexList reads = problem->invariants[invariant].links;
  for (unsigned n = 0; n < reads.count; n++) {
    add_dependence(problem, problem->links[reads.items[n]].to, write, 0, 0);
  }
}

// A kernel chooses a home for its result. Glue writes a variable to all of its homes.
static void add_variable_write(Problem *problem, unsigned node, unsigned variable) {
  Operand kept = {OPERAND_LIVE_IN, variable};
  if (variable < COMPOUND_COUNTERS) {
    add_flow(problem, node, add_set(problem, variable), IN_B, 0);
  } else if (!problem->is_glue) {
    add_flow(problem, node, add_keeper(problem, kept), IN_B, 0);
  } else {
    for (CellSet homes = statics_homes(problem->shared, kept); homes; homes &= homes - 1) {
      unsigned keeper = add_keeper(problem, kept);
      problem->tasks[keeper].cells = homes & -homes;
      problem->tasks[keeper].rewrites = true;
      add_flow(problem, node, keeper, IN_B, 0);
      write_after_reads(problem, keeper, variable);
    }
  }
}

static void add_live_outs(Problem *problem, const Graph *graph) {
  for (unsigned n = 0; n < graph->live_out_count; n++) {
    GraphLiveOut out = graph->live_outs[n];
    if (problem->shared) {
      add_variable_write(problem, out.node, out.crf_register);
      continue;
    }
    if (problem->owns_crf) {
      unsigned put = add_put(problem, out.crf_register);
      add_flow(problem, out.node, put, IN_B, 0);
      write_after_reads(problem, put, out.crf_register);
      continue;
    }
    unsigned first = 0;
    while (graph->live_outs[first].node != out.node) first++;
    if (first < n) continue;
    add_flow(problem, out.node, add_keeper(problem, (Operand){OPERAND_NODE, out.node}), IN_B, 0);
  }
}

static void hold_behind_exit(Problem *problem, unsigned exit) {
  for (unsigned effect = 0; effect < problem->task_count; effect++) {
    if (op_has_result(problem->tasks[effect].word.op)) continue;
    add_dependence(problem, exit, effect, MACHINE_EXIT_LATENCY, 1);
  }
}

static Problem with_graph(Problem problem, const Graph *graph) {
  problem.slack = graph->slack;
  problem.banks = banks_of_graph(problem.arena, graph);
  for (unsigned n = 0; n < graph->node_count; n++) add_node(&problem, &graph->nodes[n]);
  add_operands(&problem, graph);
  for (unsigned n = 0; n < graph->order_count; n++) {
    GraphOrder order = graph->orders[n];
    add_dependence(&problem, order.from, order.to, (int)order.latency, (int)order.distance);
  }
  add_live_outs(&problem, graph);
  for (unsigned n = 0; n < graph->node_count; n++) {
    if (op_info(graph->nodes[n].op)->unit == UNIT_EXIT) hold_behind_exit(&problem, n);
  }
  return problem;
}

Problem problem_of_kernel(Arena *arena, const Machine *machine, const Graph *graph,
                          bool single_phase) {
  return with_graph((Problem){arena, machine, .owns_crf = single_phase}, graph);
}

// What the other parts keep is an invariant of a kernel too, since it takes a register.
Problem problem_of_part(Arena *arena, const Machine *machine, const Graph *graph,
                        const Statics *shared) {
  Problem problem = with_graph(
      (Problem){arena, machine, .is_glue = graph_is_glue(graph), .shared = shared}, graph);
  for (unsigned cell = 0; !problem.is_glue && cell < machine_cells(machine); cell++)
    for (unsigned n = 0; n < shared->count[cell]; n++)
      find_invariant(&problem, shared->held[cell][n]);
  return problem;
}

static void add_fill(Problem *problem, unsigned cell, Operand held, Operand value) {
  unsigned keeper = add_keeper(problem, held);
  problem->tasks[keeper].cells = cell_bit(cell);
  add_invariant_flow(problem, value, keeper, IN_B);
}

Problem problem_of_init(Arena *arena, const Machine *machine, const Graph *graph,
                        const Statics *statics) {
  Problem problem = {.arena = arena, .machine = machine, .owns_crf = true};
  for (unsigned cell = 0; cell < machine_cells(machine); cell++) {
    for (unsigned n = 0; n < statics->count[cell]; n++) {
      Operand held = statics->held[cell][n];
      if (held.kind != OPERAND_NODE) add_fill(&problem, cell, held, held);
    }
  }
  if (graph->repeat == REPEAT_ROWS) {
    add_invariant_flow(&problem, (Operand){OPERAND_LIVE_IN, graph->rows_register},
                       add_set(&problem, COUNTER_ROWS), IN_B);
  }
  return problem;
}

Problem problem_of_compound_init(Arena *arena, const Machine *machine, const Compound *compound,
                                 const Statics *statics) {
  Problem problem = {.arena = arena, .machine = machine, .owns_crf = true, .shared = statics};
  for (unsigned cell = 0; cell < machine_cells(machine); cell++) {
    for (unsigned n = 0; n < statics->count[cell]; n++) {
      Operand held = statics->held[cell][n];
      if (held.kind == OPERAND_CONST)
        add_fill(&problem, cell, held, held);
      else if (compound->variables[held.value].has_first)
        add_fill(&problem, cell, held, compound->variables[held.value].first);
    }
  }
  for (unsigned counter = 0; counter < COMPOUND_COUNTERS; counter++) {
    if (!compound->variables[counter].has_first) continue;
    add_invariant_flow(&problem, compound->variables[counter].first, add_set(&problem, counter),
                       IN_B);
  }
  return problem;
}

static void add_result(Problem *problem, const Statics *statics, Operand result,
                       unsigned crf_register) {
  int invariant = find_invariant(problem, result);
  problem->invariants[invariant].homes = statics_homes(statics, result);
  problem->invariants[invariant].direct = 0;
  add_invariant_flow(problem, result, add_put(problem, crf_register), IN_B);
}

Problem problem_of_final(Arena *arena, const Machine *machine, const Graph *graph,
                         const Statics *statics) {
  Problem problem = {.arena = arena, .machine = machine, .owns_crf = true};
  for (const GraphLiveOut *out = graph->live_outs; out < graph->live_outs + graph->live_out_count;
       out++)
    add_result(&problem, statics, (Operand){OPERAND_NODE, out->node}, out->crf_register);
  return problem;
}

Problem problem_of_compound_final(Arena *arena, const Machine *machine, const Compound *compound,
                                  const Statics *statics) {
  Problem problem = {.arena = arena, .machine = machine, .owns_crf = true, .shared = statics};
  for (unsigned n = 0; n < compound->variable_count; n++) {
    unsigned crf_register = compound->variables[n].result_register;
    if (crf_register) add_result(&problem, statics, (Operand){OPERAND_LIVE_IN, n}, crf_register);
  }
  return problem;
}
