#include "sim/loop_check/difference.h"
#include "arch/binary32.h"
#include "sim/program/source_map.h"
#include "sim/session/faults.h"

static bool is_bookkeeping(const Program *program, uint32_t address) {
  static const char prefix[] = "__trefoil_";
  for (size_t n = 0; n < program->symbol_count; n++) {
    const Symbol *symbol = &program->symbols[n];
    if (address - symbol->address < symbol->bytes &&
        strncmp(symbol->name, prefix, sizeof prefix - 1) == 0)
      return true;
  }
  return false;
}

static bool has_floats(const Call *call, const char *kind) {
  const char *floats = json_string_value(json_object_get(call->claim->remark, "floats"));
  return floats && strcmp(floats, kind) == 0;
}

bool difference_is_allowed(const Call *call) { return has_floats(call, "relaxed"); }

// C leaves open which NaN an operation gives. LLVM may drop or move one in the core's version, as
// in x * 1 or -(a * b), so that a payload or a sign survives on one side alone.
static bool are_nans_alike(const Call *call, uint32_t one, uint32_t other) {
  bool is_made = (one & ~BINARY32_SIGN) == BINARY32_NAN || (other & ~BINARY32_SIGN) == BINARY32_NAN;
  return is_made && binary32_is_nan(one) && binary32_is_nan(other) && has_floats(call, "exact");
}

static Difference difference_at(const JournalEntry *entry, unsigned byte) {
  byte -= byte % entry->width;
  return (Difference){DIFFERENCE_MEMORY, entry->address + byte, entry->width,
                      memory_get(entry->word + byte, entry->width),
                      memory_get((const uint8_t *)&entry->on_core + byte, entry->width)};
}

// The frames below the call's are those of functions that have returned.
static bool is_dead(const Call *call, uint32_t lowest_sp, uint32_t address) {
  for (unsigned n = 0; n < call->dead_count; n++) {
    if (address - call->dead[n].address < call->dead[n].bytes) return true;
  }
  return address >= lowest_sp && address < call_sp(call);
}

static Difference search(const Program *program, const Journal *journal, const Call *call,
                         uint32_t lowest_sp) {
  for (size_t n = 0; n < journal->count; n++) {
    const JournalEntry *entry = &journal->entries[n];
    uint32_t on_array = memory_get(entry->word, 4), bits = on_array ^ entry->on_core;
    if (bits && are_nans_alike(call, on_array, entry->on_core)) continue;
    for (unsigned byte = 0; bits && byte < 4; byte++) {
      if (entry->compared >> byte & 1 && (uint8_t)(bits >> 8 * byte) &&
          !is_dead(call, lowest_sp, entry->address + byte) &&
          !is_bookkeeping(program, entry->address + byte))
        return difference_at(entry, byte);
    }
  }
  return (Difference){0};
}

Difference difference_find(const Program *program, const Call *call, const Shadow *shadow) {
  const Checkpoint *on_array = &call->checkpoint, *on_core = &shadow->checkpoint;
  if (on_array->exit != on_core->exit) return (Difference){.kind = DIFFERENCE_EXIT};
  uint32_t lowest_sp = call->lowest_sp < shadow->lowest_sp ? call->lowest_sp : shadow->lowest_sp;
  Difference difference = search(program, &shadow->stores, call, lowest_sp);
  // Without symbols, the buffers cannot be told from the program's own variables.
  if (!difference.kind && (program->symbol_count || !call->uses_dma))
    difference = search(program, &call->stores, call, lowest_sp);
  for (unsigned n = 0; !difference.kind && n < on_array->count && n < on_core->count; n++) {
    if (on_array->values[n] != on_core->values[n] &&
        !are_nans_alike(call, on_array->values[n], on_core->values[n]))
      difference = (Difference){DIFFERENCE_RESULT, n, 4, on_array->values[n], on_core->values[n]};
  }
  return difference;
}

static const char *place_of(Run *run, uint32_t pc) {
  SourcePlace places[SOURCE_MAX_INLINING];
  source_of_instruction(run->program, pc, places);
  return source_describe(&run->arena, places[0], pc);
}

static const char *author_of(Run *run, const Journal *journal, Difference difference) {
  const JournalEntry *entry = NULL;
  for (unsigned n = 0; !entry && n < difference.bytes; n++)
    entry = journal_find(journal, difference.where + n);
  if (!entry) return ", which does not store to it";
  Author author = entry->author;
  if (!author.is_array)
    return arena_printf(&run->arena, "\n  stored at %s", place_of(run, author.address));
  SourcePlace place =
      source_of_operation(run->program, author.address, author.context, author.cell);
  return arena_printf(&run->arena, "\n  stored at %s (cell %s, context %u)",
                      source_describe(&run->arena, place, author.address),
                      machine_cell_name(&run->model->machine, author.cell).text, author.context);
}

static const char *fault_of_shadow(Run *run, const Shadow *shadow) {
  Model *real = run->model;
  run->model = shadow->model;
  const char *text = fault_of_trap(run);
  run->model = real;
  return text;
}

static const char *details(Run *run, const Call *call, const Shadow *shadow,
                           Difference difference) {
  Arena *arena = &run->arena;
  int digits = 2 * (int)difference.bytes;
  switch (difference.kind) {
  case DIFFERENCE_EXIT:
    return arena_printf(arena,
                        "it leaves by exit %u on the array\n  to %s\n"
                        "but by exit %u on the core\n  to %s",
                        call->checkpoint.exit, place_of(run, call->checkpoint.pc),
                        shadow->checkpoint.exit, place_of(run, shadow->checkpoint.pc));
  case DIFFERENCE_MEMORY:
    return arena_printf(arena, "%s becomes 0x%0*x on the array%s\nbut 0x%0*x on the core%s",
                        fault_address(run, difference.where), digits, difference.on_array,
                        author_of(run, &call->stores, difference), digits, difference.on_core,
                        author_of(run, &shadow->stores, difference));
  case DIFFERENCE_RESULT:
    return arena_printf(arena, "its result %u is 0x%08x on the array, but 0x%08x on the core",
                        difference.where + 1, difference.on_array, difference.on_core);
  case DIFFERENCE_CORE_FAULTS:
    return arena_printf(arena, "it ends on the array, but faults on the core: %s",
                        fault_of_shadow(run, shadow));
  case DIFFERENCE_CORE_RUNS_ON:
    return arena_printf(arena, "it ends on the array, but runs on and on on the core\n  at %s",
                        place_of(run, shadow->model->pc));
  case DIFFERENCE_ARRAY_FAULTS:
    return arena_printf(arena, "it ends on the core, but faults when offloaded: %s",
                        fault_of_trap(run));
  default: return "it ends on the core, but does not come to its end when offloaded";
  }
}

const char *difference_describe(Run *run, const Call *call, const Shadow *shadow,
                                Difference difference) {
  SourcePlace loop = source_of_remark(call->claim->remark);
  return arena_printf(&run->arena, "the array and the core disagree on a loop\n  at %s\n%s",
                      source_describe(&run->arena, loop, call->pc),
                      details(run, call, shadow, difference));
}

const char *difference_blame_restrict(Run *run, Overlap overlap) {
  static const char cause[] =
      "\nthe loop relies on 'restrict'; such pointers would cause this if they overlap";
  if (!overlap.address) return cause;
  return arena_printf(&run->arena, "%s. %s is\n  %s at %s\n  then %s at %s", cause,
                      fault_address(run, overlap.address),
                      overlap.first_stores ? "stored" : "loaded", place_of(run, overlap.first_pc),
                      overlap.second_stores ? "stored" : "loaded",
                      place_of(run, overlap.second_pc));
}
