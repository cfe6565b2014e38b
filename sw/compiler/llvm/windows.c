#include "compiler/llvm/windows.h"
#include "arch/address_map.h"
#include "compiler/llvm/unshared.h"

static LLVMAttributeRef attribute(const Program *program, const char *name, uint64_t value) {
  return LLVMCreateEnumAttribute(LLVMGetModuleContext(program->module), llvm_attribute_kind(name),
                                 value);
}

static void declare(Program *program, const char *name, uint64_t effects) {
  LLVMValueRef function = LLVMGetNamedFunction(program->module, name);
  if (!function) return;
  const LLVMAttributeIndex whole = (LLVMAttributeIndex)LLVMAttributeFunctionIndex;
  LLVMAddAttributeAtIndex(function, whole, attribute(program, "memory", effects));
  LLVMAddAttributeAtIndex(function, whole, attribute(program, "willreturn", 0));
}

void windows_declare(Program *program) {
  enum { READS_INACCESSIBLE = 1 << 2, WRITES_INACCESSIBLE = 2 << 2 };
  declare(program, WINDOW_LOAD_NAME, READS_INACCESSIBLE);
  declare(program, WINDOW_STORE_NAME, READS_INACCESSIBLE | WRITES_INACCESSIBLE);
}

static LLVMValueRef address_of(Program *program, LLVMValueRef call) {
  LLVMBuilderRef builder = program->builder;
  LLVMValueRef lane = LLVMGetOperand(call, LLVMGetNumArgOperands(call) - 1);
  LLVMValueRef name = LLVMBuildShl(builder, lane, program_word(program, WINDOW_LANE_SHIFT), "");
  name = LLVMBuildAdd(builder, name, program_word(program, WINDOW_NAMED_LANE), "");
  LLVMValueRef offset =
      LLVMBuildShl(builder, LLVMGetOperand(call, 1), program_word(program, 2), "");
  LLVMValueRef table = LLVMBuildAdd(builder, LLVMGetOperand(call, 0), name, "");
  return LLVMBuildIntToPtr(builder, LLVMBuildAdd(builder, table, offset, ""), program->pointer, "");
}

static void lower(Program *program, const char *name, bool stores) {
  LLVMValueRef function = LLVMGetNamedFunction(program->module, name);
  for (LLVMUseRef use; function && (use = LLVMGetFirstUse(function));) {
    LLVMValueRef call = LLVMGetUser(use);
    LLVMPositionBuilderBefore(program->builder, call);
    LLVMValueRef address = address_of(program, call);
    LLVMValueRef access = stores
                              ? LLVMBuildStore(program->builder, LLVMGetOperand(call, 2), address)
                              : LLVMBuildLoad2(program->builder, program->word, address, "");
    LLVMSetVolatile(access, true);
    unshared_mark(access);
    if (!stores) LLVMReplaceAllUsesWith(call, access);
    LLVMInstructionEraseFromParent(call);
  }
}

void windows_lower(Program *program) {
  lower(program, WINDOW_LOAD_NAME, false);
  lower(program, WINDOW_STORE_NAME, true);
}
