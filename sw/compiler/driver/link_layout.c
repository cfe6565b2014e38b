#include "compiler/driver/link_layout.h"
#include "arch/address_map.h"
#include "compiler/driver/elf_file.h"
#include "compiler/driver/regions.h"

enum { MIN_STACK_BYTES = 1024, HEAP_ALIGNMENT = 16 };

static uint32_t end_of(const ElfSection *section) {
  return section->header.sh_addr + section->header.sh_size;
}

static const ElfSection *last_orphan_within(const ElfFile *file, const LinkScripts *scripts,
                                            uint32_t start, uint32_t end) {
  const ElfSection *last = NULL;
  for (const ElfSection *part = file->sections; part < file->sections + file->section_count; part++)
    if (part->header.sh_flags & SHF_ALLOC && part->header.sh_addr < end &&
        end_of(part) > (last ? end_of(last) : start) && !link_scripts_mention(scripts, part->name))
      last = part;
  return last;
}

static const char *correct_heap(const Driver *driver, const LinkScripts *scripts,
                                const ElfFile *file, const char *start_name, const char *end_name) {
  const Elf32_Sym *start = elf_file_symbol(file, start_name),
                  *end = elf_file_symbol(file, end_name);
  const ElfSection *orphan =
      start && end ? last_orphan_within(file, scripts, start->st_value, end->st_value) : NULL;
  if (!orphan) return "";
  uint32_t first_free = (end_of(orphan) + HEAP_ALIGNMENT - 1) & -(uint32_t)HEAP_ALIGNMENT;
  if (first_free >= MAP_OUTSIDE_BASE || first_free + MIN_STACK_BYTES <= end->st_value)
    return arena_printf(driver->arena, "%s = %#x;\n", start_name, first_free);
  regions_report_overflow(driver, REGION_SRAM, first_free + MIN_STACK_BYTES - end->st_value,
                          (LargestPart){0});
  return NULL;
}

static const char *correct_thread_pointer(Arena *arena, const ElfFile *file) {
  uint32_t first = UINT32_MAX, alignment = 1;
  for (size_t i = 0; i < file->section_count; i++) {
    const Elf32_Shdr *header = &file->sections[i].header;
    if (!(header->sh_flags & SHF_TLS)) continue;
    if (header->sh_addr < first) first = header->sh_addr;
    if (header->sh_addralign > alignment) alignment = header->sh_addralign;
  }
  // A script that points elsewhere has a copy of its own in mind.
  const Elf32_Sym *base = elf_file_symbol(file, "__tls_base");
  if (!base || base->st_value != first || first % alignment == 0) return "";
  return arena_printf(arena, "__tls_base = %#x;\n", first & -alignment);
}

const char *link_layout_corrections(const Driver *driver, const LinkScripts *scripts,
                                    const char *program) {
  Arena *arena = driver->arena;
  ElfFile file = elf_file_read(arena, program);
  const Elf32_Sym *stack = elf_file_symbol(&file, "__stack"),
                  *heap = elf_file_symbol(&file, "__heap_start");
  const char *sram_end =
      stack && heap && stack->st_value < heap->st_value ? "__sram_end" : "__stack";
  const char *sram = correct_heap(driver, scripts, &file, "__heap_start", sram_end);
  const char *outside =
      correct_heap(driver, scripts, &file, "__outside_heap_start", "__outside_end");
  if (!sram || !outside) return NULL;
  return arena_printf(arena, "%s%s%s", sram, outside, correct_thread_pointer(arena, &file));
}
