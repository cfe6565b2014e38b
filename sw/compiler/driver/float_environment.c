#include "compiler/driver/float_environment.h"
#include "arch/riscv.h"
#include "compiler/prepare/strict.h"
#include <string.h>

// The runtime's <fenv.h> goes through these, also on a machine that keeps the state in memory.
#define EXCHANGE_MODE "__rt_fenv_exchange_mode"
#define EXCHANGE_FLAGS "__rt_fenv_exchange_flags"
#define READ_FLAGS "__rt_fenv_read_flags"

// The hint `slti x0, x0, 3`: the next instruction only saves or restores a task's fcsr.
enum { CONTEXT_SWITCH_HINT = 0x00302013 };

static void note_instruction(EnvironmentUse *use, uint32_t word) {
  enum { CLEARS = 3, IMMEDIATE = 4 }; // of funct3
  unsigned csr = float_csr_of(word), funct3 = funct3_of(word);
  // Clearing bits or writing zeros keeps the default mode, and an immediate has only flags for
  // fcsr.
  bool sets_bits = funct3 % IMMEDIATE != CLEARS && rs1_of(word);
  use->changes_mode |= sets_bits && (csr == CSR_FRM || (csr == CSR_FCSR && !(funct3 & IMMEDIATE)));
  use->reads_flags |= rd_of(word) && (csr == CSR_FFLAGS || csr == CSR_FCSR);
}

EnvironmentUse float_environment_find_use(const ElfFile *program) {
  EnvironmentUse use = {elf_file_symbol(program, EXCHANGE_MODE),
                        elf_file_symbol(program, READ_FLAGS)};
  for (size_t i = 0; i < program->section_count; i++) {
    const ElfSection *section = &program->sections[i];
    if (!(section->header.sh_flags & SHF_EXECINSTR) || section->header.sh_type == SHT_NOBITS)
      continue;
    for (uint32_t at = 0, word; at + sizeof word <= section->header.sh_size; at += sizeof word) {
      memcpy(&word, section->bytes + at, sizeof word);
      if (word == CONTEXT_SWITCH_HINT) at += sizeof word;
      note_instruction(&use, word);
    }
  }
  return use;
}

static bool is_handler(LLVMValueRef function) {
  return !LLVMIsDeclaration(function) && !llvm_has_attribute(function, "naked") &&
         LLVMGetStringAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                                       "interrupt", strlen("interrupt"));
}

static void exchange_around(const Program *program, LLVMValueRef handler, const char *name) {
  LLVMTypeRef word = program->word, type = LLVMFunctionType(word, &word, 1, false);
  LLVMValueRef exchange = LLVMGetNamedFunction(program->module, name),
               zero = program_word(program, 0);
  if (!exchange) exchange = LLVMAddFunction(program->module, name, type);
  LLVMPositionBuilderBefore(program->builder,
                            LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(handler)));
  LLVMSetCurrentDebugLocation2(program->builder, NULL);
  LLVMValueRef saved = LLVMBuildCall2(program->builder, type, exchange, &zero, 1, "");
  EACH_BLOCK(block, handler) {
    if (!LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block))) continue;
    LLVMPositionBuilderBefore(program->builder, LLVMGetBasicBlockTerminator(block));
    LLVMBuildCall2(program->builder, type, exchange, &saved, 1, "");
  }
}

void float_environment_protect(Arena *arena, LLVMModuleRef module, EnvironmentUse use) {
  if (!use.changes_mode && !use.reads_flags) return;
  Program program = program_begin(arena, module, NULL, '0');
  // Saving the flags would be reading them, which keeps float loops on the core.
  EACH_FUNCTION(function, module) {
    if (use.changes_mode && is_handler(function))
      exchange_around(&program, function, EXCHANGE_MODE);
    if (use.reads_flags && is_handler(function))
      exchange_around(&program, function, EXCHANGE_FLAGS);
  }
  strict_convert(&program, use.reads_flags);
  program_end(&program);
}
