#include "compiler/driver/spill_parts.h"
#include "compiler/driver/words.h"
#include <stdlib.h>
#include <unistd.h>

void spill_parts_add(Arena *arena, Parts *parts, Part part) {
  part.order = parts->count;
  ARENA_PUSH(arena, parts->items, parts->count, part);
}

uint64_t spill_parts_bytes(const Parts *parts) {
  uint64_t bytes = 0;
  for (size_t i = 0; i < parts->count; i++) bytes += parts->items[i].bytes;
  return bytes;
}

static int by_order(const void *left, const void *right) {
  const Part *one = left, *other = right;
  return (one->order > other->order) - (one->order < other->order);
}

static int by_heat(const void *left, const void *right) {
  const Part *one = left, *other = right;
  if (one->heat != other->heat) return one->heat > other->heat ? -1 : 1;
  if (one->bytes != other->bytes) return one->bytes < other->bytes ? -1 : 1;
  return by_order(left, right);
}

void spill_parts_choose(Parts *parts, uint64_t room) {
  if (!parts->count) return;
  qsort(parts->items, parts->count, sizeof *parts->items, by_heat);
  for (Part *part = parts->items; part < parts->items + parts->count; part++) {
    part->moves = part->bytes > room;
    if (!part->moves) room -= part->bytes;
  }
  qsort(parts->items, parts->count, sizeof *parts->items, by_order);
}

bool spill_parts_can_name(const InputSection *section) {
  return *section->file != '<' && !strchr(section->file, '"') && !strchr(section->section, '"');
}

// The map has ARCHIVE(MEMBER) where a script has ARCHIVE:MEMBER. Either name may hold brackets.
static const char *name_in_script(Arena *arena, const char *file) {
  if (access(file, F_OK) == 0) return file;
  for (const char *opening = file; (opening = strchr(opening, '(')); opening++) {
    const char *archive = arena_printf(arena, "%.*s", (int)(opening - file), file);
    if (access(archive, F_OK) == 0)
      return arena_printf(arena, "%s:%.*s", archive, (int)strlen(opening) - 2, opening + 1);
  }
  return file;
}

const char *spill_parts_describe(Arena *arena, const Parts *parts, const char *outputs) {
  char *text = NULL;
  size_t length;
  FILE *stream = open_memstream(&text, &length);
  if (!stream) abort();
  for (const Part *part = parts->items; part < parts->items + parts->count; part++)
    if (part->moves && is_among(part->section->output, outputs))
      fprintf(stream, "  \"%s\"(\"%s\")\n", name_in_script(arena, part->section->file),
              part->section->section);
  fclose(stream);
  const char *descriptions = arena_printf(arena, "%s", text);
  free(text);
  return descriptions;
}
