#include "compiler/offload/handlers.h"
#include <string.h>

typedef struct {
  Program *program;
  PointerMap found;
  bool calls_through_pointer;
} Search;

static void add(Search *search, LLVMValueRef function);

static void add_named(Search *search, const char *name) {
  LLVMValueRef function = LLVMGetNamedFunction(search->program->module, name);
  if (function) add(search, function);
}

static bool has_address_taken(LLVMValueRef function) {
  EACH_USE(use, function) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!LLVMIsACallInst(user) || LLVMGetCalledValue(user) != function) return true;
  }
  return false;
}

static void add_callee(Search *search, LLVMValueRef call) {
  LLVMValueRef callee = LLVMGetCalledValue(call);
  if (ir_calls(call, "llvm.mem") ||
      (LLVMIsAFunction(callee) && LLVMIsDeclaration(callee) && !ir_calls(call, "llvm."))) {
    // The C library is compiled already, and calls these.
    static const char *const names[] = {"memcpy", "memmove", "memset", "memcmp", "memchr",
                                        "strlen", "strcpy",  "strcmp", "strchr"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) add_named(search, names[i]);
  } else if (LLVMIsAFunction(callee)) {
    add(search, callee);
  } else if (!LLVMIsAInlineAsm(callee) && !search->calls_through_pointer) {
    search->calls_through_pointer = true;
    EACH_FUNCTION(function, search->program->module) {
      if (has_address_taken(function)) add(search, function);
    }
  }
}

static void add(Search *search, LLVMValueRef function) {
  if (pointer_map_get(&search->found, function)) return;
  pointer_map_put(search->program->arena, &search->found, function, function);
  EACH_BLOCK(block, function) {
    EACH_INSTRUCTION(instruction, block) {
      if (LLVMIsACallInst(instruction)) add_callee(search, instruction);
    }
  }
}

PointerMap handlers_find(Program *program) {
  Search search = {.program = program};
  EACH_FUNCTION(function, program->module) {
    if (LLVMGetStringAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                                      "interrupt", strlen("interrupt")))
      add(&search, function);
  }
  return search.found;
}
