#include "random_graph.h"
#include "sim/model/array.h"
#include "sim/model/function_unit.h"
#include <string.h>

typedef struct {
  const Graph *graph;
  Memory *memory;
  const uint32_t *crf;
  uint32_t *now, *before, *pointers; // for each node
  bool first, row_first, row_last, exited;
  unsigned trips; // that the iteration covers
} Evaluation;

static uint32_t value_of(const Evaluation *state, Operand operand) {
  switch (operand.kind) {
  case OPERAND_LIVE_IN: return state->crf[operand.value];
  case OPERAND_NODE: return state->now[operand.value];
  case OPERAND_CARRIED: return state->before[operand.value];
  case OPERAND_ROW_FIRST: return state->row_first;
  case OPERAND_ROW_LAST: return state->row_last;
  default: return operand.value;
  }
}

static uint32_t access_memory(Evaluation *state, unsigned index, const uint32_t *in, bool skipped) {
  const GraphNode *node = &state->graph->nodes[index];
  uint32_t *address = &state->pointers[index], loaded = 0;
  if (op_is_stepping(node->op)) {
    *address = state->row_first ? in[IN_A] + node->offset : *address + in[IN_B];
  } else {
    *address = in[IN_A] + (in[IN_B] << node->shift);
  }
  unsigned packed = 0;
  if (op_is_packed_access(node->op)) {
    packed = packed_bytes_of_predicate(in[IN_PREDICATE], node->skip_on_zero);
    if (node->edge == EDGE_TAIL) packed &= packed_bytes_before_tail(node->tail, state->trips);
    skipped = !packed;
  }
  if (skipped) return 0;
  Op stepping = op_is_stepping(node->op) ? node->op : op_stepping(node->op);
  MemoryAccess access = {*address, op_access_bytes(node->op), 0,
                         stepping == OP_LB_STEP || stepping == OP_LH_STEP, packed};
  if (op_has_result(node->op)) {
    memory_load(state->memory, access, &loaded);
  } else {
    memory_store(state->memory, access, in[IN_C]);
  }
  return loaded;
}

static uint32_t evaluate_node(Evaluation *state, unsigned index) {
  const GraphNode *node = &state->graph->nodes[index];
  uint32_t in[IN_COUNT];
  for (int input = 0; input < IN_COUNT; input++) in[input] = value_of(state, node->in[input]);
  if (node->op == OP_CONST) return in[IN_B];
  if (node->edge != EDGE_NONE && node->edge != EDGE_TAIL &&
      (node->edge >= EDGE_ROW_A ? state->row_first : state->first)) {
    in[(node->edge - EDGE_FIRST_A) % 3] = in[IN_EDGE];
  }
  bool skipped = (in[IN_PREDICATE] & 1) != node->skip_on_zero ||
                 (node->edge == EDGE_TAIL && state->trips <= node->tail);
  if (op_is_memory(node->op)) return access_memory(state, index, in, skipped);
  if (skipped) return in[IN_A];
  uint32_t result = function_unit(node->op, in[IN_A], in[IN_B], in[IN_C], node->shift);
  state->exited |= op_info(node->op)->unit == UNIT_EXIT && result;
  return result;
}

static void evaluate(Arena *arena, const Graph *graph, Memory *memory, uint32_t *crf,
                     uint32_t trips) {
  Evaluation state = {.graph = graph, .memory = memory, .crf = crf, .first = true};
  state.now = ARENA_NEW(arena, uint32_t, 3 * graph->node_count);
  state.before = state.now + graph->node_count;
  state.pointers = state.before + graph->node_count;
  if (graph->repeat == REPEAT_ONCE) trips = graph->step;
  for (unsigned rows = graph->repeat == REPEAT_ROWS ? crf[graph->rows_register] : 1; rows; rows--) {
    for (unsigned done = 0; done < trips && !state.exited; done += graph->step) {
      state.row_first = done == 0;
      state.row_last = trips - done <= graph->step;
      state.trips = state.row_last ? trips - done : graph->step;
      for (unsigned n = 0; n < graph->node_count; n++) state.now[n] = evaluate_node(&state, n);
      memcpy(state.before, state.now, graph->node_count * sizeof *state.now);
      state.first = false;
    }
  }
  for (unsigned n = 0; n < graph->live_out_count; n++) {
    crf[graph->live_outs[n].crf_register] = state.now[graph->live_outs[n].node];
  }
}

const char *compare_with_graph(Arena *arena, const Machine *machine, const Graph *graph,
                               const Mapping *mapping, uint32_t seed, uint32_t trips) {
  Dice dice = {seed};
  Memory got, want;
  uint32_t got_crf[GRAPH_CRF_REGISTERS] = {0, MAP_SRAM_BASE}, want_crf[GRAPH_CRF_REGISTERS];
  if (!memory_open(&got, machine) || !memory_open(&want, machine)) return "out of memory";
  for (unsigned n = 0; n < RANDOM_GRAPH_BYTES; n++) {
    got.sram[n] = want.sram[n] = dice_below(&dice, 256);
  }
  for (unsigned n = 2; n < GRAPH_CRF_REGISTERS; n++) got_crf[n] = dice_word(&dice);
  got_crf[graph->rows_register] = 1 + dice_below(&dice, 3);
  memcpy(want_crf, got_crf, sizeof want_crf);

  evaluate(arena, graph, &want, want_crf, trips);
  Array *array = array_create(machine, &got, got_crf);
  array_start(array, &mapping->config, trips);
  const char *difference = NULL;
  if (!array_run(array, 100000)) difference = "the loop does not end";
  if (array->fault.valid) difference = "an access faults";
  if (array->undefined.valid) difference = "an effect depends on an undefined value";
  if (memcmp(got.sram, want.sram, RANDOM_GRAPH_BYTES) != 0) difference = "memory differs";
  for (unsigned n = 0; n < GRAPH_CRF_REGISTERS; n++) {
    if (got_crf[n] == want_crf[n]) continue;
    difference = arena_printf(arena, "x%u is %#x, want %#x", n, got_crf[n], want_crf[n]);
  }
  array_destroy(array);
  memory_close(&got);
  memory_close(&want);
  return difference;
}
