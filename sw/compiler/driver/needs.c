#include "compiler/driver/needs.h"
#include "arch/address_map.h"
#include "arch/image_cache.h"
#include "arch/instruction.h"
#include "arch/isa.h"
#include "arch/riscv.h"
#include "support/json.h"
#include <string.h>

enum { REGISTER_GP = 3, FUNCT3_ADD = 0 };

typedef struct {
  Arena *arena;
  const Machine *machine;
  Elf *elf;
  LoopConfig config; // of the image last decoded
  FeatureSet needs;
  bool starts_unknown_image;
} Scan;

typedef struct {
  const Elf32_Shdr *header;
  const uint8_t *bytes;
} Contents;

static Scan scan_open(Arena *arena, const Machine *machine, Elf *elf) {
  return (Scan){arena, machine, elf,
                .config.words =
                    ARENA_NEW(arena, ContextWord, machine->contexts * machine_cells(machine))};
}

// With no bytes unless the section is loaded from the file.
static Contents contents_of(Elf_Scn *section) {
  const Elf32_Shdr *header = elf32_getshdr(section);
  bool is_loaded = header->sh_flags & SHF_ALLOC && header->sh_type == SHT_PROGBITS;
  const Elf_Data *data = is_loaded ? elf_rawdata(section, NULL) : NULL;
  return (Contents){header, data ? data->d_buf : NULL};
}

static bool decode_image(Scan *scan, Contents contents, uint32_t address) {
  uint32_t offset = address - contents.header->sh_addr, bytes = contents.header->sh_size;
  return contents.bytes && offset < bytes && address % MAP_ROW_BYTES == 0 &&
         !loop_image_decode(scan->machine, contents.bytes + offset, bytes - offset, &scan->config);
}

static bool decode_image_at(Scan *scan, uint32_t address) {
  for (Elf_Scn *section = NULL; (section = elf_nextscn(scan->elf, section));) {
    if (decode_image(scan, contents_of(section), address)) return true;
  }
  return false;
}

// Other data that happens to be a valid image only makes the needs larger.
static void scan_data(Scan *scan, Contents data) {
  uint32_t base = data.header->sh_addr;
  for (uint32_t at = -base % MAP_ROW_BYTES; at < data.header->sh_size; at += MAP_ROW_BYTES) {
    if (decode_image(scan, data, base + at))
      feature_set_add_loop(&scan->needs, scan->machine, &scan->config);
  }
}

static uint32_t word_at(Contents code, size_t index) {
  uint32_t word;
  memcpy(&word, code.bytes + index * sizeof word, sizeof word);
  return word;
}

// For each instruction, whether a branch or a jump leads to it.
static const bool *find_targets(Arena *arena, Contents code, uint32_t count) {
  bool *is_target = ARENA_NEW(arena, bool, count);
  for (uint32_t n = 0; n < count; n++) {
    uint32_t word = word_at(code, n), opcode = word & OPCODE_MASK;
    if (opcode != OPCODE_BRANCH && opcode != OPCODE_JAL) continue;
    uint32_t target = (4 * n + (opcode == OPCODE_JAL ? immediate_j(word) : immediate_b(word))) / 4;
    if (target < count) is_target[target] = true;
  }
  return is_target;
}

// The registers that hold a constant which the present basic block has formed.
typedef struct {
  uint32_t known;
  uint32_t values[32];
} Constants;

static void follow(Constants *constants, uint32_t word, uint32_t pc) {
  unsigned opcode = word & OPCODE_MASK, rd = rd_of(word), rs1 = rs1_of(word);
  bool is_claim = opcode == ISA_OPCODE_LOOP && funct3_of(word) == ISA_FUNCT3_CLAIM;
  if (opcode == OPCODE_STORE || opcode == OPCODE_BRANCH || (opcode == ISA_OPCODE_LOOP && !is_claim))
    return;
  bool adds = opcode == OPCODE_OP_IMM && funct3_of(word) == FUNCT3_ADD;
  bool is_known =
      opcode == OPCODE_LUI || opcode == OPCODE_AUIPC || (adds && constants->known >> rs1 & 1);
  constants->values[rd] = adds ? constants->values[rs1] + immediate_i(word)
                               : immediate_u(word) + (opcode == OPCODE_AUIPC ? pc : 0);
  constants->known = (constants->known & ~(1U << rd)) | (uint32_t)is_known << rd;
}

static void scan_loop_instruction(Scan *scan, uint32_t word, const Constants *constants) {
  unsigned funct3 = funct3_of(word), base = rs1_of(word);
  if (funct3 == ISA_FUNCT3_CLAIM || funct3 == ISA_FUNCT3_RELEASE ||
      (funct3 == ISA_FUNCT3_WAIT && immediate_s(word) == ISA_WAIT_RELEASES)) {
    feature_set_add(&scan->needs, FEATURE_CLAIM, 1);
  } else if (funct3 == ISA_FUNCT3_START) {
    scan->starts_unknown_image |=
        !(constants->known >> base & 1) ||
        !decode_image_at(scan, constants->values[base] + immediate_s(word));
  }
}

// The core cannot load from its code, which therefore holds only instructions.
static void scan_code(Scan *scan, Contents code, Constants *constants) {
  // The linker makes near addresses relative to gp, which start-up sets for good.
  const uint32_t lasting = 1U << REGISTER_GP;
  uint32_t count = code.header->sh_size / 4;
  const bool *is_target = find_targets(scan->arena, code, count);
  for (uint32_t n = 0; n < count; n++) {
    uint32_t word = word_at(code, n), opcode = word & OPCODE_MASK;
    if (is_target[n] || opcode == OPCODE_JAL || opcode == OPCODE_JALR) constants->known &= lasting;
    if (opcode == ISA_OPCODE_LOOP) scan_loop_instruction(scan, word, constants);
    if (is_float_instruction(word) || float_csr_of(word))
      feature_set_add(&scan->needs, FEATURE_ZFINX, 1);
    follow(constants, word, code.header->sh_addr + 4 * n);
  }
}

// 0 if there is no such symbol.
static uint32_t address_of(Elf *elf, const char *name) {
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
    const Elf32_Shdr *header = elf32_getshdr(section);
    if (header->sh_type != SHT_SYMTAB) continue;
    const Elf32_Sym *symbols = elf_getdata(section, NULL)->d_buf;
    for (size_t n = 0; n < header->sh_size / sizeof *symbols; n++) {
      if (strcmp(elf_strptr(elf, header->sh_link, symbols[n].st_name), name) == 0)
        return symbols[n].st_value;
    }
  }
  return 0;
}

FeatureSet needs_of_program(Arena *arena, const Machine *machine, Elf *program) {
  Scan scan = scan_open(arena, machine, program);
  Constants constants = {0};
  for (Elf_Scn *section = NULL; (section = elf_nextscn(program, section));) {
    Contents contents = contents_of(section);
    if (!contents.bytes) continue;
    const Elf32_Shdr *header = contents.header;
    bool is_inside = header->sh_addr - MAP_CODE_BASE < MAP_REGION_BYTES;
    bool is_outside =
        header->sh_flags & SHF_EXECINSTR && header->sh_addr - MAP_OUTSIDE_BASE < MAP_REGION_BYTES;
    if (is_outside) feature_set_add(&scan.needs, FEATURE_OUTSIDE_CODE, 1);
    if (is_inside || is_outside) scan_code(&scan, contents, &constants);
    if (!is_inside) scan_data(&scan, contents);
  }
  if (!scan.starts_unknown_image) return scan.needs;
  Machine needed = *machine;
  needed.outside_code = false;
  needed.lacks_claim = !feature_set_cells(&scan.needs, FEATURE_CLAIM);
  // The cache starts copies of images that the scan has seen, so it alone asks for no floats and no
  // extensions.
  bool has_cache = address_of(program, IMAGE_CACHE_FETCH_NAME);
  if (has_cache) memset(needed.extensions, 0, sizeof needed.extensions);
  if (has_cache && !feature_set_cells(&scan.needs, FEATURE_ZFINX)) {
    needed.zfinx = false;
    needed.floats = needed.float_dividers = 0;
  }
  FeatureSet possible = feature_set_of_machine(&needed);
  for (unsigned n = 0; n < possible.count; n++)
    feature_set_add(&scan.needs, possible.items[n].name, possible.items[n].cells);
  return scan.needs;
}

static const char *check_features(Arena *arena, const Machine *machine, const FeatureSet *needs) {
  FeatureSet has = feature_set_of_machine(machine);
  Feature missing = feature_set_find_missing(needs, &has);
  return missing.cells ? arena_printf(arena, "it needs %s, which this machine lacks",
                                      feature_text(machine, &missing).text)
                       : NULL;
}

static const char *check_record(Arena *arena, const Machine *machine, json_t *record) {
  json_int_t rows = json_integer_at(record, "cell_rows"),
             columns = json_integer_at(record, "cell_columns");
  if (rows != machine->rows || columns != machine->columns)
    return arena_printf(arena, "it is for %lldx%lld cells, and this machine has %ux%u", rows,
                        columns, machine->rows, machine->columns);
  if (json_integer_at(record, "reach") > machine->reach)
    return arena_printf(arena, "it needs a reach of %lld, and this machine has %u",
                        json_integer_at(record, "reach"), machine->reach);
  if (json_integer_at(record, "contexts") > machine->contexts)
    return arena_printf(arena, "it needs %lld contexts, and this machine has %u",
                        json_integer_at(record, "contexts"), machine->contexts);

  FeatureSet needs = {0};
  const char *name;
  json_t *cells;
  json_object_foreach(json_object_get(record, "features"), name, cells) {
    if (!feature_is_known(name))
      return arena_printf(arena, "it needs the feature '%s', which this release does not know",
                          feature_name(name, strlen(name)).text);
    feature_set_add(&needs, name, (uint64_t)json_integer_value(cells));
  }
  return check_features(arena, machine, &needs);
}

// An object need not say what it was assembled for. Its image and remark still show its operations,
// and whether it has too many cells.
static const char *check_image(Arena *arena, const Machine *machine, Elf *program,
                               const json_t *loop) {
  const json_t *sources = json_object_get(loop, "sources");
  for (size_t n = 0; n < json_array_size(sources); n++) {
    if (json_integer_at(json_array_get(sources, n), "cell") >= machine_cells(machine))
      return arena_printf(arena, "it needs more cells than this machine's %ux%u", machine->rows,
                          machine->columns);
  }
  Machine complete = {.rows = machine->rows,
                      .columns = machine->columns,
                      .contexts = machine->contexts,
                      .multipliers = machine_all_cells(machine)};
  Scan scan = scan_open(arena, &complete, program);
  if (!decode_image_at(&scan, address_of(program, json_text_at(loop, "symbol")))) return NULL;
  feature_set_add_loop(&scan.needs, &complete, &scan.config);
  return check_features(arena, machine, &scan.needs);
}

const char *needs_check_written_loop(Arena *arena, const Machine *machine, Elf *program,
                                     const json_t *loop) {
  json_t *record = json_object_get(loop, "assembled_for");
  const char *flaw =
      record ? check_record(arena, machine, record) : check_image(arena, machine, program, loop);
  return flaw ? arena_printf(arena, "%s:%lld: the loop %s was assembled for another machine: %s",
                             json_text_at(loop, "file"), json_integer_at(loop, "line"),
                             json_text_at(loop, "function"), flaw)
              : NULL;
}
