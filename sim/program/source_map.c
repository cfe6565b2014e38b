#include "sim/program/source_map.h"
#include "support/json.h"
#include "support/readable_name.h"
#include "support/src_loc.h"
#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

// Clang writes no address index, so each unit is asked in turn.
static bool find_unit(const Program *program, uint32_t pc, Dwarf_Die *unit) {
  Dwarf_CU *cursor = NULL;
  while (dwarf_get_units(program->dwarf, cursor, &cursor, NULL, NULL, unit, NULL) == 0) {
    if (dwarf_haspc(unit, pc) == 1) return true;
  }
  return false;
}

static const char *unit_directory(Dwarf_Die *unit) {
  Dwarf_Attribute attribute;
  return dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
}

static const char *as_typed(Dwarf_Die *unit, const char *path) {
  const char *directory = unit_directory(unit);
  if (!path || !directory) return path;
  size_t length = strlen(directory);
  return strncmp(path, directory, length) == 0 && path[length] == '/' ? path + length + 1 : path;
}

static unsigned number_of(Dwarf_Die *die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  dwarf_formudata(dwarf_attr(die, name, &attribute), &value);
  return (unsigned)value;
}

static SourcePlace call_site(Dwarf_Die *unit, Dwarf_Die *inlined) {
  Dwarf_Files *files = NULL;
  dwarf_getsrcfiles(unit, &files, NULL);
  const char *file = dwarf_filesrc(files, number_of(inlined, DW_AT_call_file), NULL, NULL);
  return (SourcePlace){as_typed(unit, file), number_of(inlined, DW_AT_call_line), NULL};
}

static bool enter_scope_at(Dwarf_Die *scope, uint32_t pc) {
  int status = dwarf_child(scope, scope);
  for (; status == 0 && dwarf_haspc(scope, pc) != 1; status = dwarf_siblingof(scope, scope)) {
    Dwarf_Die inner = *scope;
    if (dwarf_tag(scope) != DW_TAG_namespace || !enter_scope_at(&inner, pc)) continue;
    *scope = inner;
    break;
  }
  return status == 0;
}

const char *source_name(const Program *program, const char *symbol) {
  if (!symbol || strncmp(symbol, "_Z", 2) != 0) return symbol;
  if (!json_object_get(program->readable_names, symbol)) {
    Arena arena = {0};
    json_object_set_new_nocheck(program->readable_names, symbol,
                                json_text(readable_name(&arena, symbol)));
    arena_free(&arena);
  }
  return json_text_at(program->readable_names, symbol);
}

// NULL for a scope that is no function.
static const char *function_of(const Program *program, Dwarf_Die *scope) {
  Dwarf_Attribute attribute;
  const char *symbol =
      dwarf_formstring(dwarf_attr_integrate(scope, DW_AT_linkage_name, &attribute));
  return symbol && strncmp(symbol, "_Z", 2) == 0 ? source_name(program, symbol)
                                                 : dwarf_diename(scope);
}

unsigned source_of_instruction(const Program *program, uint32_t pc,
                               SourcePlace places[SOURCE_MAX_INLINING]) {
  const Symbol *symbol = program_symbol_at(program, pc);
  places[0] = (SourcePlace){.function = symbol ? source_name(program, symbol->name) : NULL};
  Dwarf_Die unit;
  if (!program->dwarf || !find_unit(program, pc, &unit)) return 1;

  unsigned count = 1;
  for (Dwarf_Die scope = unit; enter_scope_at(&scope, pc);) {
    bool is_inlined = dwarf_tag(&scope) == DW_TAG_inlined_subroutine;
    SourcePlace caller = is_inlined ? call_site(&unit, &scope) : (SourcePlace){0};
    if (is_inlined && !src_file_is_cxx_library(caller.file)) {
      caller.function = places[0].function;
      if (count < SOURCE_MAX_INLINING) count++;
      memmove(&places[2], &places[1], (count - 2) * sizeof *places);
      places[1] = caller;
    }
    if (function_of(program, &scope)) places[0].function = function_of(program, &scope);
  }

  Dwarf_Line *line = dwarf_getsrc_die(&unit, pc);
  int number = 0;
  dwarf_lineno(line, &number);
  places[0].file = as_typed(&unit, dwarf_linesrc(line, NULL, NULL));
  places[0].line = (unsigned)number;
  if (count > 1 && src_file_is_cxx_library(places[0].file))
    memmove(&places[0], &places[1], --count * sizeof *places);
  return count;
}

bool source_is_compiled(const json_t *remark) {
  return json_object_get(remark, "symbol") && json_object_get(remark, "fewest_trips");
}

SourcePlace source_of_remark(const json_t *remark) {
  return (SourcePlace){json_string_value(json_object_get(remark, "file")),
                       (unsigned)json_integer_at(remark, "line"),
                       json_string_value(json_object_get(remark, "function"))};
}

SourcePlace source_of_loop(const Program *program, uint32_t image) {
  SourcePlace place = source_of_remark(program_loop_at(program, image));
  const Symbol *symbol = program_symbol_at(program, image);
  if (!place.function && symbol) place.function = symbol->name;
  return place;
}

SourcePlace source_of_operation(const Program *program, uint32_t image, unsigned context,
                                unsigned cell) {
  SourcePlace loop = source_of_loop(program, image);
  const json_t *sources = json_object_get(program_loop_at(program, image), "sources");
  for (size_t n = 0; n < json_array_size(sources); n++) {
    const json_t *source = json_array_get(sources, n);
    SourcePlace place = source_of_remark(source);
    if (json_integer_at(source, "context") == context && json_integer_at(source, "cell") == cell &&
        place.file && place.line) {
      return (SourcePlace){place.file, place.line, loop.function};
    }
  }
  return loop;
}

const char *source_directory(const Program *program) {
  const Symbol *main = program_symbol_named(program, "main");
  Dwarf_Die unit;
  return main && program->dwarf && find_unit(program, main->address, &unit) ? unit_directory(&unit)
                                                                            : NULL;
}

const char *source_describe(Arena *arena, SourcePlace place, uint32_t address) {
  const char *where = arena_printf(arena, "0x%08x", address);
  if (place.file) {
    where = place.line ? arena_printf(arena, "%s:%u", place.file, place.line) : place.file;
  }
  return place.function ? arena_printf(arena, "%s, in %s", where, place.function) : where;
}

bool source_same_file(const char *a, const char *b) {
  if (!a || !b) return false;
  const char *shorter = strlen(a) < strlen(b) ? a : b, *longer = shorter == a ? b : a;
  const char *tail = longer + strlen(longer) - strlen(shorter);
  return strcmp(tail, shorter) == 0 && (tail == longer || tail[-1] == '/');
}
