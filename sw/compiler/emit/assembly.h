// assembly.h: statements of inline assembly, and the records by which tools find them again.
#pragma once
#include "compiler/llvm/program.h"

// Each holds records: an address, and a text that ends in NUL. They take no room in the machine.
#define SECTION_CHECKS ".trefoil.checks"     // claims and checkpoints, for --check-loops
#define SECTION_OVERLAPS ".trefoil.overlaps" // the instruction after a start whose wait has moved

// A statement with side effects, where the builder stands. Several outputs come as a structure.
LLVMValueRef assembly_call(Program *program, const char *text, const char *constraints,
                           unsigned output_count, LLVMValueRef *inputs, unsigned input_count);

// The same word or pointer, made where the builder stands, of which the optimiser knows nothing.
LLVMValueRef assembly_identity(Program *program, LLVMValueRef value);

// An instruction, which may be "", and lines that record its place. The assembler gives a source
// line to the first bytes that follow it, so a record without an instruction must have no line.
const char *assembly_record(const Program *program, const char *section, const char *text,
                            const char *instruction);

// "" unless the instruction is such a statement.
const char *assembly_text(LLVMValueRef instruction);
