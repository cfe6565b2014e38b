#include "compiler/driver/info.h"
#include "compiler/graph/machine_json.h"
#include "support/file.h"
#include <libelf.h>
#include <stdio.h>
#include <string.h>

#define WRITTEN_LOOPS_SECTION ".trefoil.loops"

static const char *section_holding(Arena *arena, const char *name, const json_t *json) {
  size_t count = json_dumpb(json, NULL, 0, JSON_COMPACT);
  char *text = arena_alloc(arena, count), *escaped = arena_alloc(arena, 4 * count + 1);
  json_dumpb(json, text, count, JSON_COMPACT);
  for (size_t i = 0; i < count; i++) sprintf(escaped + 4 * i, "\\%03o", (unsigned char)text[i]);
  return arena_printf(arena, ".section %s,\"\",@progbits\n.ascii \"%s\"\n", name, escaped);
}

const char *info_of_program(Arena *arena, const Machine *machine, json_t *loops) {
  json_t *timeless = json_deep_copy(loops), *loop; // so that a build can be repeated exactly
  size_t index;
  json_array_foreach(timeless, index, loop) json_object_del(loop, "map_seconds");
  json_t *info =
      json_pack("{si so so}", "format", 1, "machine", machine_json(machine), "loops", timeless);
  const char *assembly = section_holding(arena, ".trefoil.info", info);
  json_decref(info);
  // The identity once more, as a note, for a loader that cannot read JSON.
  return arena_printf(arena,
                      "%s.section .note.trefoil,\"\",@note\n.word 8, 4, 1\n.asciz \"Trefoil\"\n"
                      ".word %u\n",
                      assembly, machine_id(machine));
}

const char *info_of_written_loops(Arena *arena, json_t *loops) {
  return section_holding(arena, WRITTEN_LOOPS_SECTION, loops);
}

// The section is one JSON list after another.
static void append_lists(const char *text, size_t bytes, json_t *loops) {
  json_error_t end;
  for (json_t *list; (list = json_loadb(text, bytes, JSON_DISABLE_EOF_CHECK, &end));) {
    json_array_extend(loops, list);
    json_decref(list);
    text += end.position;
    bytes -= (size_t)end.position;
  }
}

bool info_collect_written_loops(Arena *arena, const char *program, json_t *loops) {
  size_t bytes = 0, names = 0, before = json_array_size(loops);
  char *image = file_read(arena, program, &bytes);
  elf_version(EV_CURRENT);
  Elf *elf = elf_memory(image, bytes);
  elf_getshdrstrndx(elf, &names);
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
    const Elf32_Shdr *header = elf32_getshdr(section);
    if (strcmp(elf_strptr(elf, names, header->sh_name), WRITTEN_LOOPS_SECTION) == 0)
      append_lists(image + header->sh_offset, header->sh_size, loops);
  }
  elf_end(elf);
  return json_array_size(loops) > before;
}
