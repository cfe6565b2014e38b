#include "mapper/verifier.h"
#include "mapper/replay.h"

typedef struct {
  bool found;
  unsigned cell;
  int time;
} Issue;

typedef struct {
  Arena *arena;
  const Machine *machine;
  const Graph *graph;
  const Mapping *mapping;
  unsigned kernel;
  bool is_compound;
  Issue *issues; // of each node
  uint32_t pointers[MACHINE_MAX_CELLS];
} Verifier;

static const Phase *kernel_of(const Verifier *verifier) {
  return &verifier->mapping->config.phases[verifier->kernel];
}

unsigned verifier_find_kernel(const Machine *machine, const Mapping *mapping) {
  const int *node = mapping->node_of_word;
  for (unsigned n = 0; n < mapping->config.phase_count; n++) {
    const int *end = node + mapping->config.phases[n].contexts * machine_cells(machine);
    while (node < end && *node < 0) node++;
    if (node < end) return n;
  }
  return 0;
}

static const char *check_repeat(const Verifier *verifier) {
  const Graph *graph = verifier->graph;
  const Phase *kernel = kernel_of(verifier);
  if (kernel->repeat != graph->repeat || kernel->step != (graph->step ? graph->step : 1) ||
      kernel->slack != graph->slack) {
    return "rule 'phases': the kernel must have the graph's repeat, step and slack";
  }
  return NULL;
}

static const char *check_phases(const Verifier *verifier) {
  const LoopConfig *config = &verifier->mapping->config;
  const Phase *kernel = kernel_of(verifier);
  if (config->contexts > verifier->machine->contexts) {
    return "rule 'phases': the configuration memory has fewer contexts";
  }
  for (const Phase *phase = config->phases; phase < config->phases + config->phase_count; phase++) {
    if (phase->loops_back || phase->stages > MACHINE_STAGES ||
        (phase != kernel && (phase->repeat != REPEAT_ONCE || !phase->owns_crf))) {
      return "rule 'phases': the phases round the kernel must run once and own the CRF";
    }
  }
  return check_repeat(verifier);
}

static bool has_predicate_of(const ContextWord *word, const GraphNode *node) {
  Operand predicate = node->in[IN_PREDICATE];
  if (graph_predicate_is_folded(node)) {
    return word->predicate == SRC_ZERO &&
           word->skip_on_zero == (node->skip_on_zero ^ (predicate.value & 1));
  }
  return word->skip_on_zero == node->skip_on_zero &&
         (predicate.kind != OPERAND_ROW_FIRST || word->predicate == SRC_ROW_FIRST) &&
         (predicate.kind != OPERAND_ROW_LAST || word->predicate == SRC_ROW_LAST);
}

// The field in which the word differs from its node, or NULL. Operands are left to the replay.
static const char *differing_field(const ContextWord *word, const GraphNode *node) {
  if (word->op != node->op) return "operation";
  if (node->op == OP_CONST) return context_constant(word) == node->in[IN_B].value ? NULL : "value";
  if (word->edge != node->edge || (node->edge == EDGE_TAIL && word->edge_arg != node->tail)) {
    return "edge";
  }
  if (!has_predicate_of(word, node)) return "predicate";
  if (!op_is_stepping(node->op))
    return word->aux == node->shift && !(word->aux && op_is_grouped(word->op)) ? NULL : "shift";
  return context_imm(word) == (uint32_t)node->offset ? NULL : "offset";
}

static const char *check_node_word(Verifier *verifier, const ContextWord *word, unsigned index,
                                   Issue issue) {
  Arena *arena = verifier->arena;
  const GraphNode *node = &verifier->graph->nodes[index];
  const Phase *kernel = kernel_of(verifier);
  const char *field = differing_field(word, node);
  if (field) return arena_printf(arena, "rule 'node': the %s is not that of n%u", field, index);
  if (verifier->issues[index].found) {
    return arena_printf(arena, "rule 'node': n%u is performed twice", index);
  }
  verifier->issues[index] = issue;
  if (node->pinned && machine_lane_of(verifier->machine, issue.cell) != (int)node->lane) {
    return arena_printf(arena, "rule 'lane': n%u must use lane %u", index, node->lane);
  }
  int span = op_info(node->op)->unit == UNIT_EXIT ? MACHINE_EXIT_LATENCY : 1;
  if (issue.time + span >
      (int)((kernel->stages - 1) * kernel->contexts + kernel->end_context + 1)) {
    return arena_printf(arena, "rule 'length': the iteration ends before n%u has acted", index);
  }
  uint32_t pointer = op_is_stepping(node->op) ? 1U << word->aux % MACHINE_POINTERS : 0;
  if (verifier->pointers[issue.cell] & pointer) {
    return arena_printf(arena, "rule 'pointer': n%u shares its pointer with another access", index);
  }
  verifier->pointers[issue.cell] |= pointer;
  return NULL;
}

static const char *check_move_word(const Verifier *verifier, const ContextWord *word,
                                   unsigned phase) {
  if (word->op == OP_NOP || word->op == OP_CONST) return NULL;
  bool moves = word->op == OP_MOV || op_info(word->op)->unit == UNIT_PORT;
  if (!moves || word->predicate != SRC_ZERO || word->skip_on_zero ||
      (word->edge != EDGE_NONE && word->edge != EDGE_FIRST_B)) {
    return "rule 'move': a word without a node must be a plain mov, const, put or set";
  }
  if (word->op == OP_SET && !verifier->is_compound &&
      (word->aux != COUNTER_ROWS || phase >= verifier->kernel)) {
    return "rule 'counter': only rows may be set, and only before the kernel";
  }
  bool owns_crf = verifier->mapping->config.phases[phase].owns_crf;
  if (word->op == OP_PUT && (!owns_crf || phase < verifier->kernel)) {
    return "rule 'port': a put belongs in or after the kernel, in a phase that owns the CRF";
  }
  return NULL;
}

static const char *check_word(Verifier *verifier, size_t at, unsigned phase, unsigned context) {
  const ContextWord *word = &verifier->mapping->config.words[at];
  unsigned cell = (unsigned)(at % machine_cells(verifier->machine));
  int node = verifier->mapping->node_of_word[at];
  if (!machine_can_do(verifier->machine, cell, word->op)) {
    return arena_printf(verifier->arena, "rule 'unit': this cell has no %s",
                        op_info(word->op)->mnemonic);
  }
  if (node < 0) return check_move_word(verifier, word, phase);
  if ((unsigned)node >= verifier->graph->node_count) {
    return arena_printf(verifier->arena, "rule 'node': the graph has no n%d", node);
  }
  if (phase != verifier->kernel) return "rule 'node': all nodes belong in one phase";
  Issue issue = {true, cell, (int)(word->stage * kernel_of(verifier)->contexts + context)};
  return check_node_word(verifier, word, (unsigned)node, issue);
}

static const char *check_words(Verifier *verifier) {
  const LoopConfig *config = &verifier->mapping->config;
  unsigned cells = machine_cells(verifier->machine), at = 0;
  for (unsigned phase = 0; phase < config->phase_count; phase++) {
    for (unsigned n = 0; n < config->phases[phase].contexts * cells; n++, at++) {
      const char *flaw = check_word(verifier, at, phase, n / cells);
      if (!flaw) continue;
      return arena_printf(verifier->arena, "%s in context %u: %s",
                          machine_cell_name(verifier->machine, at % cells).text, at / cells, flaw);
    }
  }
  for (unsigned n = 0; n < verifier->graph->node_count; n++) {
    if (verifier->issues[n].found) continue;
    return arena_printf(verifier->arena, "rule 'node': no word performs n%u", n);
  }
  return NULL;
}

static const char *check_orders(const Verifier *verifier) {
  const Graph *graph = verifier->graph;
  for (const GraphOrder *order = graph->orders; order < graph->orders + graph->order_count;
       order++) {
    Issue from = verifier->issues[order->from], to = verifier->issues[order->to];
    int gap = to.time + (int)(order->distance * kernel_of(verifier)->contexts) - from.time;
    if (gap < (int)order->latency) {
      return arena_printf(verifier->arena,
                          "rule 'order': n%u follows n%u by %d steps, and must by at least %u",
                          order->to, order->from, gap, order->latency);
    }
    if (gap == 0 && to.cell < from.cell && op_is_memory(graph->nodes[order->from].op) &&
        op_is_memory(graph->nodes[order->to].op)) {
      return arena_printf(
          verifier->arena,
          "rule 'order': n%u must follow n%u, but has a lower lane in the same step", order->to,
          order->from);
    }
  }
  return NULL;
}

// The exit that is known last lets the most younger work through.
static int latest_exit(const Verifier *verifier) {
  int latest = -1;
  for (unsigned n = 0; n < verifier->graph->node_count; n++) {
    if (op_info(verifier->graph->nodes[n].op)->unit != UNIT_EXIT) continue;
    if (latest < 0 || verifier->issues[n].time > verifier->issues[latest].time) latest = (int)n;
  }
  return latest;
}

// A value that needs a neighbouring iteration to be live goes missing in the short runs; one that a
// neighbour overwrites, in the long run, which outlasts the pipeline and a turn of the registers.
static const char *check_values(const Verifier *verifier) {
  int many = (int)kernel_of(verifier)->stages + MACHINE_ROTATING_REGISTERS + 2;
  int exit = latest_exit(verifier);
  const Scenario scenarios[] = {
      {1, -1, 0}, {2, -1, 0}, {many, -1, 0}, {many, exit, 0}, {2 * many, exit, many}};
  unsigned count = verifier->graph->repeat == REPEAT_ONCE ? 1 : exit < 0 ? 3 : 5;
  const char *flaw = NULL;
  for (unsigned n = 0; n < count && !flaw; n++) {
    flaw = replay_check(verifier->arena, verifier->machine, verifier->graph, verifier->mapping,
                        verifier->kernel, scenarios[n]);
  }
  return flaw;
}

const char *verifier_check(Arena *arena, const Machine *machine, const Graph *graph,
                           const Mapping *mapping) {
  Verifier verifier = {.arena = arena,
                       .machine = machine,
                       .graph = graph,
                       .mapping = mapping,
                       .kernel = verifier_find_kernel(machine, mapping),
                       .issues = ARENA_NEW(arena, Issue, graph->node_count)};
  const char *flaw = check_phases(&verifier);
  if (!flaw) flaw = check_words(&verifier);
  if (!flaw) flaw = check_orders(&verifier);
  return flaw ? flaw : check_values(&verifier);
}

const char *verifier_check_words(Arena *arena, const Machine *machine, const Graph *graph,
                                 const Mapping *phase) {
  Verifier verifier = {arena,
                       machine,
                       graph,
                       phase,
                       .is_compound = true,
                       .issues = ARENA_NEW(arena, Issue, graph->node_count)};
  const char *flaw = check_repeat(&verifier);
  if (!flaw) flaw = check_words(&verifier);
  return flaw ? flaw : check_orders(&verifier);
}
