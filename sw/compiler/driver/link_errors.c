#include "compiler/driver/link_errors.h"
#include "support/file.h"
#include <libelf.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *name;   // of a region in the linker script
  const char *memory; // what the manual calls it
  uint32_t bytes;
  unsigned symbol_type;
  const char *advice;
} Region;

static bool lies_outside(Elf *elf, const Elf32_Sym *symbol) {
  size_t names = 0;
  elf_getshdrstrndx(elf, &names);
  const Elf32_Shdr *section = elf32_getshdr(elf_getscn(elf, symbol->st_shndx));
  return section && strstr(elf_strptr(elf, names, section->sh_name), ".outside");
}

static void name_largest_symbol(const Driver *driver, const Region *region) {
  size_t bytes = 0;
  char *image = file_read(driver->arena, driver_scratch_path(driver, LINK_ERRORS_OBJECT), &bytes);
  elf_version(EV_CURRENT);
  Elf *elf = elf_memory(image, bytes);
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
    const Elf32_Shdr *header = elf32_getshdr(section);
    if (header->sh_type != SHT_SYMTAB) continue;
    const Elf32_Sym *symbols = elf_getdata(section, NULL)->d_buf, *largest = symbols;
    for (size_t i = 0; i < header->sh_size / sizeof *symbols; i++)
      if (ELF32_ST_TYPE(symbols[i].st_info) == region->symbol_type &&
          symbols[i].st_size > largest->st_size &&
          lies_outside(elf, &symbols[i]) == (strcmp(region->name, "outside") == 0))
        largest = &symbols[i];
    if (largest->st_size)
      fprintf(driver->diagnostics, "note: the largest part is '%s', with %u bytes\n",
              elf_strptr(elf, header->sh_link, largest->st_name), largest->st_size);
  }
  elf_end(elf);
}

// lld reports each section past the end of a region, with a running total.
static bool explain_overflow(const Driver *driver, const char *log, const Region *region) {
  const char *phrase =
      arena_printf(driver->arena, "will not fit in region '%s': overflowed by ", region->name);
  unsigned long long excess = 0;
  for (const char *found = log; (found = strstr(found, phrase)); found++) {
    unsigned long long bytes = strtoull(found + strlen(phrase), NULL, 10);
    if (bytes > excess) excess = bytes;
  }
  if (!excess) return false;
  driver_fail(driver, "the program is too large: it needs %llu bytes more than the %u KiB of %s",
              excess, region->bytes >> 10, region->memory);
  name_largest_symbol(driver, region);
  if (region->advice) fprintf(driver->diagnostics, "note: %s\n", region->advice);
  return true;
}

static void print_without_scratch_paths(const Driver *driver, const char *log) {
  const char *prefix = driver_scratch_path(driver, "");
  for (const char *found; (found = strstr(log, prefix)); log = found + strlen(prefix))
    fwrite(log, 1, (size_t)(found - log), driver->diagnostics);
  fputs(log, driver->diagnostics);
}

void link_errors_explain(const Driver *driver, const char *log) {
  const Machine *machine = &driver->job->offload.machine;
  const Region regions[] = {
      {"code", "instruction memory", machine->code_bytes, STT_FUNC, "-Os makes code smaller"},
      {"sram", "SRAM", machine_sram_bytes(machine), STT_OBJECT,
       machine->outside_bytes ? "malloc() and __attribute__((section(\".outside\"))) can put large "
                                "data in outside memory"
                              : NULL},
      {"outside", "outside memory", machine->outside_bytes, STT_OBJECT, NULL},
  };
  // A user's script may give the regions other sizes, and then lld's own words are the true ones.
  bool explained = false;
  for (size_t i = 0; !driver->job->scripts.count && i < sizeof regions / sizeof *regions; i++)
    explained |= explain_overflow(driver, log, &regions[i]);
  if (!explained) print_without_scratch_paths(driver, log);
}
