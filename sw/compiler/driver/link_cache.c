#include "compiler/driver/link_cache.h"
#include "arch/isa.h"
#include <string.h>
#include <sys/param.h>

static const char *settings(Arena *arena, uint32_t control, uint32_t start, uint32_t end) {
  return arena_printf(
      arena, "__rt_cache_control = %u;\n__rt_ordered_start = %#x;\n__rt_ordered_end = %#x;\n",
      control, start, end);
}

const char *link_cache_defaults(const Driver *driver) {
  return settings(driver->arena, driver->job->offload.machine.cache_bytes ? CACHE_ON : 0, 0, 0);
}

static bool is_trusted(const InputSection *part, const WordList *hinted) {
  if (part->source != FROM_COMPILER) return part->source == FROM_LIBRARY;
  for (size_t i = 0; i < hinted->count; i++)
    if (strcmp(hinted->items[i], part->section) == 0) return true;
  return !hinted->items;
}

static bool is_code(const ElfFile *program, uint32_t address) {
  for (size_t i = 0; i < program->section_count; i++) {
    const Elf32_Shdr *header = &program->sections[i].header;
    if (header->sh_flags & SHF_EXECINSTR && header->sh_flags & SHF_ALLOC &&
        address - header->sh_addr < header->sh_size)
      return true;
  }
  return false;
}

const char *link_cache_corrections(const Driver *driver, const ElfFile *program, const LinkMap *map,
                                   const WordList *hinted_sections) {
  if (!driver->job->offload.machine.cache_bytes) return "";
  if (!map->count) return settings(driver->arena, 0, 0, 0);
  uint32_t start = UINT32_MAX, end = 0;
  for (const InputSection *part = map->items; part < map->items + map->count; part++) {
    if (!part->bytes || !is_code(program, part->address) || is_trusted(part, hinted_sections))
      continue;
    start = MIN(start, part->address);
    end = MAX(end, part->address + part->bytes);
  }
  return end ? settings(driver->arena, CACHE_ON, start, end) : "";
}
