#include "compiler/driver/link_errors.h"
#include "compiler/driver/cxx_gaps.h"
#include "compiler/driver/elf_file.h"
#include "compiler/driver/regions.h"
#include "support/text.h"
#include <stdlib.h>
#include <string.h>

static bool lies_in(const ElfFile *file, const Elf32_Sym *symbol, RegionKind kind) {
  if (kind == REGION_CODE) return ELF32_ST_TYPE(symbol->st_info) == STT_FUNC;
  size_t index = symbol->st_shndx;
  return ELF32_ST_TYPE(symbol->st_info) == STT_OBJECT &&
         regions_of_data(index < file->section_count ? file->sections[index].name : "") == kind;
}

static LargestPart largest_symbol(const Driver *driver, RegionKind kind) {
  ElfFile file = elf_file_read(driver->arena, driver_scratch_path(driver, LINK_ERRORS_OBJECT));
  LargestPart largest = {0};
  for (const ElfSymbol *symbol = file.symbols; symbol < file.symbols + file.symbol_count; symbol++)
    if (symbol->entry.st_size > largest.bytes && lies_in(&file, &symbol->entry, kind))
      largest = (LargestPart){symbol->name, symbol->entry.st_size};
  return largest;
}

// lld reports each section past the end of a region, with a running total.
unsigned long long link_errors_excess(const Driver *driver, const char *log, RegionKind kind) {
  const char *phrase = arena_printf(driver->arena, "will not fit in region '%s': overflowed by ",
                                    regions_get(driver, kind).name);
  unsigned long long excess = 0;
  for (const char *found = log; (found = strstr(found, phrase)); found++) {
    unsigned long long bytes = strtoull(found + strlen(phrase), NULL, 10);
    if (bytes > excess) excess = bytes;
  }
  return excess;
}

static bool explain_overflow(const Driver *driver, const char *log, RegionKind kind) {
  unsigned long long excess = link_errors_excess(driver, log, kind);
  if (excess) regions_report_overflow(driver, kind, excess, largest_symbol(driver, kind));
  return excess;
}

void link_errors_print(const Driver *driver, FILE *stream, const char *log) {
  const char *prefix = driver_scratch_path(driver, "");
  for (const char *found; (found = strstr(log, prefix)); log = found + strlen(prefix))
    text_print(stream, "%.*s", (int)(found - log), log);
  text_print(stream, "%s", log);
}

void link_errors_explain(const Driver *driver, const char *log) {
  bool explained = false;
  for (RegionKind kind = 0; regions_are_default(driver) && kind < REGION_COUNT; kind++)
    explained |= explain_overflow(driver, log, kind);
  if (!explained) link_errors_print(driver, driver->diagnostics, log);
  fputs(cxx_gaps_explain(driver->arena, log), driver->diagnostics);
}
