#include "compiler/llvm/fingerprint.h"
#include "compiler/llvm/names.h"
#include "support/json.h"
#include "support/pointer_map.h"
#include <string.h>

// Sizes and options stand in small variables, and a large one would take long.
enum { MAX_ELEMENTS = 64 };

// FNV-1a, a word at a time, with the high bits folded back.
static uint32_t mix(uint32_t sum, uint64_t word) {
  sum = (sum ^ (uint32_t)word ^ (uint32_t)(word >> 32)) * 16777619U;
  return sum ^ sum >> 15;
}

static uint32_t mix_name(uint32_t sum, const char *name) {
  for (; *name; name++) sum = mix(sum, (unsigned char)*name);
  return sum;
}

static uint32_t mix_constant(uint32_t sum, LLVMValueRef value) {
  if (LLVMIsAConstantInt(value) && llvm_bits(value) <= 64)
    return mix(sum, LLVMConstIntGetZExtValue(value));
  // A string may hold the time of the build, or a path.
  if (LLVMIsAConstantDataSequential(value) && LLVMIsConstantString(value)) return sum;
  if (!LLVMIsAConstantDataSequential(value) && !LLVMIsAConstantArray(value) &&
      !LLVMIsAConstantStruct(value))
    return sum;
  LLVMValueRef element;
  for (unsigned i = 0; i < MAX_ELEMENTS && (element = LLVMGetAggregateElement(value, i)); i++)
    sum = mix_constant(sum, element);
  return sum;
}

uint32_t fingerprint_function(Arena *arena, LLVMValueRef function) {
  PointerMap numbers = {0};
  unsigned *next = ARENA_NEW(arena, unsigned, LLVMCountBasicBlocks(function)), count = 0;
  EACH_BLOCK(block, function) {
    *next = count++;
    pointer_map_put(arena, &numbers, LLVMBasicBlockAsValue(block), next++);
  }
  uint32_t sum = count;
  EACH_BLOCK(block, function) {
    EACH_INSTRUCTION(instruction, block) {
      sum = mix_name(mix(sum, LLVMGetInstructionOpcode(instruction)), llvm_callee(instruction));
      if (LLVMIsAICmpInst(instruction)) sum = mix(sum, LLVMGetICmpPredicate(instruction));
      for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, (unsigned)i);
        const unsigned *number = pointer_map_get(&numbers, operand);
        sum = number ? mix(sum, *number) : mix_constant(sum, operand);
      }
    }
  }
  return sum;
}

uint32_t fingerprint_program(const Program *program) {
  uint32_t sum = 0;
  EACH_FUNCTION(function, program->module) {
    if (!LLVMIsDeclaration(function))
      sum = mix(sum, fingerprint_function(program->arena, function));
  }
  for (LLVMValueRef variable = LLVMGetFirstGlobal(program->module); variable;
       variable = LLVMGetNextGlobal(variable))
    if (!LLVMIsDeclaration(variable)) sum = mix_constant(sum, LLVMGetInitializer(variable));
  return sum;
}

// NULL for the runtime's functions, and for those of headers, which unlike programs may share.
static const char *unit_of(Arena *arena, LLVMValueRef function) {
  unsigned length = 0;
  const char *path = LLVMGetDebugLocFilename(function, &length);
  if (!length) return NULL;
  const char *file = arena_printf(arena, "%.*s", (int)length, path), *dot = strrchr(file, '.');
  bool is_header = src_file_is_cxx_library(file) || (dot && strncasecmp(dot, ".h", 2) == 0);
  return is_header || src_loc_is_in_runtime((SrcLoc){.file = file}) ? NULL : basename(file);
}

json_t *fingerprint_units(const Program *program) {
  Arena *arena = program->arena;
  json_t *units = json_array(), *by_file = json_object();
  EACH_FUNCTION(function, program->module) {
    const char *file = LLVMIsDeclaration(function) ? NULL : unit_of(arena, function);
    if (!file) continue;
    json_t *names = json_object_get(by_file, file);
    if (!names) {
      json_object_set_new_nocheck(by_file, file, names = json_array());
      json_array_append_new(units,
                            json_pack("{so sO}", "file", json_text(file), "functions", names));
    }
    json_array_append_new(names, json_text(names_in_source(arena, function)));
  }
  json_decref(by_file);
  return units;
}
