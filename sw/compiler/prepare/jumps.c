#include "compiler/prepare/jumps.h"
#include "support/pointer_map.h"
#include <string.h>

typedef struct {
  const Program *program;
  PointerMap may_jump; // by function
  LLVMValueRef *unseen;
  unsigned unseen_count;
} Search;

static bool is_jump(LLVMValueRef function) { return strstr(llvm_name(function), "longjmp"); }

static bool program_jumps(const Program *program) {
  EACH_FUNCTION(function, program->module) {
    if (LLVMGetFirstUse(function) &&
        (is_jump(function) || llvm_has_attribute(function, "returns_twice")))
      return true;
  }
  return false;
}

static void note(Search *search, LLVMValueRef function) {
  if (pointer_map_get(&search->may_jump, function)) return;
  pointer_map_put(search->program->arena, &search->may_jump, function, function);
  ARENA_PUSH(search->program->arena, search->unseen, search->unseen_count, function);
}

// A library's function is trusted unless it calls back.
static bool is_opaque(Analysis *analysis, LLVMValueRef declaration) {
  if (LLVMGetIntrinsicID(declaration)) return false;
  return !analysis_is_library_function(analysis, declaration) ||
         strcmp(llvm_name(declaration), "qsort") == 0;
}

static bool calls_through_pointer(LLVMValueRef function) {
  EACH_BLOCK(block, function) {
    EACH_INSTRUCTION(call, block) {
      if (LLVMIsACallInst(call) && !LLVMIsAFunction(LLVMGetCalledValue(call)) &&
          !LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
        return true;
    }
  }
  return false;
}

static void find_jumpers(Search *search) {
  Analysis *analysis = NULL;
  EACH_FUNCTION(function, search->program->module) {
    if (!analysis && !LLVMIsDeclaration(function)) analysis = analysis_open(function);
  }
  EACH_FUNCTION(function, search->program->module) {
    if (is_jump(function) || calls_through_pointer(function) ||
        (LLVMIsDeclaration(function) && is_opaque(analysis, function)))
      note(search, function);
  }
  analysis_close(analysis);
  for (unsigned i = 0; i < search->unseen_count; i++) {
    EACH_USE(use, search->unseen[i]) {
      LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
      if (call) note(search, LLVMGetBasicBlockParent(LLVMGetInstructionParent(call)));
    }
  }
}

static bool holds_pointer(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  if (kind == LLVMArrayTypeKind) return holds_pointer(LLVMGetElementType(type));
  for (unsigned i = 0; kind == LLVMStructTypeKind && i < LLVMCountStructElementTypes(type); i++)
    if (holds_pointer(LLVMStructGetTypeAtIndex(type, i))) return true;
  return kind == LLVMPointerTypeKind;
}

// By a volatile store, which lets a pointer escape. A structure's own address stands for its
// fields.
static void publish_pointers(const Program *program, LLVMValueRef call) {
  LLVMBuilderRef builder = program->builder;
  LLVMBasicBlockRef entry =
      LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(LLVMGetInstructionParent(call)));
  LLVMValueRef first = LLVMGetFirstInstruction(entry);
  LLVMPositionBuilderBefore(builder, first);
  LLVMValueRef place = LLVMBuildAlloca(builder, program->pointer, "");
  LLVMPositionBuilderBefore(builder, call);
  for (LLVMValueRef local = first; LLVMIsAAllocaInst(local);
       local = LLVMGetNextInstruction(local)) {
    LLVMTypeRef type = LLVMGetAllocatedType(local);
    if (!holds_pointer(type)) continue;
    LLVMValueRef pointer =
        type == program->pointer ? LLVMBuildLoad2(builder, type, local, "") : local;
    LLVMSetVolatile(LLVMBuildStore(builder, pointer, place), true);
  }
}

void jumps_keep_stores(const Program *program) {
  if (!program_jumps(program)) return;
  Search search = {.program = program};
  find_jumpers(&search);
  for (unsigned i = 0; i < search.unseen_count; i++) {
    for (unsigned n = 1; n <= LLVMCountParams(search.unseen[i]); n++)
      LLVMRemoveEnumAttributeAtIndex(search.unseen[i], n, llvm_attribute_kind("noalias"));
  }
  EACH_FUNCTION(function, program->module) {
    if (!llvm_has_attribute(function, "returns_twice")) continue;
    EACH_USE(use, function) {
      if (LLVMIsACallInst(LLVMGetUser(use))) publish_pointers(program, LLVMGetUser(use));
    }
  }
}
