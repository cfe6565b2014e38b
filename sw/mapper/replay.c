#include "mapper/replay.h"
#include <limits.h>
#include <string.h>

enum {
  REGISTERS = MACHINE_STATIC_REGISTERS + MACHINE_ROTATING_REGISTERS,
  IN_FLIGHT = OPS_MAX_LATENCY + 1
};

typedef struct {
  Value result, registers[REGISTERS];
  Value arriving[IN_FLIGHT];
  bool arrives[IN_FLIGHT];
} CellState;

typedef struct {
  Arena *arena;
  const Machine *machine;
  const Graph *graph;
  const Mapping *mapping;
  Scenario scenario;
  const char *flaw;

  CellState cells[MACHINE_MAX_CELLS];
  Value crf[GRAPH_CRF_REGISTERS], counters[COUNTER_REPEATS + 1];
  uint32_t written; // registers of the CRF

  const Phase *phase;
  const ContextWord *words;
  unsigned context; // within the image
  int step, pass, iterations;
  int kill_step; // from which the iterations after the exiting one are dead
  bool port_taken;
} Replay;

static const Value undefined = {VALUE_UNDEFINED, 0, 0};
static Value constant(uint32_t value) { return (Value){VALUE_CONST, value, 0}; }
static Value live_in(uint32_t r) { return r ? (Value){VALUE_LIVE_IN, r, 0} : constant(0); }

static bool same(Value a, Value b) {
  return a.kind == b.kind && a.which == b.which && a.iteration == b.iteration;
}

static const char *describe(Arena *arena, Value value) {
  switch (value.kind) {
  case VALUE_CONST: return arena_printf(arena, "the constant %d", (int32_t)value.which);
  case VALUE_LIVE_IN: return arena_printf(arena, "live-in x%u", value.which);
  case VALUE_NODE: return arena_printf(arena, "n%u of iteration %d", value.which, value.iteration);
  default: return "an undefined value";
  }
}

static void fail_at(Replay *replay, unsigned cell, const char *rule) {
  if (replay->flaw) return;
  replay->flaw = arena_printf(replay->arena, "%s in context %u: %s",
                              machine_cell_name(replay->machine, cell).text, replay->context, rule);
}

static bool is_live(const Replay *replay, unsigned stage) {
  int iteration = replay->pass - (int)stage;
  bool killed = replay->step >= replay->kill_step && iteration > replay->scenario.exit_iteration;
  return stage < replay->phase->stages && iteration >= 0 && iteration < replay->iterations &&
         !killed;
}

static Value *register_of(Replay *replay, unsigned cell, unsigned number) {
  if (number >= MACHINE_STATIC_REGISTERS) {
    number =
        MACHINE_STATIC_REGISTERS + (number - (unsigned)replay->pass) % MACHINE_ROTATING_REGISTERS;
  }
  return &replay->cells[cell].registers[number];
}

static Value read_source(Replay *replay, unsigned cell, unsigned source) {
  if (source == SRC_ZERO) return constant(0);
  if (source == SRC_IMM) return constant(context_imm(&replay->words[cell]));
  if (source >= SRC_STATIC) return *register_of(replay, cell, source - SRC_STATIC);
  if (source == SRC_CRF) {
    if (!replay->phase->owns_crf || cell >= replay->machine->columns) return undefined;
    const ContextWord *namer = &replay->words[cell % MACHINE_CRF_READ_PORTS];
    return replay->crf[(context_names_crf(namer) ? namer : &replay->words[cell])->imm % 32];
  }
  int link = machine_link(replay->machine, cell, source);
  if (link < 0) return undefined;
  if (source != SRC_WEST && source != SRC_NORTH) return replay->cells[link].result;
  return *register_of(replay, (unsigned)link, replay->words[link].show);
}

Value replay_value_of(Operand operand, int iteration) {
  if (operand.kind == OPERAND_CONST) return constant(operand.value);
  if (operand.kind == OPERAND_LIVE_IN) return live_in(operand.value);
  return (Value){VALUE_NODE, operand.value, iteration - (operand.kind == OPERAND_CARRIED)};
}

static bool is_read(const GraphNode *node, int input, int iteration) {
  Operand operand = node->in[input];
  bool at_first = node->edge >= EDGE_FIRST_A && node->edge <= EDGE_FIRST_C;
  if (operand.kind == OPERAND_CARRIED && iteration == 0) return false;
  if (input == IN_PREDICATE)
    return !graph_predicate_is_folded(node) && operand.kind < OPERAND_ROW_FIRST;
  if (input == IN_EDGE) return !at_first || iteration == 0;
  return !(at_first && iteration == 0 && input == (int)node->edge - EDGE_FIRST_A);
}

static void check_operands(Replay *replay, unsigned cell, unsigned index, int iteration) {
  const GraphNode *node = &replay->graph->nodes[index];
  ContextWord word = replay->words[cell];
  for (int input = 0; input < graph_input_count(node) && !replay->flaw; input++) {
    if (!is_read(node, input, iteration)) continue;
    unsigned source = *graph_input_field(&word, input);
    bool is_flag = input == IN_PREDICATE && (source == SRC_ROW_FIRST || source == SRC_ROW_LAST);
    Value found = is_flag ? undefined : read_source(replay, cell, source);
    Value wanted = replay_value_of(node->in[input], iteration);
    if (same(found, wanted)) continue;
    fail_at(replay, cell,
            arena_printf(replay->arena, "rule 'operand': in iteration %d, %s of n%u is %s, not %s",
                         iteration, graph_input_name(input), index, describe(replay->arena, found),
                         describe(replay->arena, wanted)));
  }
}

static void check_not_speculative(Replay *replay, unsigned cell, int iteration) {
  if (replay->scenario.exit_node < 0 || iteration <= replay->scenario.exit_iteration) return;
  fail_at(replay, cell,
          arena_printf(replay->arena,
                       "rule 'exit': this takes effect before exit n%d of the iteration before can "
                       "prevent it",
                       replay->scenario.exit_node));
}

static Value perform_node(Replay *replay, unsigned cell, unsigned index) {
  const ContextWord *word = &replay->words[cell];
  int iteration = replay->pass - word->stage;
  if (!is_live(replay, word->stage)) return undefined;
  check_operands(replay, cell, index, iteration);
  if (op_info(word->op)->unit == UNIT_STORE) check_not_speculative(replay, cell, iteration);
  if ((int)index == replay->scenario.exit_node && iteration == replay->scenario.exit_iteration) {
    replay->kill_step = replay->step + MACHINE_EXIT_LATENCY;
  }
  return (Value){VALUE_NODE, index, iteration};
}

// A word that performs no node only moves a value. Returns that value.
static Value perform_move(Replay *replay, unsigned cell) {
  const ContextWord *word = &replay->words[cell];
  if (word->op == OP_CONST) return constant(context_constant(word));
  bool substitutes = word->edge == EDGE_FIRST_B && replay->pass == word->stage;
  return read_source(replay, cell, substitutes ? word->edge_arg : word->b);
}

static void use_port(Replay *replay, unsigned cell, Value *crf) {
  const ContextWord *word = &replay->words[cell];
  if (!is_live(replay, word->stage)) return;
  if (replay->port_taken) fail_at(replay, cell, "rule 'port': a second put or set in one step");
  replay->port_taken = true;
  Value value = perform_move(replay, cell);
  if (word->op == OP_SET) {
    replay->counters[word->aux] = value;
  } else if (word->aux != 0) {
    crf[word->aux] = value;
    replay->written |= 1U << word->aux;
  }
}

static void execute(Replay *replay, unsigned cell, Value *crf) {
  const ContextWord *word = &replay->words[cell];
  if (op_info(word->op)->unit == UNIT_PORT) use_port(replay, cell, crf);
  if (word->op == OP_NOP || op_info(word->op)->unit == UNIT_PORT) return;
  int node = replay->mapping->node_of_word[replay->context * machine_cells(replay->machine) + cell];
  Value result = node < 0 ? perform_move(replay, cell) : perform_node(replay, cell, (unsigned)node);
  unsigned latency = machine_latency(word->op, replay->phase->slack);
  unsigned slot = ((unsigned)replay->step + latency - 1) % IN_FLIGHT;
  CellState *state = &replay->cells[cell];
  if (!op_has_result(word->op) || state->arrives[slot]) return;
  state->arrives[slot] = true;
  state->arriving[slot] = result;
}

static void run_step(Replay *replay) {
  unsigned cells = machine_cells(replay->machine), slot = (unsigned)replay->step % IN_FLIGHT;
  Value stored[MACHINE_MAX_CELLS], crf[GRAPH_CRF_REGISTERS];
  memcpy(crf, replay->crf, sizeof crf);
  replay->words = &replay->mapping->config.words[replay->context * cells];
  replay->port_taken = false;
  for (unsigned cell = 0; cell < cells; cell++) {
    execute(replay, cell, crf);
    stored[cell] = read_source(replay, cell, replay->words[cell].write_source);
  }
  for (unsigned cell = 0; cell < cells; cell++) {
    const ContextWord *word = &replay->words[cell];
    CellState *state = &replay->cells[cell];
    if (word->write_source != SRC_ZERO &&
        (word->write_register >= MACHINE_STATIC_REGISTERS || is_live(replay, word->write_stage))) {
      *register_of(replay, cell, word->write_register) = stored[cell];
    }
    if (state->arrives[slot]) state->result = state->arriving[slot];
    state->arrives[slot] = false;
  }
  memcpy(replay->crf, crf, sizeof crf);
}

static void run_phase(Replay *replay, const Phase *phase, unsigned base, int started, int lasting) {
  for (CellState *state = replay->cells; state < replay->cells + MACHINE_MAX_CELLS; state++) {
    CellState fresh = {0};
    memcpy(fresh.registers, state->registers, sizeof(Value) * MACHINE_STATIC_REGISTERS);
    *state = fresh;
  }
  // The core has the CRF meanwhile, and may change any register.
  for (unsigned r = 1; !phase->owns_crf && r < GRAPH_CRF_REGISTERS; r++) replay->crf[r] = undefined;
  replay->phase = phase;
  replay->iterations = started;
  replay->kill_step = INT_MAX;
  int ii = (int)phase->contexts;
  int last_step = (lasting + (int)phase->stages - 2) * ii + (int)phase->end_context;
  for (replay->step = 0; replay->step <= last_step && !replay->flaw; replay->step++) {
    replay->pass = replay->step / ii;
    replay->context = base + (unsigned)(replay->step % ii);
    run_step(replay);
  }
}

static const char *check_live_outs(const Replay *replay, int last_iteration) {
  uint32_t stray = replay->written;
  for (unsigned n = 0; n < replay->graph->live_out_count; n++) {
    GraphLiveOut out = replay->graph->live_outs[n];
    Value wanted = {VALUE_NODE, out.node, last_iteration}, found = replay->crf[out.crf_register];
    stray &= ~(1U << out.crf_register);
    if (same(found, wanted)) continue;
    return arena_printf(
        replay->arena, "rule 'live-out': if iteration %d %s, x%u ends as %s, not %s",
        last_iteration, replay->scenario.exit_node < 0 ? "is the last" : "exits", out.crf_register,
        describe(replay->arena, found), describe(replay->arena, wanted));
  }
  if (!stray) return NULL;
  return arena_printf(replay->arena, "rule 'live-out': x%d is written, but is no live-out",
                      __builtin_ctz(stray));
}

const char *replay_check(Arena *arena, const Machine *machine, const Graph *graph,
                         const Mapping *mapping, unsigned kernel, Scenario scenario) {
  Replay replay = {
      .arena = arena, .machine = machine, .graph = graph, .mapping = mapping, .scenario = scenario};
  for (unsigned r = 0; r < GRAPH_CRF_REGISTERS; r++) replay.crf[r] = live_in(r);
  int lasting = scenario.exit_node < 0 ? scenario.iterations : scenario.exit_iteration + 1;
  unsigned base = 0;
  for (unsigned n = 0; n < mapping->config.phase_count && !replay.flaw; n++) {
    const Phase *phase = &mapping->config.phases[n];
    if (n == kernel && graph->repeat == REPEAT_ROWS &&
        !same(replay.counters[COUNTER_ROWS], live_in(graph->rows_register))) {
      return arena_printf(arena, "rule 'counter': rows must be set from x%u before the kernel",
                          graph->rows_register);
    }
    run_phase(&replay, phase, base, n == kernel ? scenario.iterations : 1,
              n == kernel ? lasting : 1);
    base += phase->contexts;
  }
  return replay.flaw ? replay.flaw : check_live_outs(&replay, lasting - 1);
}

const char *replay_phase(Arena *arena, const Machine *machine, const Graph *graph,
                         const Mapping *mapping, int iterations, ReplayState *state) {
  Replay replay = {arena, machine, graph, mapping, .scenario = {iterations, -1, 0}};
  memcpy(replay.crf, state->crf, sizeof state->crf);
  memcpy(replay.counters, state->counters, sizeof state->counters);
  for (unsigned cell = 0; cell < MACHINE_MAX_CELLS; cell++)
    memcpy(replay.cells[cell].registers, state->statics[cell], sizeof *state->statics);
  run_phase(&replay, mapping->config.phases, 0, iterations, iterations);
  memcpy(state->crf, replay.crf, sizeof state->crf);
  memcpy(state->counters, replay.counters, sizeof state->counters);
  for (unsigned cell = 0; cell < MACHINE_MAX_CELLS; cell++)
    memcpy(state->statics[cell], replay.cells[cell].registers, sizeof *state->statics);
  return replay.flaw;
}

static const char *mismatch(Arena *arena, const char *place, unsigned number, Value found,
                            Value wanted) {
  if (same(found, wanted)) return NULL;
  return arena_printf(arena, "rule 'live-out': %s%u ends as %s, not %s", place, number,
                      describe(arena, found), describe(arena, wanted));
}

const char *replay_compare(Arena *arena, const Machine *machine, const ReplayState *found,
                           const ReplayState *wanted) {
  const char *flaw = NULL;
  for (unsigned r = 0; r < GRAPH_CRF_REGISTERS && !flaw; r++)
    flaw = mismatch(arena, "x", r, found->crf[r], wanted->crf[r]);
  for (unsigned n = 0; n <= COUNTER_REPEATS && !flaw; n++)
    flaw = mismatch(arena, "counter ", n, found->counters[n], wanted->counters[n]);
  for (unsigned cell = 0; cell < machine_cells(machine); cell++) {
    for (unsigned n = 0; n < MACHINE_STATIC_REGISTERS && !flaw; n++) {
      Value held = found->statics[cell][n], needed = wanted->statics[cell][n];
      if (needed.kind == VALUE_UNDEFINED || same(held, needed)) continue;
      flaw = mismatch(arena, arena_printf(arena, "%s's r", machine_cell_name(machine, cell).text),
                      n, held, needed);
    }
  }
  return flaw;
}
