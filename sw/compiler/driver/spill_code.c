#include "compiler/driver/spill_code.h"
#include "compiler/driver/link_errors.h"
#include "compiler/driver/words.h"
#include "compiler/tuning/tuning.h"
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

static int by_name(const void *left, const void *right) {
  return strcmp(((const FunctionHeat *)left)->name, ((const FunctionHeat *)right)->name);
}

// Assembly in the module can name only a function that is kept as used, and so has its address
// taken.
static bool may_be_named(LLVMValueRef function) {
  EACH_USE(use, function) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!LLVMIsACallInst(user) || LLVMGetCalledValue(user) != function) return true;
  }
  return LLVMGetLinkage(function) != LLVMInternalLinkage || llvm_has_attribute(function, "naked");
}

void spill_code_note_heat(CodeSpill *spill, const Program *program, const Heat *heat) {
  *spill = (CodeSpill){.is_on = spill->is_on};
  EACH_FUNCTION(function, program->module) {
    ARENA_PUSH(program->arena, spill->functions, spill->function_count,
               {arena_printf(program->arena, "%s", llvm_name(function)),
                heat_of_function(heat, function), may_be_named(function)});
  }
  if (spill->function_count)
    qsort(spill->functions, spill->function_count, sizeof *spill->functions, by_name);
}

static const FunctionHeat *function_named(const CodeSpill *spill, const char *name) {
  if (!spill->function_count) return NULL;
  return bsearch(&(FunctionHeat){.name = name}, spill->functions, spill->function_count,
                 sizeof *spill->functions, by_name);
}

// A function that was cut out of another since has that one's name and a suffix. NULL if unknown.
static const FunctionHeat *function_in(Arena *arena, const CodeSpill *spill,
                                       const InputSection *section) {
  if (section->source != FROM_COMPILER || !starts_with(section->section, ".text.")) return NULL;
  char *name = arena_printf(arena, "%s", section->section + strlen(".text."));
  for (char *dot;; *dot = '\0') {
    const FunctionHeat *found = function_named(spill, name);
    dot = strrchr(name, '.');
    if (found || !dot) return found;
  }
}

// 0 if the compiled program calls nothing in it.
static double heat_of_native(const CodeSpill *spill, const InputSection *section) {
  double heat = 0;
  for (size_t i = 0; i < section->symbols.count; i++) {
    const FunctionHeat *function = function_named(spill, section->symbols.items[i]);
    if (function) heat = fmax(heat, function->heat);
  }
  return heat;
}

// Nothing shows how native code calls itself. So the libraries, which are small, go last, and the
// user's other code counts as nearly as hot as the hottest way into it.
static void list_parts(const Driver *driver, CodeSpill *spill) {
  LinkMap map = link_map_read(driver);
  const InputSection *end = map.items + map.count;
  double unknown = LIKELY_REPEATS;
  for (const InputSection *section = map.items; section < end; section++)
    if (section->source == FROM_USER)
      unknown = fmax(unknown, heat_of_native(spill, section) / LIKELY_REPEATS);
  for (const InputSection *section = map.items; section < end; section++) {
    if (strcmp(section->output, ".text") != 0 ||
        strcmp(section->section, ".text.entry.first") == 0 || !section->bytes ||
        !spill_parts_can_name(section))
      continue;
    const FunctionHeat *function = function_in(driver->arena, spill, section);
    double heat = function ? function->heat : heat_of_native(spill, section);
    if (!function && heat <= 0) heat = unknown;
    if (section->source == FROM_LIBRARY) heat = INFINITY;
    spill_parts_add(driver->arena, &spill->parts,
                    (Part){.section = section, .bytes = section->bytes, .heat = heat});
  }
}

static void drop_parts_of_assembly(Arena *arena, CodeSpill *spill) {
  Parts others = {0};
  for (const Part *part = spill->parts.items; part < spill->parts.items + spill->parts.count;
       part++) {
    const FunctionHeat *function = function_in(arena, spill, part->section);
    if (function && !function->is_named) spill_parts_add(arena, &others, *part);
  }
  spill->parts = others;
}

bool spill_code_move_more(const Driver *driver, CodeSpill *spill, const char *log) {
  uint64_t excess = link_errors_excess(driver, log, REGION_CODE);
  if (excess) {
    if (!spill->excess) list_parts(driver, spill);
    if (spill->excess >= spill_parts_bytes(&spill->parts)) return false;
    // A call from one memory to the other is twice as long.
    spill->excess += excess + (spill->excess + excess) / MARGIN_OF_SPILLED_CODE + 64;
  } else if (spill->excess && !spill->spares_assembly && strstr(log, "out of range")) {
    spill->spares_assembly = true;
    drop_parts_of_assembly(driver->arena, spill);
  } else {
    return false;
  }
  uint64_t bytes = spill_parts_bytes(&spill->parts);
  spill_parts_choose(&spill->parts, bytes - MIN(bytes, spill->excess));
  return true;
}
