#include "compiler/driver/task_stacks.h"
#include "arch/address_map.h"
#include "arch/isa.h"
#include "arch/riscv.h"
#include <string.h>

enum { REGISTER_FP = 8, INSTRUCTION_BYTES = 4 };
enum { MIN_STACK_BYTES = 1024 }; // which the linker script also reserves after the data

typedef struct {
  bool switches_stacks, clears_limit;
} StackUse;

static uint32_t word_at(const ElfSection *code, uint32_t address) {
  uint32_t word;
  memcpy(&word, code->bytes + (address - code->header.sh_addr), sizeof word);
  return word;
}

static bool is_arithmetic(uint32_t word) {
  return opcode_of(word) == OPCODE_OP || opcode_of(word) == OPCODE_OP_IMM;
}

// Whether sp gets a value that is not computed from its old one.
static bool replaces_sp(uint32_t word) {
  unsigned opcode = opcode_of(word);
  if (rd_of(word) != REGISTER_SP) return false;
  if (is_arithmetic(word))
    return rs1_of(word) != REGISTER_SP && !(opcode == OPCODE_OP && rs2_of(word) == REGISTER_SP);
  return opcode == OPCODE_LOAD || opcode == OPCODE_SYSTEM || opcode == OPCODE_LUI ||
         opcode == OPCODE_AUIPC;
}

static bool clears_limit(uint32_t word) {
  return opcode_of(word) == OPCODE_SYSTEM && funct3_of(word) % 4 == 1 && rs1_of(word) == 0 &&
         bits(word, 31, 20) == CSR_STACK_LIMIT;
}

static const ElfSymbol *function_at(const ElfFile *program, uint32_t address) {
  for (size_t n = 0; n < program->symbol_count; n++) {
    const Elf32_Sym *entry = &program->symbols[n].entry;
    if (ELF32_ST_TYPE(entry->st_info) == STT_FUNC && address - entry->st_value < entry->st_size)
      return &program->symbols[n];
  }
  return NULL;
}

static bool only_resets_stack(const ElfSymbol *function) {
  static const char *const names[] = {"_start", "__trefoil_unhandled_trap", "longjmp"};
  for (size_t n = 0; n < sizeof names / sizeof *names; n++)
    if (strcmp(function->name, names[n]) == 0) return true;
  return false;
}

// A compiler replaces sp only in a function with a frame pointer: for alloca, and to undo that.
static bool adjusts_frame(const ElfSection *code, const Elf32_Sym *function, uint32_t word) {
  bool reloads = opcode_of(word) == OPCODE_LOAD && rs1_of(word) == REGISTER_FP;
  if (!is_arithmetic(word) && !reloads) return false;
  for (uint32_t at = 0; at + INSTRUCTION_BYTES <= function->st_size; at += INSTRUCTION_BYTES) {
    uint32_t address = function->st_value + at;
    if (address - code->header.sh_addr > code->header.sh_size - INSTRUCTION_BYTES) break;
    uint32_t other = word_at(code, address);
    if (opcode_of(other) == OPCODE_OP_IMM && rd_of(other) == REGISTER_FP &&
        rs1_of(other) == REGISTER_SP && immediate_i(other) != 0)
      return true;
  }
  return false;
}

static void scan(const ElfFile *program, const ElfSection *code, StackUse *use) {
  for (uint32_t at = 0; at + INSTRUCTION_BYTES <= code->header.sh_size; at += INSTRUCTION_BYTES) {
    uint32_t address = code->header.sh_addr + at, word = word_at(code, address);
    if (!replaces_sp(word) && !clears_limit(word)) continue;
    const ElfSymbol *function = function_at(program, address);
    if (function && only_resets_stack(function)) continue;
    if (clears_limit(word))
      use->clears_limit = true;
    else if (!function || !adjusts_frame(code, &function->entry, word))
      use->switches_stacks = true;
  }
}

// What the heap would have left the stack, or as much as the data leave. Moving those by a multiple
// of their alignment adds no padding.
static uint32_t main_stack_bytes(const ElfFile *program) {
  const Elf32_Sym *share = elf_file_symbol(program, "__stack_size"),
                  *end = elf_file_symbol(program, "__sram_end");
  if (!share || !end) return MIN_STACK_BYTES;
  uint32_t bytes = share->st_value, alignment = MAP_ROW_BYTES;
  for (size_t n = 0; n < program->section_count; n++) {
    const Elf32_Shdr *header = &program->sections[n].header;
    if (header->sh_addr < MAP_SRAM_BASE || header->sh_addr >= end->st_value) continue;
    uint32_t left = end->st_value - (header->sh_addr + header->sh_size);
    if (left < bytes) bytes = left;
    if (header->sh_addralign > alignment) alignment = header->sh_addralign;
  }
  bytes -= bytes % alignment;
  return bytes > MIN_STACK_BYTES ? bytes : MIN_STACK_BYTES;
}

static bool has_own_locks(const ElfFile *program) {
  const Elf32_Sym *used = elf_file_symbol(program, "__retarget_lock_acquire_recursive"),
                  *fallback = elf_file_symbol(program, "__rt_lock_by_masking");
  return used && (!fallback || used->st_value != fallback->st_value);
}

bool task_stacks_add_options(Arena *arena, const ElfFile *program, WordList *options) {
  StackUse use = {0};
  for (size_t n = 0; n < program->section_count; n++) {
    const ElfSection *section = &program->sections[n];
    if (section->header.sh_flags & SHF_EXECINSTR && section->header.sh_type == SHT_PROGBITS)
      scan(program, section, &use);
  }
  if (!use.switches_stacks && !has_own_locks(program)) return false;
  WORDS_ADD(arena, options, "--defsym=__rt_takes_locks=1");
  // A program that clears the limit itself may count on a main stack that takes all free SRAM.
  if (use.switches_stacks && !use.clears_limit)
    WORDS_ADD(arena, options,
              arena_printf(arena, "--defsym=__low_stack_bytes=%u", main_stack_bytes(program)));
  return true;
}
