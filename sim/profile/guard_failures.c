#include "sim/profile/guard_failures.h"
#include "support/json.h"
#include <string.h>

typedef struct {
  const json_t *json;
  unsigned branch_count; // in the code
  uint64_t *calls;       // that tried its version; its neighbours share them
} Guard;

typedef struct {
  Arena *arena;
  const MarkedCode *code;
  Guard *guards;
  size_t guard_count;
  unsigned *positions; // for each word of the code: how many branches of its guard come before it
} Census;

typedef struct {
  const Guard *guard;
  uint32_t pc;
  uint64_t count;
  bool tries_another; // version afterwards
} Failure;

static bool share(const json_t *one, const json_t *other, const char *key) {
  return json_equal(json_object_get(one, key), json_object_get(other, key));
}

static bool are_of_one_loop(const json_t *one, const json_t *other) {
  return share(one, other, "line") && share(one, other, "column") && share(one, other, "file");
}

static Guard *guard_marked(const Census *census, Mark mark) {
  return mark_kind(mark) == MARK_GUARD && mark_number(mark) < census->guard_count
             ? &census->guards[mark_number(mark)]
             : NULL;
}

static unsigned *position_at(const Census *census, uint32_t pc) {
  return &census->positions[code_map_index(&census->code->edges->map, pc)];
}

static void number_branches_after(const Census *census, const Guard *guard, uint32_t pc) {
  for (const Edge *edge = edges_from(census->code->edges, pc); edge; edge = edge->next) {
    Destination to = marked_code_follow(census->code, pc, edge, VIEW_AS_RUN);
    unsigned position = *position_at(census, pc) + 1;
    if (guard_marked(census, to.decision) != guard || position >= guard->branch_count ||
        position <= *position_at(census, to.pc))
      continue;
    *position_at(census, to.pc) = position;
    number_branches_after(census, guard, to.pc);
  }
}

// A guard has passed if the way leads on to a later one of its version, or to the start.
static void find_failures(const Census *census, uint32_t pc, Failure **failures, size_t *count) {
  const Guard *guard = guard_marked(census, marked_code_decision(census->code, pc));
  if (!guard) return;
  number_branches_after(census, guard, pc);
  for (const Edge *edge = edges_from(census->code->edges, pc); edge; edge = edge->next) {
    Destination to = marked_code_follow(census->code, pc, edge, VIEW_AS_RUN);
    const Guard *next = guard_marked(census, to.decision);
    bool goes_on = next && next >= guard && to.pc != pc;
    if (!edge->counts[VIEW_AS_RUN] || (goes_on && next->calls == guard->calls)) continue;
    *guard->calls += edge->counts[VIEW_AS_RUN];
    bool passes_gate =
        json_is_true(json_object_get(guard->json, "is_gate")) &&
        (to.calls || (next && next != guard && are_of_one_loop(guard->json, next->json)));
    if (!to.starts_loop && !passes_gate)
      ARENA_PUSH(census->arena, *failures, *count,
                 {guard, pc, edge->counts[VIEW_AS_RUN],
                  goes_on && are_of_one_loop(guard->json, next->json)});
  }
}

// If the code does not have a branch for each cause, it may have been any.
static const char *cause_of(const Census *census, const Failure *failure) {
  const json_t *causes = json_object_get(failure->guard->json, "causes");
  size_t count = json_array_size(causes), position = *position_at(census, failure->pc);
  bool is_known = position < count && failure->guard->branch_count % count == 0;
  const char *text = "";
  for (size_t n = 0; n < count; n++) {
    const char *cause = json_string_value(json_array_get(causes, n));
    if (cause && (!is_known || n == position) && !strstr(text, cause))
      text = arena_printf(census->arena, "%s%s%s", text, *text ? ", or " : "", cause);
  }
  return text;
}

// Inlined copies of a loop count as one.
static json_t *entry_for(json_t *list, const Failure *failure, const char *cause) {
  const json_t *guard = failure->guard->json;
  json_t *entry;
  size_t index;
  json_array_foreach(list, index, entry) {
    if (are_of_one_loop(entry, guard) && strcmp(json_text_at(entry, "cause"), cause) == 0 &&
        json_is_true(json_object_get(entry, "tries_another")) == failure->tries_another)
      return entry;
  }
  entry = json_pack("{ss sI sI ss ss sb}", "file", json_text_at(guard, "file"), "line",
                    json_integer_at(guard, "line"), "column", json_integer_at(guard, "column"),
                    "function", json_text_at(guard, "function"), "cause", cause, "tries_another",
                    failure->tries_another);
  json_array_append_new(list, entry);
  return entry;
}

static void increase(json_t *entry, const char *key, uint64_t count) {
  json_set_integer(entry, key, (uint64_t)json_integer_at(entry, key) + count);
}

static Census take_census(Arena *arena, const MarkedCode *code) {
  const json_t *table = json_object_get(code->table, "guards");
  Census census = {arena, code, ARENA_NEW(arena, Guard, json_array_size(table)),
                   json_array_size(table), ARENA_NEW(arena, unsigned, code->edges->map.words)};
  for (size_t n = 0; n < census.guard_count; n++) {
    Guard *guard = &census.guards[n];
    guard->json = json_array_get(table, n);
    guard->calls = n && share(guard->json, guard[-1].json, "version")
                       ? guard[-1].calls
                       : ARENA_NEW(arena, uint64_t, 1);
  }
  for (uint32_t word = 0; word < code->edges->map.words; word++) {
    Guard *guard = guard_marked(
        &census, marked_code_decision(code, code_map_address(&code->edges->map, word)));
    if (guard) guard->branch_count++;
  }
  return census;
}

json_t *guard_failures_to_json(Arena *arena, const MarkedCode *code) {
  Census census = take_census(arena, code);
  Failure *failures = NULL;
  size_t count = 0;
  for (uint32_t word = 0; word < code->edges->map.words; word++)
    find_failures(&census, code_map_address(&code->edges->map, word), &failures, &count);

  json_t *list = json_array(), **entries = ARENA_NEW(arena, json_t *, count);
  for (size_t n = 0; n < count; n++) {
    entries[n] = entry_for(list, &failures[n], cause_of(&census, &failures[n]));
    bool has_calls = false;
    for (size_t k = 0; k < n; k++)
      has_calls |= entries[k] == entries[n] && failures[k].guard->calls == failures[n].guard->calls;
    increase(entries[n], "failures", failures[n].count);
    if (!has_calls) increase(entries[n], "calls", *failures[n].guard->calls);
  }
  return list;
}
