#include "compiler/ir/build.h"
#include "compiler/select/glue_values.h"
#include "compiler/transform/rows.h"
#include <string.h>

// What one of the sequencer's counters holds: a fixed term, or NULL if that is not known.
typedef struct {
  Term at_first, now;
  bool is_used;
} CounterState;

static Term repeats_in(const Outline *outline, Term outer_trips) {
  Term repeats = outer_trips;
  for (unsigned level = 1; level < outline->control_count; level++)
    repeats = term_mul(repeats, outline->variation.tree->loops[outline->control[level]].trips);
  return repeats;
}

Term glue_repeats(const Outline *outline) {
  return repeats_in(outline, outline->variation.tree->loops[*outline->control].trips);
}

Term glue_told_repeats(const Outline *outline) {
  return repeats_in(outline, loop_told_trips(&outline->variation.tree->loops[*outline->control]));
}

// Ahead of an inner control loop an access is made in that loop's first trip, and a load's value
// is held; after it, in its last.
static void add_access(Glue *glue, Piece *piece, const Expr *access) {
  const Outline *outline = glue->outline;
  unsigned inner = glue_level_of(glue, access->loop) + 1;
  bool is_ahead = inner < outline->control_count &&
                  access->id < glue->tree->loops[outline->control[inner]].begin->id;
  Expr *has_turn = is_ahead ? glue_begins(glue, piece, inner) : glue_ends(glue, piece, inner);
  Expr copy = *access;
  for (int i = 0; i < EXPR_INPUTS; i++) copy.in[i] = glue_value(glue, piece, access->in[i]);
  copy.in[AT_GUARD] = build_both(piece->nest, has_turn, copy.in[AT_GUARD]);
  piece->nest->loc = access->loc;
  Expr *value =
      glue_access(glue, piece, copy, variation_of_term(&outline->variation, access->term));
  if (access->opcode != EXPR_LOAD) return;
  expr_confine(value, range_union(access->range, (Range){0, 0}));
  if (is_ahead) {
    unsigned held = glue_add_variable(glue, value->range, term_constant(glue->tree->terms, 0));
    value = build_select(piece->nest, has_turn, value, glue_read(glue, piece, held));
    glue_write(piece, held, value);
  }
  piece->copies[access->id] = value;
}

static void set_counter(Glue *glue, Piece *piece, Counter counter, CounterState *state,
                        Term count) {
  Expr *entered = counter == COUNTER_TRIPS ? piece->entered : NULL;
  Term known = !entered && variation_is_fixed(&glue->outline->variation, count) ? count : NULL;
  if (!state->is_used) *state = (CounterState){known, known, true};
  if (known && known == state->now) return;
  Expr *value = glue_term(glue, piece, count);
  if (entered) value = build_select(piece->nest, entered, value, build_constant(piece->nest, 0));
  glue_write(piece, counter, value);
  state->now = known;
}

static Graph copy_of(Arena *arena, const Graph *graph) {
  Graph copy = *graph;
  copy.nodes = ARENA_NEW(arena, GraphNode, graph->node_count);
  copy.live_outs = ARENA_NEW(arena, GraphLiveOut, graph->live_out_count);
  for (unsigned n = 0; n < graph->node_count; n++) copy.nodes[n] = graph->nodes[n];
  for (unsigned n = 0; n < graph->live_out_count; n++) copy.live_outs[n] = graph->live_outs[n];
  return copy;
}

static Term live_in_at(const Registers *registers, const Selection *selection, unsigned number) {
  const unsigned char *found = memchr(registers->numbers, (int)number, registers->count);
  return selection->live_ins[found - registers->numbers];
}

// Names variables where the graph named registers. A kernel's inputs come from `piece`.
static void rename_live_ins(Glue *glue, const Registers *registers, const Selection *selection,
                            Piece *piece, Graph *graph) {
  if (selection->spilled_count || selection->spilled_results) {
    glue->refusal = "its loops need more inputs than there are registers";
    return;
  }
  for (GraphNode *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
    for (int input = 0; input < graph_input_count(node); input++) {
      if (node->in[input].kind != OPERAND_LIVE_IN) continue;
      Term term = live_in_at(registers, selection, node->in[input].value);
      node->in[input].value = piece ? glue_variable_for(glue, piece, term) : term->number;
    }
  }
}

// A kernel that is passed over leaves its variables as they were, and nothing depends on them.
static void take_results(Glue *glue, const GluedKernel *kernel, Piece *after, Graph *graph) {
  GraphLiveOut *out = graph->live_outs;
  const Nest *tree = kernel->tree;
  for (const Result *result = tree->results; result < tree->results + tree->result_count;
       result++) {
    const Expr *last = result->handle;
    if (rows_leave_to_core(result)) {
      Term value = result->value->term;
      if (value->has_load && !variation_is_fixed(&glue->outline->variation, value))
        glue->refusal = "a result would be loaded too late";
      after->copies[last->id] = glue_term(glue, after, value);
      continue;
    }
    unsigned variable = glue_add_variable(glue, range_union(last->range, (Range){0, 0}),
                                          after[-1].entered ? term_constant(tree->terms, 0) : NULL);
    glue->variables[variable].is_from_kernel = true;
    glue_bind(glue, last, variable);
    out++->crf_register = variable;
  }
}

static Graph add_kernel(Glue *glue, Piece *piece, const GluedKernel *kernel, const Expr *begin,
                        CounterState *counters) {
  const Nest *flat = kernel->kernel;
  Graph graph = copy_of(flat->arena, &kernel->selection->graph);
  piece->entered = glue_value(glue, piece, begin->in[LOOP_ENTERED]);
  set_counter(glue, piece, COUNTER_TRIPS, &counters[COUNTER_TRIPS],
              flat->loops[flat->trip_loop].trips);
  if (flat->row_loop)
    set_counter(glue, piece, COUNTER_ROWS, &counters[COUNTER_ROWS],
                flat->loops[flat->row_loop].trips);
  rename_live_ins(glue, glue->registers, kernel->selection, piece, &graph);
  if (!glue->refusal) take_results(glue, kernel, piece + 1, &graph);
  return graph;
}

static void carry_phi(Glue *glue, Piece *tail, Expr *phi) {
  unsigned level = glue_level_of(glue, phi->loop);
  Expr *next = build_select(tail->nest, glue_ends(glue, tail, level + 1),
                            glue_value(glue, tail, phi->next), glue_value(glue, tail, phi));
  if (level && glue_presets(phi))
    next = build_select(tail->nest, glue_ends(glue, tail, level),
                        glue_value(glue, tail, phi->in[0]), next);
  glue_write(tail, glue_variable_of_phi(glue, phi), next);
}

// What a trip of the chain adds, if the levels inside `level` do not begin again. `rewound` is what
// they have added by their ends.
static Expr *step_of(Glue *glue, Piece *tail, const Progression *progression, unsigned level,
                     Term rewound) {
  unsigned loop = glue->outline->control[level];
  Term stride = progression->strides[loop];
  Expr *step = glue_term(glue, tail, term_sub(stride, rewound));
  if (!level) return step;
  rewound = term_add(rewound, term_mul(stride, term_offset(glue->tree->loops[loop].trips, -1)));
  Expr *outer = step_of(glue, tail, progression, level - 1, rewound);
  return outer == step ? step : build_select(tail->nest, glue_ends(glue, tail, level), outer, step);
}

static void deliver_results(Glue *glue, Piece *tail) {
  const Nest *tree = glue->tree;
  unsigned *count = &glue->glued->handover.graph.live_out_count;
  for (const Result *result = tree->results; result < tree->results + tree->result_count;
       result++) {
    if (rows_leave_to_core(result)) continue;
    if (*count == glue->registers->count) {
      glue->refusal = "its loops have more results than there are registers";
      return;
    }
    Expr *value = glue_value(glue, tail, result->value);
    unsigned variable = glue_add_variable(glue, RANGE_ANY, NULL);
    glue_write(tail, variable, value);
    glue->glued->compound.variables[variable].result_register =
        glue->registers->numbers[(*count)++];
  }
}

static void close_trip(Glue *glue, Piece *tail, const CounterState *counters) {
  EACH_EXPR(phi, glue->tree) {
    if (phi->opcode == EXPR_PHI && phi->uses && glue->outline->variation.counters[phi->loop])
      carry_phi(glue, tail, phi);
  }
  deliver_results(glue, tail);
  for (Counter counter = COUNTER_TRIPS; counter <= COUNTER_ROWS; counter++)
    if (counters[counter].at_first && counters[counter].at_first != counters[counter].now)
      glue_write(tail, counter, glue_term(glue, tail, counters[counter].at_first));
  for (unsigned variable = 0; variable < glue->variable_count; variable++) {
    const Progression *progression = glue->variables[variable].progression;
    if (!progression) continue;
    Expr *step = step_of(glue, tail, progression, glue->outline->control_count - 1,
                         term_constant(glue->tree->terms, 0));
    glue_write(tail, variable, build(tail->nest, EXPR_ADD, glue_read(glue, tail, variable), step));
  }
}

// The loads that glue makes for terms have no class of their own, and count as the first.
static bool are_apart(const Nest *nest, const Expr *one, const Expr *other) {
  int32_t distance;
  if (one->access->memory_class && other->access->memory_class &&
      nest_alias(nest, one->access, other->access) == ALIAS_NEVER)
    return true;
  return one->in[AT_INDEX] == other->in[AT_INDEX] && !one->access->is_window &&
         term_distance(other->term, one->term, &distance) &&
         (distance >= (int32_t)one->access->bytes || distance <= -(int32_t)other->access->bytes);
}

// Glue has few accesses, so those that may meet simply keep their order.
static void order_accesses(const Nest *nest, Selection *selection) {
  Graph *graph = &selection->graph;
  EACH_STATEMENT(from, nest) {
    EACH_STATEMENT(to, nest) {
      if (from->id < to->id && from->uses && to->uses && !are_apart(nest, from, to) &&
          (from->opcode == EXPR_STORE || to->opcode == EXPR_STORE))
        ARENA_PUSH(nest->arena, graph->orders, graph->order_count,
                   {selection->node_of[from->id], selection->node_of[to->id], 1, 0});
    }
  }
}

static void add_piece(Glue *glue, const Machine *machine, const Piece *piece) {
  Compound *compound = &glue->glued->compound;
  nest_count_uses(piece->nest);
  Registers names = {.count = MAX_GLUE_VARIABLES};
  for (unsigned n = 0; n < names.count; n++) names.numbers[n] = (unsigned char)n;
  Selection selection = select_graph(machine, &names, piece->nest);
  Graph *graph = &selection.graph;
  if (!graph->node_count) return;
  graph->repeat = REPEAT_ONCE;
  order_accesses(piece->nest, &selection);
  rename_live_ins(glue, &names, &selection, NULL, graph);
  for (unsigned n = 0; n < graph->live_out_count; n++)
    graph->live_outs[n].crf_register = piece->writes[n];
  ARENA_PUSH(piece->nest->arena, compound->parts, compound->part_count, {.graph = *graph});
}

static Piece *open_pieces(const Nest *tree, unsigned count) {
  TermPool *variables = term_pool_create(tree->arena);
  Piece *pieces = ARENA_NEW(tree->arena, Piece, count);
  for (Piece *piece = pieces; piece < pieces + count; piece++) {
    piece->nest = nest_create(tree->arena, variables, tree->memory);
    piece->nest->is_kernel = true;
    piece->nest->loc = tree->loops[nest_outermost(tree)].begin->loc;
    piece->copies = ARENA_NEW(tree->arena, Expr *, tree->expr_count);
  }
  return pieces;
}

static const char *write_glue(const Machine *machine, const Registers *registers,
                              const Outline *outline, const GluedKernel *kernels, bool is_frugal,
                              Glued *glued) {
  const Nest *tree = outline->variation.tree;
  *glued = (Glued){0};
  Glue glue = {outline,
               tree,
               registers,
               glued,
               .pieces = open_pieces(tree, outline->inner_count + 1),
               .is_frugal = is_frugal};
  for (unsigned counter = 0; counter < COMPOUND_COUNTERS; counter++)
    glue_add_variable(&glue, RANGE_ANY,
                      counter == COUNTER_REPEATS ? glue_told_repeats(outline) : NULL);
  CounterState counters[COUNTER_ROWS + 1] = {0};
  Graph *graphs = ARENA_NEW(tree->arena, Graph, outline->inner_count);
  unsigned count = 0;
  EACH_STATEMENT(statement, tree) {
    if (count < outline->inner_count &&
        statement == tree->loops[outline->inner[count].loop].begin) {
      graphs[count] = add_kernel(&glue, &glue.pieces[count], &kernels[count], statement, counters);
      count++;
    } else if (outline->variation.counters[statement->loop] && statement->uses &&
               (statement->opcode == EXPR_LOAD || statement->opcode == EXPR_STORE)) {
      add_access(&glue, &glue.pieces[count], statement);
    }
    if (glue.refusal) return glue.refusal;
  }
  close_trip(&glue, &glue.pieces[count], counters);
  for (Counter counter = COUNTER_TRIPS; counter <= COUNTER_ROWS; counter++)
    if (counters[counter].at_first) glue_set_first(&glue, counter, counters[counter].at_first);
  for (unsigned n = 0; n <= count; n++) {
    add_piece(&glue, machine, &glue.pieces[n]);
    if (n < count)
      ARENA_PUSH(tree->arena, glued->compound.parts, glued->compound.part_count,
                 {graphs[n], kernels[n].options});
  }
  if (!glue.refusal && compound_phases(&glued->compound) > LOOP_MAX_PHASES)
    return "its inner loops, and the work between them, need more phases than the array has";
  return glue.refusal;
}

const char *glue_kernels(const Machine *machine, const Registers *registers, const Outline *outline,
                         const GluedKernel *kernels, Glued *glued) {
  const char *refusal = write_glue(machine, registers, outline, kernels, false, glued);
  return refusal && glued->handover.live_in_count == registers->count
             ? write_glue(machine, registers, outline, kernels, true, glued)
             : refusal;
}
