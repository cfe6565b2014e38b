#include "compiler/offload/instructions.h"
#include "arch/isa.h"
#include "compiler/body/select.h"
#include <string.h>

static LLVMValueRef assemble(Program *program, LLVMTypeRef result, const char *text,
                             const char *constraints, LLVMValueRef *inputs, unsigned count) {
  LLVMTypeRef types[SELECTION_REGISTERS + 2];
  for (unsigned i = 0; i < count; i++) types[i] = LLVMTypeOf(inputs[i]);
  LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
  LLVMValueRef assembly =
      LLVMGetInlineAsm(type, text, strlen(text), constraints, strlen(constraints), true, false,
                       LLVMInlineAsmDialectATT, false);
  return LLVMBuildCall2(program->builder, type, assembly, inputs, count, "");
}

LLVMValueRef instructions_start(Program *program, LLVMValueRef image, LLVMValueRef trips,
                                const LLVMValueRef *live_ins, unsigned count) {
  LLVMValueRef inputs[SELECTION_REGISTERS + 2] = {image, trips};
  const char *constraints = "i,r,";
  for (unsigned i = 0; i < count; i++) {
    inputs[2 + i] = live_ins[i];
    constraints = arena_printf(program->arena, "%s{x%u},", constraints, selection_register(i));
  }
  // The image's address is formed here, so that it holds no register across the code around.
  const char *text =
      arena_printf(program->arena, "lui $0, %%hi($1)\n.insn s %d, %d, $2, %%lo($1)($0)",
                   ISA_OPCODE_LOOP, ISA_FUNCT3_START);
  return assemble(program, program->word, text,
                  arena_printf(program->arena, "=&r,%s~{memory}", constraints), inputs, 2 + count);
}

LLVMValueRef instructions_wait(Program *program, LLVMValueRef *results, unsigned count) {
  LLVMTypeRef types[SELECTION_REGISTERS];
  LLVMValueRef inputs[SELECTION_REGISTERS];
  const char *outputs = "", *ties = "";
  unsigned tied = 0;
  for (unsigned i = 0; i < count; i++) {
    types[i] = program->word;
    outputs = arena_printf(program->arena, "%s={x%u},", outputs, selection_register(i));
    if (!results[i]) continue;
    inputs[tied++] = results[i];
    ties = arena_printf(program->arena, "%s%u,", ties, i);
  }
  LLVMContextRef context = LLVMGetModuleContext(program->module);
  LLVMTypeRef type = count > 1 ? LLVMStructTypeInContext(context, types, count, false)
                     : count   ? program->word
                               : LLVMVoidTypeInContext(context);
  const char *text =
      arena_printf(program->arena, ".insn s %d, %d, x0, 0(x0)", ISA_OPCODE_LOOP, ISA_FUNCT3_WAIT);
  LLVMValueRef wait =
      assemble(program, type, text, arena_printf(program->arena, "%s%s~{memory}", outputs, ties),
               inputs, tied);
  for (unsigned i = 0; i < count; i++)
    results[i] = count > 1 ? LLVMBuildExtractValue(program->builder, wait, i, "") : wait;
  return wait;
}
