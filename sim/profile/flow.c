#include "sim/profile/flow.h"
#include "arch/instruction.h"
#include "arch/riscv.h"
#include "support/json.h"

// Of one function, as the table describes it.
typedef struct {
  uint32_t first, count;
} Blocks;

// The marked ones that the run came to.
typedef struct {
  uint32_t *pcs;
  size_t count;
} Decisions;

static bool holds(Blocks blocks, Mark mark) {
  return mark_kind(mark) && mark_number(mark) - blocks.first < blocks.count;
}

// For each word of the code. A function may also be entered by a jump, from another's tail.
static uint64_t *count_calls(Arena *arena, const Program *program, const MarkedCode *code) {
  const Edges *edges = code->edges;
  uint64_t *calls = ARENA_NEW(arena, uint64_t, edges->map.words);
  const Symbol **begun = ARENA_NEW(arena, const Symbol *, edges->map.words);
  for (const Symbol *symbol = program->symbols; symbol < program->symbols + program->symbol_count;
       symbol++) {
    uint32_t word = code_map_index(&edges->map, symbol->address);
    if (word < edges->map.words && symbol->bytes) begun[word] = symbol;
  }
  for (uint32_t word = 0; word < edges->map.words; word++) {
    for (const Edge *edge = edges->from[word]; edge; edge = edge->next) {
      uint32_t target = code_map_index(&edges->map, edge->target);
      if (target >= edges->map.words || !begun[target]) continue;
      bool is_inside = 4 * (word - target) < begun[target]->bytes;
      bool links = opcode_of(code->code[word]) != OPCODE_BRANCH && rd_of(code->code[word]);
      if (links || !is_inside) calls[target] += edge->counts[VIEW_ON_CORE];
    }
  }
  return calls;
}

static void add_edges(json_t *list, const MarkedCode *code, Blocks blocks, uint32_t pc) {
  Mark from = marked_code_decision(code, pc);
  if (mark_kind(from) == MARK_GUARD || !holds(blocks, from)) return;
  for (const Edge *edge = edges_from(code->edges, pc); edge; edge = edge->next) {
    if (!edge->counts[VIEW_ON_CORE]) continue;
    Destination to = marked_code_follow(code, pc, edge, VIEW_ON_CORE);
    if (to.decision == from && mark_kind(from) == MARK_CHOICE && !to.goes_back && !to.body)
      continue; // the choice is not yet made
    json_t *json = json_pack("{si}", "from", mark_number(from) - blocks.first);
    if (holds(blocks, to.body)) json_set_integer(json, "via", mark_number(to.body) - blocks.first);
    if (holds(blocks, to.decision))
      json_set_integer(json, "to", mark_number(to.decision) - blocks.first);
    json_set_integer(json, "count", edge->counts[VIEW_ON_CORE]);
    json_set_integer(json, "streak",
                     (uint64_t)(edge->squares / (double)edge->counts[VIEW_ON_CORE] + 0.5));
    json_array_append_new(list, json);
  }
}

static json_t *function_to_json(const Program *program, const MarkedCode *code,
                                const uint64_t *calls, const Decisions *decisions,
                                const json_t *function) {
  Blocks blocks = {(uint32_t)json_integer_at(function, "first"),
                   (uint32_t)json_integer_at(function, "blocks")};
  const char *name = json_text_at(function, "name");
  const Symbol *symbol = program_symbol_named(program, name);
  uint32_t first = symbol ? code_map_index(&code->edges->map, symbol->address) : UINT32_MAX;
  json_t *edges = json_array();
  // The compiler may have moved some of its blocks to a function of their own.
  for (const uint32_t *pc = decisions->pcs; pc < decisions->pcs + decisions->count; pc++)
    add_edges(edges, code, blocks, *pc);
  return json_pack("{ss sI sI so}", "name", name, "checksum", json_integer_at(function, "checksum"),
                   "calls", (json_int_t)(first < code->edges->map.words ? calls[first] : 0),
                   "edges", edges);
}

json_t *flow_to_json(Arena *arena, const Program *program, const MarkedCode *code) {
  const uint64_t *calls = count_calls(arena, program, code);
  Decisions decisions = {0};
  for (uint32_t word = 0; word < code->edges->map.words; word++) {
    uint32_t pc = code_map_address(&code->edges->map, word);
    if (edges_from(code->edges, pc) && marked_code_decision(code, pc))
      ARENA_PUSH(arena, decisions.pcs, decisions.count, pc);
  }
  json_t *functions = json_array(), *function;
  size_t index;
  json_array_foreach(json_object_get(code->table, "functions"), index, function)
      json_array_append_new(functions,
                            function_to_json(program, code, calls, &decisions, function));
  return json_pack("{sI sO* so}", "checksum", json_integer_at(code->table, "checksum"), "units",
                   json_object_get(code->table, "units"), "functions", functions);
}
