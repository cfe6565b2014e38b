#include "sim/profile/core_loops.h"
#include "arch/isa.h"
#include "arch/riscv.h"
#include "support/json.h"
#include "support/text.h"
#include <stdlib.h>
#include <string.h>

CoreLoop *core_loops_find(const CoreLoops *loops, const json_t *place) {
  json_int_t line = json_integer_at(place, "line");
  for (CoreLoop *loop = loops->items; loop < loops->items + loops->count; loop++)
    if (loop->place.line == line && loop->column == json_integer_at(place, "column") &&
        strcmp(loop->place.file, json_text_at(place, "file")) == 0)
      return loop;
  return NULL;
}

static CoreLoops list_loops(Arena *arena, const json_t *remarks) {
  CoreLoops loops = {0};
  for (size_t n = 0; n < json_array_size(remarks); n++) {
    const json_t *remark = json_array_get(remarks, n);
    CoreLoop loop = {source_of_remark(remark), (unsigned)json_integer_at(remark, "column"),
                     .end_line = (unsigned)json_integer_at(remark, "end_line")};
    if (loop.end_line < loop.place.line) loop.end_line = loop.place.line;
    if (!loop.place.file) continue;
    if (!core_loops_find(&loops, remark)) ARENA_PUSH(arena, loops.items, loops.count, loop);
    CoreLoop *listed = core_loops_find(&loops, remark);
    if (listed && json_is_true(json_object_get(remark, "offloaded"))) listed->is_offloaded = true;
  }
  return loops;
}

static bool spans(const CoreLoop *loop, const char *file, unsigned line) {
  return line >= loop->place.line && line <= loop->end_line &&
         source_same_file(file, loop->place.file);
}

static bool begins_after(const CoreLoop *loop, const CoreLoop *other) {
  return loop->place.line != other->place.line ? loop->place.line > other->place.line
                                               : loop->column > other->column;
}

// Of those round a line, the innermost begins last.
static CoreLoop *loop_around(const CoreLoops *loops, SourcePlace place) {
  CoreLoop *best = NULL;
  for (CoreLoop *loop = loops->items; loop < loops->items + loops->count; loop++)
    if (spans(loop, place.file, place.line) && (!best || begins_after(loop, best))) best = loop;
  return best;
}

bool core_loops_waits_at(const Program *program, uint32_t pc) {
  size_t available;
  const uint8_t *instruction = program_contents(program, pc, &available);
  return instruction && (*instruction & OPCODE_MASK) == ISA_OPCODE_LOOP;
}

// An instruction that the optimiser left without a line shares the loop of the one before.
static void add_stretch(const CoreLoops *loops, const Program *program, const json_t *stretch) {
  const json_t *cycles = json_object_get(stretch, "cycles");
  uint32_t pc = (uint32_t)json_integer_at(stretch, "pc");
  CoreLoop *loop = NULL;
  for (size_t k = 0; k < json_array_size(cycles); k++, pc += 4) {
    if (core_loops_waits_at(program, pc)) continue;
    SourcePlace places[SOURCE_MAX_INLINING];
    unsigned count = source_of_instruction(program, pc, places);
    if (!places[0].file || places[0].line) loop = NULL;
    for (unsigned n = 0; n < count && !loop; n++) loop = loop_around(loops, places[n]);
    if (!loop) continue;
    loop->cycles += json_integer_value(json_array_get(cycles, k));
    loop->misses += json_integer_value(json_array_get(json_object_get(stretch, "misses"), k));
    loop->bus_words += json_integer_value(json_array_get(json_object_get(stretch, "bus_words"), k));
  }
}

static bool holds(const CoreLoop *outer, const CoreLoop *inner) {
  return spans(outer, inner->place.file, inner->end_line) && !begins_after(outer, inner);
}

// A nest's configuration is named in the remark of one inner loop, but runs them all.
static void add_array_calls(const CoreLoops *loops, const Program *program, const json_t *ran) {
  const json_t *remark = program_loop_at(program, (uint32_t)json_integer_at(ran, "image"));
  const CoreLoop *own = core_loops_find(loops, remark), *nest = own;
  CoreLoop *end = loops->items + loops->count;
  for (const CoreLoop *loop = loops->items; own && loop < end; loop++)
    if (loop->place.line == json_integer_at(remark, "nest_line") &&
        (nest == own || holds(loop, nest)))
      nest = loop;
  for (CoreLoop *loop = loops->items; own && loop < end; loop++)
    if (loop == own || (loop->is_offloaded && holds(nest, loop)))
      loop->array_calls += json_integer_at(ran, "calls");
}

static void add_cause(Arena *arena, CoreLoop *loop, const char *cause) {
  for (size_t n = 0; n < loop->cause_count; n++)
    if (strcmp(loop->causes[n], cause) == 0) return;
  ARENA_PUSH(arena, loop->causes, loop->cause_count, cause);
}

static const char *times(Arena *arena, json_int_t count) {
  return count == 1 ? "once" : arena_printf(arena, "%s times", text_grouped(arena, count));
}

// Those that led to the core come first.
static int weightiest_first(const void *left, const void *right) {
  const json_t *one = *(const json_t *const *)left, *other = *(const json_t *const *)right;
  int order = json_is_true(json_object_get(one, "tries_another")) -
              json_is_true(json_object_get(other, "tries_another"));
  json_int_t first = json_integer_at(one, "failures"), second = json_integer_at(other, "failures");
  return order ? order : (first < second) - (first > second);
}

// A guard of a nest also decides for the loops inside it.
static void add_guards(Arena *arena, const CoreLoops *loops, CoreLoop *loop, const json_t *guards) {
  const json_t **failed = NULL;
  size_t count = 0;
  for (size_t n = 0; n < json_array_size(guards); n++) {
    const json_t *guard = json_array_get(guards, n);
    const CoreLoop *guarded = core_loops_find(loops, guard);
    if (guarded && holds(guarded, loop))
      // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
      ARENA_PUSH(arena, failed, count, guard);
  }
  if (count) qsort((void *)failed, count, sizeof(json_t *), weightiest_first);
  for (size_t n = 0; n < count; n++) {
    const json_t *guard = failed[n];
    bool is_own = core_loops_find(loops, guard) == loop;
    add_cause(
        arena, loop,
        arena_printf(
            arena, "a guard%s failed %s in %s%s: %s",
            is_own
                ? ""
                : arena_printf(arena, " of the nest on line %lld", json_integer_at(guard, "line")),
            times(arena, json_integer_at(guard, "failures")),
            text_grouped(arena, json_integer_at(guard, "calls")),
            json_is_true(json_object_get(guard, "tries_another")) ? ", for another version" : "",
            json_text_at(guard, "cause")));
  }
}

static void add_remarks(Arena *arena, const CoreLoops *loops, const json_t *remarks) {
  for (size_t n = 0; n < json_array_size(remarks); n++) {
    const json_t *remark = json_array_get(remarks, n);
    CoreLoop *loop = core_loops_find(loops, remark);
    if (!loop) continue;
    if (*json_text_at(remark, "reason")) add_cause(arena, loop, json_text_at(remark, "reason"));
    if (*json_text_at(remark, "advice")) loop->advice = json_text_at(remark, "advice");
  }
}

static void add_outcome(Arena *arena, CoreLoop *loop, bool knows_guards) {
  if (loop->array_calls)
    add_cause(arena, loop,
              arena_printf(arena, "it ran on the array %s%s", times(arena, loop->array_calls),
                           knows_guards && !loop->cause_count
                               ? ", and no guard failed; this is the core's part in those calls"
                               : ""));
  else if (!loop->cause_count)
    add_cause(arena, loop, "it has a configuration, but the core ran it every time");
}

static int hottest_first(const void *left, const void *right) {
  const CoreLoop *one = left, *other = right;
  if (one->cycles != other->cycles) return one->cycles > other->cycles ? -1 : 1;
  int by_file = strcmp(one->place.file, other->place.file);
  return by_file ? by_file : begins_after(one, other) - begins_after(other, one);
}

CoreLoops core_loops_gather(Arena *arena, const Program *program, const json_t *stats) {
  CoreLoops loops = list_loops(arena, program_loops(program));
  const json_t *stretches = json_object_get(stats, "profile"),
               *ran = json_object_get(stats, "loops"), *guards = json_object_get(stats, "guards");
  if (!loops.count) return loops;
  for (size_t n = 0; n < json_array_size(stretches); n++)
    add_stretch(&loops, program, json_array_get(stretches, n));
  for (size_t n = 0; n < json_array_size(ran); n++)
    add_array_calls(&loops, program, json_array_get(ran, n));
  qsort(loops.items, loops.count, sizeof *loops.items, hottest_first);
  add_remarks(arena, &loops, program_loops(program));
  for (CoreLoop *loop = loops.items; loop < loops.items + loops.count && loop->cycles; loop++) {
    add_guards(arena, &loops, loop, guards);
    add_outcome(arena, loop, guards);
  }
  return loops;
}
