#include "compiler/emit/checkpoints.h"
#include "compiler/emit/assembly.h"
#include "support/pointer_map.h"
#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { MAX_PART_WORDS = 8 }; // all of a part are in registers at once

typedef struct {
  LLVMValueRef phi;
  unsigned shift;
} Word;

static void add_record(Program *program, const char *text, const char *constraints,
                       LLVMValueRef *values, unsigned count) {
  const char *record = assembly_record(program, SECTION_CHECKS, text, "");
  LLVMInstructionSetDebugLoc(assembly_call(program, record, constraints, 0, values, count), NULL);
}

// A narrow value goes as it is extended, since the other bits of its register are arbitrary.
static LLVMValueRef value_of(const Program *program, Word word) {
  LLVMBuilderRef builder = program->builder;
  LLVMValueRef value = word.phi;
  if (LLVMTypeOf(value) == program->pointer) return value;
  if (llvm_is_float(value)) return LLVMBuildBitCast(builder, value, program->word, "");
  if (word.shift)
    value = LLVMBuildLShr(builder, value, LLVMConstInt(LLVMTypeOf(value), word.shift, false), "");
  return LLVMBuildIntCast2(builder, value, program->word, false, "");
}

// The two ways need not agree on a variable that may have no value yet.
static bool may_be_undefined(Arena *arena, PointerMap *seen, LLVMValueRef value) {
  if (LLVMIsUndef(value)) return true;
  if ((!LLVMIsAPHINode(value) && !LLVMIsASelectInst(value)) || pointer_map_get(seen, value))
    return false;
  pointer_map_put(arena, seen, value, value);
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (may_be_undefined(arena, seen, LLVMGetOperand(value, (unsigned)i))) return true;
  return false;
}

static void add_part(Program *program, const char *heading, const Word *words, unsigned count) {
  LLVMValueRef values[MAX_PART_WORDS];
  const char *constraints = "";
  for (unsigned i = 0; i < count; i++) {
    values[i] = value_of(program, words[i]);
    heading = arena_printf(program->arena, "%s $%u", heading, i);
    constraints = arena_printf(program->arena, "%s%s", constraints, i ? ",r" : "r");
  }
  add_record(program, heading, constraints, values, count);
}

void checkpoints_add(Program *program, unsigned loop, unsigned exit_number,
                     LLVMBasicBlockRef exit) {
  Word *words = NULL;
  unsigned count = 0;
  LLVMValueRef first = LLVMGetFirstInstruction(exit);
  for (; LLVMIsAPHINode(first); first = LLVMGetNextInstruction(first)) {
    if (!LLVMGetFirstUse(first) || may_be_undefined(program->arena, &(PointerMap){0}, first))
      continue;
    for (unsigned shift = 0; shift < llvm_width(first); shift += 32)
      ARENA_PUSH(program->arena, words, count, {first, shift});
  }
  LLVMPositionBuilderBefore(program->builder, first);
  for (unsigned part = 0, done = 0; !part || done < count; part++, done += MAX_PART_WORDS) {
    bool is_last = count - done <= MAX_PART_WORDS;
    add_part(program,
             arena_printf(program->arena, "%s %u %u %u", is_last ? "end" : "check", loop,
                          exit_number, part),
             words + done, is_last ? count - done : MAX_PART_WORDS);
  }
}

void checkpoints_declare_dead(Program *program, unsigned loop, LLVMValueRef variable,
                              unsigned bytes) {
  const char *text = arena_printf(program->arena, "dead %u %u $0", loop, bytes);
  add_record(program, text, "r", &variable, 1);
}

bool checkpoints_include(const Program *program, unsigned loop, LLVMValueRef instruction) {
  const char *text = assembly_text(instruction);
  return strstr(text, SECTION_CHECKS) &&
         (strstr(text, arena_printf(program->arena, "\"end %u ", loop)) ||
          strstr(text, arena_printf(program->arena, "\"check %u ", loop)));
}
