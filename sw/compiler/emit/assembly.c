#include "compiler/emit/assembly.h"
#include <string.h>

LLVMValueRef assembly_call(Program *program, const char *text, const char *constraints,
                           unsigned output_count, LLVMValueRef *inputs, unsigned input_count) {
  LLVMContextRef context = LLVMGetModuleContext(program->module);
  LLVMTypeRef *outputs = ARENA_NEW(program->arena, LLVMTypeRef, output_count);
  LLVMTypeRef *parameters = ARENA_NEW(program->arena, LLVMTypeRef, input_count);
  for (unsigned i = 0; i < output_count; i++) outputs[i] = program->word;
  for (unsigned i = 0; i < input_count; i++) parameters[i] = LLVMTypeOf(inputs[i]);
  LLVMTypeRef result = output_count ? program->word : LLVMVoidTypeInContext(context);
  if (output_count > 1) result = LLVMStructTypeInContext(context, outputs, output_count, false);
  LLVMTypeRef type = LLVMFunctionType(result, parameters, input_count, false);
  LLVMValueRef statement =
      LLVMGetInlineAsm(type, text, strlen(text), constraints, strlen(constraints), true, false,
                       LLVMInlineAsmDialectATT, false);
  return LLVMBuildCall2(program->builder, type, statement, inputs, input_count, "");
}

LLVMValueRef assembly_identity(Program *program, LLVMValueRef value) {
  LLVMValueRef word = LLVMBuildPtrToInt(program->builder, value, program->word, "");
  word = assembly_call(program, "", "=r,0", 1, &word, 1);
  return LLVMBuildIntToPtr(program->builder, word, LLVMTypeOf(value), "");
}

// LLVM gives each copy of a statement another ${:uid}.
const char *assembly_record(const Program *program, const char *section, const char *text,
                            const char *instruction) {
  return arena_printf(
      program->arena,
      ".Lrecord${:uid}:\n%s\n.pushsection %s,\"\",@progbits\n.word .Lrecord${:uid}\n"
      ".asciz \"%s\"\n.popsection\n",
      instruction, section, text);
}

const char *assembly_text(LLVMValueRef instruction) {
  if (!LLVMIsACallInst(instruction) || !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
    return "";
  size_t length;
  return LLVMGetInlineAsmAsmString(LLVMGetCalledValue(instruction), &length);
}
