#include "sim/program/program.h"
#include "arch/address_map.h"
#include "formats/machine_json.h"
#include "support/file.h"
#include <errno.h>
#include <gelf.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <zlib.h>

// Far more than the memories and their debug information can need.
enum { MAX_FILE_MIB = 512 };

static const char truncated[] = "the file is truncated or damaged";

static const char *check_header(const Elf32_Ehdr *header, size_t file_bytes) {
  if (!header || header->e_machine != EM_RISCV || header->e_ident[EI_DATA] != ELFDATA2LSB) {
    return "it was built for another processor, not for 32-bit RISC-V; compile it with 'trefoil "
           "cc'";
  }
  if (header->e_type != ET_EXEC) return "it is not a linked program; link it with 'trefoil cc'";
  if (header->e_shoff + (size_t)header->e_shnum * sizeof(Elf32_Shdr) > file_bytes) return truncated;
  return NULL;
}

static const char *read_segments(Program *program, const uint8_t *file, size_t file_bytes) {
  size_t count;
  const Elf32_Phdr *headers = elf32_getphdr(program->elf);
  if (!headers || elf_getphdrnum(program->elf, &count) != 0) return truncated;
  for (const Elf32_Phdr *header = headers; header < headers + count; header++) {
    if (header->p_type != PT_LOAD || header->p_memsz == 0) continue;
    if ((size_t)header->p_offset + header->p_filesz > file_bytes ||
        header->p_filesz > header->p_memsz) {
      return truncated;
    }
    ARENA_PUSH(&program->arena, program->segments, program->segment_count,
               (Segment){header->p_paddr, header->p_memsz, file + header->p_offset,
                         header->p_filesz, header->p_flags & PF_X});
  }
  return NULL;
}

static void read_symbols(Program *program, const Elf_Data *table, size_t names) {
  const Elf32_Sym *symbols = table->d_buf;
  for (size_t n = 0; n < table->d_size / sizeof *symbols; n++) {
    const Elf32_Sym *symbol = &symbols[n];
    const char *name = elf_strptr(program->elf, names, symbol->st_name);
    if (!name || !*name || symbol->st_shndx == SHN_UNDEF) continue;
    ARENA_PUSH(&program->arena, program->symbols, program->symbol_count,
               (Symbol){name, symbol->st_value, symbol->st_size});
  }
}

static void read_needs(Program *program, const char *features, size_t bytes) {
  Feature feature;
  for (size_t at = 0; at + sizeof feature <= bytes; at += sizeof feature) {
    memcpy(&feature, features + at, sizeof feature);
    if (!feature.cells) continue;
    FeatureName name = feature_name(feature.name, sizeof feature.name);
    if (feature_is_known(name.text)) {
      feature_set_add(&program->needs, name.text, feature.cells);
    } else {
      program->unknown_need = *name.text ? name : (FeatureName){"?"};
    }
  }
}

// Returns whether they say what the program needs.
static bool read_notes(Program *program, Elf_Data *notes) {
  const char *bytes = notes->d_buf;
  GElf_Nhdr note;
  for (size_t at = 0, name, body; (at = gelf_getnote(notes, at, &note, &name, &body));) {
    if (note.n_type != FEATURE_NOTE_NEEDS || note.n_namesz != sizeof FEATURE_NOTE_OWNER ||
        memcmp(bytes + name, FEATURE_NOTE_OWNER, note.n_namesz) != 0 ||
        note.n_descsz < sizeof(uint32_t)) {
      continue;
    }
    read_needs(program, bytes + body + sizeof(uint32_t), note.n_descsz - sizeof(uint32_t));
    return true;
  }
  return false;
}

static const char *read_sections(Program *program) {
  size_t names;
  bool has_needs = false, is_later = false;
  if (elf_getshdrstrndx(program->elf, &names) != 0) return truncated;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(program->elf, section));) {
    const Elf32_Shdr *header = elf32_getshdr(section);
    Elf_Data *data = elf_getdata(section, NULL);
    const char *name = header ? elf_strptr(program->elf, names, header->sh_name) : NULL;
    if (!name || !data || !data->d_buf) continue;
    if (header->sh_type == SHT_SYMTAB) read_symbols(program, data, header->sh_link);
    if (header->sh_type == SHT_NOTE) has_needs |= read_notes(program, data);
    is_later |= strcmp(name, FEATURE_LATER_INFO_SECTION) == 0;
    if ((is_later || strcmp(name, FEATURE_INFO_SECTION) == 0) && !program->info) {
      program->info = json_loadb(data->d_buf, data->d_size, JSON_DISABLE_EOF_CHECK, NULL);
      if (!program->info) return truncated;
    }
  }
  if (!program->info) return "it does not name a Trefoil machine; compile it with 'trefoil cc'";
  if (!machine_from_json(json_object_get(program->info, "machine"), &program->machine))
    return truncated;
  if (has_needs) return NULL;
  if (is_later) return "it has lost its section .note.trefoil, which says what it needs";
  Machine first = program->machine;
  first.lacks_claim = true;
  program->needs = feature_set_of_machine(&first);
  return NULL;
}

// Before the rest is read, which may be a great deal.
static const char *check_magic(const char *path) {
  char magic[SELFMAG];
  FILE *file = fopen(path, "rb");
  if (!file) return strerror(errno);
  bool is_elf = fread(magic, SELFMAG, 1, file) == 1 && memcmp(magic, ELFMAG, SELFMAG) == 0;
  fclose(file);
  return is_elf ? NULL : "it is not an ELF file; 'trefoil cc FILES -o PROGRAM' makes a program";
}

const char *program_open(Program *program, const char *path) {
  *program = (Program){0};
  struct stat status;
  if (stat(path, &status) != 0) return strerror(errno);
  if (S_ISDIR(status.st_mode)) return strerror(EISDIR);
  if (!S_ISREG(status.st_mode)) return "it is not a regular file";
  if (status.st_size >> 20 >= MAX_FILE_MIB) {
    return arena_printf(&program->arena, "it is too large: the limit is %d MiB", MAX_FILE_MIB);
  }
  const char *refusal = check_magic(path);
  if (refusal) return refusal;
  size_t bytes;
  char *file = file_read(&program->arena, path, &bytes);
  if (!file) return strerror(errno);
  elf_version(EV_CURRENT);
  program->elf = elf_memory(file, bytes);
  if (bytes < sizeof(Elf32_Ehdr) || elf_kind(program->elf) != ELF_K_ELF) return truncated;
  refusal = check_header(elf32_getehdr(program->elf), bytes);
  if (!refusal) refusal = read_segments(program, (const uint8_t *)file, bytes);
  if (!refusal) refusal = read_sections(program);
  program->readable_names = json_object();
  if (!refusal) program->dwarf = dwarf_begin_elf(program->elf, DWARF_C_READ, NULL);
  return refusal;
}

void program_close(Program *program) {
  dwarf_end(program->dwarf);
  elf_end(program->elf);
  json_decref(program->info);
  json_decref(program->readable_names);
  arena_free(&program->arena);
}

static const char *describe(Arena *arena, const Machine *machine) {
  return arena_printf(arena, "%08x (%ux%u cells, reach %u, %u contexts, %u KiB SRAM)",
                      machine_id(machine), machine->rows, machine->columns, machine->reach,
                      machine->contexts, machine_sram_bytes(machine) / 1024);
}

static const char *check_segment(Arena *arena, const Segment *segment, const Machine *machine) {
  const struct {
    const char *name;
    uint32_t base, bytes;
  } memories[] = {{"instruction memory", MAP_CODE_BASE, machine->code_bytes},
                  {"SRAM", MAP_SRAM_BASE, machine_sram_bytes(machine)},
                  {"outside memory", MAP_OUTSIDE_BASE, machine->outside_bytes}};
  for (size_t n = 0; n < sizeof memories / sizeof *memories; n++) {
    uint32_t offset = segment->address - memories[n].base;
    if (offset >= MAP_REGION_BYTES) continue;
    size_t needed = (size_t)offset + segment->bytes;
    if (needed <= memories[n].bytes) return NULL;
    return arena_printf(arena, "it is too large: it needs %zu bytes of %s, and the machine has %u",
                        needed, memories[n].name, memories[n].bytes);
  }
  return arena_printf(arena, "it has a segment at 0x%08x, where there is no memory",
                      segment->address);
}

static const char *check_features(Program *program, const Machine *machine) {
  if (*program->unknown_need.text) {
    return arena_printf(&program->arena,
                        "it needs the feature '%s', which this release does not know",
                        program->unknown_need.text);
  }
  FeatureSet has = feature_set_of_machine(machine);
  Feature missing = feature_set_find_missing(&program->needs, &has);
  if (!missing.cells) return NULL;
  return arena_printf(&program->arena, "it needs %s, which this machine lacks",
                      feature_text(machine, &missing).text);
}

const char *program_check_fit(Program *program, const Machine *machine) {
  Arena *arena = &program->arena;
  if ((machine_id(&program->machine) ^ machine_id(machine)) & MACHINE_ID_SHAPE) {
    return arena_printf(arena, "it was built for another machine, %s; this is %s. Compile it again",
                        describe(arena, &program->machine), describe(arena, machine));
  }
  const char *lack = check_features(program, machine);
  if (lack) return lack;
  for (size_t n = 0; n < program->segment_count; n++) {
    const char *refusal = check_segment(arena, &program->segments[n], machine);
    if (refusal) return refusal;
  }
  uint32_t entry = elf32_getehdr(program->elf)->e_entry;
  if (entry == MAP_CODE_BASE) return NULL;
  return arena_printf(arena, "its entry point is 0x%08x, but the core starts at 0x%08x", entry,
                      MAP_CODE_BASE);
}

uint32_t program_checksum(const Program *program) {
  uLong sum = 0;
  for (size_t n = 0; n < program->segment_count; n++) {
    sum = crc32(sum, program->segments[n].contents, program->segments[n].content_bytes);
  }
  return (uint32_t)sum;
}

const Elf_Data *program_section(const Program *program, const char *name) {
  size_t names;
  if (elf_getshdrstrndx(program->elf, &names) != 0) return NULL;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(program->elf, section));) {
    const Elf32_Shdr *header = elf32_getshdr(section);
    const char *own = header ? elf_strptr(program->elf, names, header->sh_name) : NULL;
    if (own && strcmp(own, name) == 0) return elf_getdata(section, NULL);
  }
  return NULL;
}

const Symbol *program_symbol_named(const Program *program, const char *name) {
  for (size_t n = 0; n < program->symbol_count; n++) {
    if (strcmp(program->symbols[n].name, name) == 0) return &program->symbols[n];
  }
  return NULL;
}

const Symbol *program_symbol_at(const Program *program, uint32_t address) {
  for (size_t n = 0; n < program->symbol_count; n++) {
    const Symbol *symbol = &program->symbols[n];
    if (address - symbol->address < symbol->bytes) return symbol;
  }
  return NULL;
}

json_t *program_loops(const Program *program) { return json_object_get(program->info, "loops"); }

uint32_t program_loop_image(const Program *program, const json_t *remark) {
  const char *name = json_string_value(json_object_get(remark, "symbol"));
  const Symbol *symbol = name ? program_symbol_named(program, name) : NULL;
  return symbol ? symbol->address : 0;
}

json_t *program_loop_at(const Program *program, uint32_t image) {
  json_t *loops = program_loops(program);
  for (size_t n = 0; n < json_array_size(loops); n++) {
    json_t *remark = json_array_get(loops, n);
    if (image && program_loop_image(program, remark) == image) return remark;
  }
  return NULL;
}

const uint8_t *program_contents(const Program *program, uint32_t address, size_t *available) {
  for (size_t n = 0; n < program->segment_count; n++) {
    const Segment *segment = &program->segments[n];
    uint32_t offset = address - segment->address;
    if (offset >= segment->content_bytes) continue;
    *available = segment->content_bytes - offset;
    return segment->contents + offset;
  }
  return NULL;
}

CodeMap program_code_map(const Program *program, const Machine *machine) {
  uint32_t start = UINT32_MAX, end = 0, inside_words = machine->code_bytes / 4;
  for (size_t n = 0; n < program->segment_count; n++) {
    const Segment *segment = &program->segments[n];
    if (!segment->is_executable || segment->address - MAP_OUTSIDE_BASE >= MAP_REGION_BYTES)
      continue;
    start = MIN(start, segment->address & ~3U);
    end = MAX(end, segment->address + segment->content_bytes);
  }
  return (CodeMap){inside_words + (end ? (end - start) / 4 : 0), inside_words, start};
}

uint32_t program_instruction(const Program *program, uint32_t pc) {
  size_t available;
  const uint8_t *bytes = program_contents(program, pc, &available);
  uint32_t word = 0;
  if (bytes && available >= sizeof word) memcpy(&word, bytes, sizeof word);
  return word;
}

const char *program_loop_config(const Program *program, uint32_t image, LoopConfig *config) {
  size_t available;
  const uint8_t *bytes = program_contents(program, image, &available);
  return bytes ? loop_image_decode(&program->machine, bytes, available, config)
               : "it is not in the program";
}
