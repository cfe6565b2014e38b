#include "compiler/offload/remarks.h"
#include <string.h>

#define RUNTIME_PREFIX "<runtime>/"

// A file's name need not be UTF-8.
static json_t *text(Arena *arena, const char *words) {
  json_t *string = json_string(words ? words : "");
  if (string) return string;
  char *plain = arena_printf(arena, "%s", words);
  for (char *at = plain; *at; at++)
    if (*at & 0x80) *at = '?';
  return json_string(plain);
}

static json_t *add_remark(Program *program, LoopPlace place, bool offloaded) {
  json_t *remark =
      json_pack("{so si si si so sb}", "file", text(program->arena, place.loc.file), "line",
                place.loc.line, "column", place.loc.column, "end_line", place.end_line, "function",
                text(program->arena, place.function), "offloaded", offloaded);
  if (place.loc.file && strncmp(place.loc.file, RUNTIME_PREFIX, strlen(RUNTIME_PREFIX)) == 0)
    json_object_set_new(remark, "runtime", json_true());
  json_array_append_new(program->remarks, remark);
  return remark;
}

void remark_refusal(Program *program, LoopPlace place, Refusal refusal) {
  if (!place.loc.line) return;
  json_t *remark = add_remark(program, place, false);
  json_object_set_new(remark, "reason", text(program->arena, refusal.reason));
  if (refusal.advice) json_object_set_new(remark, "advice", json_string(refusal.advice));
}

void remark_withdraw(Program *program, size_t index, Refusal refusal) {
  static const char *const kept[] = {"file", "line", "column", "end_line", "function", "runtime"};
  json_t *remark = json_object();
  for (size_t i = 0; i < sizeof kept / sizeof *kept; i++)
    json_object_set(remark, kept[i],
                    json_object_get(json_array_get(program->remarks, index), kept[i]));
  json_object_update_new(remark, json_pack("{sb ss ss}", "offloaded", false, "reason",
                                           refusal.reason, "advice", refusal.advice));
  json_array_set_new(program->remarks, index, remark);
}

static bool has_carried_order(const Graph *graph) {
  for (unsigned i = 0; i < graph->order_count; i++)
    if (graph->orders[i].distance) return true;
  return false;
}

static Refusal bound_of(const Plan *plan) {
  const Graph *graph = &plan->chosen->selection.graph;
  const Bounds *bounds = &plan->chosen->mapping.bounds;
  switch (bounds->kind) {
  case BOUND_CELLS: return (Refusal){"the number of cells", NULL};
  case BOUND_LANES: return (Refusal){"the lanes to memory", NULL};
  case BOUND_MULTIPLIERS: return (Refusal){"the multipliers", NULL};
  case BOUND_STAGES: return (Refusal){"the length of one trip", NULL};
  default: break;
  }
  bool is_memory = has_carried_order(graph);
  return (Refusal){arena_printf(plan->program->arena, "a recurrence%s (line %u)",
                                is_memory ? " through memory" : "",
                                graph->nodes[bounds->recurrence_node].loc.line),
                   is_memory ? "if the accesses never meet, mark the pointers restrict" : NULL};
}

static json_t *tables_of(const Plan *plan) {
  Arena *arena = plan->program->arena;
  json_t *tables = json_array();
  for (unsigned i = 0; i < plan->dependences.streams.count; i++) {
    const Stream *stream = plan->dependences.streams.items[i];
    if (!stream->is_indexed || stream->is_window || !linear_is_invariant(stream->linear) ||
        term_is(stream->linear.base, 0))
      continue;
    const Table *table = NULL;
    for (unsigned t = 0; t < plan->tables.count; t++)
      if (plan->tables.items[t].stream == stream) table = &plan->tables.items[t];
    const char *reason = plan->program->options->table_copies == 1 ? "--table-copies says so"
                         : !stream->is_bounded                     ? "its size is not known"
                                               : "copies would not pay for this many trips";
    if (table)
      reason = arena_printf(
          arena, "%s %u entries, %s, from %u trips",
          table->is_counters ? "private counters for" : "look-ups in", table->count,
          plan->program->options->table_copies ? "as --table-copies says" : "as many as fit",
          plan->fewest_trips > plan->fewest_in_all ? plan->fewest_trips : plan->fewest_in_all);
    json_array_append_new(tables,
                          json_pack("{so si si ss}", "name",
                                    text(arena, stream->object ? ir_name(stream->object) : ""),
                                    "copies", table ? table->copies : 1, "bytes",
                                    table ? table->copies * table->count * table->element_bytes : 0,
                                    "reason", reason));
  }
  return tables;
}

static json_t *sources_of(const Plan *plan) {
  const Mapping *mapping = &plan->chosen->mapping;
  unsigned cells = machine_cells(plan->program->machine);
  json_t *sources = json_array();
  for (unsigned word = 0; word < mapping->config.contexts * cells; word++) {
    if (mapping->node_of_word[word] < 0) continue;
    SrcLoc loc = plan->chosen->selection.graph.nodes[mapping->node_of_word[word]].loc;
    json_array_append_new(
        sources, json_pack("{si si so si}", "context", word / cells, "cell", word % cells, "file",
                           text(plan->program->arena, loc.file), "line", loc.line));
  }
  return sources;
}

void remark_plan(const Plan *plan, LLVMValueRef image) {
  const Mapping *mapping = &plan->chosen->mapping;
  const Bounds *bounds = &mapping->bounds;
  Refusal bound = bound_of(plan);
  json_t *remark = add_remark(plan->program, plan->place, true);
  json_t *figures = json_pack(
      "{si si si si sf so ss ss* si si si si si si ss so}", "operations",
      plan->chosen->selection.graph.node_count, "unroll", plan->chosen->body->unroll, "ii",
      mapping->ii, "mii", bounds->mii, "map_seconds", plan->map_seconds, "tables", tables_of(plan),
      "bound", bound.reason, "advice", bound.advice, "length", mapping->length, "critical_path",
      bounds->critical_path, "recurrence_ii", bounds->recurrence_ii, "resource_ii",
      bounds->resource_ii, "fewest_trips", plan->fewest_trips, "checks",
      plan->dependences.check_count, "symbol", ir_name(image), "sources", sources_of(plan));
  if (plan->chosen->jam > 1) json_object_set_new(figures, "jam", json_integer(plan->chosen->jam));
  if (plan->longest_row)
    json_object_set_new(figures, "longest_row", json_integer(plan->longest_row));
  json_object_update(remark, figures);
  if (plan->region.rows) {
    json_object_set_new(remark, "nest_line", json_integer(plan->outer_place.loc.line));
    json_t *outer = add_remark(plan->program, plan->outer_place, true);
    json_object_del(figures, "symbol");
    json_object_del(figures, "sources");
    json_object_update(outer, figures);
    json_object_set_new(outer, "inner_line", json_integer(plan->place.loc.line));
  }
  json_decref(figures);
}

SourceLoops remarks_list_loops(Program *program) {
  SourceLoops loops = {0};
  EACH_FUNCTION(function, program->module) {
    if (LLVMIsDeclaration(function)) continue;
    Analysis *analysis = analysis_open(function);
    for (unsigned i = 0; i < analysis_loop_count(analysis); i++) {
      Loop *loop = analysis_loop(analysis, i);
      bool is_forced = loop_has_option(loop, MARK_OFFLOAD);
      if (is_forced) loop_add_option(loop, "llvm.loop.unroll.disable");
      if (loop_place(loop).end_line)
        ARENA_PUSH(program->arena, loops.items, loops.count, {loop_place(loop), is_forced});
    }
    analysis_close(analysis);
  }
  return loops;
}

static const char *key_of(Arena *arena, const json_t *file, json_int_t line, json_int_t column) {
  return arena_printf(arena, "%lld:%lld:%s", line, column, json_string_value(file));
}

// By place: a remark of each loop, an offloaded one if there is any.
static json_t *index_remarks(const Program *program) {
  json_t *by_place = json_object(), *remark;
  size_t index;
  json_array_foreach(program->remarks, index, remark) {
    const char *key = key_of(program->arena, json_object_get(remark, "file"),
                             json_integer_value(json_object_get(remark, "line")),
                             json_integer_value(json_object_get(remark, "column")));
    if (!json_object_get(by_place, key) || json_is_true(json_object_get(remark, "offloaded")))
      json_object_set(by_place, key, remark);
  }
  return by_place;
}

void remarks_complete(Program *program, const SourceLoops *loops) {
  json_t *by_place = index_remarks(program);
  for (unsigned i = 0; i < loops->count; i++) {
    LoopPlace place = loops->items[i].place;
    json_t *file = text(program->arena, place.loc.file);
    const char *key = key_of(program->arena, file, place.loc.line, place.loc.column);
    json_decref(file);
    if (!json_object_get(by_place, key)) {
      remark_refusal(program, place,
                     (Refusal){"the optimiser unrolled it fully or did without it", NULL});
      json_object_set(by_place, key,
                      json_array_get(program->remarks, json_array_size(program->remarks) - 1));
    }
    const char *reason =
        json_string_value(json_object_get(json_object_get(by_place, key), "reason"));
    if (reason && loops->items[i].is_forced && !program->options->no_offload)
      program_fail(program, arena_printf(program->arena,
                                         "%s:%u: error: the loop is marked TREFOIL_OFFLOAD, but %s",
                                         place.loc.file, place.loc.line, reason));
  }
  json_decref(by_place);
}
