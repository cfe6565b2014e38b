#include "compiler/driver/link_errors.h"
#include "compiler/driver/regions.h"
#include "support/file.h"
#include <libelf.h>
#include <stdlib.h>
#include <string.h>

static bool lies_in(Elf *elf, const Elf32_Sym *symbol, RegionKind kind) {
  if (kind == REGION_CODE) return ELF32_ST_TYPE(symbol->st_info) == STT_FUNC;
  size_t names = 0;
  elf_getshdrstrndx(elf, &names);
  const Elf32_Shdr *section = elf32_getshdr(elf_getscn(elf, symbol->st_shndx));
  return ELF32_ST_TYPE(symbol->st_info) == STT_OBJECT &&
         regions_of_data(section ? elf_strptr(elf, names, section->sh_name) : "") == kind;
}

static LargestPart largest_symbol(const Driver *driver, RegionKind kind) {
  size_t bytes = 0;
  char *image = file_read(driver->arena, driver_scratch_path(driver, LINK_ERRORS_OBJECT), &bytes);
  elf_version(EV_CURRENT);
  Elf *elf = elf_memory(image, bytes);
  LargestPart largest = {0};
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
    const Elf32_Shdr *header = elf32_getshdr(section);
    if (header->sh_type != SHT_SYMTAB) continue;
    const Elf32_Sym *symbols = elf_getdata(section, NULL)->d_buf;
    for (size_t i = 0; i < header->sh_size / sizeof *symbols; i++) {
      if (symbols[i].st_size <= largest.bytes || !lies_in(elf, &symbols[i], kind)) continue;
      const char *name = elf_strptr(elf, header->sh_link, symbols[i].st_name);
      largest = (LargestPart){arena_printf(driver->arena, "%s", name), symbols[i].st_size};
    }
  }
  elf_end(elf);
  return largest;
}

// lld reports each section past the end of a region, with a running total.
static bool explain_overflow(const Driver *driver, const char *log, RegionKind kind) {
  const char *phrase = arena_printf(driver->arena, "will not fit in region '%s': overflowed by ",
                                    regions_get(driver, kind).name);
  unsigned long long excess = 0;
  for (const char *found = log; (found = strstr(found, phrase)); found++) {
    unsigned long long bytes = strtoull(found + strlen(phrase), NULL, 10);
    if (bytes > excess) excess = bytes;
  }
  if (excess) regions_report_overflow(driver, kind, excess, largest_symbol(driver, kind));
  return excess;
}

static void print_without_scratch_paths(const Driver *driver, const char *log) {
  const char *prefix = driver_scratch_path(driver, "");
  for (const char *found; (found = strstr(log, prefix)); log = found + strlen(prefix))
    fwrite(log, 1, (size_t)(found - log), driver->diagnostics);
  fputs(log, driver->diagnostics);
}

void link_errors_explain(const Driver *driver, const char *log) {
  bool explained = false;
  for (RegionKind kind = 0; regions_are_default(driver) && kind < REGION_COUNT; kind++)
    explained |= explain_overflow(driver, log, kind);
  if (!explained) print_without_scratch_paths(driver, log);
}
