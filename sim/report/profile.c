#include "sim/report/profile.h"
#include "arch/isa.h"
#include "arch/riscv.h"
#include "support/json.h"
#include <stdlib.h>
#include <string.h>

static FunctionCycles *function_named(Page *page, Profile *profile, const char *name) {
  if (!name || !*name) name = "(no name)";
  for (size_t n = profile->function_count; n-- > 0;) {
    if (strcmp(profile->functions[n].name, name) == 0) return &profile->functions[n];
  }
  ARENA_PUSH(&page->arena, profile->functions, profile->function_count,
             (FunctionCycles){.name = name});
  return &profile->functions[profile->function_count - 1];
}

static void add_remarks(Page *page, Profile *profile) {
  const json_t *remarks = program_loops(page->program);
  for (size_t n = 0; n < json_array_size(remarks); n++) {
    const json_t *remark = json_array_get(remarks, n);
    LoopCycles loop = {.place = source_of_remark(remark),
                       .remark = remark,
                       .image = program_loop_image(page->program, remark),
                       .end_line = (unsigned)json_integer_at(remark, "end_line")};
    if (loop.end_line < loop.place.line) loop.end_line = loop.place.line;
    ARENA_PUSH(&page->arena, profile->loops, profile->loop_count, loop);
  }
}

static LoopCycles *loop_with_image(Page *page, Profile *profile, uint32_t image) {
  for (size_t n = 0; image && n < profile->loop_count; n++) {
    if (profile->loops[n].image == image) return &profile->loops[n];
  }
  ARENA_PUSH(&page->arena, profile->loops, profile->loop_count,
             (LoopCycles){.place = source_of_loop(page->program, image), .image = image});
  return &profile->loops[profile->loop_count - 1];
}

static void add_array(Page *page, Profile *profile) {
  const json_t *loops = json_object_get(page->stats, "loops");
  for (size_t n = 0; n < json_array_size(loops); n++) {
    const json_t *stats = json_array_get(loops, n);
    LoopCycles *loop = loop_with_image(page, profile, (uint32_t)json_integer_at(stats, "image"));
    loop->stats = stats;
    loop->array = page_number(stats, "load_cycles") + page_number(stats, "init_cycles") +
                  page_number(stats, "kernel_cycles") + page_number(stats, "final_cycles");
    function_named(page, profile, loop->place.function)->array += loop->array;
    profile->array += loop->array;
  }
}

// The two loops of a nest have one image, and the first of them has its cycles.
static LoopCycles *home_of(LoopCycles *loops, LoopCycles *loop) {
  while (loop->image && loops->image != loop->image) loops++;
  return loop->image ? loops : loop;
}

// Of copies of one loop, the likeliest home of the core's cycles is one that stayed on the core,
// and then the version that the array ran most.
static bool is_closer(LoopCycles *loops, LoopCycles *loop, LoopCycles *than) {
  unsigned lines = loop->end_line - loop->place.line,
           other_lines = than->end_line - than->place.line;
  if (lines != other_lines) return lines < other_lines;
  return than->image && (!loop->image || home_of(loops, loop)->array > home_of(loops, than)->array);
}

static LoopCycles *loop_around(Profile *profile, SourcePlace place) {
  LoopCycles *best = NULL;
  for (LoopCycles *loop = profile->loops; loop < profile->loops + profile->loop_count; loop++) {
    if (place.line < loop->place.line || place.line > loop->end_line ||
        !source_same_file(place.file, loop->place.file))
      continue;
    if (!best || is_closer(profile->loops, loop, best)) best = loop;
  }
  return best ? home_of(profile->loops, best) : NULL;
}

// Returns its loop. An instruction that the optimiser left without a line shares that of the one
// before.
static LoopCycles *add_instruction(Page *page, Profile *profile, uint32_t pc, double cycles,
                                   LoopCycles *before) {
  SourcePlace places[SOURCE_MAX_INLINING];
  unsigned count = source_of_instruction(page->program, pc, places);
  FunctionCycles *function = function_named(page, profile, places[0].function);
  size_t available;
  const uint8_t *instruction = program_contents(page->program, pc, &available);
  if (instruction && (*instruction & OPCODE_MASK) == ISA_OPCODE_LOOP) {
    function->waiting += cycles;
    profile->waiting += cycles;
    return before;
  }
  function->core += cycles;
  LoopCycles *loop = places[0].file && places[0].line == 0 ? before : NULL;
  for (unsigned n = 0; n < count && !loop; n++) loop = loop_around(profile, places[n]);
  if (loop) loop->core += cycles;
  return loop;
}

static int descending(double a, double b) { return (a < b) - (a > b); }

static int busiest_function_first(const void *left, const void *right) {
  const FunctionCycles *a = left, *b = right;
  int order = descending(a->core + a->array, b->core + b->array);
  return order ? order : strcmp(a->name, b->name);
}

static int busiest_loop_first(const void *left, const void *right) {
  const LoopCycles *a = left, *b = right;
  return a->array != b->array ? descending(a->array, b->array) : descending(a->core, b->core);
}

Profile profile_gather(Page *page) {
  Profile profile = {0};
  add_remarks(page, &profile);
  add_array(page, &profile);
  const json_t *stretches = json_object_get(page->stats, "profile");
  for (size_t n = 0; n < json_array_size(stretches); n++) {
    const json_t *stretch = json_array_get(stretches, n),
                 *cycles = json_object_get(stretch, "cycles");
    uint32_t pc = (uint32_t)json_integer_at(stretch, "pc");
    LoopCycles *loop = NULL;
    for (uint32_t k = 0; k < json_array_size(cycles); k++)
      loop = add_instruction(page, &profile, pc + 4 * k,
                             json_number_value(json_array_get(cycles, k)), loop);
  }
  if (profile.functions)
    qsort(profile.functions, profile.function_count, sizeof *profile.functions,
          busiest_function_first);
  if (profile.loops)
    qsort(profile.loops, profile.loop_count, sizeof *profile.loops, busiest_loop_first);
  return profile;
}
